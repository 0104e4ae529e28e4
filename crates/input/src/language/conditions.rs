//! Works out what a format implies, so that a generator can see a dead end before it walks into one.

use std::collections::{BTreeMap, BTreeSet};

use super::format::{
    Comparison, Condition, Demand, Expr, FieldId, Format, GraphRule, Kind, Place, Requirement,
    Shape,
};
use super::interval::{Operator, Relation};
use super::scope::Scope;
use crate::language::format::LoopId;

/// A number that only bounds others is a size, as a graph's `n` is, if it is no larger than this.
const LARGEST_EXTENT: i128 = 1_000_000;

/// Fills in the format's conditions, and what each field bears on.
pub fn derive(format: &mut Format) {
    for (id, sum) in format.sums.iter().enumerate() {
        format.fields[sum.trigger].sums.push(id);
    }
    mark_counts(format);
    let conditions = all_conditions(format);
    for (index, condition) in conditions.iter().enumerate() {
        for id in bearing_on(format, condition) {
            let field = &mut format.fields[id];
            // What one branch needs must not be forced on inputs that take another.
            if field.place.branches.starts_with(&condition.place.branches) {
                field.conditions.push(index);
            }
        }
    }
    format.conditions = conditions;
}

fn mark_counts(format: &mut Format) {
    let words = format
        .fields
        .iter()
        .filter(|field| matches!(field.kind, Kind::Word { .. }))
        .map(|field| &field.bounds);
    let lengths = words.chain(format.loops.iter().map(|each| &each.count));
    let mut counts: Vec<_> =
        lengths.flat_map(|bounds| [bounds.low.fields(), bounds.high.fields()].concat()).collect();
    for requirement in &format.requirements {
        if let Demand::Shape(shape, fields) = &requirement.demand {
            fields.iter().for_each(|id| format.fields[*id].is_collected = true);
            if let Shape::Graph(_, vertices) = shape {
                counts.extend(vertices.fields());
            }
        }
    }
    for field in &format.fields {
        if let Expr::Field(id) = field.bounds.high
            && format.fields[id].range.high <= LARGEST_EXTENT
            && format.fields[id].place.loops.len() < field.place.loops.len()
        {
            counts.push(id);
        }
    }
    for id in counts {
        format.fields[id].is_count = format.fields[id].kind == Kind::Integer;
    }
    let compared = format.requirements.iter().flat_map(|requirement| match &requirement.demand {
        Demand::Comparisons(alternatives) => alternatives.as_slice(),
        Demand::Shape(..) => &[],
    });
    for leaf in compared.flatten().flat_map(Comparison::leaves) {
        if let Expr::Element(id, _) = leaf {
            format.fields[*id].is_indexed = true;
        }
    }
}

fn all_conditions(format: &Format) -> Vec<Condition> {
    let mut all = Vec::new();
    let mut add = |comparison, place: &Place| {
        all.push(Condition { alternatives: vec![vec![comparison]], place: place.clone() })
    };
    let mut others = Vec::new();
    for field in &format.fields {
        add(
            Comparison(field.bounds.low.clone(), Relation::AtMost, field.bounds.high.clone()),
            &field.place,
        );
    }
    for each in &format.loops {
        if let Some(inside) = format.fields.get(each.fields.start) {
            let place = Place { branches: inside.place.branches.clone(), loops: Vec::new() };
            add(Comparison(Expr::Number(0), Relation::AtMost, each.count.high.clone()), &place);
        }
    }
    for requirement in
        format.requirements.iter().filter(|requirement| requirement.groups.is_empty())
    {
        let place = &requirement.place;
        match &requirement.demand {
            Demand::Comparisons(alternatives) => match alternatives.as_slice() {
                [all] => others.extend(
                    all.iter().flat_map(|one| anchored(format, &[vec![one.clone()]], place)),
                ),
                any => others.extend(anchored(format, any, place)),
            },
            Demand::Shape(shape, fields) => room_for(format, requirement, shape, fields)
                .into_iter()
                .for_each(|room| add(room, place)),
        }
    }
    all.extend(others);
    let unknown = Scope::new(format);
    let always_holds = |Comparison(left, relation, right): &Comparison| {
        *relation == Relation::AtMost
            && (left == right || unknown.value(left).high <= unknown.value(right).low)
    };
    all.retain(|condition| !condition.alternatives.iter().any(|all| all.iter().all(always_holds)));
    all
}

/// The conditions for a requirement. If it is about each place of some rows, there is one for each
/// of those rows, which is about the place at hand and those before it.
fn anchored(format: &Format, alternatives: &[Vec<Comparison>], place: &Place) -> Vec<Condition> {
    let leaves = alternatives.iter().flatten().flat_map(Comparison::leaves);
    let elements: Vec<_> = leaves
        .filter_map(|leaf| if let Expr::Element(id, at) = leaf { Some((*id, &**at)) } else { None })
        .collect();
    // It asks nothing of a place that is not there.
    let absences = elements.iter().flat_map(|(id, at)| {
        let length = format.loops[format.row_of(*id)].count.high.clone();
        [
            vec![Comparison((*at).clone(), Relation::Less, Expr::Number(1))],
            vec![Comparison(length, Relation::Less, (*at).clone())],
        ]
    });
    let alternatives: Vec<_> = alternatives.iter().cloned().chain(absences).collect();
    let mut furthest = BTreeMap::new();
    for (id, at) in &elements {
        if let Some(offset) = offset_from_each(at) {
            let known = furthest.entry(format.row_of(*id)).or_insert((offset, *id));
            *known = (*known).max((offset, *id));
        }
    }
    if !elements.iter().any(|(_, at)| at.leaves().contains(&&Expr::Each)) {
        return vec![Condition { alternatives, place: place.clone() }];
    }
    let condition = |(row, (offset, id)): (LoopId, (i128, FieldId))| {
        let each = Expr::Index(row).apply(Operator::Subtract, Expr::Number(offset));
        let at_hand = |Comparison(left, relation, right): &Comparison| {
            Comparison(with_each(left, &each), *relation, with_each(right, &each))
        };
        Condition {
            alternatives: alternatives
                .iter()
                .map(|all| all.iter().map(at_hand).collect())
                .collect(),
            place: format.fields[id].place.clone(),
        }
    };
    furthest.into_iter().map(condition).collect()
}

/// The 1 of `i+1`.
fn offset_from_each(place: &Expr) -> Option<i128> {
    match place {
        Expr::Each => Some(0),
        Expr::Binary(operator, left, right) => match (operator, &**left, &**right) {
            (Operator::Add, Expr::Each, Expr::Number(step)) => Some(*step),
            (Operator::Subtract, Expr::Each, Expr::Number(step)) => Some(-step),
            _ => None,
        },
        _ => None,
    }
}

fn with_each(expr: &Expr, each: &Expr) -> Expr {
    match expr {
        Expr::Each => each.clone(),
        Expr::Element(id, place) => Expr::Element(*id, with_each(place, each).into()),
        Expr::Binary(operator, left, right) => {
            with_each(left, each).apply(*operator, with_each(right, each))
        }
        other => other.clone(),
    }
}

/// What the number of values has to be for them to have `shape`.
fn room_for(
    format: &Format,
    requirement: &Requirement,
    shape: &Shape,
    fields: &[FieldId],
) -> Option<Comparison> {
    let product = |left: Expr, right| left.apply(Operator::Multiply, right);
    let less_one = |expr: &Expr| expr.clone().apply(Operator::Subtract, Expr::Number(1));
    let loops = &format.fields[fields[0]].place.loops[requirement.place.loops.len()..];
    let count = loops.iter().map(|id| format.loops[*id].count.low.clone()).reduce(product)?;
    let choices = fields.iter().map(|id| &format.fields[*id]).map(|field| match &field.kind {
        Kind::Word { alphabet, .. } => {
            let longest = field
                .bounds
                .high
                .clone()
                .apply(Operator::Add, Expr::Number(field.extra_letters() as i128));
            Expr::Number(alphabet.len() as i128).apply(Operator::Power, longest)
        }
        _ => field.bounds.high.clone().apply(Operator::Subtract, less_one(&field.bounds.low)),
    });
    Some(match shape {
        Shape::Sorted | Shape::Descending => return None,
        Shape::Distinct | Shape::Permutation => {
            Comparison(count, Relation::AtMost, choices.reduce(product)?)
        }
        Shape::Once(letters) | Shape::Contains(letters) => Comparison(
            Expr::Number(letters.len() as i128),
            Relation::AtMost,
            product(count, format.fields[fields[0]].bounds.high.clone()),
        ),
        Shape::Graph(GraphRule::Tree, vertices) if count == less_one(vertices) => return None,
        Shape::Graph(GraphRule::Tree, vertices) => {
            Comparison(count, Relation::Equal, less_one(vertices))
        }
        Shape::Graph(GraphRule::Connected, vertices) => {
            Comparison(less_one(vertices), Relation::AtMost, count)
        }
        Shape::Graph(GraphRule::Simple, vertices) => Comparison(
            product(count, Expr::Number(2)),
            Relation::AtMost,
            product(vertices.clone(), less_one(vertices)),
        ),
        Shape::Graph(GraphRule::Acyclic, vertices) => Comparison(
            count.apply(Operator::Min, Expr::Number(1)),
            Relation::AtMost,
            less_one(vertices),
        ),
    })
}

/// The fields that the condition names, and those that their bounds and counts depend on.
fn bearing_on(format: &Format, condition: &Condition) -> BTreeSet<FieldId> {
    let sides = condition
        .alternatives
        .iter()
        .flatten()
        .flat_map(|Comparison(left, _, right)| [left, right]);
    let counts = |place: &Place| {
        place.loops.iter().map(|id| &format.loops[*id].count.low).collect::<Vec<_>>()
    };
    let mut waiting = [sides.collect(), counts(&condition.place)].concat();
    let mut found = BTreeSet::new();
    while let Some(expr) = waiting.pop() {
        for leaf in expr.leaves() {
            match leaf {
                Expr::Field(id) | Expr::Element(id, _) if found.insert(*id) => waiting
                    .extend([&format.fields[*id].bounds.low, &format.fields[*id].bounds.high]),
                Expr::Sum(id) => {
                    let sum = &format.sums[*id];
                    waiting.push(&sum.term);
                    waiting.extend(counts(&format.fields[sum.trigger].place));
                }
                _ => {}
            }
        }
    }
    found
}
