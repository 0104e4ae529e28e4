//! Goes through the sentences, and notes of each what it says, or that it is unread.

use std::collections::{BTreeMap, HashSet};

use judge_input::tree::{Sign, Term};

use crate::layout::block::is_block_line;
use crate::layout::prose::Contribution;
use crate::layout::{Extent, Field, Noun, Plan, Step};
use crate::lists::is_listed;
use crate::page::{Page, Section};
use crate::phrases::{Found, find, find_in, meaning};
use crate::remainder::Remainder;
use crate::text::terms::base;
use crate::text::{Sentence, Token, sentences};

/// A sentence with more tokens, and each after this many on the input, is unread.
const LONGEST_SENTENCE: usize = 200;
const MOST_SENTENCES: usize = 100;
const MOST_FIELDS: usize = 60;

#[derive(Clone, Debug)]
pub struct Fact {
    /// In the statement's own names.
    pub claim: Term,
    /// Its sentence, and its token there.
    pub place: (usize, usize),
    /// It stands among the words that say what a line holds, as "distinct" does in "n distinct integers".
    pub is_adjective: bool,
    pub weight: Weight,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Weight {
    /// If it cannot be used, its sentence is unread.
    Rule,
    /// It is from the story, and may be about something else than the input.
    Hint,
    /// It holds in this group of cases.
    Group(String),
}

#[derive(Default)]
pub struct Account {
    /// Those of the input's section come first.
    pub sentences: Vec<(Section, Sentence)>,
    pub plan: Plan,
    /// Its formulas are marked as such, and so have kept their scripts.
    pub has_formulas: bool,
    has_queries_in_story: bool,
    pub facts: Vec<Fact>,
    /// The sentences, each with what stood in the way.
    pub unread: BTreeMap<usize, String>,
}

impl Account {
    pub fn of(page: &Page) -> Self {
        let mut account = Self { has_formulas: page.has_formulas, ..Self::default() };
        let mut blocks = BTreeMap::new();
        let (input, others): (Vec<_>, Vec<_>) =
            page.sections.iter().partition(|(section, _)| *section == Section::Input);
        for (section, text) in input.into_iter().chain(others) {
            for (is_block, text) in if *section == Section::Input {
                with_blocks(text)
            } else {
                vec![(false, text.clone())]
            } {
                if is_block {
                    let lines =
                        Vec::from_iter(text.lines().map(|line| line.replace(['$', '{', '}'], "")))
                            .join(" / ");
                    blocks.insert(account.sentences.len(), text);
                    account
                        .sentences
                        .push((*section, Sentence { text: lines, tokens: Vec::new() }));
                } else {
                    account
                        .sentences
                        .extend(sentences(&text).into_iter().map(|sentence| (*section, sentence)));
                }
            }
        }
        let bounded = account.bounded_variables();
        for index in 0..account.sentences.len() {
            let (section, Sentence { tokens, .. }) = account.sentences[index].clone();
            let is_too_much = tokens.len() > LONGEST_SENTENCE
                || index >= MOST_SENTENCES
                || account.plan.fields.len() > MOST_FIELDS;
            match (section, blocks.get(&index)) {
                (Section::Input | Section::Constraints, _) if is_too_much => {
                    account.leave(index, "it is too long")
                }
                (_, Some(block)) => {
                    account.plan.add_block(&Vec::from_iter(block.lines().take(MOST_FIELDS)), index)
                }
                (Section::Input | Section::Constraints | Section::Scoring, _)
                    if account.read_subtask(index, &tokens) => {}
                (Section::Input, _) => {
                    let contribution = account.plan.add_sentence(&tokens, index, &bounded);
                    account.read(index, &tokens, &contribution);
                }
                // "Each line has a query, as described above."
                (Section::Story, _)
                    if !is_too_much && account.read_queries_of_story(index, &tokens) => {}
                (Section::Constraints, _) => account.read(index, &tokens, &Contribution::default()),
                (Section::Scoring, _) => {}
                _ => account.read_aside(
                    index,
                    &tokens[..tokens.len().min(LONGEST_SENTENCE)],
                    section,
                ),
            }
        }
        account
    }

    pub fn all_about_the_input(&self) -> Vec<String> {
        let is_due = |(index, (section, _)): &(usize, &(Section, Sentence))| {
            matches!(section, Section::Input | Section::Constraints)
                || self.unread.contains_key(index)
        };
        self.sentences
            .iter()
            .enumerate()
            .filter(is_due)
            .map(|(_, (_, sentence))| sentence.text.clone())
            .collect()
    }

    fn leave(&mut self, sentence: usize, why: &str) {
        self.unread.entry(sentence).or_insert(why.into());
    }

    fn bounded_variables(&self) -> HashSet<String> {
        fn variables(term: &Term) -> Vec<&Term> {
            if base(term).is_some() {
                vec![term]
            } else {
                term.parts().into_iter().flat_map(variables).collect()
            }
        }
        let tokens = self
            .sentences
            .iter()
            .filter(|(section, _)| *section != Section::Notes)
            .flat_map(|(_, sentence)| &sentence.tokens);
        let compared = tokens
            .flat_map(Token::claims)
            .filter(|claim| claim.links().iter().all(|(_, sign, _)| *sign != Sign::Equal));
        compared
            .flat_map(variables)
            .map(|variable| Field::of(variable, Noun::Unknown, (0, 0)).written)
            .collect()
    }

    /// Returns whether the sentence is about some of the cases only.
    fn read_subtask(&mut self, sentence: usize, tokens: &[Token]) -> bool {
        let found = find_in("scoring", tokens);
        let is_row = self.sentences[sentence].0 == Section::Scoring;
        let named =
            found.iter().find(|found| found.meaning == "group").and_then(|found| found.first('x'));
        if let Some(group) = named
            .or(tokens.first().and_then(Token::term).filter(|_| is_row))
            .and_then(Term::constant)
        {
            let claims = tokens.iter().flat_map(Token::claims).cloned();
            let weight = Weight::Group(group.to_string());
            self.facts.extend(claims.map(|claim| Fact {
                claim,
                place: (sentence, 0),
                is_adjective: false,
                weight: weight.clone(),
            }));
        }
        !found.is_empty()
    }

    /// Returns whether the sentence shows kinds of query, for lines that the input's section left open.
    fn read_queries_of_story(&mut self, sentence: usize, tokens: &[Token]) -> bool {
        let is_open = match self.plan.steps.last() {
            Some(Step::Open { count, .. }) => count.is_some() && self.plan.steps.len() > 1,
            Some(Step::Either(_)) => self.has_queries_in_story,
            _ => false,
        };
        let added = is_open.then(|| self.plan.add_templates(tokens, sentence)).flatten();
        added.is_some_and(|contribution| {
            self.has_queries_in_story = true;
            self.read(sentence, tokens, &contribution);
            true
        })
    }

    /// Of the story, the output's section and the notes.
    fn read_aside(&mut self, sentence: usize, tokens: &[Token], section: Section) {
        let promise =
            find_in("promises", tokens).into_iter().find(|found| found.meaning == "promise");
        if promise.is_some()
            || (section == Section::Interaction && self.sentences[sentence - 1].0 != section)
        {
            self.read(sentence, tokens, &Contribution::default());
            if self.facts.last().is_none_or(|fact| fact.place.0 != sentence) {
                self.leave(sentence, "it promises something");
            }
        } else if section == Section::Story {
            let is_task = tokens.iter().any(|token| is_listed(token.word(), "task"));
            let phrases = if is_task { Vec::new() } else { find_in("rules", tokens) };
            let mut claims: Vec<_> = phrases
                .iter()
                .flat_map(|found| meaning(found).into_iter().map(|claim| (found.at.start, claim)))
                .collect();
            let mut depth = 0usize;
            for (at, token) in tokens.iter().enumerate() {
                depth = (depth + usize::from(token.word() == "("))
                    .saturating_sub(usize::from(token.word() == ")"));
                let counting = token.claims().iter().filter(|_| depth > 0 || !is_task);
                claims.extend(counting.map(|claim| (at, claim.clone())));
            }
            let hint = |(at, claim)| Fact {
                claim,
                place: (sentence, at),
                is_adjective: false,
                weight: Weight::Hint,
            };
            self.facts.extend(claims.into_iter().map(hint));
        }
    }

    fn read(&mut self, sentence: usize, tokens: &[Token], layout: &Contribution) {
        let mut used = vec![false; tokens.len()];
        layout.references.iter().for_each(|reference| used[reference.clone()].fill(true));
        let found = find("rules", tokens, &mut used);
        layout.pronouns.iter().for_each(|pronoun| used[pronoun.clone()].fill(true));
        let mut claims: Vec<_> = found
            .iter()
            .flat_map(|found| meaning(found).into_iter().map(|claim| (found.at.start, claim)))
            .collect();
        let says_when =
            tokens.windows(2).any(|pair| pair[0].term().is_some() && pair[1].word() == "equals");
        let explains_values =
            self.relations(tokens, &mut used, &mut claims).map(|explains| explains || says_when);
        let remainder = Remainder {
            tokens,
            used: &used,
            layout,
            has_claim: !claims.is_empty(),
            has_phrase: !found.is_empty(),
            is_constraint: self.sentences[sentence].0 == Section::Constraints,
        };
        let obstacle =
            explains_values.and_then(|explains_values| remainder.check(explains_values)).err();
        if let Some(why) = obstacle {
            self.leave(sentence, &why);
        }
        if found.iter().any(|found| self.is_of_other_values(found, tokens)) {
            self.leave(sentence, "it may be a permutation of other values than 1 to n");
        }
        let is_in_head = |at: usize| layout.heads.iter().any(|head| head.contains(&at));
        let fact = |(at, claim)| Fact {
            claim,
            place: (sentence, at),
            is_adjective: is_in_head(at),
            weight: Weight::Rule,
        };
        self.facts.extend(claims.into_iter().map(fact));
    }

    /// Whether the phrase is the "b is a permutation" of "b is a permutation of a".
    fn is_of_other_values(&self, found: &Found, tokens: &[Token]) -> bool {
        let is_row = |term: &Term| {
            let mut fields = self.plan.fields.iter();
            fields.any(|field| base(term) == Some(&field.written) && field.extent != Extent::One)
        };
        let goes_on = tokens.get(found.at.end).is_some_and(|next| next.word() == "of")
            && tokens[found.at.clone()].iter().any(|token| token.word() == "is");
        found.meaning.starts_with("permutation") && (goes_on || found.all('l').any(is_row))
    }

    /// Adds the sentence's comparisons to `claims`, unless they hold only under some condition.
    /// Returns whether it says what a value means, as "c = 1 if the cell is black" does.
    fn relations(
        &self,
        tokens: &[Token],
        used: &mut [bool],
        claims: &mut Vec<(usize, Term)>,
    ) -> Result<bool, String> {
        let is_free =
            |name: &str| matches!(name, "i" | "j" | "k") && !self.plan.knows(&Term::name(name));
        let is_about_places = |claim: &Term| {
            let sides = claim.parts();
            sides.iter().any(
                |side| matches!(side.without_offset().0, Term::Name(name) if is_free(&name.text)),
            ) && sides.iter().all(|side| {
                !matches!(side, Term::Element(..))
                    && side.names().iter().all(|name| name.len() == 1)
            })
        };
        let mut open = Vec::new();
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| !token.claims().is_empty())
        {
            if token.claims().iter().all(is_about_places) {
                let lead = (0..at).rev().take_while(|before| {
                    matches!(
                        tokens[*before].word(),
                        "if" | "when" | "for" | "all" | "any" | "every" | "each" | "(" | "whenever"
                    )
                });
                lead.for_each(|before| used[before] = true);
            } else if !used[at] {
                open.push(at);
            }
            used[at] = true;
        }
        let word = |at: usize| tokens.get(at).filter(|_| !used[at]).map_or("", Token::word);
        let condition = (0..tokens.len()).find(|at| {
            is_listed(word(*at), "conditional")
                && word(at.wrapping_sub(1)) != "test"
                && (word(*at) != "case" || word(at.wrapping_sub(1)) == "in")
        });
        let is_equality = |at: &usize| {
            tokens[*at].claims().iter().all(|claim| matches!(claim.links()[..], [(left, Sign::Equal, _)] if base(left).is_some()))
        };
        let subjects: HashSet<_> = open
            .iter()
            .filter(|at| is_equality(at))
            .flat_map(|at| tokens[*at].claims())
            .filter_map(|claim| claim.names().first().copied())
            .collect();
        let mut result = Ok(false);
        let mut alternatives = Vec::new();
        for at in open.iter().copied() {
            let own: Vec<_> = tokens[at]
                .claims()
                .iter()
                .filter(|claim| !is_about_places(claim))
                .cloned()
                .collect();
            let is_conditional = condition.is_some_and(|word| word <= at + 2 || is_equality(&at))
                || word(at.wrapping_sub(1)) == "for"
                || (word(at + 1) == "for" && open.contains(&(at + 2)))
                || word(at + 1) == "means"
                || word(at + 1) == "denotes";
            let next = (at + 1..at + 3)
                .find(|next| word(*next) == "or")
                .map(|or| or + 1)
                .filter(|next| open.contains(next));
            if is_conditional {
                let explains = is_equality(&at) && subjects.len() == 1;
                result = result.and(
                    explains.then_some(true).ok_or("a comparison in it has a condition".into()),
                );
            } else if next.is_some() || !alternatives.is_empty() {
                alternatives.push(chain(&own).ok_or("its `or` is not between single comparisons")?);
                if next.is_none() {
                    claims.push((at, Term::Any(std::mem::take(&mut alternatives))));
                }
            } else if word(at.wrapping_sub(1)) == "or" || word(at + 1) == "or" {
                result = Err("a comparison in it has an alternative".into());
            } else {
                claims.extend(own.into_iter().map(|claim| (at, claim)));
            }
        }
        result
    }
}

/// The links of `a ≤ b ≤ c`, as one claim again.
fn chain(links: &[Term]) -> Option<Term> {
    let links: Vec<_> = links.iter().flat_map(Term::links).collect();
    let is_joined = links.windows(2).all(|pair| pair[0].2 == pair[1].0);
    let more = links.iter().map(|(_, sign, right)| (*sign, (*right).clone()));
    Some(Term::Chain(links.first().filter(|_| is_joined)?.0.clone().into(), more.collect()))
}

/// The parts of the input's section, each with whether it is a layout block.
fn with_blocks(text: &str) -> Vec<(bool, String)> {
    let mut parts = vec![(false, String::new())];
    let mut may_start = true;
    for line in text.lines() {
        let is_blank = line.trim().is_empty();
        let is_block =
            if is_blank { parts[parts.len() - 1].0 } else { may_start && is_block_line(line) };
        if is_block != parts[parts.len() - 1].0 {
            parts.push((is_block, String::new()));
        }
        if let Some((_, text)) = parts.last_mut().filter(|_| !(is_block && is_blank)) {
            *text += &format!("{line}\n");
        }
        if !is_blank {
            may_start = is_block
                || (line.trim_end().ends_with([':', '.']) && line.contains("following form"));
        }
    }
    parts
}
