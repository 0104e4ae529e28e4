//! What a format says, with its names resolved.

use std::ops::Range;

use super::interval::{HUGE, Interval, Operator, Relation};
use super::tree::{Alphabet, Tree};

/// A decimal is held as an integer, times this.
pub const DECIMAL_PLACES: u32 = 9;
pub const DECIMAL_UNIT: i128 = 10i128.pow(DECIMAL_PLACES);

/// Indices into a format's tables. Fields and loops are numbered in the order that they are written.
pub type FieldId = usize;
pub type LoopId = usize;

#[derive(Clone, Debug, Default)]
pub struct Format {
    /// As it was written.
    pub text: String,
    /// Its file's name.
    pub name: String,
    /// It has the line `guessed`, so nobody vouches for it, and it validates nothing.
    pub is_guessed: bool,
    /// Its `unread` lines. While it has any, nobody vouches for it either.
    pub unread: Vec<String>,
    pub(crate) tree: Tree,
    pub(crate) steps: Vec<Step>,
    pub(crate) fields: Vec<Field>,
    pub(crate) loops: Vec<Loop>,
    pub(crate) sums: Vec<Sum>,
    pub(crate) requirements: Vec<Requirement>,
    /// What a generator has to keep possible: the comparisons that are required, and those that follow.
    pub(crate) conditions: Vec<Condition>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Field(FieldId),
    Text(String),
    Space,
    EndLine,
    /// A field again and again, with spaces or else this text between.
    Row(LoopId, FieldId, Option<String>),
    Repeat(LoopId, Vec<Step>),
    Either(Vec<Vec<Step>>),
    Require(usize),
}

/// The loops and the branches of `either` that something is inside, outermost first.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub loops: Vec<LoopId>,
    pub branches: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    /// Of a number's value, or of a word's length.
    pub bounds: Bounds,
    /// What `bounds` allow, whatever the other fields are.
    pub range: Interval,
    /// For the field of a row, its own loop is the last.
    pub place: Place,
    /// An integer has at least this many digits, with zeros in front.
    pub digits: usize,
    /// The fewest and the most digits that a decimal has after its point.
    pub places: Option<(u32, u32)>,
    /// No space or line end follows it, so its text ends where it stops fitting.
    pub is_glued: bool,
    /// The size of the input depends on it.
    pub is_count: bool,
    /// A shape is required of all its values.
    pub is_collected: bool,
    /// A requirement names its values by their places.
    pub is_indexed: bool,
    /// The sums that grow by a term with each of its values.
    pub sums: Vec<usize>,
    /// The conditions that its value bears on.
    pub conditions: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Integer,
    /// With this many digits written after the point.
    Decimal(u32),
    /// Its value is an index into these.
    Choice(Vec<String>),
    /// With `first`, one such letter comes before those that `bounds` count.
    Word {
        first: Option<Alphabet>,
        alphabet: Alphabet,
    },
}

#[derive(Clone, Debug)]
pub struct Bounds {
    pub low: Expr,
    pub high: Expr,
    /// As it was written.
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// With a range of counts, it goes on for as long as the input fits it.
    pub count: Bounds,
    pub fields: Range<FieldId>,
    /// The loops inside it end before this one.
    pub end: LoopId,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i128),
    /// A number's value, or a word's length without its `first` letter.
    Field(FieldId),
    /// Which time round this is, from 1.
    Index(LoopId),
    Sum(usize),
    /// The value that a field had at this place, from 1, in its innermost loop.
    Element(FieldId, Box<Expr>),
    /// The `i` of `a[i]`, which stands for every place in turn.
    Each,
    Binary(Operator, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Debug)]
pub struct Sum {
    pub term: Expr,
    /// How the terms are put together: by adding, or as `max(a)`, `min(a)` and `gcd(a)` do.
    pub operator: Operator,
    /// The last field that `term` needs.
    pub trigger: FieldId,
    /// How many of the trigger's loops are around the sum itself, and so do not add to it.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    pub demand: Demand,
    pub text: String,
    pub place: Place,
    /// If there are any, it holds only in these groups, and inputs are made without regard to it.
    pub groups: Vec<String>,
    /// These start again after it.
    pub sums: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Demand {
    /// All the comparisons of at least one of these lists hold.
    Comparisons(Vec<Vec<Comparison>>),
    /// Of all the values that these fields have had since it was last checked.
    Shape(Shape, Vec<FieldId>),
}

#[derive(Clone, Debug)]
pub struct Comparison(pub Expr, pub Relation, pub Expr);

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Distinct,
    Sorted,
    Descending,
    Permutation,
    /// Each of these letters is there once.
    Once(Vec<char>),
    /// Each of these letters is there at least once.
    Contains(Vec<char>),
    /// The two fields are the ends of edges, among this many vertices.
    Graph(GraphRule, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphRule {
    Tree,
    Connected,
    Simple,
    Acyclic,
}

#[derive(Clone, Debug)]
pub struct Condition {
    /// All the comparisons of at least one of these lists hold.
    pub alternatives: Vec<Vec<Comparison>>,
    pub place: Place,
}

impl Bounds {
    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }

    pub fn mentions(&self, field: FieldId) -> bool {
        self.low.mentions(field) || self.high.mentions(field)
    }
}

impl Expr {
    pub fn apply(self, operator: Operator, other: Self) -> Self {
        Self::Binary(operator, self.into(), other.into())
    }

    /// Everything in it but the operators.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Binary(_, left, right) => [left.leaves(), right.leaves()].concat(),
            Self::Element(_, place) => [vec![self], place.leaves()].concat(),
            leaf => vec![leaf],
        }
    }

    pub fn fields(&self) -> Vec<FieldId> {
        self.leaves()
            .into_iter()
            .filter_map(|leaf| match leaf {
                Self::Field(id) | Self::Element(id, _) => Some(*id),
                _ => None,
            })
            .collect()
    }

    pub fn mentions(&self, field: FieldId) -> bool {
        match self {
            Self::Binary(_, left, right) => left.mentions(field) || right.mentions(field),
            leaf => *leaf == Self::Field(field),
        }
    }
}

impl Comparison {
    pub fn leaves(&self) -> Vec<&Expr> {
        [self.0.leaves(), self.2.leaves()].concat()
    }
}

impl Sum {
    /// Its total before any term.
    pub fn start(&self) -> i128 {
        match self.operator {
            Operator::Max => -HUGE,
            Operator::Min => HUGE,
            _ => 0,
        }
    }
}

impl Field {
    /// The difference between neighbouring values that are written differently.
    pub fn grain(&self) -> i128 {
        if let Some((_, most)) = self.places {
            return 10i128.pow(DECIMAL_PLACES.saturating_sub(most));
        }
        match self.kind {
            // `0.0..1.0` is how one says "a decimal", and not "one digit".
            Kind::Decimal(1) => DECIMAL_UNIT / 1_000_000,
            Kind::Decimal(places) => 10i128.pow(DECIMAL_PLACES - places),
            _ => 1,
        }
    }

    /// The letters that it may have at `position`, if it is a word.
    pub fn letters_at(&self, position: usize) -> &[char] {
        match &self.kind {
            Kind::Word { first: Some(first), .. } if position == 0 => first,
            Kind::Word { alphabet, .. } => alphabet,
            _ => &[],
        }
    }

    /// How many of its letters `bounds` do not count.
    pub fn extra_letters(&self) -> usize {
        matches!(self.kind, Kind::Word { first: Some(_), .. }).into()
    }
}

impl Format {
    /// Whether an input that keeps it is known to be valid.
    pub fn is_vouched_for(&self) -> bool {
        !self.is_guessed && self.unread.is_empty()
    }

    /// The groups that it has requirements for.
    pub fn groups(&self) -> impl Iterator<Item = &String> {
        self.requirements.iter().flat_map(|requirement| &requirement.groups)
    }

    /// The innermost loop of a field that is in one.
    pub(crate) fn row_of(&self, field: FieldId) -> LoopId {
        self.fields[field].place.loops.last().copied().unwrap_or_default()
    }

    /// What vertices or a permutation in these fields are numbered from: 0 if one may be that, else 1.
    pub(crate) fn first_label(&self, fields: &[FieldId]) -> i128 {
        fields.iter().all(|id| self.fields[*id].range.low > 0).into()
    }

    /// Each shape that is required, with its fields and the outermost loop that their values come from.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = (&Shape, &[FieldId], LoopId)> {
        let general = self.requirements.iter().filter(|requirement| requirement.groups.is_empty());
        general.filter_map(|requirement| match &requirement.demand {
            Demand::Shape(shape, fields) => Some((
                shape,
                fields.as_slice(),
                *self.fields[fields[0]].place.loops.get(requirement.place.loops.len())?,
            )),
            Demand::Comparisons(_) => None,
        })
    }
}
