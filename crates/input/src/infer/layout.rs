//! The lines and loops of an input, with no word on their values.

/// A place for a token, or for all those of a row. Slots are numbered in order.
pub type Slot = usize;

/// An example's lines, as tokens.
pub type Lines<'a> = Vec<Vec<&'a str>>;

pub fn lines_of(text: &str) -> Lines<'_> {
    text.trim_ascii_end().lines().map(|line| line.split_ascii_whitespace().collect()).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// `fixed` tokens from the slot `first` on, and then perhaps a row.
    Line {
        first: Slot,
        fixed: usize,
        row: Option<Length>,
    },
    /// A line whose first token says how many follow. Each tag has slots of its own.
    Tagged(Vec<(String, std::ops::Range<Slot>)>),
    Repeat(Length, Vec<Part>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// A slot's value times one number, plus another.
    Linear(Slot, i64, i64),
    Product(Slot, Slot),
    Sum(Slot, Slot),
    PowerOfTwo(Slot),
    Fixed(usize),
    /// To the end of the line; for a loop, to a blank line or the end of the input.
    Free,
}

/// A place in an example, and the latest integer in each slot that can be seen from there.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub lines: &'a Lines<'a>,
    pub line: usize,
    pub values: Vec<Option<i64>>,
    /// A loop that starts on the second line is left after this many times round, as if the example ended there.
    /// No other loop may go round so often.
    pub most_tests: usize,
}

/// What a walk passes.
pub enum Passed<'a, 'p> {
    /// The slot, the token, and its line.
    Token(Slot, &'a str, usize),
    /// A row or a loop that starts at this slot begins.
    Begin(Slot),
    /// It has ended, after this many tokens or times round.
    End(&'p Part, usize),
}

impl Length {
    pub fn slots(self) -> Vec<Slot> {
        match self {
            Self::Linear(slot, ..) | Self::PowerOfTwo(slot) => vec![slot],
            Self::Product(one, other) | Self::Sum(one, other) => vec![one, other],
            Self::Fixed(_) | Self::Free => Vec::new(),
        }
    }

    pub fn at(self, cursor: &Cursor<'_>) -> Option<usize> {
        let value =
            |slot: Slot| cursor.values.get(slot).copied().flatten().filter(|value| *value >= 0);
        let length = match self {
            Self::Linear(slot, times, plus) => {
                value(slot)?.checked_mul(times)?.checked_add(plus)?
            }
            Self::Product(one, other) => value(one)?.checked_mul(value(other)?)?,
            Self::Sum(one, other) => value(one)?.checked_add(value(other)?)?,
            Self::PowerOfTwo(slot) => 2i64.checked_pow(value(slot)?.try_into().ok()?)?,
            Self::Fixed(length) => return Some(length),
            Self::Free => return None,
        };
        length.try_into().ok()
    }
}

impl Part {
    pub fn slots(&self) -> std::ops::Range<Slot> {
        match self {
            Self::Line { first, fixed, row } => *first..first + fixed + usize::from(row.is_some()),
            Self::Tagged(tags) => tags[0].1.start..tags[tags.len() - 1].1.end,
            Self::Repeat(_, body) => body[0].slots().start..body[body.len() - 1].slots().end,
        }
    }

    /// Its own length, and those of all that is in it.
    pub fn lengths(&self) -> Vec<Length> {
        match self {
            Self::Line { row, .. } => Vec::from_iter(*row),
            Self::Tagged(_) => Vec::new(),
            Self::Repeat(count, body) => {
                [*count].into_iter().chain(body.iter().flat_map(Self::lengths)).collect()
            }
        }
    }
}

impl<'a> Cursor<'a> {
    pub fn new(lines: &'a Lines<'a>) -> Self {
        Self { lines, line: 0, values: Vec::new(), most_tests: usize::MAX }
    }

    /// Past the end, every line is blank.
    pub fn tokens(&self) -> &'a [&'a str] {
        self.lines.get(self.line).map_or(&[], Vec::as_slice)
    }

    pub fn lines_left(&self) -> usize {
        self.lines.len().saturating_sub(self.line)
    }

    /// Moves over `part`, if the example fits it here.
    pub fn walk<'p>(&mut self, part: &'p Part, see: &mut impl FnMut(Passed<'a, 'p>)) -> Option<()> {
        let tokens = self.tokens();
        let slots = part.slots();
        self.values.resize(self.values.len().max(slots.end), None);
        match part {
            Part::Line { first, fixed, row } => {
                let (own, rest) = tokens.split_at_checked(*fixed)?;
                for (slot, token) in (*first..).zip(own) {
                    self.values[slot] = token
                        .parse()
                        .ok()
                        .filter(|_| *token == "0" || !token.starts_with(['0', '+']));
                    see(Passed::Token(slot, token, self.line));
                }
                let length = match row {
                    None => 0,
                    Some(Length::Free) => rest.len().max(1),
                    Some(length) => length.at(self)?,
                };
                if rest.len() != length {
                    return None;
                }
                if row.is_some() {
                    see(Passed::Begin(first + fixed));
                    rest.iter()
                        .for_each(|token| see(Passed::Token(first + fixed, token, self.line)));
                    see(Passed::End(part, length));
                }
            }
            Part::Tagged(tags) => {
                let (_, slots) = tags.iter().find(|(tag, slots)| {
                    tokens.first() == Some(&tag.as_str()) && tokens.len() == 1 + slots.len()
                })?;
                slots
                    .clone()
                    .zip(&tokens[1..])
                    .for_each(|(slot, token)| see(Passed::Token(slot, token, self.line)));
            }
            Part::Repeat(length, body) => {
                let count = if *length == Length::Free {
                    None
                } else {
                    Some(length.at(self).filter(|count| *count <= self.lines_left())?)
                };
                see(Passed::Begin(slots.start));
                let (mut rounds, is_of_tests) = (0, self.line == 1 && count.is_some());

                while count.map_or(!self.tokens().is_empty(), |count| rounds < count) {
                    body.iter().try_for_each(|part| self.walk(part, see))?;
                    rounds += 1;
                    // Its tests must be about as long as those of the whole example are.
                    let is_typical = || {
                        (self.line * count.unwrap_or(0) / rounds).abs_diff(self.lines.len())
                            < self.lines.len() / 3
                    };
                    if rounds == self.most_tests {
                        self.line = (is_of_tests && is_typical()).then_some(self.lines.len())?;
                        break;
                    }
                }
                self.values[slots].fill(None);
                see(Passed::End(part, rounds));
                return Some(());
            }
        }
        self.line += 1;
        Some(())
    }
}
