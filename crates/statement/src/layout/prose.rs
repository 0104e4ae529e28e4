//! Adds to a plan the lines that a sentence describes.

use std::collections::HashSet;
use std::ops::Range;

use judge_input::tree::Term;

use super::items::Scanner;
use super::{Extent, Field, Noun, Plan, Step};
use crate::lists::is_listed;
use crate::phrases::{Found, find, has_phrase};
use crate::text::terms::{base, is_index};
use crate::text::{Token, tokens_of};

/// What a sentence has done for the plan.
#[derive(Default)]
pub struct Contribution {
    /// The tokens that say which lines are meant.
    pub references: Vec<Range<usize>>,
    /// Those that could have, as "each of them" could, and turned out to mean values.
    pub pronouns: Vec<Range<usize>>,
    /// The tokens that say what those lines hold.
    pub heads: Vec<Range<usize>>,
    /// It brings in only single numbers, of which words such as "sorted" can say nothing.
    pub is_of_single_numbers: bool,
}

impl Plan {
    pub fn add_sentence(
        &mut self,
        tokens: &[Token],
        sentence: usize,
        bounded: &HashSet<String>,
    ) -> Contribution {
        if let Some(contribution) = self.add_templates(tokens, sentence) {
            return contribution;
        }
        let mut contribution = Contribution::default();
        let references = find("lines", tokens, &mut vec![false; tokens.len()]);
        let is_line = |found: &&Found| !matches!(found.meaning, "nothing" | "blank");
        let mut read_to = 0;
        for found in &references {
            if found.at.start < read_to && is_line(&found) {
                contribution.pronouns.push(found.at.clone());
                continue;
            }
            let later =
                || references.iter().filter(is_line).filter(|next| next.at.start >= found.at.end);
            let scanner = Scanner { tokens, sentence, plan: self, bounded };
            let scan = |next: Option<&Found>| {
                scanner.items(found.at.end..next.map_or(tokens.len(), |next| next.at.start))
            };
            let mut items = scan(later().next()).filter(|_| is_line(&found));
            // In "n integers, the i-th of them is…", no line is meant.
            if items
                .as_ref()
                .is_some_and(|items| items.fields.iter().any(|field| field.extent != Extent::One))
            {
                let next = later().find(|next| next.meaning != "each");
                (items, read_to) = (scan(next), next.map_or(tokens.len(), |next| next.at.start));
            }
            items.take_if(|items| {
                found.meaning == "tests"
                    && items.fields.iter().any(|field| field.written.is_empty())
            });
            contribution.heads.extend(items.iter().map(|items| items.head.clone()));
            let fields = items.map(|items| items.fields);
            let is_pronoun = fields.is_none()
                && matches!(tokens[found.at.end - 1].word(), "them" | "which" | "these");
            if found.meaning != "branch" {
                self.follow(found, fields, &tokens[found.at.clone()]);
            } else if self.add_condition(found, fields, tokens).is_none() {
                continue;
            }
            let list =
                if is_pronoun { &mut contribution.pronouns } else { &mut contribution.references };
            list.push(found.at.clone());
        }
        // "Then k integers follow" goes on with the line before. "It contains…" fills one that was announced.
        let goes_on = references.is_empty()
            && (!self.fields.is_empty()
                || tokens.first().is_some_and(|first| first.word() == "it"))
            && tokens.iter().take(3).any(|token| {
                matches!(token.word(), "then" | "it" | "followed" | "following" | "next")
            });
        let scanner = Scanner { tokens, sentence, plan: self, bounded };
        if let Some(items) = scanner
            .items(0..tokens.len())
            .filter(|_| goes_on && !tokens.iter().any(|token| is_listed(token.word(), "doubt")))
        {
            let is_named = items.fields.iter().all(|field| {
                !field.written.is_empty()
                    && (field.extent != Extent::One || !self.knows(&Term::name(&field.written)))
            });
            if is_named || self.is_open() {
                contribution.heads.push(items.head);
                let ids = self.add(items.fields);
                self.steps.push(Step::Line(ids));
            }
        }
        if self.fields.last().is_some_and(|field| field.place.0 < sentence) {
            self.name_the_unnamed(tokens, bounded);
        }
        self.has_tests |= self.fields.len() == 1 && has_phrase("hints", "tests", tokens);
        let mut own = self.fields.iter().filter(|field| field.place.0 == sentence);
        let is_repeated = references.iter().any(|found| matches!(found.meaning, "lines" | "each"))
            && !self.has_tests;
        contribution.is_of_single_numbers = !is_repeated
            && !contribution.heads.is_empty()
            && own.all(|field| field.noun == Noun::Number && field.extent == Extent::One);
        contribution
    }

    fn follow(&mut self, found: &Found, fields: Option<Vec<Field>>, words: &[Token]) {
        let count = found.first('x').cloned();
        let is_about_tests =
            words.iter().any(|token| matches!(token.word(), "test" | "testcase" | "case"));
        match found.meaning {
            "tests" => self.has_tests = true,
            "blank" => self.has_blank_lines = true,
            "lines" | "blocks" => {
                let is_announced = |step: &Step| matches!(step, Step::Open { count: known, .. } if *known == count);
                let is_repeated = matches!(&self.steps[..], [.., open, Step::Line(ids)] if is_announced(open) && self.are_unnamed(ids));
                if !self.steps.last().is_some_and(is_announced) && !is_repeated {
                    self.steps.push(Step::Open { count, is_one_line: found.meaning == "lines" });
                }
            }
            _ => self.has_tests |= is_about_tests && self.fields.len() == 1,
        }
        let Some(mut fields) = fields else { return };
        let is_each = found.meaning == "each" || (found.meaning == "part" && !is_about_tests);
        let is_new =
            |field: &Field| !field.written.is_empty() && !self.knows(&Term::name(&field.written));
        match &self.steps[..] {
            // The lines were described, and now their values get names.
            [.., Step::Open { .. }, Step::Line(ids)]
                if self.are_unnamed(ids) && matches!(found.meaning, "each" | "lines") =>
            {
                if !fields.iter().any(is_new)
                    || (self.fields[ids[0]].extent != Extent::One
                        && fields[0].extent == Extent::One)
                {
                    return;
                }
                self.fields.truncate(ids[0]);
                self.steps.pop();
            }
            [.., Step::Open { .. }, Step::Line(_)]
                if found.meaning == "each" && !fields.iter().any(is_new) =>
            {
                return;
            }
            [.., Step::Line(_)]
                if is_each
                    && !self.has_tests
                    && words.iter().all(|token| {
                        !matches!(token.word(), "second" | "third" | "next" | "last")
                    }) =>
            {
                self.steps.push(Step::Open { count: None, is_one_line: found.meaning == "each" });
            }
            [.., Step::Line(_)] if found.meaning == "each" && self.steps.len() > 1 => {
                self.steps.push(Step::Open { count: None, is_one_line: true });
            }
            _ => {}
        }
        // "The second and third lines each contain a string."
        if found.meaning == "line" && words.iter().any(|token| token.word() == "lines") {
            if fields.len() == 1 {
                fields.push(fields[0].clone());
            }
            let second = fields.split_off(fields.len() / 2);
            let ids = self.add(std::mem::replace(&mut fields, second));
            self.steps.push(Step::Line(ids));
        }
        let ids = self.add(fields);
        self.steps.push(Step::Line(ids));
    }

    /// Adds the kind of line of "If t = 1, then two integers l and r follow".
    fn add_condition(
        &mut self,
        found: &Found,
        fields: Option<Vec<Field>>,
        tokens: &[Token],
    ) -> Option<()> {
        let equation =
            tokens[found.at.clone()].iter().flat_map(Token::claims).flat_map(Term::links).next();
        let tag = equation.map(|(.., tag)| tag).or(found.first('x'))?.constant()?;
        let goes_on = tokens.iter().any(|token| {
            matches!(
                token.word(),
                "follow" | "follows" | "followed" | "contains" | "another" | "more"
            )
        });
        match &self.steps[..] {
            [.., Step::Either(_)] if !self.tags.is_empty() && fields.is_some() == goes_on => {}
            [.., Step::Open { .. }, Step::Line(ids)]
                if fields.is_some() && goes_on && (ids.len() == 1 || self.are_unnamed(ids)) =>
            {
                self.tags
                    .extend(self.fields.split_off(ids[0]).into_iter().map(|field| field.written));
                self.steps.pop();
            }
            [.., Step::Open { .. }] if fields.is_some() && goes_on => self.tags.push(String::new()),
            _ => return None,
        }
        self.add_branch(tag.to_string(), fields.unwrap_or_default());
        Some(())
    }

    fn are_unnamed(&self, ids: &[usize]) -> bool {
        ids.iter().all(|id| self.fields[*id].written.is_empty())
    }

    /// "The j-th of them is a_j" names what the last line has.
    fn name_the_unnamed(&mut self, tokens: &[Token], bounded: &HashSet<String>) {
        let Some(Step::Line(ids)) = self.steps.last().cloned() else { return };
        let compared = tokens.iter().flat_map(Token::claims).flat_map(Term::parts);
        for variable in tokens
            .iter()
            .filter_map(Token::term)
            .chain(compared)
            .filter(|term| base(term).is_some_and(|name| !is_index(name)))
        {
            let written = Field::of(variable, Noun::Unknown, (0, 0)).written;
            let unnamed = ids.iter().find(|id| self.fields[**id].written.is_empty());
            if let Some(id) =
                unnamed.filter(|_| bounded.contains(&written) && !self.knows(variable))
            {
                if self.fields.iter().all(|field| field.name != written) {
                    self.fields[*id].name.clone_from(&written);
                }
                self.fields[*id].written = written;
            }
        }
    }

    /// Adds the kinds of query that a sentence shows, as in `1 l r`.
    pub fn add_templates(&mut self, tokens: &[Token], sentence: usize) -> Option<Contribution> {
        let is_replaceable = matches!(&self.steps[..], [.., Step::Open { .. }, Step::Line(ids)] if self.are_unnamed(ids));
        if !is_replaceable
            && !matches!(self.steps.last(), Some(Step::Open { .. } | Step::Either(_)))
        {
            return None;
        }
        let quoted = tokens.iter().enumerate().filter_map(|(at, token)| match token {
            Token::Quotation(text) if text.contains([' ', '\t']) => {
                let (tag, rest) = text.split_once([' ', '\t'])?;
                let tokens = tokens_of(rest);
                let names = variables(&tokens).filter(|names| names.len() == tokens.len())?;
                Some((tag.to_owned(), names, at + 1))
            }
            _ => None,
        });
        let mut templates: Vec<_> = quoted.collect();
        let tag = match tokens.first()? {
            Token::Term(Term::Integer(number)) => Some(number.to_string()),
            Token::Quotation(text) if !text.contains(' ') => Some(text.clone()),
            Token::Word(sign) if sign.len() == 1 && "+?!".contains(sign.as_str()) => {
                Some(sign.clone())
            }
            Token::Word(dash) if dash == "—" => Some("-".into()),
            _ => None,
        };
        if let (Some(tag), true) = (tag, templates.is_empty()) {
            let names = variables(&tokens[1..]).unwrap_or_default();
            let end = 1 + names.len();
            if tokens
                .get(end)
                .is_none_or(|next| matches!(next.word(), "—" | ":" | "(" | "," | ";" | "where"))
            {
                templates.push((tag, names, end));
            }
        }
        let end = templates.last()?.2;
        if is_replaceable && let Some(Step::Line(ids)) = self.steps.pop() {
            self.fields.truncate(ids[0]);
        }
        for (tag, names, _) in templates {
            let field = |name: &Term| Field {
                extent: Extent::One,
                ..Field::of(name, Noun::Unknown, (sentence, 0))
            };
            self.add_branch(tag, names.iter().map(field).collect());
        }
        let mut contribution = Contribution::default();
        contribution.references.push(0..end);
        Some(contribution)
    }
}

/// The variables that `tokens` start with, if there are any.
fn variables(tokens: &[Token]) -> Option<Vec<Term>> {
    let variable = |token: &Token| {
        token
            .term()
            .filter(|term| base(term).is_some_and(|name| is_index(name) || name.len() < 8))
            .cloned()
    };
    Some(Vec::from_iter(tokens.iter().map_while(variable))).filter(|names| !names.is_empty())
}
