//! Names the cause of a wrong answer where looser rules reveal it.

use std::io;

use super::rules::is_space;
use super::{Comparison, Difference, Spacing, Tolerance, compare};
use crate::files::Blob;
use crate::model::words;

/// Looser rules are tried on this much of each side, from the first difference.
const REACH: u64 = 1 << 20;

pub fn find(
    output: &Blob,
    answer: &Blob,
    at: Difference,
    rules: &Comparison,
) -> io::Result<Option<String>> {
    let is_blank = |text: &Blob| {
        io::Result::Ok(text.len() <= REACH && text.to_vec()?.into_iter().all(is_space))
    };
    if is_blank(output)? && !is_blank(answer)? {
        return Ok(Some("the output is empty; is it printed to stdout, and flushed?".into()));
    }
    let (given, wanted) =
        (from_token_start(output, at.output.offset)?, from_token_start(answer, at.answer.offset)?);
    let passes = |looser: Comparison| {
        let near_cut = |offset: u64| offset + 1024 >= REACH;
        io::Result::Ok(
            compare(&given, &wanted, &looser)?
                .is_none_or(|at| near_cut(at.output.offset.max(at.answer.offset))),
        )
    };
    let tokens = Comparison { spacing: Spacing::Tokens, ..*rules };
    if passes(tokens)? {
        return Ok(Some("only the spacing differs; `compare = \"tokens\"` would accept it".into()));
    }
    if passes(Comparison { ignore_case: true, ..tokens })? {
        return Ok(Some(
            "only the letter case differs; `ignore_case = true` would accept it".into(),
        ));
    }
    if passes(Comparison { tolerance: Some(Tolerance::new(1e-2)), ..tokens })? {
        for exponent in [-9, -6, -4, -3, -2] {
            if passes(Comparison {
                tolerance: Some(Tolerance::new(10f64.powi(exponent))),
                ..tokens
            })? {
                let remedy =
                    format!("print the digits asked for, or set `tolerance = 1e{exponent}`");
                return Ok(Some(format!("the numbers differ only by rounding; {remedy}")));
            }
        }
    }
    let (output_left, answer_left) =
        (output.slice(at.output.offset, u64::MAX), answer.slice(at.answer.offset, u64::MAX));
    Ok(
        if is_blank(&output_left)?
            && (output_left.is_empty()
                || at.output.offset == at.output.line_start
                || answer_left.len() > 32)
        {
            Some(format!(
                "the output is cut short: the answer goes on for {}",
                words::size(answer_left.len())
            ))
        } else if answer_left.is_empty() {
            Some(
                "the output goes on after the answer ends; debugging prints belong on stderr"
                    .into(),
            )
        } else {
            None
        },
    )
}

fn from_token_start(text: &Blob, offset: u64) -> io::Result<Blob> {
    let back = offset.min(256);
    let before = text.slice(offset - back, back).to_vec()?;
    let inside = before.iter().rev().take_while(|byte| !is_space(**byte)).count();
    Ok(text.slice(offset - inside as u64, REACH))
}
