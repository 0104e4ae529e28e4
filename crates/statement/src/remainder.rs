//! Whether the words of a sentence that no phrase has used may say something of the input.

use crate::layout::prose::Contribution;
use crate::lists::is_listed;
use crate::text::Token;

/// A sentence with a phrase in it may have this many other words that are on no list.
const MOST_STRANGERS: usize = 3;

pub struct Remainder<'a> {
    pub tokens: &'a [Token],
    pub used: &'a [bool],
    pub layout: &'a Contribution,
    pub has_claim: bool,
    pub has_phrase: bool,
    /// It is from a list of constraints, in which every sentence is a rule.
    pub is_constraint: bool,
}

impl Remainder<'_> {
    fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", Token::word)
    }

    fn find(&self, list: &str) -> Option<usize> {
        (0..self.tokens.len()).find(|at| is_listed(self.word(*at), list))
    }

    /// Where the sentence starts to say what some values mean.
    fn gloss(&self) -> Option<usize> {
        let Contribution { references, pronouns, heads, .. } = self.layout;
        let describes_lines = references.len() + pronouns.len() + heads.len() > 0;
        let is_definition = (1..4)
            .any(|at| matches!(self.word(at), "is" | "are") && self.word(at + 1) == "the")
            && self.word(0) != "there";
        if describes_lines || is_definition { Some(0) } else { self.find("opens-a-gloss") }
    }

    /// Whether a word that casts doubt elsewhere does so at `at`, in a gloss.
    fn is_doubtful_in_gloss(&self, at: usize) -> bool {
        let has_term_next = self.tokens[at + 1..]
            .iter()
            .take(2)
            .any(|token| token.term().is_some() || token.word() == "one");
        let is_predicate = (at.saturating_sub(2)..at)
            .any(|before| matches!(self.word(before), "is" | "are" | "be" | "all"));
        match self.word(at) {
            "most" | "least" | "exceed" | "exceeds" | "exceeding" => has_term_next,
            "must" => {
                self.word(at + 1) == "be" && is_listed(self.word(at + 2), "doubt-outside-a-gloss")
            }
            "constraint" | "constraints" | "encrypted" => {
                self.word(at.wrapping_sub(1)) != "the" && self.word(at.wrapping_sub(1)) != "of"
            }
            word => {
                !self.layout.is_of_single_numbers || is_predicate || !is_listed(word, "of-many")
            }
        }
    }

    /// Whether `at` is in brackets that also hold a comparison, and so list what is promised.
    fn is_among_bounds(&self, at: usize) -> bool {
        let before =
            self.tokens[..at].iter().rev().take_while(|token| !matches!(token.word(), "(" | ")"));
        let start = at - before.count();
        let mut inside = self.tokens[start..].iter().take_while(|token| token.word() != ")");
        self.word(start.wrapping_sub(1)) == "(" && inside.any(|token| !token.claims().is_empty())
    }

    /// Whether the word at `at` says what some values are like, as "even" does in "they are even".
    fn is_predicate(&self, at: usize) -> bool {
        let verb = (0..at)
            .rev()
            .find(|before| !matches!(self.word(*before), "a" | "an" | "always" | "all" | "not"));
        let is_conditional = (0..at).any(|before| {
            matches!(self.word(before), "if" | "when" | "whether" | "that" | "which")
        });
        is_listed(self.word(at), "predicate")
            && verb.is_some_and(|verb| matches!(self.word(verb), "is" | "are"))
            && !is_conditional
    }

    /// Whether the token at `at` is the one value that something is said to have, as in "one of them is 1".
    fn is_sole_value(&self, at: usize) -> bool {
        let is_value = match &self.tokens[at] {
            Token::Quotation(_) => true,
            other => other.term().is_some_and(|term| term.names().is_empty()),
        };
        is_value
            && matches!(self.word(at.wrapping_sub(1)), "is" | "are")
            && at + 1 == self.tokens.len()
    }

    /// `explains_values` if it has comparisons that only say what values mean.
    pub fn check(&self, explains_values: bool) -> Result<(), String> {
        let (promise, gloss) = (self.find("promise"), self.gloss());
        let has_letters = self.tokens.iter().any(|token| matches!(token, Token::Quotation(_)))
            || self.find("letter").or(self.find("letters")).is_some();
        if self.is_constraint && !self.has_claim && !self.has_phrase && !has_letters {
            return Err("no phrase in it is known".into());
        }
        let is_plain = gloss.is_none() && self.find("conditional").is_none() && !explains_values;
        if (is_plain || self.is_constraint)
            && (0..self.tokens.len()).any(|at| !self.used[at] && self.is_sole_value(at))
        {
            return Err("a format cannot say it".into());
        }
        let mut strangers = 0;
        for at in (0..self.tokens.len()).filter(|at| !self.used[*at] && !self.word(*at).is_empty())
        {
            let is_promised =
                promise.is_some_and(|promise| promise <= at) || self.is_among_bounds(at);
            let is_in_gloss = !is_promised && gloss.is_some_and(|start| start <= at);
            let is_doubtful = match self.word(at) {
                own if is_listed(own, "promise") => !self.has_claim && !self.has_phrase,
                own if is_listed(own, "doubt") => !is_in_gloss || self.is_doubtful_in_gloss(at),
                _ if self.is_predicate(at) => true,
                own if is_in_gloss || is_listed(own, "filler") => false,
                own if (has_letters || explains_values)
                    && !is_promised
                    && is_listed(own, "about-letters") =>
                {
                    false
                }
                own => {
                    strangers += 1;
                    is_listed(own, "doubt-outside-a-gloss")
                        || (is_promised && strangers >= MOST_STRANGERS)
                }
            };
            if is_doubtful {
                return Err(format!("`{}` was not understood", self.word(at)));
            }
        }
        let is_harmless = gloss == Some(0)
            || explains_values
            || self.find("explains").is_some()
            || (self.word(0) == "the" && strangers <= MOST_STRANGERS + 1)
            || strangers <= if self.has_phrase || self.has_claim { MOST_STRANGERS } else { 0 };
        if is_harmless { Ok(()) } else { Err("no phrase in it is known".into()) }
    }
}
