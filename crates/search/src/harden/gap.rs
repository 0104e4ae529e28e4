//! The things that a problem's cases can lack.

use judge_core::files::Blob;
use judge_input::Bound;

use super::mutate::Mutant;

#[derive(Clone, Debug)]
pub enum Gap {
    /// This solution is declared wrong, and passes every case.
    WrongSolution(String),
    /// It passes every case.
    Mutant(Mutant),
    /// No input reaches it.
    Bound(Bound),
    /// No answer starts so.
    Answer(AnswerKind),
    /// There are few cases, and none is like this input.
    Variety,
}

/// What an answer starts with, as far as a solution is likely to treat it apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnswerKind {
    Word(String),
    Negative,
    Zero,
    One,
    /// Any other number that 32 bits hold.
    Ordinary,
    Huge,
}

impl AnswerKind {
    pub fn of(answer: &Blob) -> Option<Self> {
        let head = answer.head(64).ok()?;
        let word = str::from_utf8(&head).ok()?.split_whitespace().next()?;
        Some(match word.parse::<f64>() {
            Ok(number) if number.abs() > f64::from(i32::MAX) => Self::Huge,
            Ok(..0.0) => Self::Negative,
            Ok(0.0) => Self::Zero,
            Ok(1.0) => Self::One,
            Ok(_) => Self::Ordinary,
            Err(_) => Self::Word(word.into()),
        })
    }
}
