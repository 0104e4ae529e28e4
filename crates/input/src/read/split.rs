//! An input that is a count and then that many tests.

use crate::infer::starts_of_tests;
use crate::language::format::{Expr, FieldId, Format, LoopId, Step};

pub struct Tests<'a> {
    text: &'a str,
    /// Where each starts.
    starts: Vec<usize>,
}

/// What statements call the number of tests. Another count may be of rows that belong together.
const NAMES_OF_THE_COUNT: [&str; 7] =
    ["t", "tc", "tests", "cases", "test_cases", "testcases", "num_tests"];

impl Format {
    /// The count and the loop, if an input is a count on a line of its own and then that many blocks.
    pub(crate) fn counted_block(&self) -> Option<(FieldId, LoopId)> {
        let [Step::Field(count), Step::EndLine, rest @ ..] = self.steps.as_slice() else {
            return None;
        };
        let mut rest = rest.iter().filter(|step| !matches!(step, Step::Require(_)));
        match (rest.next(), rest.next()) {
            (Some(Step::Repeat(id, _)), None)
                if self.loops[*id].count.low == Expr::Field(*count) =>
            {
                Some((*count, *id))
            }
            _ => None,
        }
    }

    /// Whether an input is a count and then that many separate tests.
    pub fn is_of_tests(&self) -> bool {
        self.counted_block().is_some_and(|(count, _)| {
            NAMES_OF_THE_COUNT.contains(&self.fields[count].name.to_lowercase().as_str())
        })
    }
}

impl<'a> Tests<'a> {
    /// By `format` if there is one, and else by the input's own layout.
    pub fn of(text: &'a str, format: Option<&Format>) -> Option<Self> {
        let starts = match format {
            None => starts_of_tests(text)?,
            Some(format) => format.counted_block().and_then(|_| format.rounds(text))?,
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
