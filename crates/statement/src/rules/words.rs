//! The letters and lengths of words, and the other facts that are a part of a field's own line.

use std::collections::BTreeSet;

use judge_input::Operator;
use judge_input::tree::{Sign, Term};

use super::claims::{Obstacle, function, has_call};
use super::{Draft, Kind, Rule};
use crate::facts::{Fact, Weight};
use crate::layout::{Extent, FieldId, Noun};
use crate::page::Section;
use crate::text::Token;
use crate::text::terms::{arguments, base, readings};

const BROKEN: Obstacle = "a sample breaks it, as it was read";

/// As it stands in the statement.
fn written(term: &Term) -> String {
    match term {
        Term::Text(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The letters that the arguments of `letters(it, …)` after the first stand for.
fn letters(given: &[Term]) -> Vec<char> {
    let ends =
        |from: &Term, to: &Term| Some(written(from).chars().next()?..=written(to).chars().next()?);
    match given {
        [Term::Text(class)] => {
            let runs = class.as_bytes().chunks(3).map(|run| {
                if run.get(1) == Some(&b'-') { (run[0]..=run[2]).collect() } else { run.to_vec() }
            });
            runs.flatten().map(char::from).collect()
        }
        [from, to] => ends(from, to).into_iter().flatten().take(100).collect(),
        _ => given
            .iter()
            .flat_map(Term::parts)
            .flat_map(|letter| Vec::from_iter(written(letter).chars()))
            .collect(),
    }
}

/// The k of `10^k`, if no integer of a format is that large.
fn digits_below(limit: &Term) -> Option<i128> {
    let Term::Binary(Operator::Power, ten, digits) = limit else { return None };
    digits.constant().filter(|digits| **ten == Term::Integer(10) && *digits > 27)
}

impl Draft<'_> {
    pub(super) fn is_too_long_for_a_number(&self, id: FieldId) -> bool {
        let mut links = self.account.facts.iter().flat_map(|fact| fact.claim.links());
        links.any(|(left, _, limit)| {
            base(left) == Some(&self.account.plan.fields[id].written)
                && digits_below(limit).is_some()
        })
    }

    /// "The length of the string" is often said of a number, and nothing more of the word itself.
    fn length_in_samples(&self, id: FieldId) -> Option<Term> {
        let earlier =
            self.fields().filter(|other| self.known[*other].order < self.known[id].order).rev();
        let lengths =
            earlier.flat_map(|other| match (self.kinds[other], Term::name(self.name(other))) {
                (Kind::Word, word) => vec![Term::call("len", [word])],
                (_, count) => vec![count.clone(), count.clone() + -1, Term::Integer(2) * count],
            });
        let length = Term::call("len", [self.variable(id)]);
        let fits = |other: &Term| {
            self.holds(&Rule::new(length.clone().compare(Sign::Equal, other.clone()), 0))
                == Some(true)
        };
        let fitting: Vec<_> = lengths.take(18).filter(fits).collect();
        let counts: Vec<_> = fitting.iter().filter(|length| function(length) != "len").collect();
        counts.first().copied().or(fitting.first()).filter(|_| counts.len() < 2).cloned()
    }

    pub(super) fn is_spoken_of_as_a_word(&self, id: FieldId) -> bool {
        let field = &self.account.plan.fields[id];
        let names_it = |token: &Token| {
            token
                .term()
                .and_then(base)
                .is_some_and(|name| name.trim_end_matches('i') == field.written)
        };
        let is_a_string = |tokens: &[Token]| {
            tokens.iter().take(4).any(names_it)
                && tokens.iter().take(9).any(|token| matches!(token.word(), "string" | "strings"))
        };
        let is_measured = |fact: &Fact| {
            let sides = fact.claim.links();
            let is_its_length = |side: &Term| {
                arguments(side, "abs")
                    .or(arguments(side, "len"))
                    .is_some_and(|inside| base(&inside[0]) == Some(&field.written))
            };
            sides.iter().any(|(left, _, right)| is_its_length(right) && left.constant().is_some())
        };
        let mut constraints =
            self.account.sentences.iter().filter(|(section, _)| *section == Section::Constraints);
        let is_plain_number = self.names.is_compared(id);
        !is_plain_number
            && (self.account.facts.iter().any(is_measured)
                || constraints.any(|(_, sentence)| is_a_string(&sentence.tokens)))
    }

    /// `None` if `claim` is a requirement like any other.
    pub(super) fn add_about_a_word(
        &mut self,
        claim: &Term,
        fact: &Fact,
    ) -> Option<Result<(), Obstacle>> {
        let id = self.id_of(claim.names().first()?)?;
        let is_word = self.kinds[id] == Kind::Word;
        let parts = claim.parts();
        match (function(claim), claim) {
            ("letters", _) => {
                let given: Vec<_> = parts[1..].iter().copied().cloned().collect();
                self.known[id].letters.extend(letters(&given));
            }
            ("leading", _) if is_word && self.values(id).any(|word| word.starts_with('0')) => {
                return Some(Err(BROKEN));
            }
            ("leading", _) => self.known[id].has_no_leading_zero = is_word,
            ("positive", _) => self.known[id].is_positive |= fact.is_adjective,
            ("once" | "contains", Term::Call(shape, _)) => {
                let wanted = String::from_iter(letters(&[parts[1].clone()]));
                let rule = Rule::new(
                    Term::Call(shape.clone(), vec![Term::name(self.name(id)), Term::Text(wanted)]),
                    fact.place.0,
                );
                let line = Rule { is_overall: true, ..rule.clone() };
                let kept = [rule, line].into_iter().find(|rule| self.holds(rule) == Some(true));
                return Some(kept.map(|rule| self.add_rule(rule)).ok_or(BROKEN));
            }
            (_, Term::Chain(..)) if has_call(claim, &["places"]) => {
                let [(_, sign, most)] = claim.links()[..] else { return None };
                let most = u32::try_from(most.constant()?).ok().filter(|most| *most <= 100)?;
                let places = if sign == Sign::Equal { most..=most } else { 0..=most };
                if !self.values(id).all(|text| {
                    places.contains(&(text.split('.').nth(1).map_or(0, str::len) as u32))
                }) {
                    return Some(Err(BROKEN));
                }
                self.known[id].places = Some(places.into_inner());
            }
            (_, Term::Chain(..))
                if is_word && !has_call(claim, &["len", "abs", "total", "sum"]) =>
            {
                match claim.links()[..] {
                    [(Term::Name(_), Sign::Less | Sign::AtMost, limit)] => {
                        self.known[id].highs.push(Term::Integer(digits_below(limit)?));
                        self.known[id].letters.extend('0'..='9');
                        let is_positive = self.values(id).all(|word| !word.starts_with('0'));
                        self.known[id].has_no_leading_zero = is_positive.then_some(true)?;
                    }
                    [(Term::Integer(1), Sign::AtMost, Term::Name(_))] => {}
                    [(Term::Integer(10), Sign::AtMost, Term::Name(_))] => {
                        self.known[id].lows.push(Term::Integer(2))
                    }
                    _ => return None,
                }
            }
            // `s_i ∈ {0, 1}`, or `c` is "add" or "remove".
            (_, Term::Any(alternatives)) if is_word && !has_call(claim, &["len", "abs"]) => {
                let options: Vec<_> = alternatives
                    .iter()
                    .filter_map(|one| Some(written(one.links().first()?.2)))
                    .collect();
                if options.iter().all(|option| option.chars().count() == 1) {
                    self.known[id].letters.extend(options.concat().chars());
                } else {
                    self.known[id].choices = options;
                }
            }
            _ => return None,
        }
        self.known[id].sentences.push(fact.place.0);
        Some(Ok(()))
    }

    /// The sentences from the one that brings the field in until the one that brings in the next line.
    fn sentences_on(&self, id: FieldId) -> impl Iterator<Item = &Token> {
        let fields = &self.account.plan.fields;
        let start = fields[id].place.0;
        let next = fields
            .iter()
            .map(|field| field.place.0)
            .find(|sentence| *sentence > start)
            .unwrap_or(usize::MAX);
        let own = self.account.sentences.iter().enumerate().filter(move |(index, (section, _))| {
            *section == Section::Constraints
                || (*section == Section::Input && (start..next).contains(index))
        });
        own.flat_map(|(_, (_, sentence))| &sentence.tokens)
    }

    pub(super) fn add_lengths(&mut self) {
        for id in self.fields().filter(|id| self.kinds[*id] == Kind::Word).collect::<Vec<_>>() {
            let field = &self.account.plan.fields[id];
            let is_single = self.known[id].spot.row.is_some() && field.noun == Noun::Letters
                || field.noun == Noun::Letter;
            let length = match &field.extent {
                _ if is_single => Some(Term::Integer(1)),
                Extent::Counted(count)
                    if self.known[id].spot.row.is_none() && !self.known[id].spot.is_column =>
                {
                    self.names.count(count, id)
                }
                _ => None,
            };
            let Some(length) = length.filter(|length| !length.names().contains(&self.name(id)))
            else {
                continue;
            };
            let (variable, readings) = (self.variable(id), readings(&length));
            let rules = readings.map(|length| {
                Rule::new(
                    Term::call("len", [variable.clone()]).compare(Sign::Equal, length),
                    field.place.0,
                )
            });
            match rules.into_iter().find(|rule| self.holds(rule) == Some(true)) {
                Some(rule) => self.add_rule(rule),
                None => self.leave(field.place.0, BROKEN),
            }
        }
    }

    /// How a requirement names each value of the field.
    fn variable(&self, id: FieldId) -> Term {
        match self.known[id].spot.row {
            Some(_) => Term::Element(self.name(id).into(), Term::name("i").into()),
            None => Term::name(self.name(id)),
        }
    }

    pub(super) fn finish_words(&mut self) {
        for id in self.fields().filter(|id| self.kinds[*id] == Kind::Word).collect::<Vec<_>>() {
            let sentence = self.account.plan.fields[id].place.0;
            let quoted: BTreeSet<_> = self
                .sentences_on(id)
                .filter_map(|token| {
                    if let Token::Quotation(text) = token { Some(text.clone()) } else { None }
                })
                .collect();
            let is_unbounded = self.known[id].highs.is_empty();
            if is_unbounded
                && self.known[id].choices.is_empty()
                && quoted.len() > 1
                && self.values(id).all(|word| quoted.contains(word))
            {
                self.known[id].choices = quoted
                    .iter()
                    .filter(|word| !word.contains(' ') && !word.is_empty())
                    .cloned()
                    .collect();
            }
            if !self.known[id].choices.is_empty() {
                if self.values(id).all(|word| self.known[id].choices.contains(word))
                    && self.known[id].choices.len() > 1
                {
                    continue;
                }
                self.known[id].choices.clear();
                self.leave(sentence, BROKEN);
            }
            // A count that happens to be 1 says nothing of words of one letter.
            let is_telling = self.values(id).any(|word| word.len() > 1);
            if is_unbounded
                && is_telling
                && let Some(length) = self.length_in_samples(id)
            {
                (self.known[id].lows, self.known[id].highs) = (vec![length.clone()], vec![length]);
            }
            let seen: BTreeSet<char> = self.values(id).flat_map(|word| word.chars()).collect();
            let mut alphabet: BTreeSet<char> = self.known[id]
                .letters
                .iter()
                .copied()
                .filter(|letter| letter.is_ascii_graphic())
                .collect();
            // A class that stands anywhere on the page is the word's if it fits, and nothing nearer does.
            if alphabet.is_empty()
                && !seen.iter().all(|letter| quoted.contains(&letter.to_string()))
            {
                let classes = self
                    .account
                    .facts
                    .iter()
                    .filter(|fact| !matches!(fact.weight, Weight::Group(_)))
                    .filter_map(|fact| arguments(&fact.claim, "letters"));
                let mut fitting = classes
                    .map(|given| BTreeSet::from_iter(letters(&given[1..])))
                    .filter(|class| seen.is_subset(class));
                alphabet = fitting.next().unwrap_or_default();
            }
            if alphabet.is_empty()
                && self.sentences_on(id).any(|token| token.word() == "digits")
                && seen.iter().all(char::is_ascii_digit)
                && seen.len() > 3
            {
                alphabet.extend('0'..='9');
            }
            let singles =
                quoted.iter().filter(|text| text.len() == 1).flat_map(|text| text.chars());
            let is_listed = !seen.is_subset(&alphabet);
            let is_only_word = self.kinds.iter().filter(|kind| **kind == Kind::Word).count() == 1;
            alphabet.extend(singles.filter(|letter| {
                is_listed && (is_only_word || seen.contains(letter)) && letter.is_ascii_graphic()
            }));
            let strangers: Vec<_> = seen.difference(&alphabet).copied().collect();
            if strangers.len() > 6 || !strangers.iter().all(|letter| self.is_mentioned(*letter)) {
                self.leave(sentence, &format!("the letters of {} were not found", self.name(id)));
            }
            alphabet.extend(strangers);
            if alphabet.is_empty() {
                alphabet.extend('a'..='z');
                self.leave(sentence, &format!("the letters of {} were not found", self.name(id)));
            }
            self.known[id].has_no_leading_zero &= alphabet.iter().any(|letter| *letter != '0');
            self.known[id].letters = alphabet.into_iter().collect();
        }
    }

    /// Whether the page has `letter` on its own, as it has the letters of a grid.
    fn is_mentioned(&self, letter: char) -> bool {
        let text = letter.to_string();
        let tokens = self.account.sentences.iter().flat_map(|(_, sentence)| &sentence.tokens);
        tokens.into_iter().any(|token| match token {
            Token::Word(own) | Token::Quotation(own) => *own == text,
            Token::Term(term) => term.to_string() == text,
            _ => {
                letter.is_ascii_digit()
                    && token
                        .claims()
                        .iter()
                        .any(|claim| claim.to_string().ends_with(&format!("= {text}")))
            }
        }) || (letter.is_ascii_punctuation()
            && self
                .account
                .sentences
                .iter()
                .any(|(_, sentence)| sentence.text.contains(&format!(" {letter}"))))
    }
}
