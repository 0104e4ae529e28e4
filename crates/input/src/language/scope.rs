//! What is known part of the way through an input, and what that leaves possible for the rest.

use super::format::{Bounds, Comparison, Expr, FieldId, Format, LoopId, Sum};
use super::interval::{Interval, Operator};

/// An unknown field is narrowed by the bounds of this many fields in a row.
const LOOKAHEAD: u8 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Pending,
    /// `index` counts from 1.
    Active {
        index: i128,
        count: i128,
    },
    Done,
}

pub struct Scope<'a> {
    pub format: &'a Format,
    /// `None` for a field that is still to come this time round.
    pub values: Vec<Option<i128>>,
    pub totals: Vec<i128>,
    /// For each field that is indexed, its values so far in its innermost loop.
    pub rows: Vec<Vec<i128>>,
    /// What `Expr::Each` stands for.
    pub each: i128,
    loops: Vec<Progress>,
    /// A field that is being chosen, and the values that are in question.
    trying: Option<(FieldId, Interval)>,
}

/// Fields from `horizon` on are taken as unknown, as they are for a later time round.
#[derive(Clone, Copy)]
struct Sight {
    horizon: FieldId,
    lookahead: u8,
}

const FULL_SIGHT: Sight = Sight { horizon: FieldId::MAX, lookahead: LOOKAHEAD };

impl<'a> Scope<'a> {
    pub fn new(format: &'a Format) -> Self {
        let (values, loops) =
            (vec![None; format.fields.len()], vec![Progress::Pending; format.loops.len()]);
        let totals = format.sums.iter().map(Sum::start).collect();
        let rows = vec![Vec::new(); format.fields.len()];
        Self { format, values, totals, rows, each: 0, loops, trying: None }
    }

    /// Starts the sums of a requirement again, once it has been passed.
    pub fn pass(&mut self, requirement: usize) {
        for sum in self.format.requirements[requirement].sums.clone() {
            self.totals[sum] = self.format.sums[sum].start();
        }
    }

    /// Starts time number `index`, from 1, of `count` round a loop.
    pub fn go_round(&mut self, id: LoopId, index: usize, count: usize) {
        let inside = &self.format.loops[id];
        self.values[inside.fields.clone()].fill(None);
        for field in inside.fields.clone().filter(|field| self.format.fields[*field].is_indexed) {
            let is_own = self.format.fields[field].place.loops.last() == Some(&id);
            self.rows[field].truncate(if is_own { index - 1 } else { 0 });
        }
        self.loops[id + 1..inside.end].fill(Progress::Pending);
        self.loops[id] = Progress::Active { index: index as i128, count: count as i128 };
    }

    pub fn leave(&mut self, id: LoopId) {
        self.loops[id] = Progress::Done;
    }

    /// Which time round the innermost loop of `field` this is, and of how many.
    pub fn position(&self, field: FieldId) -> Option<(i128, i128)> {
        match self.loops[*self.format.fields[field].place.loops.last()?] {
            Progress::Active { index, count } => Some((index, count)),
            _ => None,
        }
    }

    pub fn set(&mut self, id: FieldId, value: i128) {
        self.values[id] = Some(value);
        if self.format.fields[id].is_indexed {
            self.rows[id].push(value);
        }
        for sum in &self.format.fields[id].sums {
            let Sum { term, operator, .. } = &self.format.sums[*sum];
            let term = Interval::point(self.value(term).low);
            self.totals[*sum] = Interval::point(self.totals[*sum]).apply(*operator, term).low;
        }
    }

    pub fn value(&self, expr: &Expr) -> Interval {
        self.see(expr, FULL_SIGHT)
    }

    pub fn range(&self, bounds: &Bounds) -> Interval {
        self.see_range(bounds, FULL_SIGHT)
    }

    /// How often a loop may go round.
    pub fn count(&self, id: LoopId) -> Interval {
        let range = self.range(&self.format.loops[id].count);
        Interval { low: range.low.max(0), ..range }
    }

    /// Runs `look` with the field `id` taken to be one of `values`.
    pub fn supposing<T>(
        &mut self,
        id: FieldId,
        values: Interval,
        look: impl FnOnce(&Self) -> T,
    ) -> T {
        self.trying = Some((id, values));
        let seen = look(self);
        self.trying = None;
        seen
    }

    /// Whether all that the field `id` bears on can still come true.
    pub fn leaves_a_way(&self, id: FieldId) -> bool {
        let may_be_skipped = |id: &LoopId| match self.loops[*id] {
            Progress::Pending => self.count(*id).low == 0,
            progress => progress == Progress::Done,
        };
        let may_hold = |Comparison(left, relation, right): &Comparison| {
            self.value(left).may_be(*relation, self.value(right))
        };
        self.format.fields[id].conditions.iter().all(|index| {
            let condition = &self.format.conditions[*index];
            condition.alternatives.iter().any(|all| all.iter().all(may_hold))
                || condition.place.loops.iter().any(may_be_skipped)
        })
    }

    fn see_range(&self, bounds: &Bounds, sight: Sight) -> Interval {
        Interval { low: self.see(&bounds.low, sight).low, high: self.see(&bounds.high, sight).high }
    }

    fn see(&self, expr: &Expr, sight: Sight) -> Interval {
        match expr {
            Expr::Number(value) => Interval::point(*value),
            Expr::Binary(operator, left, right) => {
                self.see(left, sight).apply(*operator, self.see(right, sight))
            }
            Expr::Sum(id) => self.sum(*id),
            Expr::Each => Interval::point(self.each),
            Expr::Element(id, place) => {
                let place = self.see(place, sight).exact();
                let known =
                    place.and_then(|place| self.rows[*id].get(usize::try_from(place - 1).ok()?));
                match (known, self.position(*id)) {
                    (Some(value), _) => Interval::point(*value),
                    (_, Some((index, _))) if place == Some(index) => {
                        self.see(&Expr::Field(*id), sight)
                    }
                    _ => {
                        let horizon = self.format.loops[self.format.row_of(*id)].fields.start;
                        self.see_range(&self.format.fields[*id].bounds, Sight { horizon, ..sight })
                    }
                }
            }
            Expr::Index(id) => match self.loops[*id] {
                Progress::Active { index, .. }
                    if self.format.loops[*id].fields.start < sight.horizon =>
                {
                    Interval::point(index)
                }
                _ => Interval {
                    low: 1,
                    high: self.see_range(&self.format.loops[*id].count, sight).high.max(1),
                },
            },
            Expr::Field(id) => match (self.trying, self.values[*id]) {
                (Some((tried, values)), _) if tried == *id && *id < sight.horizon => values,
                (_, Some(value)) if *id < sight.horizon => Interval::point(value),
                _ if sight.lookahead == 0 => self.format.fields[*id].range,
                _ => {
                    let range = self.see_range(
                        &self.format.fields[*id].bounds,
                        Sight { lookahead: sight.lookahead - 1, ..sight },
                    );
                    Interval { high: range.high.max(range.low), ..range }
                }
            },
        }
    }

    /// What has been added so far, and all that may yet be.
    fn sum(&self, id: usize) -> Interval {
        let sum = &self.format.sums[id];
        let trigger = &self.format.fields[sum.trigger];
        let loops = &trigger.place.loops[sum.depth..];
        // What `count` terms come to, if each is within `term`.
        let many = |term: Interval, count: Interval| {
            let nothing = Interval::point(sum.start());
            match sum.operator {
                Operator::Add => term.apply(Operator::Multiply, count),
                _ if count.high == 0 => nothing,
                Operator::Gcd => term.apply(Operator::Gcd, Interval { low: 0, high: 1 }),
                _ if count.low == 0 => term.or(nothing),
                _ => term,
            }
        };
        let whole = |loops: &[LoopId], sight: Sight| {
            let mut term = self.see(&sum.term, sight);
            if !trigger.place.branches.is_empty() {
                term = term.or(Interval::point(sum.start()));
            }
            let counts = loops.iter().map(|id| {
                self.see_range(&self.format.loops[*id].count, sight)
                    .apply(Operator::Max, Interval::point(0))
            });
            counts.fold(term, many)
        };
        let mut total = Interval::point(self.totals[id]);
        for (level, each) in loops.iter().enumerate() {
            match self.loops[*each] {
                Progress::Done => return total,
                Progress::Pending => {
                    return total.apply(sum.operator, whole(&loops[level..], FULL_SIGHT));
                }
                Progress::Active { index, count } => {
                    let later = whole(
                        &loops[level + 1..],
                        Sight { horizon: self.format.loops[*each].fields.start, ..FULL_SIGHT },
                    );
                    total = total.apply(sum.operator, many(later, Interval::point(count - index)));
                }
            }
        }
        if self.values[sum.trigger].is_none() {
            total.apply(sum.operator, self.value(&sum.term))
        } else {
            total
        }
    }
}
