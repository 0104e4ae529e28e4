//! An input that is a count and then that many tests.

use crate::infer::starts_of_tests;
use crate::language::format::{Expr, Format, Step};

pub struct Tests<'a> {
    text: &'a str,
    /// Where each starts.
    starts: Vec<usize>,
}

impl<'a> Tests<'a> {
    /// By `format` if there is one, and else by the input's own layout.
    pub fn of(text: &'a str, format: Option<&Format>) -> Option<Self> {
        let starts = match format {
            None => starts_of_tests(text)?,
            Some(format) => {
                let [Step::Field(count), Step::EndLine, rest @ ..] = format.steps.as_slice() else {
                    return None;
                };
                let rest: Vec<_> =
                    rest.iter().filter(|step| !matches!(step, Step::Require(_))).collect();
                let is_counted = matches!(rest[..], [Step::Repeat(id, _)] if format.loops[*id].count.low == Expr::Field(*count));
                format.rounds(text).filter(|_| is_counted)?
            }
        };
        (starts.len() > 1).then_some(Self { text, starts })
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The text of the tests in `range`, which count from 0.
    pub fn text(&self, range: std::ops::Range<usize>) -> &'a str {
        &self.text[self.starts[range.start]
            ..self.starts.get(range.end).copied().unwrap_or(self.text.len())]
    }

    /// An input that has only those.
    pub fn input(&self, range: std::ops::Range<usize>) -> String {
        format!("{}\n{}", range.len(), self.text(range))
    }

    /// The line that the test starts on, from 1.
    pub fn line_of(&self, test: usize) -> usize {
        1 + self.text[..self.starts[test]].matches('\n').count()
    }
}
