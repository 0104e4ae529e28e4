//! Rules that hold between the slots of all the examples.
//!
//! Each comes with its strength in bits: it would hold by chance about once in two to that power.

use std::collections::HashSet;

use super::evidence::Column;
use crate::language::format::{Expr, GraphRule, Shape};
use crate::read::document::Node;
use crate::read::shapes::flaw;

/// How a slot's values compare with those that an earlier slot had at the time.
pub struct Order {
    pub below: usize,
    pub equal: usize,
    pub above: usize,
    /// Some value came near to the earlier one.
    pub comes_close: bool,
}

impl Order {
    /// `values` and `earlier_values` are the two columns' numbers, or their words' lengths.
    pub fn of(
        column: &Column<'_>,
        values: &[i128],
        earlier: &Column<'_>,
        earlier_values: &[i128],
    ) -> Self {
        let mut order = Self { below: 0, equal: 0, above: 0, comes_close: false };
        for (value, other) in
            values.iter().zip(column.align(earlier).filter_map(|at| earlier_values.get(at)))
        {
            order.below += usize::from(value < other);
            order.equal += usize::from(value == other);
            order.above += usize::from(value > other);
            order.comes_close |= 2 * value >= *other;
        }
        order
    }

    pub fn is_always_equal(&self) -> bool {
        self.equal > 0 && self.below + self.above == 0
    }

    /// The strength of "at most", if that holds. Touching a bound says more than staying under it.
    pub fn at_most(&self) -> Option<f64> {
        (self.above == 0).then(|| (self.below + 2 * self.equal) as f64)
    }

    pub fn at_least(&self) -> Option<f64> {
        (self.below == 0).then(|| (self.above + 2 * self.equal) as f64)
    }
}

/// The bits in the order of `count` things.
fn orderings(count: usize) -> f64 {
    (2..=count.min(64)).map(|factor| (factor as f64).log2()).sum()
}

/// The bits in `count` draws from `choices` all differing.
fn collisions(count: usize, choices: f64) -> f64 {
    1.44 * (count * count.saturating_sub(1)) as f64 / 2.0 / choices.max(1.0)
}

/// The shapes that every run of an integer column has, by their names.
pub fn shapes_of(column: &Column<'_>, values: &[i128]) -> Vec<(&'static str, f64)> {
    let groups: Vec<_> = column.groups().map(|group| &values[group]).collect();
    if groups.iter().all(|group| group.len() < 2) {
        return Vec::new();
    }
    let strength =
        |bits: &dyn Fn(&[i128]) -> f64| groups.iter().map(|group| bits(group)).sum::<f64>();
    let different = |group: &[i128]| group.iter().collect::<HashSet<_>>().len();
    let ends = |group: &[i128]| {
        (group.iter().copied().min().unwrap_or(0), group.iter().copied().max().unwrap_or(0))
    };
    let first = ends(values).0;
    let mut shapes = Vec::new();
    if groups.iter().all(|group| different(group) == group.len()) {
        if (0..=1).contains(&first)
            && groups.iter().all(|group| ends(group) == (first, first + group.len() as i128 - 1))
        {
            // People write 1 2 3 when any numbers would do.
            shapes.push((
                "permutation",
                strength(&|group| group.len() as f64 * if group.is_sorted() { 0.3 } else { 1.2 }),
            ));
        }
        let spread = |group: &[_]| (ends(group).1 - ends(group).0 + 1) as f64;
        shapes.push(("distinct", strength(&|group| collisions(group.len(), spread(group))) / 2.0));
    }
    let in_order = strength(&|group| orderings(different(group)) / 2.0);
    if groups.iter().all(|group| group.is_sorted()) {
        shapes.push(("sorted", in_order));
    } else if groups.iter().all(|group| group.iter().rev().is_sorted()) {
        shapes.push(("descending", in_order));
    }
    shapes
}

/// The remainder by two that all of `values` have, if they do.
pub fn parity(values: &[i128]) -> Option<(i128, f64)> {
    let remainder = values.first()?.rem_euclid(2);
    // Round numbers are even because people like them.
    let telling: HashSet<_> =
        values.iter().filter(|value| *value % 10 != 0 && **value != 1).take(100).collect();
    let holds = values.iter().all(|value| value.rem_euclid(2) == remainder)
        && telling.len() >= 2 + remainder as usize;
    holds.then_some((remainder, 0.8 * telling.len() as f64))
}

/// The letters that every one of `grids` has just once, as a start and a goal are.
pub fn single_letters(grids: impl Iterator<Item = String>) -> Option<(String, f64)> {
    let grids: Vec<String> = grids.collect();
    let letters: std::collections::BTreeSet<_> =
        grids.iter().flat_map(|grid| grid.chars()).take(10_000).collect();
    let single: String = letters
        .iter()
        .filter(|letter| grids.iter().all(|grid| grid.matches(**letter).count() == 1))
        .collect();
    let cells: usize = grids.iter().map(String::len).sum();
    let is_grid = letters.len() <= 8
        && !single.contains(char::is_lowercase)
        && !single.contains(char::is_numeric)
        && cells >= 6 * grids.len()
        && single.chars().count() < letters.len();
    (is_grid && !single.is_empty()).then_some((single, 4.0 * grids.len() as f64))
}

/// The rules that two columns keep as the ends of edges among `vertices`, by their names.
pub fn graph_rules(
    from: &Column<'_>,
    to: &Column<'_>,
    vertices: &Column<'_>,
) -> Option<Vec<(&'static str, f64)>> {
    let nodes = |column: &Column<'_>| {
        Some(column.integers.as_ref()?.iter().copied().map(Node::Number).collect::<Vec<_>>())
    };
    let (ends, counts) = ([nodes(from)?, nodes(to)?], vertices.integers.as_ref()?);
    let first = ends.iter().flatten().map(Node::number).min().filter(|lowest| *lowest >= 0)?.min(1);
    let count_at: Vec<_> = from.align(vertices).collect();
    let holds = |rule| {
        let shape = Shape::Graph(rule, Expr::Number(0));
        from.groups().all(|group| {
            let columns = [&ends[0][group.clone()], &ends[1][group.clone()]];
            flaw(&shape, &columns, first, counts[count_at[group.start]]).is_none()
        })
    };
    let edges = from.tokens.len() as f64;
    if holds(GraphRule::Tree) {
        return Some(vec![("tree", 2.0 * edges + 2.0)]);
    }
    // Ranges `l r` have their lower end first too, but no more than that.
    let is_ordered = ends[0].iter().zip(&ends[1]).all(|(from, to)| from < to);
    let mut rules = vec![("simple", edges)];
    rules.extend(
        holds(GraphRule::Connected).then_some(("connected", 1.5 * from.groups().count() as f64)),
    );
    rules.extend((!is_ordered && holds(GraphRule::Acyclic)).then_some(("acyclic", edges / 5.0)));
    holds(GraphRule::Simple).then_some(rules)
}

/// The strength of "no two lines are alike in these columns", if that holds.
pub fn distinct_pairs(one: &Column<'_>, other: &Column<'_>) -> Option<f64> {
    let mut bits = 0.0;
    for group in one.groups() {
        let pairs: HashSet<_> =
            one.tokens[group.clone()].iter().zip(other.tokens.get(group.clone())?).collect();
        if pairs.len() < group.len() {
            return None;
        }
        let different = |column: &Column<'_>| {
            column.tokens[group.clone()].iter().collect::<HashSet<_>>().len() as f64
        };
        bits += collisions(group.len(), 2.0 * different(one) * different(other));
    }
    (bits > 0.0).then_some(bits)
}
