//! The bounds of an integer: constants, or earlier fields that it never passes.

use super::evidence::Column;
use super::latitude::Latitude;
use super::layout::Slot;
use super::relations::Order;
use crate::language::interval::Interval;
use crate::language::tree::{Span, Term};

/// An integer field.
pub struct Known<'a> {
    pub slot: Slot,
    pub name: &'a str,
    pub column: &'a Column<'a>,
    pub values: &'a [i128],
    /// Its constant bounds, at the latitude in question.
    pub range: Interval,
    pub is_count: bool,
}

impl Known<'_> {
    fn order(&self, earlier: &Known<'_>) -> Order {
        Order::of(self.column, self.values, earlier.column, earlier.values)
    }

    /// Whether it has several values for each of `earlier`'s.
    fn is_inside(&self, earlier: &Known<'_>) -> bool {
        self.values.len() > earlier.values.len()
    }
}

/// The bounds, and the earlier field that is its main ceiling. `likeliest` is that of the field before it.
pub fn bounds(
    field: &Known<'_>,
    earlier: &[Known<'_>],
    likeliest: Option<Slot>,
    latitude: Latitude,
) -> (Span, Option<Slot>) {
    let ceilings = ceilings(field, earlier, likeliest, latitude);
    let mut highs: Vec<_> = ceilings.iter().map(|(_, text)| text.clone()).collect();
    if highs.is_empty() {
        highs.extend(product(field, earlier, latitude));
    }
    if ceilings.is_empty() || latitude <= Latitude::Fewer {
        highs.push(Term::Integer(field.range.high));
    }
    let high = highs
        .into_iter()
        .reduce(|one, other| Term::call("min", [one, other]))
        .unwrap_or(Term::Integer(field.range.high));
    let mut others =
        earlier.iter().rev().filter(|other| ceilings.iter().all(|(slot, _)| *slot != other.slot));
    let low = others.find_map(|other| floor(field, other, latitude));
    (
        Span::new(low.unwrap_or(Term::Integer(field.range.low)), high),
        ceilings.first().map(|(slot, _)| *slot),
    )
}

/// The strongest few earlier fields that it is at most. One that is far below another says nothing by that.
fn ceilings(
    field: &Known<'_>,
    earlier: &[Known<'_>],
    likeliest: Option<Slot>,
    latitude: Latitude,
) -> Vec<(Slot, Term)> {
    let rated = earlier
        .iter()
        .filter(|other| field.range.low >= 0 && !(field.is_count && field.is_inside(other)))
        .filter_map(|other| {
            let order = field.order(other);
            let bits = order.at_most().filter(|_| order.comes_close)? + f64::from(other.is_count);
            let is_strict = order.equal == 0
                && ((field.range.low == 0 && order.below >= 6)
                    || latitude.keeps(order.below as f64 / 4.0));
            latitude
                .keeps(bits)
                .then(|| (bits, other.slot, Term::name(other.name) + -i128::from(is_strict)))
        });
    let mut rated: Vec<_> = rated.collect();
    // The two ends of an edge have one bound.
    let is_shared = |slot: Slot| Some(slot) == likeliest && field.column.groups().next().is_some();
    rated.sort_by(|one, other| {
        is_shared(other.1).cmp(&is_shared(one.1)).then(other.0.total_cmp(&one.0))
    });
    let most = if latitude == Latitude::Rounded { 1 } else { 3 };
    rated.into_iter().take(most).map(|(_, slot, text)| (slot, text)).collect()
}

/// Two earlier fields whose product it is at most, as a cell of a table is.
fn product(field: &Known<'_>, earlier: &[Known<'_>], latitude: Latitude) -> Option<Term> {
    let [.., one, other] = earlier else { return None };
    if one.values.len() != other.values.len()
        || one.range.low < 0
        || other.range.low < 0
        || latitude > Latitude::Wider
        || latitude == Latitude::Rounded
    {
        return None;
    }
    let products: Vec<_> = one
        .values
        .iter()
        .zip(other.values)
        .map(|(one, other)| one.saturating_mul(*other))
        .collect();
    let passes_each = [one, other].iter().all(|factor| field.order(factor).above > 0);
    let holds = Order::of(field.column, field.values, other.column, &products)
        .at_most()
        .is_some_and(|bits| latitude.keeps(bits));
    (passes_each && holds).then(|| Term::name(one.name) * Term::name(other.name))
}

/// The lower bound that `other` gives, if it is a neighbour that the field is always at least.
fn floor(field: &Known<'_>, other: &Known<'_>, latitude: Latitude) -> Option<Term> {
    let least = field.values.iter().min()?;
    let is_near = other.slot + 2 >= field.slot
        && !field.is_inside(other)
        && other.values.iter().any(|value| 4 * value >= *least);
    let order = field.order(other);
    order
        .at_least()
        .filter(|bits| is_near && latitude.keeps(*bits) && other.range.exact().is_none())?;
    let is_strict = order.equal == 0 && latitude.keeps(order.above as f64 / 4.0);
    let bound = Term::name(other.name) + i128::from(is_strict);
    Some(if other.range.low >= field.range.low {
        bound
    } else {
        Term::call("max", [bound, Term::Integer(field.range.low)])
    })
}
