//! How much it takes to describe a part of a layout, given how the examples fitted it.

use std::collections::{BTreeMap, HashMap};

use super::layout::{Length, Part, Passed, Slot};

/// A lone example's row or loop that is longer than this is taken to be free to vary.
const LONGEST_FIXED: usize = 4;

/// What each thing adds to a description, in tenths of a field.
mod cost {
    pub const LINE: u32 = 3;
    pub const FIELD: u32 = 10;
    pub const LOOP: u32 = 10;
    /// A count such as 2n, n·m or 2^n.
    pub const UNUSUAL: u32 = 12;
    pub const FIXED: u32 = 15;
    pub const FREE: u32 = 35;
    /// Each length that nothing explains.
    pub const FREE_END: u32 = 5;
    /// A count that has counted something already.
    pub const REUSE: u32 = 2;
    /// A slot that has both numbers and words.
    pub const MIXTURE: u32 = 40;
}

/// How the examples fitted a part.
#[derive(Default)]
pub struct Fit {
    examples: usize,
    /// They were seen whole, and not just for a loop's first time round.
    is_whole: bool,
    /// The shortest and the longest of each row and loop, by its slots and whether it is a loop.
    extents: HashMap<(std::ops::Range<Slot>, bool), (usize, usize)>,
    /// How often a row or a loop ended with nothing to say that it would.
    free_ends: u32,
    /// Whether each slot had numbers, and whether it had words.
    kinds: BTreeMap<Slot, [bool; 2]>,
}

impl Fit {
    pub fn new(examples: usize, is_whole: bool) -> Self {
        Self { examples, is_whole, ..Self::default() }
    }

    /// The cost of `part`, after the `earlier` ones.
    pub fn total(&self, part: &Part, earlier: &[Part]) -> Option<u32> {
        let mut used: Vec<_> =
            earlier.iter().flat_map(Part::lengths).flat_map(Length::slots).collect();
        let mixtures = self.kinds.values().filter(|kinds| **kinds == [true, true]).count() as u32;
        let untidiness = mixtures * cost::MIXTURE + self.free_ends.min(30) * cost::FREE_END;
        Some(self.cost(part, &mut used)? + untidiness)
    }

    pub fn note(&mut self, passed: Passed<'_, '_>) {
        match passed {
            Passed::Token(slot, token, _) => {
                let is_word = !token.contains(|c: char| c.is_ascii_digit());
                self.kinds.entry(slot).or_default()[usize::from(is_word)] = true;
            }
            Passed::Begin(_) => {}
            Passed::End(part, length) => {
                self.free_ends += u32::from(matches!(
                    part,
                    Part::Line { row: Some(Length::Free), .. } | Part::Repeat(Length::Free, _)
                ));
                let extent = self
                    .extents
                    .entry((part.slots(), matches!(part, Part::Repeat(..))))
                    .or_insert((length, length));
                *extent = (extent.0.min(length), extent.1.max(length));
            }
        }
    }

    /// `None` for a part that another always describes better. `used` are the slots that count something.
    fn cost(&self, part: &Part, used: &mut Vec<Slot>) -> Option<u32> {
        let fields =
            |count: usize| count.min(3) as u32 * cost::FIELD + count.saturating_sub(3) as u32;
        let (shortest, longest) = self
            .extents
            .get(&(part.slots(), matches!(part, Part::Repeat(..))))
            .copied()
            .unwrap_or_default();
        let is_reused = part
            .lengths()
            .iter()
            .flat_map(|length| length.slots())
            .any(|slot| used.contains(&slot));
        let mut length_cost = |length: Length| {
            let reuse =
                cost::REUSE * u32::from(length.slots().iter().any(|slot| used.contains(slot)));
            used.extend(length.slots());
            let is_long_and_alone = self.examples == 1 && longest > LONGEST_FIXED;
            Some(
                reuse
                    + match length {
                        Length::Linear(_, 1, 0) => 0,
                        Length::Linear(_, 1, -1) => 7,
                        Length::Fixed(count)
                            if count < 3 || (is_long_and_alone && self.is_whole) =>
                        {
                            return None;
                        }
                        Length::Fixed(_) => cost::FIXED,
                        Length::Free
                            if self.is_whole && shortest == longest && !is_long_and_alone =>
                        {
                            return None;
                        }
                        Length::Free => cost::FREE,
                        // There are many of these, so one of them often fits a single length by chance.
                        _ if shortest == longest => cost::UNUSUAL + cost::FREE - cost::FIELD,
                        _ => cost::UNUSUAL,
                    },
            )
        };
        Some(match part {
            Part::Line { fixed, row: None, .. } => cost::LINE + fields(*fixed),
            Part::Line { fixed, row: Some(length), .. } => {
                // A short row that is always as long may as well be a few fields, and match its count by chance.
                let doubt = match longest {
                    _ if shortest < longest => 0,
                    0 | 1 => cost::FIELD,
                    _ => (longest.min(3) as u32 - 1) * cost::FIELD - 5 + 2 * fields(*fixed),
                };
                // Two tests of two numbers are likelier than a table of two by two.
                let doubt = doubt
                    + if (shortest, longest) == (2, 2) && is_reused { cost::FREE_END } else { 0 };
                cost::LINE + fields(*fixed) + cost::FIELD + doubt + length_cost(*length)?
            }
            Part::Tagged(tags) => {
                let rows = tags.iter().filter(|(_, slots)| slots.len() > 4).count() as u32;
                cost::LINE + cost::FIELD * (1 + tags.len().min(3) as u32) + rows * cost::FREE - 1
            }
            Part::Repeat(..) if self.is_whole && longest < 2 => return None,
            Part::Repeat(count, body) => {
                cost::LOOP
                    + length_cost(*count)?
                    + body.iter().map(|part| self.cost(part, used)).sum::<Option<u32>>()?
            }
        })
    }
}
