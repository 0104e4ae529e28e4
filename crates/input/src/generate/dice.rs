//! Random values of the kinds that break programs. A seed gives the same on every platform, so
//! nothing here uses floating point or draws a `usize`.

use crate::language::interval::Interval;

pub struct Dice(fastrand::Rng);

/// How the values of one row or column go together.
#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Even,
    /// Short numbers are as likely as long ones.
    AnyLength,
    Equal,
    /// Two or three values, again and again.
    Few,
    Ends,
    Highest,
    Rising,
    Falling,
    /// Next to a power of two or ten, or to a square.
    Round,
    /// Next to a value from elsewhere in the input.
    Echo,
    /// Each value by a pattern of its own.
    Mixed,
}

/// A pattern, and what stays the same throughout it.
#[derive(Clone, Copy)]
pub struct Style {
    pub pattern: Pattern,
    pub seed: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        // Neighbouring seeds must not start alike.
        Self(fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed).u64(..)))
    }

    pub fn seed(&mut self) -> u64 {
        self.0.u64(..)
    }

    pub fn within(&mut self, range: Interval) -> i128 {
        match u64::try_from(range.high - range.low) {
            Ok(width) => range.low + i128::from(self.0.u64(..=width)),
            Err(_) => self.0.i128(range.low..=range.high.max(range.low)),
        }
    }

    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        self.within(Interval { low, high })
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.u64(..count.max(1) as u64) as usize
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// From 0 to `most`, with every number of digits equally likely.
    pub fn any_length(&mut self, most: i128) -> i128 {
        let bits = self.below(most.max(1).ilog2() as usize + 1) + 1;
        self.between(0, most.min((1 << bits) - 1))
    }

    pub fn style(&mut self, is_alone: bool) -> Style {
        use Pattern::*;
        let alone = [Even, Even, Even, Even, AnyLength, AnyLength, Ends, Ends, Round, Echo, Echo];
        let together = [
            Even, Even, Even, Even, Even, AnyLength, Equal, Few, Few, Ends, Highest, Rising,
            Falling, Mixed, Mixed,
        ];
        let pattern = if is_alone { self.pick(&alone) } else { self.pick(&together) };
        Style { pattern, seed: self.seed() }
    }

    /// `position` is which of how many this is. `earlier` are values that the input has already.
    pub fn number(
        &mut self,
        style: Style,
        range: Interval,
        position: (i128, i128),
        earlier: &[i128],
    ) -> i128 {
        let (index, count) = position;
        let width = range.high - range.low;
        let sign = if range.low < 0 && (range.high <= 0 || self.one_in(2)) { -1 } else { 1 };
        let reach =
            if sign < 0 { range.nearest(0) - range.low } else { range.high - range.nearest(0) };
        // Each gets a slice of the range to itself, so two are equal only if the range is too narrow.
        let rising = |dice: &mut Self| {
            let choices = width + 1;
            let edge = |index: i128| choices / count * index + choices % count * index / count;
            dice.between(edge(index - 1), edge(index - 1).max(edge(index) - 1))
        };
        let value = match style.pattern {
            Pattern::Even => self.within(range),
            Pattern::AnyLength => range.nearest(0) + sign * self.any_length(reach),
            Pattern::Equal | Pattern::Few => {
                let which = if style.pattern == Pattern::Few {
                    self.below(2 + (style.seed % 2) as usize)
                } else {
                    0
                };
                let mut fixed = Self::new(style.seed ^ which as u64);
                let alone = fixed.style(true);
                fixed.number(alone, range, position, &[])
            }
            Pattern::Ends => self.pick(&[
                range.low,
                range.low,
                range.low + 1,
                range.high - 1,
                range.high,
                range.high,
                0,
            ]),
            Pattern::Highest => {
                range.high - self.between(0, (width / 8).min(i128::from(style.seed % 3 * 500)))
            }
            Pattern::Rising => range.low + rising(self),
            Pattern::Falling => range.high - rising(self),
            Pattern::Round => {
                let size = (range.nearest(0).abs() + self.any_length(reach)).max(1);
                sign * self.pick(&[
                    1 << size.ilog2(),
                    10i128.pow(size.ilog10()),
                    size.isqrt().pow(2),
                ]) + self.between(-1, 1)
            }
            Pattern::Echo if earlier.is_empty() => self.within(range),
            Pattern::Echo => {
                let (one, other) = (self.pick(earlier), self.pick(earlier));
                let echo = self.pick(&[
                    one,
                    one,
                    one,
                    one + 1,
                    one - 1,
                    one + other,
                    one - other,
                    one / 2,
                    one.saturating_mul(other),
                ]);
                if range.contains(echo) { echo } else { self.within(range) }
            }
            Pattern::Mixed => {
                let own = self.style(true);
                self.number(own, range, position, earlier)
            }
        };
        range.nearest(value)
    }

    /// `last` is the word before it in its column.
    pub fn word(
        &mut self,
        style: Style,
        alphabet: &[char],
        length: usize,
        last: &[char],
    ) -> Vec<char> {
        // A whole grid has the same few letters.
        let mut fixed = Self::new(style.seed);
        let mut letters = alphabet.to_vec();
        match fixed.below(4) {
            0 => letters.reverse(),
            1 => {}
            _ => fixed.shuffle(&mut letters),
        }
        letters.truncate(fixed.pick(&[1, 2, 2, 2, 3, 3, 5, usize::MAX, usize::MAX, usize::MAX]));
        if letters.len() > 1 && fixed.one_in(4) {
            letters.extend(vec![letters[0]; 3 * letters.len()]);
        }
        let mut word: Vec<_> = (0..length).map(|_| self.pick(&letters)).collect();
        let period = 1 + self.below(4);
        let manner = fixed.below(12);
        for at in 0..length {
            word[at] = match manner {
                0 if at >= period => word[at - period],
                1 if at >= length / 2 => word[length - 1 - at],
                2 | 3 if at > 0 && !self.one_in(2 + period) => word[at - 1],
                4 | 5
                    if at < last.len() && alphabet.contains(&last[at]) && !self.one_in(length) =>
                {
                    last[at]
                }
                _ => word[at],
            };
        }
        match manner {
            6 if fixed.one_in(2) => word.sort_unstable(),
            6 => word.sort_unstable_by(|one, other| other.cmp(one)),
            0 | 1 if length > 0 && self.one_in(2) => word[self.below(length)] = self.pick(&letters),
            _ => {}
        }
        word
    }
}
