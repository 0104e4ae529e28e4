//! The parts of a sentence.

use judge_input::tree::Term;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// In lower case. A sign that is no part of a formula is a word too.
    Word(String),
    Quotation(String),
    Term(Term),
    Sequence(Sequence),
    /// Claims that all hold.
    Relation(Vec<Term>),
}

/// `a_1, a_2, …, a_n`. Plain numbers have no name.
#[derive(Clone, Debug, PartialEq)]
pub struct Sequence {
    pub name: String,
    pub first: Term,
    pub last: Term,
    /// The `1` of `a_{1,1}, …, a_{1,m}`.
    pub line: Option<Term>,
    /// It has no spaces or commas, as the letters of a word do not.
    pub is_glued: bool,
}

impl Token {
    /// Nothing, if it is no word.
    pub fn word(&self) -> &str {
        if let Self::Word(word) = self { word } else { "" }
    }

    pub fn term(&self) -> Option<&Term> {
        if let Self::Term(term) = self { Some(term) } else { None }
    }

    pub fn claims(&self) -> &[Term] {
        if let Self::Relation(claims) = self { claims } else { &[] }
    }
}
