//! The ways to fill a large input that make some programs slow.

use super::dice::{Dice, Pattern, Style};
use crate::language::interval::Interval;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrangement {
    Random,
    Sorted,
    Reversed,
    /// Every value is at its upper bound.
    Highest,
    Lowest,
    TwoValues,
    Primes,
    /// Keys that share a bucket of libstdc++'s `unordered_map` and `unordered_set`.
    CollidingInUnorderedMap,
    /// Keys that fill the path along which Python looks for another.
    CollidingInDict,
    CollidingInSet,
    /// A count that is about the square root of its upper bound.
    SquareRoot,
    Path,
    Star,
    /// As many tests as there may be, each of them tiny.
    ManyTests,
    /// Counts that share a limit, as in `n*m <= 1e6`, get equal parts of it.
    Balanced,
    /// What may be a list is taken for tests, and there is one. That may break the problem's rules.
    OneLargeTest,
}

impl Arrangement {
    /// `position` is which of how many this is, if it is in a row or a loop.
    pub(crate) fn number(
        self,
        range: Interval,
        position: Option<(i128, i128)>,
        dice: &mut Dice,
    ) -> i128 {
        let in_order = |pattern, dice: &mut Dice| {
            dice.number(Style { pattern, seed: 0 }, range, position.unwrap_or((1, 1)), &[])
        };
        match self {
            Self::Primes => {
                let highest = u64::try_from(range.high).unwrap_or(0);
                let below = (2..=highest).rev().find(|number| primal_check::miller_rabin(*number));
                range.nearest(below.map_or(range.high, i128::from))
            }
            Self::SquareRoot => range.nearest(range.high.max(0).isqrt()),
            _ if position.is_none() => range.high,
            Self::Sorted => in_order(Pattern::Rising, dice),
            Self::Reversed => in_order(Pattern::Falling, dice),
            Self::Highest => range.high,
            Self::Lowest => range.low,
            Self::TwoValues => dice.pick(&[range.low, range.high]),
            _ => dice.within(range),
        }
    }

    pub(crate) fn word(self, alphabet: &[char], length: usize, dice: &mut Dice) -> Vec<char> {
        let letters = match self {
            Self::Highest => &alphabet[alphabet.len() - 1..],
            Self::Lowest => &alphabet[..1],
            Self::TwoValues => &alphabet[..alphabet.len().min(2)],
            _ => alphabet,
        };
        let mut word: Vec<_> = (0..length).map(|_| dice.pick(letters)).collect();
        if matches!(self, Self::Sorted | Self::Reversed) {
            word.sort_unstable();
        }
        if self == Self::Reversed {
            word.reverse();
        }
        word
    }
}
