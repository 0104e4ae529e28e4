//! Chooses one field's value, among those that leave a way to finish the input.

use super::arrangement::Arrangement;
use super::collisions;
use super::dice::{Dice, Pattern, Style};
use crate::language::format::{DECIMAL_UNIT, Expr, FieldId, Format, Kind};
use crate::language::interval::{HUGE, Interval};
use crate::language::scope::Scope;
use crate::read::document::Node;

/// No input is made that has more numbers and letters than this.
pub const MOST_VALUES: usize = 10_000_000;
/// How many of an input's values later ones may echo.
const REMEMBERED: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// Any valid input
    Random,
    /// Every count and value at its lower bound
    Min,
    /// The largest input, with large values
    Max,
}

/// All that decides which input is made.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub seed: u64,
    /// No count or length is above this, unless its bounds force it to be.
    pub size: u64,
    pub aim: Aim,
}

pub struct Chooser<'a> {
    pub scope: Scope<'a>,
    pub dice: Dice,
    pub aim: Aim,
    /// How the values are to lie, in place of any style.
    pub arrangement: Option<Arrangement>,
    /// The fields that lie in a way of their own.
    pub own_arrangements: &'a [(FieldId, Arrangement)],
    /// For each field, the keys that are to collide in its row.
    keys: Vec<Option<Vec<i128>>>,
    /// For the counts in the block at hand.
    pub size: i128,
    /// How far values go from the one in their range that is nearest to zero.
    pub reach: i128,
    styles: Vec<Option<Style>>,
    earlier: Vec<i128>,
    last_word: Vec<char>,
    /// Spares finding the same prime for each value of a row.
    last_prime: (Option<Interval>, i128),
}

fn any_reach(dice: &mut Dice, size: i128, aim: Aim) -> i128 {
    match dice.below(10) {
        _ if aim != Aim::Random => HUGE,
        0..=2 => size + 1,
        _ if size == 1 => 3,
        3 => 10,
        4 => 10 + dice.any_length(1000),
        _ => HUGE,
    }
}

impl<'a> Chooser<'a> {
    pub fn new(format: &'a Format, recipe: Recipe) -> Self {
        let mut dice = Dice::new(recipe.seed);
        let size = i128::from(recipe.size.max(1));
        let reach = any_reach(&mut dice, size, recipe.aim);
        let styles = vec![None; format.fields.len()];
        Self {
            scope: Scope::new(format),
            dice,
            aim: recipe.aim,
            arrangement: None,
            own_arrangements: &[],
            keys: vec![None; format.fields.len()],
            size,
            reach,
            styles,
            earlier: Vec::new(),
            last_word: Vec::new(),
            last_prime: (None, 0),
        }
    }

    /// Has the values of `fields` go together in a new way from now on.
    pub fn restyle(&mut self, fields: std::ops::Range<FieldId>) {
        self.styles[fields].fill(None);
    }

    /// Has what follows be as unlike what came before as another input would be.
    pub fn start_afresh(&mut self) {
        self.styles.fill(None);
        self.earlier.clear();
        self.reach = any_reach(&mut self.dice, self.size, self.aim);
    }

    /// Has the values of `field` spread over its whole range.
    pub fn spread(&mut self, field: FieldId) {
        self.reach = HUGE;
        self.aim = Aim::Random;
        self.arrangement = None;
        self.styles[field] = Some(Style { pattern: Pattern::Even, ..self.dice.style(true) });
    }

    pub fn own_arrangement(&self, id: FieldId) -> Option<Arrangement> {
        self.own_arrangements.iter().find(|(field, _)| *field == id).map(|(_, own)| *own)
    }

    pub fn arrangement_of(&self, id: FieldId) -> Option<Arrangement> {
        self.own_arrangement(id).or(self.arrangement)
    }

    fn style(&mut self, id: FieldId) -> Style {
        let is_alone = self.scope.format.fields[id].place.loops.is_empty();
        *self.styles[id].get_or_insert_with(|| self.dice.style(is_alone))
    }

    /// A count or a length within `range`.
    pub fn length(&mut self, range: Interval) -> i128 {
        let most = range.nearest(self.size.max(range.low + self.size.min(3) - 1));
        match self.aim {
            Aim::Min => range.low,
            Aim::Max => most,
            Aim::Random if self.dice.one_in(2) => most,
            Aim::Random => self.dice.between(range.low, most),
        }
    }

    /// `wanted`, or the nearest value that leaves a way and is `affordable`.
    pub fn settle(
        &mut self,
        id: FieldId,
        wanted: i128,
        affordable: &dyn Fn(&Scope<'_>) -> bool,
    ) -> Option<i128> {
        let range = self.range(id);
        let scope = &mut self.scope;
        let cheap = range.search(wanted, &mut |values| {
            scope.supposing(id, values, |scope| scope.leaves_a_way(id) && affordable(scope))
        });
        cheap.or_else(|| {
            range.search(range.low, &mut |values| {
                scope.supposing(id, values, |scope| scope.leaves_a_way(id))
            })
        })
    }

    pub fn range(&self, id: FieldId) -> Interval {
        let field = &self.scope.format.fields[id];
        let range = self.scope.range(&field.bounds);
        Interval { low: range.low.max(field.range.low), ..range }
    }

    /// The value of a field that is no count. `None` is a dead end.
    pub fn value(&mut self, id: FieldId, affordable: &dyn Fn(&Scope<'_>) -> bool) -> Option<Node> {
        let field = &self.scope.format.fields[id];
        let range = Some(self.range(id)).filter(|range| !range.is_empty())?;
        let style = self.style(id);
        if let Kind::Word { first, alphabet } = &field.kind {
            let wanted = self.length(range);
            let length = usize::try_from(self.settle(id, wanted, affordable)?)
                .ok()
                .filter(|length| *length <= MOST_VALUES)?;
            let mut word = match (self.aim, self.arrangement_of(id)) {
                (_, Some(arrangement)) => arrangement.word(alphabet, length, &mut self.dice),
                (Aim::Min, _) => vec![alphabet[0]; length],
                _ if self.aim == Aim::Max
                    || style.pattern == Pattern::Even && self.dice.one_in(2) =>
                {
                    (0..length).map(|_| self.dice.pick(alphabet)).collect()
                }
                _ => self.dice.word(style, alphabet, length, &self.last_word),
            };
            self.last_word.clone_from(&word);
            let pick = |first: &Vec<_>| {
                if self.aim == Aim::Min { first[0] } else { self.dice.pick(first) }
            };
            word.splice(..0, first.as_ref().map(pick));
            return Some(Node::Word(word));
        }
        let position = self.scope.position(id);
        if let Some(arrangement) = self.arrangement_of(id) {
            return self.arranged(id, arrangement, range, position);
        }
        let wanted = match (self.aim, &field.kind) {
            (Aim::Min, _) => range.low,
            (Aim::Max, _) if position.is_none() => range.high,
            // Equal values are an easy input for most programs, so only the first is at the bound.
            (Aim::Max, Kind::Integer) if position.is_some_and(|(index, _)| index == 1) => {
                range.high
            }
            (Aim::Max, _) => self.dice.within(range),
            (_, kind) => {
                let unit = if matches!(kind, Kind::Decimal(_)) { DECIMAL_UNIT } else { 1 };
                let is_label = matches!(kind, Kind::Choice(_))
                    || matches!(field.bounds.high, Expr::Field(high) if self.scope.format.fields[high].is_count);
                let window = if is_label {
                    range
                } else {
                    range.within(self.reach.saturating_mul(unit).min(HUGE))
                };
                self.dice.number(style, window, position.unwrap_or((1, 1)), &self.earlier)
            }
        };
        let value = self.allowed(id, wanted, range)?;
        self.remember(value);
        Some(Node::Number(value))
    }

    fn arranged(
        &mut self,
        id: FieldId,
        arrangement: Arrangement,
        range: Interval,
        position: Option<(i128, i128)>,
    ) -> Option<Node> {
        let field = &self.scope.format.fields[id];
        let depends_on_count = field
            .bounds
            .high
            .fields()
            .iter()
            .any(|other| self.scope.format.fields[*other].is_count);
        if let Some((1, count)) = position {
            self.keys[id] = collisions::keys(arrangement, count, range.high);
        }
        let key = position
            .and_then(|(index, _)| self.keys[id].as_ref()?.get(index as usize - 1).copied());
        let is_own = self.own_arrangement(id).is_some();
        let wanted = match arrangement {
            _ if key.is_some() => key?,
            Arrangement::Lowest if is_own => range.low,
            // A window of k among n is the most work when k is about half of n.
            Arrangement::Random if position.is_none() && (depends_on_count || is_own) => {
                range.low.midpoint(range.high)
            }
            Arrangement::Primes if self.last_prime.0 == Some(range) => self.last_prime.1,
            _ => arrangement.number(range, position, &mut self.dice),
        };
        if arrangement == Arrangement::Primes {
            self.last_prime = (Some(range), wanted);
        }
        self.allowed(id, wanted, range).map(Node::Number)
    }

    /// The value nearest to `wanted` that can be written, and leaves a way.
    fn allowed(&mut self, id: FieldId, wanted: i128, range: Interval) -> Option<i128> {
        let field = &self.scope.format.fields[id];
        let grain = field.grain();
        let wanted = range.nearest(wanted - wanted % grain);
        if field.conditions.is_empty() {
            return Some(wanted);
        }
        let value = self.settle(id, wanted, &|_| true)?;
        if value % grain == 0 {
            return Some(value);
        }
        let below = value - value.rem_euclid(grain);
        let mut fits = |value: &i128| {
            range.contains(*value)
                && self.scope.supposing(id, Interval::point(*value), |scope| scope.leaves_a_way(id))
        };
        Some([below, below + grain].into_iter().find(&mut fits).unwrap_or(value))
    }

    pub fn remember(&mut self, value: i128) {
        if self.earlier.len() < REMEMBERED {
            self.earlier.push(value);
        } else {
            self.earlier[self.dice.below(REMEMBERED)] = value;
        }
    }
}
