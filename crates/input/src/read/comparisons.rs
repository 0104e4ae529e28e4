//! Whether the comparisons of a `require` hold.

use crate::language::format::{Comparison, Expr};
use crate::language::scope::Scope;

/// Why none of `alternatives` holds, if none does. One that names a place that is not there asks nothing.
pub fn flaw(scope: &mut Scope<'_>, alternatives: &[Vec<Comparison>]) -> Option<String> {
    let leaves = alternatives.iter().flatten().flat_map(Comparison::leaves);
    let elements: Vec<_> = leaves
        .filter_map(
            |leaf| if let Expr::Element(id, place) = leaf { Some((*id, place)) } else { None },
        )
        .collect();
    let has_each = elements.iter().any(|(_, place)| place.leaves().contains(&&Expr::Each));
    let longest = elements.iter().map(|(id, _)| scope.rows[*id].len()).max().filter(|_| has_each);
    (1..=longest.unwrap_or(1)).find_map(|each| {
        scope.each = each as i128;
        if elements.iter().any(|(id, place)| {
            !(1..=scope.rows[*id].len() as i128).contains(&scope.value(place).low)
        }) {
            return None;
        }
        let mut flaws =
            alternatives.iter().map(|all| all.iter().find_map(|one| flaw_of(scope, one)));
        let first = flaws.next()??;
        let place = if has_each { format!("at i = {each}, ") } else { String::new() };
        flaws.all(|flaw| flaw.is_some()).then(|| place + &first)
    })
}

fn flaw_of(scope: &Scope<'_>, Comparison(left, relation, right): &Comparison) -> Option<String> {
    let (left, right) = (scope.value(left), scope.value(right));
    match left.exact().zip(right.exact()) {
        None => Some("it divides by zero, or has a negative power".into()),
        Some(_) if left.may_be(*relation, right) => None,
        Some((left, right)) => Some(format!("it compares {left} with {right}")),
    }
}
