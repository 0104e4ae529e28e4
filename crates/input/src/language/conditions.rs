//! Works out what a format implies, so that a generator can see a dead end before it walks into one.

use std::collections::BTreeSet;

use super::format::{
    Comparison, Condition, Demand, Expr, FieldId, Format, GraphRule, Kind, Place, Requirement,
    Shape,
};
use super::interval::{Operator, Relation};
use super::scope::Scope;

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
}

fn all_conditions(format: &Format) -> Vec<Condition> {
    let mut all = Vec::new();
    let mut add =
        |comparison, place: &Place| all.push(Condition { comparison, place: place.clone() });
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
    for requirement in &format.requirements {
        let comparisons = match &requirement.demand {
            Demand::Comparisons(comparisons) => comparisons.clone(),
            Demand::Shape(shape, fields) => {
                Vec::from_iter(room_for(format, requirement, shape, fields))
            }
        };
        comparisons.into_iter().for_each(|comparison| add(comparison, &requirement.place));
    }
    let unknown = Scope::new(format);
    let always_holds = |Comparison(left, relation, right): &Comparison| {
        *relation == Relation::AtMost
            && (left == right || unknown.value(left).high <= unknown.value(right).low)
    };
    all.retain(|condition| !always_holds(&condition.comparison));
    all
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
        Shape::Once(letters) => Comparison(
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
    let Comparison(left, _, right) = &condition.comparison;
    let counts = |place: &Place| {
        place.loops.iter().map(|id| &format.loops[*id].count.low).collect::<Vec<_>>()
    };
    let mut waiting = [vec![left, right], counts(&condition.place)].concat();
    let mut found = BTreeSet::new();
    while let Some(expr) = waiting.pop() {
        for leaf in expr.leaves() {
            match leaf {
                Expr::Field(id) if found.insert(*id) => waiting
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
