//! Finds the cause of a wrong answer where looser rules reveal it.

use std::io;

use super::parts::compare_parts;
use super::rules::{Comparison, Spacing, Tolerance, is_space};
use super::stream::{Difference, compare};
use crate::files::Blob;
use crate::model::Hint;

/// A text longer than this is not taken for blank.
const LONGEST_BLANK: u64 = 1 << 20;

/// A comparison that failed.
pub struct FailedComparison<'a> {
    pub output: &'a Blob,
    pub answer: &'a Blob,
    pub at: Difference,
    pub rules: Comparison,
    pub parts: Option<usize>,
}

impl FailedComparison<'_> {
    pub fn cause(&self) -> io::Result<Option<Hint>> {
        if is_blank(self.output)? && !is_blank(self.answer)? {
            return Ok(Some(Hint::EmptyOutput));
        }
        let rules = self.rules;
        let tolerating = |exponent| Comparison {
            tolerance: Some(Tolerance::new(10f64.powi(exponent))),
            ..rules
        };
        let mut changes = vec![
            (Hint::OnlySpacing, Comparison { spacing: Spacing::Tokens, ..rules }),
            (Hint::OnlyLetterCase, Comparison { ignore_case: true, ..rules }),
        ];
        changes.extend(
            [-9, -6, -4, -3, -2]
                .map(|exponent| (Hint::OnlyRounding(exponent), tolerating(exponent))),
        );
        for (hint, looser) in changes {
            if looser != rules && self.passes(&looser)? {
                return Ok(Some(hint));
            }
        }
        self.difference_in_length()
    }

    /// Whether the whole output passes under `rules`. Most fail soon after the first difference, so
    /// that part is tried first.
    fn passes(&self, rules: &Comparison) -> io::Result<bool> {
        let output = from_token_start(self.output, self.at.output.offset)?;
        let answer = from_token_start(self.answer, self.at.answer.offset)?;
        if self.parts.is_none() && compare(&output, &answer, rules)?.is_some() {
            return Ok(false);
        }
        Ok(match self.parts {
            Some(parts) => {
                compare_parts(self.output, self.answer, parts, rules)?.difference.is_none()
            }
            None => compare(self.output, self.answer, rules)?.is_none(),
        })
    }

    fn difference_in_length(&self) -> io::Result<Option<Hint>> {
        let at = self.at.output;
        let output_left = self.output.slice(at.offset, u64::MAX);
        let answer_left = self.answer.slice(self.at.answer.offset, u64::MAX);
        if is_blank(&output_left)? {
            if answer_left.len() < 8 && answer_left.to_vec()?.trim_ascii() == b"\x1a" {
                return Ok(Some(Hint::EndsInCtrlZ));
            }
            let ends_early =
                output_left.is_empty() || at.offset == at.line_start || answer_left.len() > 32;
            let is_cut_short = ends_early && !is_blank(&answer_left)?;
            return Ok(is_cut_short.then_some(Hint::CutShort(answer_left.len())));
        }
        Ok(answer_left.is_empty().then_some(Hint::GoesOn))
    }
}

fn is_blank(text: &Blob) -> io::Result<bool> {
    Ok(text.len() <= LONGEST_BLANK && text.to_vec()?.into_iter().all(is_space))
}

fn from_token_start(text: &Blob, offset: u64) -> io::Result<Blob> {
    let back = offset.min(256);
    let before = text.slice(offset - back, back).to_vec()?;
    let inside = before.iter().rev().take_while(|byte| !is_space(**byte)).count();
    Ok(text.slice(offset - inside as u64, u64::MAX))
}
