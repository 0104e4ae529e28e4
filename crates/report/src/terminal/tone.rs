//! The colour of a result, which follows the expectation and not the verdict.

use judge_core::model::Verdict;

use super::console::Paint;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Passed,
    /// It did not pass, and did not have to.
    Foreseen,
    Unexpected,
}

impl Tone {
    pub fn of(verdict: Verdict, is_unexpected: bool) -> Self {
        match verdict {
            _ if is_unexpected => Self::Unexpected,
            Verdict::Ac => Self::Passed,
            _ => Self::Foreseen,
        }
    }

    /// Its class in page.css.
    pub fn class(self) -> Option<&'static str> {
        match self {
            Self::Passed => None,
            Self::Foreseen => Some("due"),
            Self::Unexpected => Some("FAIL"),
        }
    }

    pub fn paint(self) -> Paint {
        match self {
            Self::Passed => Paint::GOOD,
            Self::Foreseen => Paint::PLAIN,
            Self::Unexpected => Paint::BAD.bold(),
        }
    }
}
