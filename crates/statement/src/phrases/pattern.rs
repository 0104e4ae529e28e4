//! The notation of phrases, and how one is matched. Its parts stand between spaces.
//!
//! | Part | Matches |
//! |---|---|
//! | `sum`, `is/are`, `\(` | That word, or one of those |
//! | `( a b \| c )`, `[ a b ]`, `{ a }` | One of these; this or nothing; this any number of times |
//! | `<at-most>` | The phrase or the list of words with that name |
//! | `$x` | A term or a sequence, kept as x. A sequence of numbers keeps both its ends |
//! | `'x` | A quotation or a single sign, kept as x |
//! | `=` | A comparison |
//! | `_` | Any term, or any word that casts no doubt |
//! | `*` | Anything |
//! | `^`, `.` | The sentence's start, and its end |

use std::collections::HashMap;
use std::sync::Arc;

use judge_input::tree::{EACH, Term};

use crate::lists::is_listed;
use crate::text::Token;

pub type Macros = HashMap<&'static str, Arc<Pattern>>;
type Captures = Vec<(char, Term)>;

/// A match gives up after this many steps, which no real sentence takes.
const MOST_STEPS: u32 = 3000;

pub enum Pattern {
    Words(Vec<&'static str>, Vocabulary),
    Row(Vec<Pattern>),
    Either(Vec<Pattern>),
    Repeated(Box<Pattern>),
    Named(Arc<Pattern>),
    Term(char),
    Letters(char),
    Relation,
    Plain,
    Anything,
    Start,
    End,
}

/// A set of words, with one bit for each. Words share bits, so it may seem to have some that it lacks.
#[derive(Clone, Copy)]
pub struct Vocabulary(u128);

impl Vocabulary {
    pub fn of(tokens: &[Token]) -> Self {
        let bit = |token: &Token| match token {
            Token::Term(Term::Integer(number)) => Self::bit(&number.to_string()),
            other => Self::bit(other.word()),
        };
        Self(tokens.iter().fold(0, |bits, token| bits | bit(token)))
    }

    fn bit(word: &str) -> u128 {
        1 << word.bytes().fold(0, |hash, byte| (hash * 31 + u32::from(byte)) % 127)
    }
}

impl Pattern {
    pub fn words(words: Vec<&'static str>) -> Self {
        let bits = words.iter().fold(0, |bits, word| bits | Vocabulary::bit(word));
        Self::Words(words, Vocabulary(bits))
    }

    /// # Panics
    /// If it names a phrase that is not defined above it.
    pub fn parse(text: &'static str, macros: &Macros) -> Self {
        Self::group(&mut text.split_whitespace(), macros)
    }

    fn group(parts: &mut impl Iterator<Item = &'static str>, macros: &Macros) -> Self {
        let mut alternatives = Vec::new();
        let mut row = Vec::new();
        while let Some(part) = parts.next() {
            let letter = part.chars().nth(1).unwrap_or_default();
            let next = match part {
                ")" | "]" | "}" => break,
                "|" => {
                    alternatives.push(Self::Row(std::mem::take(&mut row)));
                    continue;
                }
                "(" => Self::group(parts, macros),
                "[" => Self::Either(vec![Self::group(parts, macros), Self::Row(Vec::new())]),
                "{" => Self::Repeated(Self::group(parts, macros).into()),
                "=" => Self::Relation,
                "_" => Self::Plain,
                "*" => Self::Anything,
                "^" => Self::Start,
                "." => Self::End,
                _ if part.starts_with('\\') => Self::words(vec![&part[1..]]),
                _ if part.starts_with('$') => Self::Term(letter),
                _ if part.starts_with('\'') => Self::Letters(letter),
                _ if part.starts_with('<') => {
                    Self::Named(macros[part.trim_matches(['<', '>'])].clone())
                }
                _ => Self::words(part.split('/').collect()),
            };
            row.push(next);
        }
        alternatives.push(Self::Row(row));
        if alternatives.len() == 1 { alternatives.remove(0) } else { Self::Either(alternatives) }
    }

    /// False if it needs a word that a sentence lacks. That is so of most phrases, and is quick to see.
    pub fn may_be_in(&self, sentence: Vocabulary) -> bool {
        match self {
            Self::Words(_, own) => own.0 & sentence.0 != 0,
            Self::Row(parts) => parts.iter().all(|part| part.may_be_in(sentence)),
            Self::Either(all) => all.iter().rev().any(|one| one.may_be_in(sentence)),
            Self::Named(named) => named.may_be_in(sentence),
            _ => true,
        }
    }

    /// Where its longest match from `start` ends, if it has one that is not empty.
    pub fn longest_at(
        &self,
        tokens: &[Token],
        used: &[bool],
        start: usize,
    ) -> Option<(usize, Captures)> {
        let mut matcher =
            Matcher { tokens, used, kept: Vec::new(), best: (start, Vec::new()), steps: 0 };
        matcher.walk(self, start, &|matcher, end| {
            if end > matcher.best.0 {
                matcher.best = (end, matcher.kept.clone());
            }
        });
        let (end, kept) = matcher.best;
        let captures = kept.into_iter().flat_map(|(letter, at)| {
            captured(&tokens[at]).into_iter().map(move |term| (letter, term))
        });
        (end > start).then(|| (end, captures.collect()))
    }
}

fn captured(token: &Token) -> Vec<Term> {
    match token {
        Token::Term(term) => vec![term.clone()],
        Token::Sequence(numbers) if numbers.name.is_empty() => {
            vec![numbers.first.clone(), numbers.last.clone()]
        }
        Token::Sequence(row) => {
            vec![Term::Element(row.name.as_str().into(), Term::name(EACH).into())]
        }
        Token::Word(one) if one == "one" => vec![Term::Integer(1)],
        Token::Word(text) | Token::Quotation(text) => vec![Term::Text(text.clone())],
        Token::Relation(_) => Vec::new(),
    }
}

struct Matcher<'a> {
    tokens: &'a [Token],
    used: &'a [bool],
    kept: Vec<(char, usize)>,
    best: (usize, Vec<(char, usize)>),
    steps: u32,
}

impl Matcher<'_> {
    /// Calls `then` with each place at which a match from `at` ends.
    fn walk(&mut self, pattern: &Pattern, at: usize, then: &dyn Fn(&mut Self, usize)) {
        self.steps += 1;
        let token = self.tokens.get(at).filter(|_| !self.used[at] && self.steps < MOST_STEPS);
        let fits = match (pattern, token) {
            (Pattern::Row(parts), _) => return self.row(parts, at, then),
            (Pattern::Either(all), _) => {
                return all.iter().for_each(|one| self.walk(one, at, then));
            }
            (Pattern::Named(named), _) => return self.walk(named, at, then),
            (Pattern::Repeated(part), _) => {
                self.walk(part, at, &|this, end| {
                    if end > at {
                        this.walk(pattern, end, then);
                    }
                });
                return then(self, at);
            }
            (Pattern::Start, _) if at == 0 => return then(self, at),
            (Pattern::End, _) if at == self.tokens.len() => return then(self, at),
            (Pattern::Words(words, _), Some(Token::Word(word))) => words.contains(&word.as_str()),
            (Pattern::Words(words, _), Some(Token::Term(Term::Integer(number)))) => {
                words[0].parse() == Ok(*number)
            }
            (Pattern::Term(_), Some(Token::Word(word))) => word == "one",
            (Pattern::Term(_) | Pattern::Plain, Some(Token::Term(_) | Token::Sequence(_))) => true,
            (
                Pattern::Letters(_),
                Some(Token::Quotation(_) | Token::Term(Term::Integer(0..10))),
            ) => true,
            (Pattern::Letters(_), Some(Token::Term(Term::Name(name)))) => name.text.len() == 1,
            (Pattern::Letters(_), Some(Token::Word(sign))) => {
                sign.len() == 1 && !"a,:;(/".contains(sign.as_str())
            }
            (Pattern::Plain, Some(Token::Word(word))) => {
                !is_listed(word, "doubt") && !is_listed(word, "doubt-outside-a-gloss")
            }
            (Pattern::Relation, Some(Token::Relation(_))) | (Pattern::Anything, Some(_)) => true,
            _ => false,
        };
        if fits {
            let count = self.kept.len();
            if let Pattern::Term(letter) | Pattern::Letters(letter) = pattern {
                self.kept.push((*letter, at));
            }
            then(self, at + 1);
            self.kept.truncate(count);
        }
    }

    fn row(&mut self, parts: &[Pattern], at: usize, then: &dyn Fn(&mut Self, usize)) {
        match parts {
            [] => then(self, at),
            [first, rest @ ..] => self.walk(first, at, &|this, end| this.row(rest, end, then)),
        }
    }
}
