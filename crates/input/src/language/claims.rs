//! What the claim of a `require` demands.

use std::ops::Range;

use super::format::{Comparison, Demand};
use super::interval::Operator;
use super::names::{Resolver, mistake};
use super::syntax::Mistake;
use super::tree::{EACH, Sign, Term};

pub fn demand(
    resolver: &mut Resolver<'_>,
    claim: &Term,
    at: &Range<usize>,
) -> Result<Demand, Mistake> {
    let alternatives = match claim {
        Term::Any(alternatives) => alternatives.as_slice(),
        single => std::slice::from_ref(single),
    };
    let mut all = Vec::new();
    for alternative in alternatives {
        let chain = as_comparison(alternative);
        match chain.links().as_slice() {
            [] if alternatives.len() == 1 => return resolver.shape(claim, at),
            [] => {
                let remedy = "write it like `x == -1 or 1 <= x <= n`";
                return Err(mistake(at.clone(), "`or` joins comparisons only", remedy));
            }
            links => {
                let comparisons = links.iter().map(|link| resolver.comparison(*link, at));
                all.push(comparisons.collect::<Result<Vec<Comparison>, _>>()?);
            }
        }
    }
    Ok(Demand::Comparisons(all))
}

fn as_comparison(claim: &Term) -> Term {
    match claim {
        Term::Call(function, arguments) if function.text == "prime" && arguments.len() == 1 => {
            let is_prime = arguments[0].clone().apply(Operator::IsPrime, Term::Integer(0));
            is_prime.compare(Sign::Equal, Term::Integer(1))
        }
        other => other.clone(),
    }
}

/// `a[i] < a[i+1]` and its like, as shapes. A generator can build those, and would otherwise walk
/// into the upper bound long before the row's end.
pub fn as_shapes(claim: &Term) -> Option<Vec<Term>> {
    let [(Term::Element(name, one), sign, Term::Element(other_name, other))] = claim.links()[..]
    else {
        return None;
    };
    let ((one, step), (other, other_step)) = (one.without_offset(), other.without_offset());
    if name != other_name || one != other || *one != Term::name(EACH) {
        return None;
    }
    let sign = match (step, other_step) {
        (0, 1) | (-1, 0) => sign,
        (1, 0) | (0, -1) => sign.mirrored(),
        _ => return None,
    };
    let shapes: &[&str] = match sign {
        Sign::Less => &["sorted", "distinct"],
        Sign::AtMost => &["sorted"],
        Sign::AtLeast => &["descending"],
        Sign::Greater => &["descending", "distinct"],
        Sign::Equal | Sign::Unequal => return None,
    };
    Some(shapes.iter().map(|shape| Term::call(shape, [Term::Name(name.clone())])).collect())
}
