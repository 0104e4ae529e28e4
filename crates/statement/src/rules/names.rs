//! Finds the fields that a formula means, and the scripts that a paste has lost.

use std::collections::HashSet;

use judge_input::Operator;
use judge_input::tree::{Sign, Term};

use crate::facts::Account;
use crate::layout::{Extent, Field, FieldId, Noun};
use crate::markup::Markup;
use crate::page::Section;
use crate::text::Token;
use crate::text::terms::{AMBIGUOUS, arguments, base, flat, is_index, leaves, members, readings};

/// What became of the raised parts of the page's formulas.
#[derive(Clone, Copy, PartialEq)]
enum Scripts {
    Kept,
    /// Several formulas show that they were lost, so 105 is 10^5.
    Lost,
    Unknown,
}

pub struct Names<'a> {
    account: &'a Account,
    scripts: Scripts,
    /// The numbers that the story has as they stand, as in "105 seats".
    plain_numbers: HashSet<i128>,
}

/// The 5 of 105.
fn lost_exponent(term: &Term, base: &str, most: i128) -> Option<i128> {
    let Term::Integer(number) = term else { return None };
    let exponent = number
        .to_string()
        .strip_prefix(base)
        .filter(|rest| !rest.starts_with('0'))?
        .parse()
        .ok()?;
    (2..=most).contains(&exponent).then_some(exponent)
}

fn power(base: i128, exponent: Term) -> Term {
    Term::Integer(base).apply(Operator::Power, exponent)
}

impl<'a> Names<'a> {
    pub fn new(account: &'a Account, markup: Markup) -> Self {
        // Elsewhere, these signs may be code, or a part of an address.
        let has_sign = |sign: char| {
            account.sentences.iter().any(|(section, sentence)| {
                matches!(section, Section::Input | Section::Constraints)
                    && sentence.text.contains(sign)
            })
        };
        let (has_scripts, has_subscripts) = (has_sign('^'), has_sign('_'));
        let parts: Vec<_> = account.facts.iter().flat_map(|fact| leaves(&fact.claim)).collect();
        let mut tokens = account.sentences.iter().flat_map(|(_, sentence)| &sentence.tokens);
        let has_flat_row = !has_subscripts
            && tokens.any(|token| matches!(token, Token::Sequence(row) if !row.name.is_empty()));
        let exponents: HashSet<_> =
            parts.iter().filter_map(|part| lost_exponent(part, "10", 18)).collect();
        let shows_loss = |part: &&Term| match part {
            Term::Binary(Operator::Multiply, _, right) => lost_exponent(right, "10", 18).is_some(),
            Term::Element(..) => !has_subscripts,
            Term::Name(name) => name.text.len() == 2 && name.text.ends_with('i') && !has_subscripts,
            _ => false,
        };
        // One such word in a story could be a name.
        let flat_sentences =
            account.sentences.iter().filter(|(_, sentence)| !sentence.text.contains(['_', '[']));
        let formulas = flat_sentences
            .flat_map(|(_, sentence)| &sentence.tokens)
            .flat_map(|token| token.claims().iter().chain(token.term()));
        let flat_parts: HashSet<_> =
            formulas.flat_map(leaves).filter(shows_loss).map(Term::to_string).collect();
        // Nobody limits a sum over all tests to just 106, or takes remainders by 109+7.
        let limits_a_sum =
            account.facts.iter().flat_map(|fact| fact.claim.links()).any(|(sum, _, limit)| {
                arguments(sum, "total").is_some() && lost_exponent(limit, "10", 18).is_some()
            });
        let has_modulus =
            account.sentences.iter().any(|(_, sentence)| sentence.text.contains("109+7"));
        let scripts = match (has_scripts, markup) {
            _ if account.has_formulas => Scripts::Kept,
            (false, _)
                if has_flat_row
                    || limits_a_sum
                    || has_modulus
                    || exponents.iter().any(|exponent| *exponent >= 12)
                    || exponents.len() > 1
                    || flat_parts.len() > 1
                    || parts.iter().any(shows_loss) =>
            {
                Scripts::Lost
            }
            (_, Markup::Plain) | (false, Markup::Markdown) => Scripts::Unknown,
            _ => Scripts::Kept,
        };
        let story = account.sentences.iter().filter(|(section, _)| *section == Section::Story);
        let pairs = story.flat_map(|(_, sentence)| sentence.tokens.windows(2));
        let counted = pairs.filter_map(|pair| match pair {
            [Token::Term(Term::Integer(number)), Token::Word(noun)] => {
                (noun.len() > 3 && noun.ends_with('s')).then_some(*number)
            }
            _ => None,
        });
        Self { account, scripts, plain_numbers: counted.collect() }
    }

    fn fields(&self) -> &'a [Field] {
        &self.account.plan.fields
    }

    /// The last field of that name that the sentence `view` can know of, or else the first.
    pub fn field(&self, written: &str, view: usize) -> Option<FieldId> {
        let find = |is_named: &dyn Fn(&Field) -> bool| {
            let mut named = (0..self.fields().len()).filter(|id| is_named(&self.fields()[*id]));
            named.clone().rfind(|id| self.fields()[*id].place.0 <= view).or_else(|| named.next())
        };
        find(&|field| field.written == written && !written.is_empty())
    }

    /// Whether some comparison has the field itself for a side.
    pub fn is_compared(&self, id: FieldId) -> bool {
        let sides = self
            .account
            .facts
            .iter()
            .flat_map(|fact| fact.claim.links())
            .flat_map(|(left, _, right)| [left, right]);
        sides
            .filter(|side| base(side).is_some())
            .any(|side| Field::of(side, Noun::Unknown, (0, 0)).written == self.fields()[id].written)
    }

    /// A count of lines or of values, which only the fields before `before` can give.
    pub fn count(&self, count: &Term, before: FieldId) -> Option<Term> {
        let view = self
            .fields()
            .get(before.checked_sub(1).unwrap_or(usize::MAX))
            .map_or(0, |field| field.place.0);
        let resolved = self.resolved(count, view)?;
        Some(resolved.rewritten(&|term| match term {
            Term::Element(name, _) => Some(Term::Name(name.clone())),
            _ => Some(Term::call("len", [Term::name(base(&arguments(term, "abs")?[0])?)])),
        }))
    }

    /// `term` in the format's names, with its lost scripts put back. `None` if it has a name that is
    /// neither a field's nor a subscript's.
    pub fn resolved(&self, term: &Term, view: usize) -> Option<Term> {
        const UNKNOWN: &str = "?";
        let resolved = term.rewritten(&|part| match part {
            Term::Name(_) | Term::Element(..) => {
                Some(self.variable(part, view).unwrap_or(Term::name(UNKNOWN)))
            }
            _ => self.raised(part, view),
        });
        (!resolved.names().contains(&UNKNOWN)).then_some(resolved)
    }

    fn variable(&self, variable: &Term, view: usize) -> Option<Term> {
        let name_of = |written: &str| Some(self.fields()[self.field(written, view)?].name.as_str());
        let text = base(variable)?;
        // The reader's own name for a field that it has picked.
        if let Some(id) = text.strip_prefix('@') {
            return Some(Term::name(&self.fields()[id.parse::<usize>().ok()?].name));
        }
        let is_still_free = is_index(text)
            && self.field(text, view).is_some_and(|id| self.fields()[id].place.0 > view);
        if let Some(name) = name_of(&flat(variable)).filter(|_| !is_still_free) {
            return Some(Term::name(name));
        }
        let written = Field::of(variable, Noun::Unknown, (0, 0)).written;
        if let Term::Element(_, place) = variable {
            if let Some(name) = name_of(&written).filter(|_| written != text) {
                return Some(Term::Element(name.into(), Term::name("i").into()));
            }
            let id =
                self.field(text, view).or_else(|| self.field(text.strip_suffix('i')?, view))?;
            let (field, name) = (&self.fields()[id], self.fields()[id].name.as_str());
            // A paste has `n2` for the square of n, and also for its half.
            if self.scripts != Scripts::Kept
                && field.extent == Extent::One
                && **place == Term::Integer(2)
            {
                let [half, square] = [Operator::Divide, Operator::Power]
                    .map(|operator| Term::name(name).apply(operator, Term::Integer(2)));
                return Some(Term::call(AMBIGUOUS, [half, square]));
            }
            // In `a_v`, the `v` stands for any place, unless it was given before `a`.
            let is_free = |letter: &str| {
                letter.len() == 1 && self.field(letter, view).is_none_or(|other| other >= id)
            };
            let free = |part: &Term| match part {
                Term::Name(letter) if is_index(&letter.text) => Some(part.clone()),
                Term::Name(letter) if is_free(&letter.text) => Some(Term::name("j")),
                _ => self
                    .resolved(part, view)
                    .filter(|_| part.parts().is_empty() || base(part).is_some()),
            };
            let places = members(place).iter().map(|member| Some(member.rewritten(&free)));
            let mut places = places.collect::<Option<Vec<_>>>()?;
            let place =
                if places.len() == 1 { places.remove(0) } else { Term::call("tuple", places) };
            return Some(Term::Element(name.into(), place.into()));
        }
        if matches!(text, "i" | "j" | "k") {
            return Some(variable.clone());
        }
        let (stem, last) = text.split_at(text.char_indices().last()?.0);
        let is_row = |stem: &str| {
            self.field(stem, view).is_some_and(|id| self.fields()[id].extent != Extent::One)
        };
        if is_row(stem)
            && self.field(last, view).is_none_or(|place| Some(place) > self.field(stem, view))
        {
            let place = if is_index(last) { last } else { "i" };
            return Some(Term::Element(name_of(stem)?.into(), Term::name(place).into()));
        }
        if matches!(last, "i" | "j") || is_row(stem) {
            let name = name_of(stem).or_else(|| name_of(stem.strip_suffix('i')?))?;
            let written = Term::name(last);
            let index = if is_index(last) { written } else { self.variable(&written, view)? };
            return Some(Term::Element(name.into(), index.into()));
        }
        // In "a string s of length n", n may be no part of the input.
        if let Some(word) = self.fields().iter().find(|field| {
            field.noun == Noun::Word && field.extent == Extent::Counted(variable.clone())
        }) {
            return Some(Term::call("abs", [Term::name(&word.name)]));
        }
        if stem.is_empty() {
            // A statement may slip between n and N.
            return name_of(&text.to_uppercase())
                .or(name_of(&text.to_lowercase()))
                .filter(|_| {
                    view < self.account.sentences.len()
                        && self.account.sentences[view].0 == Section::Input
                })
                .map(Term::name);
        }
        Some(self.variable(&Term::name(stem), view)? * Term::name(name_of(last)?))
    }

    /// `part`, if it may be a power whose exponent was run on to its base.
    fn raised(&self, part: &Term, view: usize) -> Option<Term> {
        let ambiguous = |raised: Term| Term::call(AMBIGUOUS, [part.clone(), raised]);
        let of_ten = |term: &Term| {
            lost_exponent(term, "10", 18).map(|exponent| power(10, Term::Integer(exponent)))
        };
        let of_two = |term: &Term| {
            lost_exponent(term, "2", 64)
                .filter(|exponent| *exponent >= 10)
                .map(|exponent| power(2, Term::Integer(exponent)))
        };
        match part {
            _ if self.scripts == Scripts::Kept => None,
            Term::Binary(Operator::Power, ..) if part.names().is_empty() => Some(part.clone()),
            // Nobody asks for less than 230, or limits a sum of halves.
            Term::Chain(left, more) if self.scripts == Scripts::Lost => match &more[..] {
                [(Sign::Less, limit)] if of_two(limit).is_some() => {
                    Some(self.resolved(left, view)?.compare(Sign::Less, of_two(limit)?))
                }
                _ => None,
            },
            Term::Call(total, inside) if matches!(total.text.as_str(), "total" | "sum") => {
                let [_, raised] = readings(&self.resolved(&inside[0], view)?);
                Some(Term::Call(total.clone(), vec![raised]))
                    .filter(|_| matches!(inside[0], Term::Element(..)))
            }
            Term::Binary(Operator::Multiply, factor, raised)
                if factor.names().is_empty() && of_ten(raised).is_some() =>
            {
                Some(Term::clone(factor).apply(Operator::Multiply, of_ten(raised)?))
            }
            Term::Binary(Operator::Subtract, raised, one)
                if **one == Term::Integer(1) && of_two(raised).is_some() =>
            {
                Some(of_two(raised)? + -1)
            }
            Term::Binary(Operator::Multiply, two, exponent) if **two == Term::Integer(2) => {
                let exponent = self.resolved(exponent, view)?;
                let is_small = |fact: &crate::facts::Fact| matches!(fact.claim.links()[..], [(left, _, Term::Integer(..=62))] if *left == exponent);
                let readings = [Term::Integer(2) * exponent.clone(), power(2, exponent.clone())];
                self.account.facts.iter().any(is_small).then(|| Term::call(AMBIGUOUS, readings))
            }
            Term::Integer(number) => match (of_ten(part), of_two(part)) {
                (Some(raised), _) if self.is_sure(*number, view) => Some(raised),
                (Some(raised), _) => Some(ambiguous(raised)),
                (_, Some(raised)) if ![250, 255, 256].contains(number) => Some(ambiguous(raised)),
                _ => None,
            },
            _ => None,
        }
    }

    fn is_sure(&self, number: i128, view: usize) -> bool {
        // Nobody allows just 104 tests.
        let counts_tests = self.account.plan.has_tests
            && self.fields().first().is_some_and(|count| count.place.0 == view);
        (self.scripts == Scripts::Lost || counts_tests) && !self.plain_numbers.contains(&number)
    }
}
