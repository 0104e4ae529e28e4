//! Answers in parts: line k is part k, and the last part takes any further lines.

use std::io;

use super::cursor::Position;
use super::rules::Comparison;
use super::stream::{Difference, compare};
use crate::files::Blob;
use crate::model::Verdict;

/// Each part's text with its line feed, and where it starts.
fn split(text: &Blob, parts: usize) -> io::Result<Vec<(Blob, u64)>> {
    let mut start = 0;
    let part = |number: usize| {
        let rest = text.slice(start, u64::MAX);
        let end = if number < parts { rest.find(b'\n')? } else { None };
        let part = (rest.slice(0, end.map_or(u64::MAX, |at| at + 1)), start);
        start += part.0.len();
        Ok(part)
    };
    (1..=parts).map(part).collect()
}

/// Each part's text, or `None` where it is `?` or missing.
pub fn known_parts(text: &Blob, parts: usize) -> io::Result<Vec<Option<Blob>>> {
    let known = |(part, _): (Blob, u64)| {
        let unknown = part.len() < 256 && matches!(part.to_vec()?.trim_ascii(), b"" | b"?");
        Ok((!unknown).then_some(part))
    };
    split(text, parts)?.into_iter().map(known).collect()
}

/// How an output compared with its answer.
#[derive(Debug, Default)]
pub struct Compared {
    /// A verdict for each part, if there are parts. One whose answer is `-` does not apply, and is skipped.
    pub parts: Vec<Verdict>,
    /// The first one.
    pub difference: Option<Difference>,
}

pub fn compare_parts(
    output: &Blob,
    answer: &Blob,
    parts: usize,
    rules: &Comparison,
) -> io::Result<Compared> {
    let mut compared = Compared::default();
    let outputs = split(output, parts)?;
    let answers = split(answer, parts)?;
    for (index, known) in known_parts(answer, parts)?.into_iter().enumerate() {
        let Some(wanted) = known else {
            compared.parts.push(Verdict::Unchecked);
            continue;
        };
        if wanted.len() < 256 && wanted.to_vec()?.trim_ascii() == b"-" {
            compared.parts.push(Verdict::Skipped);
            continue;
        }
        let (given, output_start) = &outputs[index];
        let (_, answer_start) = &answers[index];
        let Some(at) = compare(given, &wanted, rules)? else {
            compared.parts.push(Verdict::Ac);
            continue;
        };
        let shift = |at: Position, by: &u64| Position {
            offset: at.offset + by,
            newlines: at.newlines + index as u64,
            line_start: at.line_start + by,
        };
        compared.parts.push(Verdict::Wa);
        let whole = Difference {
            output: shift(at.output, output_start),
            answer: shift(at.answer, answer_start),
        };
        compared.difference.get_or_insert(whole);
    }
    Ok(compared)
}
