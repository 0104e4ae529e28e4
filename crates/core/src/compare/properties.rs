//! Holds the streaming comparison against a plain one that reads everything at once.

use std::io::{self, Read};

use proptest::prelude::*;

use super::cursor::Cursor;
use super::rules::{Comparison, Spacing, Tolerance, is_space};
use super::stream::{compare, first_difference};

/// The text with everything that `spacing` forgives taken out.
fn canonical(text: &str, spacing: Spacing) -> String {
    let space = |c: char| c.is_ascii() && is_space(c as u8);
    let words = |text: &str| {
        text.split(space).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    let by_line = |tidy: &dyn Fn(&str) -> String| {
        text.split('\n').map(tidy).collect::<Vec<_>>().join("\n").trim_end_matches('\n').to_owned()
    };
    match spacing {
        Spacing::Exact => text.into(),
        Spacing::Strict if text.ends_with('\n') => text.replace("\r\n", "\n"),
        Spacing::Strict => text.replace("\r\n", "\n") + "\n",
        Spacing::Verbatim => text.replace("\r\n", "\n").trim_end_matches('\n').into(),
        Spacing::Lines => by_line(&|line| line.trim_end_matches(space).into()),
        Spacing::Words => by_line(&words),
        Spacing::Tokens => words(text),
    }
}

fn reference(output: &str, answer: &str, rules: &Comparison) -> bool {
    let output = canonical(output, rules.spacing);
    let answer = canonical(answer, rules.spacing);
    let runs = |text: &str| -> Vec<Vec<u8>> {
        text.as_bytes().chunk_by(|a, b| is_space(*a) == is_space(*b)).map(<[u8]>::to_vec).collect()
    };
    let same = |(a, b): (&Vec<u8>, &Vec<u8>)| {
        a == b
            || (rules.ignore_case && a.eq_ignore_ascii_case(b))
            || rules.tolerance.is_some_and(|t| t.accepts(a, b))
    };
    let output = runs(&output);
    let answer = runs(&answer);
    output.len() == answer.len() && output.iter().zip(&answer).all(same)
}

/// Gives its bytes in a first read of `first`, and then `step` at a time.
struct Pieces<'a> {
    bytes: &'a [u8],
    first: usize,
    step: usize,
}

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let n = std::mem::replace(&mut self.first, self.step).min(buffer.len());
        self.bytes.read(&mut buffer[..n])
    }
}

fn rules() -> impl Strategy<Value = Comparison> {
    let spacing = prop::sample::select(vec![
        Spacing::Exact,
        Spacing::Strict,
        Spacing::Lines,
        Spacing::Words,
        Spacing::Tokens,
    ]);
    (spacing, any::<bool>(), any::<bool>()).prop_map(|(spacing, ignore_case, tolerant)| {
        Comparison {
            spacing,
            ignore_case,
            tolerance: tolerant.then(|| Tolerance::new(0.05)),
            ..Comparison::default()
        }
    })
}

/// Two texts that mostly agree, piece by piece.
fn similar_texts() -> impl Strategy<Value = (String, String)> {
    let piece = || {
        prop::sample::select(vec![
            "", " ", "\t", "\n", "\r\n", "\r", "a", "A", "é", "1", "1.0", "1.01", "0", "-",
        ])
    };
    let pair = prop_oneof![3 => piece().prop_map(|p| (p, p)), 1 => (piece(), piece())];
    prop::collection::vec(pair, 0..7).prop_map(|pairs| pairs.into_iter().unzip())
}

proptest! {
    #![proptest_config(crate::testing::seeded(6000))]

    #[test]
    fn agrees_with_the_reference_at_every_chunk_boundary((output, answer) in similar_texts(), rules in rules()) {
        let whole = compare(&output.as_str().into(), &answer.as_str().into(), &rules).unwrap();
        prop_assert_eq!(whole.is_none(), reference(&output, &answer, &rules));
        for (first, step) in (1..=output.len().max(answer.len())).flat_map(|first| [(first, 1), (first, 64)]) {
            let cursor = |bytes| Cursor::new(Pieces { bytes, first, step }, 1);
            prop_assert_eq!(first_difference(cursor(output.as_bytes()), cursor(answer.as_bytes()), &rules).unwrap(), whole);
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn a_long_common_start_only_moves_the_difference((output, answer) in similar_texts(), rules in rules(), lines in 1..3000u64, chunk in 1..9000usize) {
        let start = "x 12\n".repeat(lines as usize);
        let output = start.clone() + &output;
        let answer = start + &answer;
        let cursor = |bytes| Cursor::new(Pieces { bytes, first: chunk, step: chunk }, chunk);
        let found = first_difference(cursor(output.as_bytes()), cursor(answer.as_bytes()), &rules).unwrap();
        prop_assert_eq!(found.is_none(), reference(&output, &answer, &rules));
        if let Some(at) = found {
            let before = &output.as_bytes()[..at.output.offset as usize];
            prop_assert_eq!(at.output.newlines as usize, before.iter().filter(|byte| **byte == b'\n').count());
        }
    }
}
