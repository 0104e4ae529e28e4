//! Makes all the values of a row or a loop at once, where a shape is required of them together.

use std::collections::HashSet;

use super::arrangement::Arrangement;
use super::chooser::{Aim, Chooser, MOST_VALUES};
use super::graph;
use crate::language::format::{FieldId, Kind, LoopId, Shape};
use crate::language::interval::Interval;
use crate::read::document::Node;

/// A field, and its values in order.
pub type Column = (FieldId, Vec<Node>);

/// The columns for going `rounds` times round the loop `id`. `None` is a dead end.
pub fn plan(chooser: &mut Chooser<'_>, id: LoopId, rounds: usize) -> Option<Vec<Column>> {
    let format = chooser.scope.format;
    let mut shapes: Vec<_> = format.shapes().filter(|(.., outermost)| *outermost == id).collect();
    // A graph decides the most, and fields that have a shape of their own decide more than pairs do.
    shapes.sort_by_key(|(shape, fields, _)| (!matches!(shape, Shape::Graph(..)), fields.len()));
    let mut columns: Vec<Column> = Vec::new();
    for (_, fields, _) in &shapes {
        if columns.iter().any(|(planned, _)| fields.contains(planned)) {
            continue;
        }
        let inner =
            format.fields[fields[0]].place.loops.iter().skip_while(|each| **each != id).skip(1);
        let Some(count) = inner
            .map(|each| chooser.scope.count(*each).exact())
            .try_fold(rounds as i128, |all, count| all.checked_mul(count?))
        else {
            continue;
        };
        let count = usize::try_from(count).ok().filter(|count| *count <= MOST_VALUES)?;
        let wanted: Vec<_> = shapes
            .iter()
            .filter(|(_, others, _)| others == fields)
            .map(|(shape, ..)| *shape)
            .collect();
        let mut rows = rows(chooser, fields, &wanted, (id, count))?;
        if wanted.contains(&&Shape::Sorted) || wanted.contains(&&Shape::Descending) {
            rows.sort_unstable();
        }
        if wanted.contains(&&Shape::Descending) {
            rows.reverse();
        }
        let column = |at: usize| rows.iter().map(|row| row[at].clone()).collect();
        columns.extend(fields.iter().enumerate().map(|(at, field)| (*field, column(at))));
    }
    Some(columns)
}

fn rows(
    chooser: &mut Chooser<'_>,
    fields: &[FieldId],
    shapes: &[&Shape],
    (id, count): (LoopId, usize),
) -> Option<Vec<Vec<Node>>> {
    let format = chooser.scope.format;
    let first = format.first_label(fields);
    let rules: Vec<_> = shapes
        .iter()
        .filter_map(|shape| {
            if let Shape::Graph(rule, vertices) = shape { Some((*rule, vertices)) } else { None }
        })
        .collect();
    if let Some((_, vertices)) = rules.first() {
        let vertices =
            usize::try_from(chooser.scope.value(vertices).low.min(u32::MAX.into())).ok()?;
        let rules: Vec<_> = rules.iter().map(|(rule, _)| *rule).collect();
        let arranged = chooser.arrangement_of(fields[0]);
        let edges = graph::edges(&rules, (vertices, count), arranged, &mut chooser.dice);
        let edges = edges.into_iter().zip(1..);
        let turned = edges.map(|((from, to), index)| {
            chooser.scope.go_round(id, index, count);
            let (from, to) = (first + from as i128, first + to as i128);
            let ends = if allows(chooser, fields, [from, to]) { [from, to] } else { [to, from] };
            ends.map(Node::Number).into()
        });
        return Some(turned.collect());
    }
    let is_distinct = shapes.contains(&&Shape::Distinct);
    if shapes.contains(&&Shape::Permutation) {
        let range = Interval { low: first, high: first + count as i128 - 1 };
        return Some(distinct_numbers(chooser, fields[0], range, count));
    }
    if let [only] = fields
        && is_distinct
        && matches!(format.fields[*only].kind, Kind::Integer | Kind::Choice(_))
    {
        let range = chooser.range(*only);
        let window = range.within(chooser.reach.max(count as i128));
        return (window.high - window.low + 1 >= count as i128)
            .then(|| distinct_numbers(chooser, *only, window, count));
    }
    let mut rows = drawn(chooser, fields, is_distinct, (id, count))?;
    for shape in shapes {
        if let Shape::Once(_) | Shape::Contains(_) = shape {
            let words = rows.iter_mut().filter_map(|row| {
                if let Node::Word(word) = &mut row[0] { Some(word) } else { None }
            });
            place_letters(chooser, fields[0], shape, words.flatten().collect())?;
        }
    }
    Some(rows)
}

/// Whether the two ends of an edge may have `values`, as they may not if the first must be the lower.
fn allows(chooser: &mut Chooser<'_>, fields: &[FieldId], values: [i128; 2]) -> bool {
    fields.iter().zip(values).all(|(id, value)| {
        chooser.scope.values[*id] = Some(value);
        chooser.range(*id).contains(value) && chooser.scope.leaves_a_way(*id)
    })
}

fn distinct_numbers(
    chooser: &mut Chooser<'_>,
    field: FieldId,
    range: Interval,
    count: usize,
) -> Vec<Vec<Node>> {
    let arrangement = chooser.arrangement_of(field);
    let dice = &mut chooser.dice;
    // Sorted numbers from a range that is narrower by `count`, with 0, 1, 2… added, all differ.
    let narrower = Interval { high: range.high - count as i128 + 1, ..range };
    let style = dice.style(false);
    let draw = |index| match chooser.aim {
        Aim::Min => narrower.low,
        Aim::Max => dice.within(narrower),
        Aim::Random => dice.number(style, narrower, (index, count as i128), &[]),
    };
    let mut values: Vec<_> = (1..=count as i128).map(draw).collect();
    values.sort_unstable();
    values.iter_mut().zip(0..).for_each(|(value, step)| *value += step);
    let order = match arrangement {
        Some(Arrangement::Sorted) => 0,
        Some(Arrangement::Reversed) => 1,
        Some(_) => usize::MAX,
        None => dice.below(8),
    };
    match order {
        _ if chooser.aim == Aim::Min => {}
        0 => {}
        1 => values.reverse(),
        2 if count > 0 => values.swap(dice.below(count), dice.below(count)),
        _ => dice.shuffle(&mut values),
    }
    values.into_iter().map(|value| vec![Node::Number(value)]).collect()
}

/// Values as they would be drawn one by one, without those that were drawn before if `is_distinct`.
fn drawn(
    chooser: &mut Chooser<'_>,
    fields: &[FieldId],
    is_distinct: bool,
    (id, count): (LoopId, usize),
) -> Option<Vec<Vec<Node>>> {
    let format = chooser.scope.format;
    let mut rows = Vec::new();
    let mut seen = HashSet::new();
    let mut repeats = 0;
    while rows.len() < count {
        chooser.scope.go_round(id, rows.len() + 1, count);
        let mut row = Vec::new();
        for field in fields {
            row.push(chooser.value(*field, &|_| true)?);
            chooser.scope.values[*field] =
                row.last().map(|node| node.measure(&format.fields[*field]));
        }
        if !is_distinct || seen.insert(row.clone()) {
            rows.push(row);
            continue;
        }
        repeats += 1;
        if repeats > 30 * count + 100 {
            return None;
        }
        if repeats > count {
            chooser.size += 1;
            fields.iter().for_each(|field| chooser.spread(*field));
        }
    }
    Some(rows)
}

/// Gives `cells` the letters that `shape` calls for, if it is about letters.
pub fn place_letters(
    chooser: &mut Chooser<'_>,
    field: FieldId,
    shape: &Shape,
    mut cells: Vec<&mut char>,
) -> Option<()> {
    let (Shape::Once(letters) | Shape::Contains(letters)) = shape else { return Some(()) };
    let is_once = matches!(shape, Shape::Once(_));
    if !is_once && letters.iter().all(|letter| cells.iter().any(|cell| **cell == *letter)) {
        return Some(());
    }
    let others: Vec<_> = chooser.scope.format.fields[field]
        .letters_at(1)
        .iter()
        .copied()
        .filter(|letter| !letters.contains(letter))
        .collect();
    chooser.dice.shuffle(&mut cells);
    let (chosen, rest) = cells.split_at_mut_checked(letters.len())?;
    chosen.iter_mut().zip(letters).for_each(|(cell, letter)| **cell = *letter);
    for cell in rest.iter_mut().filter(|cell| is_once && letters.contains(cell)) {
        **cell = *others.first()?;
    }
    Some(())
}
