//! Arithmetic on numbers of which only a range is known. On single numbers it is exact.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    /// The absolute value of the difference.
    Distance,
    Gcd,
    /// 1 if the left side is a prime, and else 0. The right side is not used.
    IsPrime,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
}

/// Results stop here, so that no sum or difference of two of them overflows.
pub const HUGE: i128 = 10i128.pow(37);

fn gcd(one: i128, other: i128) -> i128 {
    if other == 0 { one.abs() } else { gcd(other, one % other) }
}

impl Interval {
    pub const ANY: Self = Self { low: -HUGE, high: HUGE };

    pub fn point(value: i128) -> Self {
        Self { low: value, high: value }
    }

    fn spanning(values: &[i128]) -> Self {
        let values = values.iter().map(|value| (*value).clamp(-HUGE, HUGE));
        Self { low: values.clone().min().unwrap_or(0), high: values.max().unwrap_or(0) }
    }

    /// The least range that holds both.
    pub fn or(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn exact(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The nearest of its numbers to `value`.
    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    /// Its numbers that are within `reach` of the one nearest to zero.
    pub fn within(self, reach: i128) -> Self {
        let anchor = self.nearest(0);
        Self { low: self.low.max(anchor - reach), high: self.high.min(anchor + reach) }
    }

    pub fn apply(self, operator: Operator, other: Self) -> Self {
        let corners = |f: fn(i128, i128) -> i128| {
            Self::spanning(&[
                f(self.low, other.low),
                f(self.low, other.high),
                f(self.high, other.low),
                f(self.high, other.high),
            ])
        };
        match operator {
            Operator::Add => Self::spanning(&[self.low + other.low, self.high + other.high]),
            Operator::Subtract => Self::spanning(&[self.low - other.high, self.high - other.low]),
            Operator::Multiply => corners(i128::saturating_mul),
            Operator::Min => corners(i128::min),
            Operator::Max => corners(i128::max),
            Operator::Distance => {
                let difference = self.apply(Operator::Subtract, other);
                Self::spanning(&[
                    difference.nearest(0).abs(),
                    difference.low.abs(),
                    difference.high.abs(),
                ])
            }
            Operator::Gcd => match self.exact().zip(other.exact()) {
                Some((one, other)) => Self::point(gcd(one, other)),
                None => Self::spanning(&[
                    0,
                    self.low.abs(),
                    self.high.abs(),
                    other.low.abs(),
                    other.high.abs(),
                ]),
            },
            Operator::IsPrime => match self.exact() {
                Some(value) => {
                    Self::point(u64::try_from(value).is_ok_and(primal_check::miller_rabin).into())
                }
                None => Self { low: 0, high: (self.high > 1).into() },
            },
            Operator::Divide | Operator::Remainder if other.contains(0) => Self::ANY,
            Operator::Divide => corners(i128::div_euclid),
            Operator::Remainder => match other.exact() {
                Some(divisor) if self.low.div_euclid(divisor) == self.high.div_euclid(divisor) => {
                    corners(i128::rem_euclid)
                }
                _ => Self { low: 0, high: other.low.abs().max(other.high.abs()) - 1 },
            },
            Operator::Power if other.low < 0 => Self::ANY,
            Operator::Power if self.low < 0 && self.exact().and(other.exact()).is_none() => {
                Self::ANY
            }
            Operator::Power => corners(|base, exponent| {
                base.saturating_pow(exponent.min(200 + exponent % 2) as u32)
            }),
        }
    }

    /// Whether one of its numbers stands in `relation` to one of `other`'s.
    pub fn may_be(self, relation: Relation, other: Self) -> bool {
        match relation {
            Relation::Less => self.low < other.high,
            Relation::AtMost => self.low <= other.high,
            Relation::Equal => self.low <= other.high && other.low <= self.high,
            Relation::Unequal => self.exact().is_none() || self != other,
        }
    }

    /// A number of its that `fits`, as near to `wanted` as halving finds one. `fits` must hold for
    /// every range that has such a number.
    pub fn search(self, wanted: i128, fits: &mut dyn FnMut(Self) -> bool) -> Option<i128> {
        const MOST_STEPS: usize = 1000;
        let wanted = self.nearest(wanted);
        if self.is_empty() {
            return None;
        }
        if fits(Self::point(wanted)) {
            return Some(wanted);
        }
        // Once a sum is used up, only the lowest number fits, again and again.
        let mut waiting = vec![Self::point(self.low), Self { low: self.low + 1, ..self }];
        for _ in 0..MOST_STEPS {
            let range = waiting.pop()?;
            if range.is_empty() || !fits(range) {
                continue;
            }
            if range.exact().is_some() {
                return Some(range.low);
            }
            let middle = (range.low + range.high).div_euclid(2);
            let (lower, upper) =
                (Self { high: middle, ..range }, Self { low: middle + 1, ..range });
            waiting.extend(if wanted <= middle { [upper, lower] } else { [lower, upper] });
        }
        None
    }
}
