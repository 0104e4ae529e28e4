//! A format as it is written: a tree that can be built, edited and printed.

use std::ops::{self, Range};

use super::interval::{Interval, Operator};

/// Sorted, and never empty.
pub type Alphabet = Vec<char>;

#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub kind: LineKind,
    pub comment: Option<String>,
    /// Its bytes in the text that it was parsed from. The places inside it count from its start.
    pub at: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum LineKind {
    Blank,
    Guessed,
    Items(Vec<Item>),
    Repeat(Option<Span>, Vec<Line>),
    Either(Vec<Vec<Line>>),
    Require(Term, Range<usize>),
}

#[derive(Clone, Debug)]
pub enum Item {
    Field(Box<Declaration>),
    /// It stands between spaces.
    Bare(Name),
    /// It stands in place of a space.
    Quoted(String),
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Name,
    /// The length, if it is a row.
    pub row: Option<Span>,
    pub values: Values,
    pub separator: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Values {
    Numbers(Span),
    Choice(Vec<String>),
    Word { first: Option<Alphabet>, alphabet: Alphabet, length: Option<Span> },
}

/// `low..high`, or one value.
#[derive(Clone, Debug)]
pub struct Span {
    pub low: Term,
    pub high: Term,
    /// `00..59` has 2, and says that 7 is written 07.
    pub digits: usize,
    pub at: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub at: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Integer(i128),
    /// In the unit of decimals, and with this many digits after the point.
    Decimal(i128, u32),
    Name(Name),
    Text(String),
    Call(Name, Vec<Term>),
    Binary(Operator, Box<Term>, Box<Term>),
    /// Comparisons, as in `a < b <= c`.
    Chain(Box<Term>, Vec<(Sign, Term)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self { text: text.into(), at: 0..0 }
    }
}

impl From<LineKind> for Line {
    fn from(kind: LineKind) -> Self {
        Self { kind, comment: None, at: 0..0 }
    }
}

impl Line {
    pub fn require(claim: Term) -> Self {
        LineKind::Require(claim, 0..0).into()
    }

    pub fn comment(text: impl Into<String>) -> Self {
        Self { comment: Some(text.into()), ..LineKind::Blank.into() }
    }
}

impl Item {
    pub fn field(name: &str, row: Option<Span>, values: Values) -> Self {
        Self::Field(Box::new(Declaration { name: name.into(), row, values, separator: None }))
    }
}

impl Values {
    pub fn word(alphabet: Alphabet, length: Span) -> Self {
        Self::Word { first: None, alphabet, length: Some(length) }
    }
}

impl Span {
    pub fn new(low: Term, high: Term) -> Self {
        Self { low, high, digits: 1, at: 0..0 }
    }
}

impl From<Term> for Span {
    fn from(exact: Term) -> Self {
        Self::new(exact.clone(), exact)
    }
}

impl From<Interval> for Span {
    fn from(range: Interval) -> Self {
        Self::new(Term::Integer(range.low), Term::Integer(range.high))
    }
}

impl Term {
    pub fn name(text: &str) -> Self {
        Self::Name(text.into())
    }

    pub fn call(function: &str, arguments: impl Into<Vec<Self>>) -> Self {
        Self::Call(function.into(), arguments.into())
    }

    pub fn apply(self, operator: Operator, other: Self) -> Self {
        Self::Binary(operator, self.into(), other.into())
    }

    pub fn compare(self, sign: Sign, other: Self) -> Self {
        Self::Chain(self.into(), vec![(sign, other)])
    }
}

impl ops::Add<i128> for Term {
    type Output = Self;

    fn add(self, step: i128) -> Self {
        match (self, step) {
            (Self::Integer(value), _) => Self::Integer(value + step),
            (term, 0) => term,
            (term, 1..) => term.apply(Operator::Add, Self::Integer(step)),
            (term, _) => term.apply(Operator::Subtract, Self::Integer(-step)),
        }
    }
}

impl ops::Mul for Term {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if self == Self::Integer(1) { other } else { self.apply(Operator::Multiply, other) }
    }
}
