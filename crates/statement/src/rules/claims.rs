//! Turns each fact into requirements, and keeps those that the samples keep.

use crate::text::terms::is_index;
use judge_input::Operator;
use judge_input::tree::{EACH, Sign, Term};

use super::{Draft, Kind, Rule, is_ambiguous, readings};
use crate::facts::{Fact, IT, Weight};
use crate::layout::FieldId;
use crate::text::terms::{TUPLE, arguments, base, members};

/// Why a fact cannot be used.
pub type Obstacle = &'static str;

const SHAPES: [&str; 4] = ["distinct", "sorted", "descending", "permutation"];
const UNKNOWN_NAME: Obstacle = "it names something that is no field";
pub const UNCLEAR: Obstacle = "it is not clear what it is about";

pub fn function(term: &Term) -> &str {
    if let Term::Call(name, _) = term { &name.text } else { "" }
}

pub fn has_call(term: &Term, names: &[&str]) -> bool {
    names.contains(&function(term)) || term.parts().into_iter().any(|part| has_call(part, names))
}

fn elements(term: &Term) -> Vec<(&str, &Term)> {
    match term {
        Term::Element(name, place) => vec![(&name.text, place)],
        other => other.parts().into_iter().flat_map(elements).collect(),
    }
}

impl Draft<'_> {
    pub(super) fn add_facts(&mut self) {
        let facts = &self.account.facts;
        for fact in facts
            .iter()
            .filter(|fact| fact.weight != Weight::Hint && function(&fact.claim) != "graph")
        {
            if let (Err(why), Weight::Rule) = (self.add_fact(fact), &fact.weight) {
                self.leave(fact.place.0, why);
            }
        }
        // The story counts where the input's section is silent on a field, as USACO's is.
        let is_silent = |id: &FieldId| {
            !self
                .rules
                .iter()
                .any(|rule| rule.groups.is_empty() && rule.term.names().contains(&self.name(*id)))
        };
        let has_silent_field = self.fields().any(|id| is_silent(&id));
        let is_named = |fact: &&Fact| {
            fact.weight == Weight::Hint
                && !fact.claim.names().contains(&IT)
                && function(&fact.claim) != "graph"
        };
        for fact in facts.iter().filter(is_named) {
            let is_equation = fact.claim.links().iter().any(|(left, sign, _)| {
                *sign == Sign::Equal && !matches!(left, Term::Binary(Operator::Remainder, ..))
            });
            if !is_equation
                && (has_silent_field
                    || fact.claim.links().is_empty()
                    || fact.claim.to_string().contains('%'))
            {
                _ = self.add_fact(fact);
            }
        }
    }

    fn add_fact(&mut self, fact: &Fact) -> Result<(), Obstacle> {
        let mut result = Ok(());
        let is_tag = |name: &&str| {
            self.account
                .plan
                .tags
                .iter()
                .any(|tag| tag == name || tag == name.trim_end_matches('i'))
        };
        let claims = match self.with_subjects(fact) {
            // Such words are as often about the story.
            Err(_) if matches!(function(&fact.claim), "letters" | "positive" | "leading") => {
                Vec::new()
            }
            _ if fact.claim.names().iter().all(is_tag) => Vec::new(),
            claims => claims?,
        };
        for claim in claims {
            if let Some(done) = self.add_about_a_word(&claim, fact) {
                result = result.and(done);
                continue;
            }
            result = result.and(self.add_claim(&claim, fact));
        }
        result
    }

    /// The fact's claim in the format's names: once for each field that it can mean.
    fn with_subjects(&self, fact: &Fact) -> Result<Vec<Term>, Obstacle> {
        let fields = &self.account.plan.fields;
        let mut claim = fact.claim.clone();
        let names = fact.claim.names();
        let written = |id: FieldId| Term::name(&format!("@{id}"));
        let mut subjects = vec![None];
        if function(&claim) == "letters" {
            let is_field = |term: &Term| {
                base(term).is_some_and(|name| self.names.field(name, fact.place.0).is_some())
            };
            if claim.parts()[1].parts().into_iter().all(is_field)
                && !claim.parts()[1].parts().is_empty()
            {
                return Err(UNCLEAR);
            }
            claim = claim.rewritten(&|term| {
                base(term).filter(|name| *name != IT).map(|letter| Term::Text(letter.into()))
            });
        } else if let Term::Any(_) = claim {
            // In `s_i ∈ {L, R}`, the letters are no variables.
            let is_letter = |term: &Term| matches!(term, Term::Name(name) if name.text.len() == 1 && !is_index(&name.text) && self.names.field(&name.text, fact.place.0).is_none());
            claim = claim.rewritten(&|term| is_letter(term).then(|| Term::Text(term.to_string())));
        }
        if names == ["apart"] {
            let pairs = self
                .pairs()
                .into_iter()
                .rfind(|[first, _]| fields[*first].place.0 <= fact.place.0)
                .ok_or(UNCLEAR)?;
            let height = Some(pairs[1] + 1)
                .filter(|id| fields.get(*id).is_some_and(|field| field.written == "z"));
            let place = pairs.into_iter().chain(height).map(|id| Term::name(self.name(id)));
            return Ok(vec![Term::call("distinct", [Term::call(TUPLE, Vec::from_iter(place))])]);
        } else if names == ["unlike"] {
            let own = self.fields().skip(1).map(|id| Term::name(self.name(id)));
            return Ok(vec![Term::call("distinct", [Term::call(TUPLE, Vec::from_iter(own))])]);
        } else if names.contains(&"count") || names.contains(&"words") {
            let total = self.whole_size(names.contains(&"words")).ok_or(UNCLEAR)?;
            claim = claim.rewritten(&|term| {
                matches!(base(term), Some("count" | "words")).then(|| total.clone())
            });
        } else if names.contains(&IT) {
            let ids = self.described(fact).ok_or(UNCLEAR)?;
            match function(&claim) {
                "distinct" => {
                    claim = Term::call("distinct", Vec::from_iter(ids.into_iter().map(written)))
                }
                _ => subjects = ids.into_iter().map(Some).collect(),
            }
        }
        // A list of constraints is about each field of a name; `a_i` may be about `a_1` and `a_2`.
        let is_listed_apart = fields.iter().all(|field| field.place.0 != fact.place.0)
            && self.account.sentences[fact.place.0].0 != crate::page::Section::Input;
        let mut views: Vec<_> = fields
            .iter()
            .filter(|field| is_listed_apart && names.contains(&field.written.as_str()))
            .map(|field| field.place.0)
            .collect();
        views.push(if views.is_empty() { fact.place.0 } else { views[0] });
        let is_family = |stem: &str| {
            self.names.field(stem, fact.place.0).is_none()
                && self.names.field(&format!("{stem}1"), fact.place.0).is_some()
        };
        let stem_of = |term: &Term| {
            Some(crate::layout::Field::of(term, crate::layout::Noun::Unknown, (0, 0)).written)
                .filter(|stem| base(term).is_some() && is_family(stem))
        };
        let family: Vec<_> = (0..10)
            .map(|number| {
                claim.rewritten(&|term| Some(Term::name(&format!("{}{number}", stem_of(term)?))))
            })
            .collect();
        let mut claims = Vec::new();
        for (view, subject) in
            views.iter().flat_map(|view| subjects.iter().map(move |subject| (*view, subject)))
        {
            for member in if family[0] == claim { &family[..1] } else { &family[..] } {
                let member = member
                    .rewritten(&|term| subject.filter(|_| base(term) == Some(IT)).map(written));
                claims.extend(
                    self.names.resolved(&member, view).filter(|claim| !claims.contains(claim)),
                );
            }
        }
        if claims.is_empty() { Err(UNKNOWN_NAME) } else { Ok(claims) }
    }

    /// The length of all the words of a test, or else its one count.
    fn whole_size(&self, is_of_words: bool) -> Option<Term> {
        let written = |id: FieldId| Term::name(&format!("@{id}"));
        if is_of_words {
            let words = self
                .fields()
                .filter(|id| self.kinds[*id] == Kind::Word)
                .map(|id| Term::call("len", [written(id)]));
            if let Some(total) = words.reduce(|total, word| total.apply(Operator::Add, word)) {
                return Some(total);
            }
        }
        let counts: Vec<_> = self
            .fields()
            .filter(|id| self.is_count(*id) && !self.known[*id].spot.loops.is_empty())
            .collect();
        (counts.len() == 1).then(|| written(counts[0]))
    }

    /// The fields that a phrase is about, if it names none.
    fn described(&self, fact: &Fact) -> Option<Vec<FieldId>> {
        let fields = &self.account.plan.fields;
        let (sentence, at) = fact.place;
        let is_about_words = has_call(&fact.claim, &["len", "letters", "contains", "once"]);
        let is_shape = SHAPES.contains(&function(&fact.claim));
        let fits = |id: &FieldId| match self.kinds[*id] {
            _ if function(&fact.claim) == "leading" => true,
            _ if is_shape => {
                self.is_many(*id)
                    || (fields[*id].place.0 == sentence && function(&fact.claim) == "distinct")
            }
            kind if has_call(&fact.claim, &["places"]) => kind == Kind::Decimal,
            kind => is_about_words == (kind == Kind::Word),
        };
        let candidates: Vec<_> = self.fields().filter(fits).collect();
        let own: Vec<_> =
            candidates.iter().copied().filter(|id| fields[*id].place.0 == sentence).collect();
        if let Some(next) = own.iter().find(|id| fact.is_adjective && fields[**id].place.1 >= at) {
            let is_alike = |id: &FieldId| {
                id >= next
                    && fields[*id].noun == fields[*next].noun
                    && fields[*id].extent == fields[*next].extent
            };
            return Some(own.iter().copied().filter(is_alike).collect());
        }
        let (section, text) = &self.account.sentences[sentence];
        let named = text
            .tokens
            .iter()
            .filter_map(|token| self.names.resolved(token.term()?, sentence))
            .filter_map(|term| self.id_of(base(&term)?));
        let named: Vec<_> = named.filter(|id| candidates.contains(id) && is_about_words).collect();
        let is_of_all = own.is_empty()
            && is_about_words
            && text.words().any(|word| matches!(word, "both" | "strings" | "words"));
        let last = candidates
            .iter()
            .map(|id| fields[*id].place.0)
            .filter(|declared| *declared <= sentence)
            .max()?;
        let near: Vec<_> = match () {
            () if !named.is_empty() => named,
            () if is_of_all || *section != crate::page::Section::Input => candidates,
            () => candidates.into_iter().filter(|id| fields[*id].place.0 == last).collect(),
        };
        let rows: Vec<_> =
            near.iter().copied().filter(|id| self.known[*id].spot.row.is_some()).collect();
        match (rows.len(), near.len()) {
            (1, _) if !is_about_words => Some(rows),
            (_, 2..) if is_shape => None,
            _ => Some(near),
        }
    }

    fn add_claim(&mut self, claim: &Term, fact: &Fact) -> Result<(), Obstacle> {
        if is_ambiguous(claim) {
            let [plain, raised] = readings(claim);
            return match self.add_claim(&plain, fact) {
                Ok(()) => Err(
                    "a paste loses what is raised, and the samples do not show whether that has happened",
                ),
                Err(_) => self.add_claim(&raised, fact),
            };
        }
        let is_overall = has_call(claim, &["total"]);
        let claim = self.in_the_formats_words(claim);
        if let Some(parts) = self.in_parts(&claim) {
            return parts.iter().try_for_each(|part| self.add_claim(part, fact));
        }
        let groups =
            if let Weight::Group(group) = &fact.weight { vec![group.clone()] } else { Vec::new() };
        let mut obstacle = "a format cannot say it";
        for term in self.candidates(&claim) {
            let rule = Rule { is_overall, groups: groups.clone(), ..Rule::new(term, fact.place.0) };
            match self.holds(&rule) {
                Some(true) => {
                    self.add_rule(rule);
                    return Ok(());
                }
                Some(false) => obstacle = "a sample breaks it, as it was read",
                None => {}
            }
        }
        Err(obstacle)
    }

    pub(super) fn add_rule(&mut self, rule: Rule) {
        let is_same = |known: &Rule| {
            known.term == rule.term
                && known.groups == rule.groups
                && (known.is_overall || !rule.is_overall)
        };
        let is_implied = |known: &Rule| {
            function(&known.term) == "permutation"
                && Some(known.term.parts()) == arguments(&rule.term, "distinct").map(Vec::from_iter)
        };
        if !self.rules.iter().any(|known| is_same(known) || is_implied(known)) {
            self.rules.push(rule);
        }
    }

    fn in_the_formats_words(&self, claim: &Term) -> Term {
        let is_word = |term: &Term| {
            base(term)
                .and_then(|name| self.id_of(name))
                .is_some_and(|id| self.kinds[id] == Kind::Word)
        };
        claim.rewritten(&|term| match (function(term), term) {
            ("total", Term::Call(_, inside)) => {
                Some(Term::call("sum", [self.in_the_formats_words(&inside[0])]))
            }
            ("abs", Term::Call(_, inside)) if is_word(&inside[0]) => {
                Some(Term::call("len", inside.clone()))
            }
            (_, Term::Binary(Operator::Multiply, factor, rest)) if term.names().is_empty() => {
                match **factor {
                    Term::Decimal(value, _) => Some(Term::Integer(
                        value.checked_mul(rest.constant()?)? / judge_input::DECIMAL_UNIT,
                    )),
                    _ => term.constant().map(Term::Integer),
                }
            }
            (_, Term::Binary(Operator::Power, two, _)) if **two == Term::Integer(2) => None,
            (_, Term::Binary(Operator::Subtract, two, _))
                if matches!(**two, Term::Binary(Operator::Power, ..)) =>
            {
                None
            }
            (_, Term::Binary(Operator::Subtract, zero, value))
                if **zero == Term::Integer(0)
                    && let Term::Decimal(value, places) = **value =>
            {
                Some(Term::Decimal(-value, places))
            }
            _ => term.constant().map(Term::Integer),
        })
    }

    /// Simpler claims that say the same together, if there are such.
    fn in_parts(&self, claim: &Term) -> Option<Vec<Term>> {
        if let Some(values @ [_, _, ..]) = arguments(claim, "distinct") {
            // Values on one line differ from each other. With "x_i and y_i are distinct", that is not all that can be meant.
            let is_single = |value: &Term| {
                base(value)
                    .and_then(|name| self.id_of(name))
                    .is_some_and(|id| self.known[id].spot.row.is_none())
            };
            let pairs = values.iter().enumerate().flat_map(|(at, one)| {
                values[at + 1..]
                    .iter()
                    .map(move |other| one.clone().compare(Sign::Unequal, other.clone()))
            });
            return values.iter().all(is_single).then(|| pairs.collect());
        }
        match claim.links()[..] {
            [(left, sign @ (Sign::AtMost | Sign::Less), limit)] if limit.names().is_empty() => {
                let value = &arguments(left, "abs").filter(|inside| base(&inside[0]).is_some())?[0];
                let least = Term::Integer(0).apply(Operator::Subtract, limit.clone());
                Some(vec![
                    least.compare(sign, value.clone()),
                    value.clone().compare(sign, limit.clone()),
                ])
            }
            [_, _, ..] => Some(
                claim
                    .links()
                    .into_iter()
                    .map(|(left, sign, right)| left.clone().compare(sign, right.clone()))
                    .collect(),
            ),
            _ => None,
        }
    }

    /// The requirements that `claim` can be, the plainest first.
    fn candidates(&self, claim: &Term) -> Vec<Term> {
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
            return self.candidates(
                &claim.links()[0]
                    .0
                    .clone()
                    .compare(sign, claim.links()[0].2.clone())
                    .rewritten(&|term| (term == right).then(|| other.clone())),
            );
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
    fn indexed(&self, claim: &Term, is_plain: bool, letter: &str) -> Option<Term> {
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
