//! Names the first difference. Only the bytes around it are read.

use std::io;

use super::cursor::Position;
use super::rules::{Comparison, is_space};
use super::stream::Difference;
use crate::files::{Blob, visible};
use crate::model::{Boundary, Found, Mismatch};

/// The longest line that is decoded to find a column.
const LONGEST_DECODED: u64 = 64 * 1024;
/// The bytes shown on each side of the difference.
const LEAD: u64 = 30;

/// Where the first difference is, and what each side has there.
pub fn mismatch(
    output: &Blob,
    answer: &Blob,
    at: Difference,
    rules: &Comparison,
) -> io::Result<Mismatch> {
    if rules.unordered {
        return Ok(Mismatch::OtherTokens);
    }
    Ok(Mismatch::At {
        line: at.output.newlines + 1,
        column: column(output, at.output)?,
        expected: found_at(answer, at.answer)?,
        got: found_at(output, at.output)?,
    })
}

/// In characters from 1; in bytes on a line too long to decode.
fn column(text: &Blob, at: Position) -> io::Result<u64> {
    let bytes = at.offset - at.line_start;
    if bytes > LONGEST_DECODED {
        return Ok(bytes + 1);
    }
    Ok(String::from_utf8_lossy(&text.slice(at.line_start, bytes).to_vec()?).chars().count() as u64
        + 1)
}

fn found_at(text: &Blob, at: Position) -> io::Result<Found> {
    let lead = (at.offset - at.line_start).min(LEAD) as usize;
    let bytes = text.slice(at.offset - lead as u64, 2 * LEAD).to_vec()?;
    let (before, after) = bytes.split_at(lead.min(bytes.len()));
    let behind = before.iter().rev().take_while(|byte| !is_space(**byte)).count();
    let ahead = after.iter().take_while(|byte| !is_space(**byte)).count();
    let cut = |yes| if yes { "…" } else { "" };
    let word = visible::line(&bytes[before.len() - behind..before.len() + ahead]);
    let goes_on = ahead == after.len() && bytes.len() as u64 == 2 * LEAD;
    let then = match after.first() {
        None => Boundary::End,
        Some(b'\n') => Boundary::LineBreak,
        Some(b' ') => Boundary::Space,
        Some(b'\t') => Boundary::Tab,
        Some(b'\r') => Boundary::CarriageReturn,
        Some(_) => Boundary::Control,
    };
    Ok(Found {
        word: [cut(behind as u64 == LEAD), &word, cut(goes_on)].concat(),
        then: (ahead == 0).then_some(then),
    })
}
