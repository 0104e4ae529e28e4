//! The tokens that the examples have in each slot of a layout.

use std::collections::HashMap;
use std::ops::Range;

use super::layout::{Cursor, Length, Lines, Part, Passed, Slot};

#[derive(Default)]
pub struct Column<'a> {
    pub tokens: Vec<&'a str>,
    /// Each token's line, counted through all the examples.
    lines: Vec<usize>,
    /// Where each run of the row or the loop that it is directly in starts.
    group_starts: Vec<usize>,
    /// The tokens, if all are integers.
    pub integers: Option<Vec<i128>>,
    /// It says how many there are of something.
    pub is_count: bool,
}

pub struct Evidence<'a> {
    pub columns: Vec<Column<'a>>,
    /// The lengths of each row and loop, by its slots and whether it is a loop.
    extents: HashMap<(Range<Slot>, bool), Vec<i128>>,
}

/// An integer as a program would print it, and within 64 bits.
pub fn integer(token: &str) -> Option<i128> {
    let digits = token.strip_prefix('-').unwrap_or(token);
    let is_plain = token == "0" || digits.starts_with(|c| ('1'..='9').contains(&c));
    token.parse().ok().filter(|value: &i128| is_plain && value.unsigned_abs() <= u64::MAX.into())
}

/// For each slot, the first slot of the row or the loop that it is directly in.
fn owners(parts: &[Part], owner: Option<Slot>, all: &mut Vec<Option<Slot>>) {
    for part in parts {
        match part {
            Part::Repeat(_, body) => owners(body, Some(part.slots().start), all),
            Part::Line { first, fixed, row } => {
                all.extend(vec![owner; *fixed].into_iter().chain(row.map(|_| Some(first + fixed))))
            }
            Part::Tagged(_) => all.extend(part.slots().map(|_| owner)),
        }
    }
}

impl<'a> Evidence<'a> {
    /// `None` if some example does not fit.
    pub fn gather(layout: &[Part], examples: &'a [Lines<'a>]) -> Option<Self> {
        let mut owned_by = Vec::new();
        owners(layout, None, &mut owned_by);
        let mut evidence = Self {
            columns: owned_by.iter().map(|_| Column::default()).collect(),
            extents: HashMap::new(),
        };
        let mut offset = 0;
        for lines in examples {
            let mut cursor = Cursor::new(lines);
            let mut see = |passed| match passed {
                Passed::Token(slot, token, line) => {
                    let column: &mut Column<'a> = &mut evidence.columns[slot];
                    column.tokens.push(token);
                    column.lines.push(offset + line);
                }
                Passed::Begin(owner) => {
                    let owned = evidence
                        .columns
                        .iter_mut()
                        .zip(&owned_by)
                        .filter(|(_, by)| **by == Some(owner));
                    owned.for_each(|(column, _)| column.group_starts.push(column.tokens.len()));
                }
                Passed::End(part, length) => {
                    evidence.extents.entry(key(part)).or_default().push(length as i128)
                }
            };
            layout
                .iter()
                .try_for_each(|part| cursor.walk(part, &mut see))
                .filter(|()| cursor.lines_left() == 0)?;
            offset += cursor.line;
        }
        for column in &mut evidence.columns {
            column.integers = column.tokens.iter().map(|token| integer(token)).collect();
        }
        for slot in layout.iter().flat_map(Part::lengths).flat_map(Length::slots) {
            evidence.columns[slot].is_count = true;
        }
        Some(evidence)
    }

    /// How long the row or the loop `part` was, each time.
    pub fn lengths(&self, part: &Part) -> &[i128] {
        self.extents.get(&key(part)).map_or(&[], Vec::as_slice)
    }
}

fn key(part: &Part) -> (Range<Slot>, bool) {
    (part.slots(), matches!(part, Part::Repeat(..)))
}

impl Column<'_> {
    /// For each of its tokens, the index of the token of `earlier` that was the latest at the time.
    pub fn align(&self, earlier: &Self) -> impl Iterator<Item = usize> {
        self.lines
            .iter()
            .map(|line| earlier.lines.partition_point(|other| other <= line).saturating_sub(1))
    }

    /// The indices of the tokens of each run of its row or loop, if it has any.
    pub fn groups(&self) -> impl Iterator<Item = Range<usize>> {
        let ends = self.group_starts.iter().skip(1).copied().chain([self.tokens.len()]);
        self.group_starts
            .iter()
            .zip(ends)
            .map(|(start, end)| *start..end)
            .filter(|group| !group.is_empty())
    }
}
