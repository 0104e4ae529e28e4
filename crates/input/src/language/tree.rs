//! A format as it is written: a tree that can be built, edited and printed.

use std::ops::{self, Range};

use super::interval::{Interval, Operator};

/// In `a[i]`, it stands for every place of the row.
pub const EACH: &str = "i";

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
    /// A sentence of the statement that the format may not do justice to.
    Unread(String),
    Items(Vec<Item>),
    Repeat(Option<Span>, Vec<Line>),
    Either(Vec<Vec<Line>>),
    Require(Claim),
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub term: Term,
    /// If there are any, it holds only for the cases in these groups.
    pub groups: Vec<String>,
    pub at: Range<usize>,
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
    /// The fewest and the most digits after a decimal's point.
    pub places: Option<(u32, u32)>,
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
    /// One value of a row or a `repeat`, as in `a[i-1]`.
    Element(Name, Box<Term>),
    Call(Name, Vec<Term>),
    Binary(Operator, Box<Term>, Box<Term>),
    /// Comparisons, as in `a < b <= c`.
    Chain(Box<Term>, Vec<(Sign, Term)>),
    /// Claims with `or` between them.
    Any(Vec<Term>),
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

impl Sign {
    /// The sign that says the same of the two sides the other way round.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            same => same,
        }
    }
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
        LineKind::Require(Claim { term: claim, groups: Vec::new(), at: 0..0 }).into()
    }

    pub fn comment(text: impl Into<String>) -> Self {
        Self { comment: Some(text.into()), ..LineKind::Blank.into() }
    }
}

impl Item {
    pub fn field(name: &str, row: Option<Span>, values: Values) -> Self {
        let name = name.into();
        Self::Field(Box::new(Declaration { name, row, values, separator: None, places: None }))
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

    /// The terms that it is directly made of.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Element(_, place) => vec![place],
            Self::Call(_, parts) | Self::Any(parts) => parts.iter().collect(),
            Self::Binary(_, left, right) => vec![left, right],
            Self::Chain(first, more) => {
                [&**first].into_iter().chain(more.iter().map(|(_, term)| term)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The names in it, apart from those of functions.
    pub fn names(&self) -> Vec<&str> {
        let own = match self {
            Self::Name(name) | Self::Element(name, _) => Some(name.text.as_str()),
            _ => None,
        };
        own.into_iter().chain(self.parts().into_iter().flat_map(Self::names)).collect()
    }

    /// The same, with what `replace` gives in place of each part that it gives something for.
    pub fn rewritten(&self, replace: &dyn Fn(&Self) -> Option<Self>) -> Self {
        let each = |term: &Self| term.rewritten(replace);
        replace(self).unwrap_or_else(|| match self {
            Self::Element(name, place) => Self::Element(name.clone(), each(place).into()),
            Self::Call(name, parts) => Self::Call(name.clone(), parts.iter().map(each).collect()),
            Self::Any(parts) => Self::Any(parts.iter().map(each).collect()),
            Self::Binary(operator, left, right) => each(left).apply(*operator, each(right)),
            Self::Chain(first, more) => Self::Chain(
                each(first).into(),
                more.iter().map(|(sign, term)| (*sign, each(term))).collect(),
            ),
            leaf => leaf.clone(),
        })
    }

    /// Its value, if it is made of integers alone.
    pub fn constant(&self) -> Option<i128> {
        match self {
            Self::Integer(value) => Some(*value),
            Self::Binary(operator, left, right) => Interval::point(left.constant()?)
                .apply(*operator, Interval::point(right.constant()?))
                .exact(),
            _ => None,
        }
    }

    /// A term and the number that is added to it.
    pub fn without_offset(&self) -> (&Self, i128) {
        match self {
            Self::Binary(operator @ (Operator::Add | Operator::Subtract), left, right) => {
                let Self::Integer(step) = **right else { return (self, 0) };
                let (base, offset) = left.without_offset();
                (base, offset.saturating_add(if *operator == Operator::Add { step } else { -step }))
            }
            _ => (self, 0),
        }
    }

    /// The comparisons that a chain stands for.
    pub fn links(&self) -> Vec<(&Self, Sign, &Self)> {
        let Self::Chain(_, more) = self else { return Vec::new() };
        self.parts()
            .into_iter()
            .zip(more)
            .map(|(left, (sign, right))| (left, *sign, right))
            .collect()
    }
}

impl ops::Add<i128> for Term {
    type Output = Self;

    fn add(self, step: i128) -> Self {
        if let Self::Integer(value) = self {
            return Self::Integer(value.saturating_add(step));
        }
        let (base, offset) = self.without_offset();
        match offset.saturating_add(step) {
            0 => base.clone(),
            total @ 1.. => base.clone().apply(Operator::Add, Self::Integer(total)),
            total => base.clone().apply(Operator::Subtract, Self::Integer(total.saturating_neg())),
        }
    }
}

impl ops::Mul for Term {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if self == Self::Integer(1) { other } else { self.apply(Operator::Multiply, other) }
    }
}
