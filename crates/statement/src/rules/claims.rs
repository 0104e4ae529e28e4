//! Turns each fact into requirements, and keeps those that the samples keep.

use judge_input::Operator;
use judge_input::tree::{Sign, Term};

use super::{Draft, Kind, Rule};
use crate::facts::{Fact, Weight};
use crate::layout::{FieldId, Step};
use crate::phrases::IT;
use crate::text::terms::{arguments, base, is_ambiguous, readings};

/// Why a fact cannot be used.
pub type Obstacle = &'static str;

pub const SHAPES: [&str; 4] = ["distinct", "sorted", "descending", "permutation"];
pub const UNKNOWN_NAME: Obstacle = "it names something that is no field";
/// It is sure to be a rule, even in the story.
pub const UNSAYABLE: Obstacle = "a format has no way to say it";
pub const UNCLEAR: Obstacle = "it is not clear what it is about";

pub fn function(term: &Term) -> &str {
    if let Term::Call(name, _) = term { &name.text } else { "" }
}

pub fn has_call(term: &Term, names: &[&str]) -> bool {
    names.contains(&function(term)) || term.parts().into_iter().any(|part| has_call(part, names))
}

/// Whether it is of chosen values, as in "x_1, y_1, …, x_k, y_k are distinct", and not of whole fields.
fn is_beyond_shapes(claim: &Term, is_field: impl Fn(&str) -> bool) -> bool {
    let is_chosen = |value: &Term| matches!(value, Term::Element(_, place) if place.names().into_iter().all(&is_field));
    arguments(claim, "distinct")
        .is_some_and(|values| values.len() > 2 && values.iter().any(is_chosen))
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
            let is_wanted = has_silent_field
                || fact.claim.links().is_empty()
                || fact.claim.to_string().contains('%');
            if !is_equation && is_wanted && self.add_fact(fact) == Err(UNSAYABLE) {
                self.leave(fact.place.0, UNSAYABLE);
            }
        }
    }

    fn add_fact(&mut self, fact: &Fact) -> Result<(), Obstacle> {
        if let Some([tag]) = arguments(&fact.claim, "branch") {
            return self.require_branch(&tag.to_string(), fact);
        }

        let mut result = Ok(());
        let is_tag = |name: &&str| {
            self.account
                .plan
                .tags
                .iter()
                .any(|tag| tag == name || tag == name.trim_end_matches(['i', 'j']))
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

    /// A kind of line is there if the sum of one of its positive numbers is positive.
    fn require_branch(&mut self, tag: &str, fact: &Fact) -> Result<(), Obstacle> {
        let mut branches = self.account.plan.steps.iter().flat_map(|step| match step {
            Step::Either(branches) => &branches[..],
            _ => &[],
        });
        let (_, ids) = branches.find(|(own, _)| own == tag).ok_or(UNCLEAR)?;
        let is_positive = |id: &&FieldId| {
            self.rules.iter().any(|rule| {
                matches!(rule.term.links()[..], [(Term::Integer(1..), Sign::AtMost, value)] if base(value) == Some(self.name(**id)))
            })
        };
        let id = ids.iter().find(is_positive).ok_or(UNCLEAR)?;
        let sum = Term::call("sum", [Term::name(self.name(*id))]);
        self.add_claim(&sum.compare(Sign::AtLeast, Term::Integer(1)), fact)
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
        if is_beyond_shapes(&claim, |name| self.id_of(name).is_some()) {
            return Err("a format cannot say it");
        }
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
            ("total", Term::Call(_, inside)) => Some(match self.in_the_formats_words(&inside[0]) {
                sum if function(&sum) == "sum" => sum,
                word if is_word(&word) => Term::call("sum", [Term::call("len", [word])]),
                value => Term::call("sum", [value]),
            }),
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
            (_, Term::Binary(Operator::Subtract, zero, value)) if **zero == Term::Integer(0) => {
                match **value {
                    Term::Decimal(value, places) => Some(Term::Decimal(-value, places)),
                    _ => term.constant().map(Term::Integer),
                }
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
            [(left, sign @ (Sign::AtMost | Sign::Less), limit)] if function(left) == "abs" => {
                let value = &arguments(left, "abs").filter(|inside| base(&inside[0]).is_some())?[0];
                let least = Term::Integer(0).apply(Operator::Subtract, limit.clone());
                Some(vec![
                    least.compare(sign, value.clone()),
                    value.clone().compare(sign, limit.clone()),
                ])
            }
            [(Term::Integer(1), Sign::AtMost, size)] => {
                let value = &arguments(size, "abs").filter(|inside| base(&inside[0]).is_some())?[0];
                Some(vec![value.clone().compare(Sign::Unequal, Term::Integer(0))])
            }
            [_, _, ..] => {
                let links = claim.links().into_iter();
                Some(
                    links
                        .map(|(left, sign, right)| left.clone().compare(sign, right.clone()))
                        .collect(),
                )
            }
            _ => None,
        }
    }
}
