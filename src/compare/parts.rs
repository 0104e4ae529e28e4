//! Answers in parts: line k is part k, and the last part takes any further lines.

use std::io;

use super::cursor::Position;
use super::{Comparison, Difference, compare};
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

/// A verdict for each part, and the first difference.
pub fn compare_parts(
    output: &Blob,
    answer: &Blob,
    parts: usize,
    rules: &Comparison,
) -> io::Result<(Vec<Verdict>, Option<Difference>)> {
    let (mut verdicts, mut first) = (Vec::new(), None);
    let sides = split(output, parts)?
        .into_iter()
        .zip(split(answer, parts)?)
        .zip(known_parts(answer, parts)?);
    for (lines, (((given, output_start), (_, answer_start)), known)) in (0..).zip(sides) {
        let Some(wanted) = known else {
            verdicts.push(Verdict::Unchecked);
            continue;
        };
        let difference = compare(&given, &wanted, rules)?;
        verdicts.push(if difference.is_some() { Verdict::Wa } else { Verdict::Ac });
        let shift = |at: Position, by| Position {
            offset: at.offset + by,
            newlines: at.newlines + lines,
            line_start: at.line_start + by,
        };
        first = first.or(difference.map(|at| Difference {
            output: shift(at.output, output_start),
            answer: shift(at.answer, answer_start),
        }));
    }
    Ok((verdicts, first))
}
