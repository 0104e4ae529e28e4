//! How far an inferred format goes beyond what the examples show.

use crate::language::interval::Interval;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Latitude {
    /// The examples' own ranges, and every rule that they all keep.
    AsSeen,
    /// The same, except that there may be fewer of things. This is for shrinking.
    Fewer,
    /// Bounds go out to round numbers, though not yet down to 1.
    Nearby,
    /// As a statement would have them. This is the guess to show to a person.
    Rounded,
    /// Bounds go ten times as far, and rules are dropped that could easily hold by chance.
    Wider,
    /// Values go to 1e9, and only rules stay that could hardly hold by chance.
    Widest,
    /// Values go to 0 and to 1e12, and nearly every rule is dropped. Right programs may well fail here.
    Furthest,
    /// Values may be as low as zero, too. This is for shrinking where a validator has the last word.
    Lowest,
}

/// What is known of one field's numbers.
pub struct Numbers {
    pub range: Interval,
    pub seen: usize,
    pub distinct: usize,
    /// It says how many there are of something.
    pub is_count: bool,
}

impl Latitude {
    /// The steps of a search, narrowest first.
    pub const STEPS: [Self; 5] =
        [Self::AsSeen, Self::Nearby, Self::Wider, Self::Widest, Self::Furthest];

    /// Whether a rule stays that would hold by chance once in two to the power `bits`.
    pub(super) fn keeps(self, bits: f64) -> bool {
        bits >= match self {
            Self::AsSeen | Self::Fewer => 0.0,
            Self::Nearby => 1.5,
            Self::Rounded | Self::Wider => 4.0,
            Self::Widest | Self::Lowest => 8.0,
            Self::Furthest => 30.0,
        }
    }

    pub(super) fn widen(self, numbers: &Numbers) -> Interval {
        let Numbers { range: Interval { low, high }, seen, distinct, is_count } = *numbers;
        let size = high.max(-low);
        // A few values, again and again, are all that there are: 0 and 1, or the kinds of a query.
        let is_closed = distinct <= 4
            && seen >= 3 * distinct
            && size <= 10
            && (high - low) as usize + 1 == distinct;
        let is_constant = distinct == 1 && seen >= 3;
        let power = 10i128.pow((size - 1).max(1).ilog10() + 1);
        let is_at_bound = size >= 50 && [power, power / 2, power / 5].contains(&size);
        let rounded = if is_at_bound { size } else { power };
        let reach = match self {
            Self::AsSeen => return numbers.range,
            Self::Fewer if is_count => return Interval { low: low.min(1), high },
            Self::Fewer => return numbers.range,
            Self::Lowest => return Interval { low: low.min(0), high: high.max(0) },
            _ if !is_count
                && (is_closed || is_constant)
                && (self < Self::Widest
                    || seen >= if self == Self::Widest { 6 } else { 12 } * distinct) =>
            {
                return numbers.range;
            }
            Self::Nearby | Self::Rounded => rounded,
            _ if is_count => rounded.max(if self == Self::Wider { 30 } else { 100 }),
            Self::Wider if is_at_bound => rounded,
            Self::Wider => (rounded * 10).min(rounded.max(10i128.pow(9))),
            _ if size > 10i128.pow(9) => rounded.max(10i128.pow(18)),
            Self::Furthest if seen <= 3 * distinct && seen < 10 && !is_at_bound => 10i128.pow(12),
            _ => 10i128.pow(9),
        };
        let low = match low {
            ..0 => -reach,
            _ if self == Self::Nearby && low > 100 && 2 * low > high => 10i128.pow(low.ilog10()),
            _ if self == Self::Nearby => low.min(2),
            _ if self == Self::Furthest && !is_count => 0,
            _ => low.min(1),
        };
        Interval { low, high: if high < 0 { -1 } else { reach } }
    }
}
