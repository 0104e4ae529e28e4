//! Turns a statement's subscripts into a format's places.

use judge_input::tree::{EACH, Sign, Term};

use super::Draft;
use super::claims::has_call;
use crate::layout::FieldId;
use crate::rules::claims::SHAPES;
use crate::text::terms::{TUPLE, base, members};

pub(super) fn elements(term: &Term) -> Vec<(&str, &Term)> {
    match term {
        Term::Element(name, place) => vec![(&name.text, place)],
        other => other.parts().into_iter().flat_map(elements).collect(),
    }
}

impl Draft<'_> {
    /// The requirements that `claim` can be, the plainest first.
    pub(super) fn candidates(&self, claim: &Term) -> Vec<Term> {
        let bare = |term: &Term| term.rewritten(&|part| Some(Term::name(base(part)?)));
        if let Term::Call(shape, inside) = claim
            && (SHAPES.contains(&shape.text.as_str())
                || matches!(shape.text.as_str(), "once" | "contains"))
        {
            let shaped =
                Term::Call(shape.clone(), inside.iter().flat_map(members).map(bare).collect());
            return vec![shaped];
        }
        let elements = elements(claim);
        let own_place = |place: &Term| members(place)[members(place).len() - 1].clone();
        let letters: std::collections::BTreeSet<_> =
            elements.iter().map(|(_, place)| own_place(place).names().concat()).collect();
        if let [(left, Sign::Unequal, right)] = claim.links()[..]
            && bare(left) == bare(right)
            && letters.len() == 2
            && letters.iter().all(|letter| matches!(letter.as_str(), "i" | "j" | "k"))
            && elements.iter().all(|(_, place)| members(place).len() == 1)
        {
            return vec![Term::call("distinct", members(&bare(left)))];
        }
        // A paste has `ai+1` for the next value.
        if let [(left @ Term::Element(name, _), sign, right)]
        | [(right, sign, left @ Term::Element(name, _))] = claim.links()[..]
            && let (same, step @ (1 | -1)) = right.without_offset()
            && same == left
        {
            let other = Term::Element(name.clone(), (Term::name(EACH) + step).into());
            let first = claim.links()[0].0.clone().compare(sign, claim.links()[0].2.clone());
            return self
                .candidates(&first.rewritten(&|term| (term == right).then(|| other.clone())));
        }
        let tables: Vec<_> = elements
            .iter()
            .map(|(_, place)| members(place))
            .filter(|places| places.len() > 1)
            .collect();
        let is_plain_table = |places: &&[Term]| {
            places.len() == 2
                && places[0] != places[1]
                && places.iter().all(|place| matches!(base(place), Some("i" | "j" | "k")))
                && *places == tables[0]
        };
        let free: Vec<_> = letters
            .iter()
            .filter(|letter| {
                matches!(letter.as_str(), "i" | "j" | "k") && self.id_of(letter).is_none()
            })
            .collect();
        if !tables.iter().all(is_plain_table)
            || (free.len() > 1 && tables.is_empty())
            || has_call(claim, &[TUPLE]) && tables.is_empty()
        {
            return Vec::new();
        }
        [true, false]
            .into_iter()
            .filter_map(|is_plain| {
                self.indexed(claim, is_plain, free.last().map_or(EACH, |letter| letter.as_str()))
            })
            .collect()
    }

    /// `claim` with places as a format counts them, from 1. If `is_plain`, a field of a `repeat` is
    /// named as it is inside that. `letter` is the statement's for the place at hand.
    pub(super) fn indexed(&self, claim: &Term, is_plain: bool, letter: &str) -> Option<Term> {
        let fields = &self.account.plan.fields;
        let is_row = |id: FieldId| self.known[id].spot.row.is_some();
        let ids: Vec<_> = claim.names().into_iter().filter_map(|name| self.id_of(name)).collect();
        let main = ids.iter().copied().filter(|id| self.is_many(*id)).max();
        let shift = main.map_or(0, |id| fields[id].first - 1);
        let has_each = !is_plain || ids.iter().any(|id| is_row(*id));
        let at_hand = Term::name(if has_each { EACH } else { "index" }) + shift;
        let is_free = |term: &Term| matches!(term, Term::Name(name) if matches!(name.text.as_str(), "i" | "j" | "k") && self.id_of(&name.text).is_none());
        let is_sound = std::cell::Cell::new(true);
        let rewritten = claim.rewritten(&|term| {
            if let Term::Call(total, inside) = term
                && inside.len() == 1
                && matches!(total.text.as_str(), "sum" | "min" | "max" | "gcd")
            {
                return Some(Term::Call(
                    total.clone(),
                    vec![inside[0].rewritten(&|part| Some(Term::name(base(part)?)))],
                ));
            }
            if is_free(term) {
                is_sound.set(is_sound.get() && base(term) == Some(letter));
                return Some(at_hand.clone());
            }
            let id = self.id_of(base(term)?)?;
            let place = match term {
                Term::Element(_, place) => members(place)[members(place).len() - 1].clone(),
                _ if is_row(id) || (!is_plain && self.is_many(id)) => Term::name(EACH),
                _ => return None,
            };
            let (stem, step) = place.without_offset();
            if !is_row(id) && (is_plain || !self.is_many(id)) {
                is_sound.set(is_sound.get() && is_free(stem) && step == 0);
                return Some(Term::name(self.name(id)));
            }
            let place =
                if is_free(stem) { Term::name(EACH) + (step + shift) } else { place.clone() };
            Some(Term::Element(self.name(id).into(), (place + (1 - fields[id].first)).into()))
        });
        is_sound.get().then_some(rewritten)
    }
}
