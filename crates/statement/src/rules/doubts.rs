//! Looks for rules that the story may give in words of its own.
//!
//! A sentence is unread if it has a word for some property, and every sample has that property, and
//! the format does not require it. If a sample lacks the property, the sentence cannot be promising it.

use std::collections::HashSet;

use judge_input::Operator;
use judge_input::tree::{Sign, Term};

use super::claims::function;
use super::{Draft, Kind, Rule};
use crate::facts::Fact;
use crate::layout::FieldId;
use crate::lists::is_listed;
use crate::page::Section;
use crate::phrases::has_phrase;

const OF_ROWS: [&str; 4] = ["permutation", "distinct", "sorted", "descending"];
const OF_GRAPHS: [&str; 4] = ["connected", "simple", "acyclic", "tree"];

impl Draft<'_> {
    /// The first sentence that hints at `property`, and is about what is given.
    fn mention(&self, property: &str, is_any_sentence: bool) -> Option<usize> {
        self.account.sentences.iter().position(|(section, sentence)| {
            let is_definition = matches!(sentence.words().next(), Some("a" | "an" | "is" | "can"))
                || sentence.words().any(|word| is_listed(word, "task"));
            (*section == Section::Story || (*section == Section::Input && is_any_sentence))
                && (is_any_sentence || !is_definition)
                && has_phrase("hints", property, &sentence.tokens)
        })
    }

    fn has_shape(&self, id: FieldId, shapes: &[&str]) -> bool {
        self.rules.iter().any(|rule| {
            matches!(&rule.term, Term::Call(shape, _) if shapes.contains(&shape.text.as_str()))
                && rule.term.names().contains(&self.name(id))
        })
    }

    /// A row with no bounds of its own is the permutation that the story speaks of, if it is one in each sample.
    pub(super) fn add_permutations(&mut self) {
        let Some(sentence) = self.mention("permutation", true) else { return };
        for id in self.fields() {
            let name = Term::name(self.name(id));
            let is_free = self.rules.iter().all(|rule| !rule.term.names().contains(&self.name(id)));
            let rule = Rule::new(Term::call("permutation", [name]), sentence);
            if is_free && self.is_many(id) && self.holds(&rule) == Some(true) {
                self.add_rule(rule);
            }
        }
    }

    pub(super) fn look_for_doubts(&mut self) {
        let edges = self.edges();
        for id in self
            .fields()
            .filter(|id| self.is_many(*id) && !self.known[*id].spot.is_in_branch)
            .collect::<Vec<_>>()
        {
            if !edges.iter().any(|edges| edges.ends.contains(&id)) {
                self.doubt_row(id);
            }
        }
        for id in self.fields().filter(|id| self.kinds[*id] == Kind::Word).collect::<Vec<_>>() {
            self.doubt_word(id);
        }
        for edges in edges
            .iter()
            .filter(|edges| !self.is_required(edges, "tree"))
            .cloned()
            .collect::<Vec<_>>()
        {
            for shape in OF_GRAPHS {
                let Some(sentence) =
                    self.mention(shape, false).filter(|_| !self.is_required(&edges, shape))
                else {
                    continue;
                };
                if (shape != "acyclic" || self.is_directed())
                    && self.holds(&self.graph_rule(&edges, shape, sentence)) == Some(true)
                {
                    let worded = shape.replace("tree", "a tree");
                    self.leave(sentence, &format!("it may say that the graph is {worded}"));
                }
            }
        }
        for id in self.fields().filter(|id| self.is_count(*id)).collect::<Vec<_>>() {
            self.doubt_parity(id);
        }
        // "You are given a tree" says much of a list of parents.
        let has_tree =
            self.has_parents() || edges.iter().any(|edges| self.is_required(edges, "tree"));
        if let Some(sentence) = self
            .mention("parents", true)
            .filter(|sentence| !has_tree && self.account.sentences[*sentence].0 == Section::Input)
        {
            self.leave(sentence, "it may say that the parents make a tree");
        }
    }

    fn doubt_parity(&mut self, id: FieldId) {
        for (parity, remainder) in [("even", 0), ("odd", 1)] {
            let Some(sentence) = self.mention(parity, false) else { continue };
            let of_two = Term::name(self.name(id)).apply(Operator::Remainder, Term::Integer(2));
            let rule = Rule::new(of_two.compare(Sign::Equal, Term::Integer(remainder)), sentence);
            let is_counting_tests = id == 0 && self.account.plan.has_tests;
            let is_required = self.rules.iter().any(|known| known.term == rule.term);
            if !is_counting_tests && !is_required && self.holds(&rule) == Some(true) {
                self.leave(sentence, &format!("it may say that {} is {parity}", self.name(id)));
            }
        }
    }

    fn doubt_row(&mut self, id: FieldId) {
        let longest = self.layout.columns[id].iter().map(Vec::len).max().unwrap_or(0);
        for shape in OF_ROWS {
            let is_permutation = shape == "permutation";
            let is_settled = self.has_shape(id, &[shape, "permutation"])
                || longest < 2
                || (shape == "distinct"
                    && self.rules.iter().any(|rule| function(&rule.term) == shape));
            let Some(sentence) = self.mention(shape, is_permutation).filter(|_| !is_settled) else {
                continue;
            };
            let rule = Rule::new(Term::call(shape, [Term::name(self.name(id))]), sentence);
            if self.holds(&rule) != Some(true) {
                continue;
            }
            // "You are given n distinct integers" leaves no doubt.
            let is_stated =
                |fact: &Fact| fact.place.0 == sentence && function(&fact.claim) == shape;
            if is_permutation || self.account.facts.iter().any(is_stated) {
                self.add_rule(rule);
            } else {
                self.leave(sentence, &format!("it may say that {} is {shape}", self.name(id)));
            }
        }
    }

    fn doubt_word(&mut self, id: FieldId) {
        let is_balanced = |word: &String| {
            let depths: Vec<i32> = word
                .chars()
                .scan(0, |depth, letter| {
                    *depth += i32::from(letter == '(') - i32::from(letter == ')');
                    Some(*depth)
                })
                .collect();
            word.contains('(')
                && depths.iter().all(|depth| *depth >= 0)
                && depths.last() == Some(&0)
        };
        let is_palindrome = |word: &String| word.chars().eq(word.chars().rev());
        let properties = [
            ("balanced", self.values(id).all(is_balanced)),
            ("palindrome", self.values(id).all(is_palindrome)),
        ];
        for (property, all_have_it) in properties {
            if let Some(sentence) = self.mention(property, true).filter(|_| all_have_it) {
                self.leave(sentence, &format!("it may say what {} is like", self.name(id)));
            }
        }
        // A start or a goal is in a grid just once.
        let grids: Vec<String> = match self.is_many(id) {
            true => self.layout.columns[id].iter().map(|run| run.concat()).collect(),
            false => self.values(id).cloned().collect(),
        };
        let letters = self.known[id].letters.clone();
        let is_special = |letter: &&char| {
            letters.len() < 10
                && grids.iter().all(|grid| grid.matches(**letter).count() == 1)
                && grids.concat().len() > 11
        };
        let special: HashSet<_> = letters.iter().filter(is_special).collect();
        if let Some(letter) = special.iter().min().filter(|_| !self.has_shape(id, &["once"])) {
            self.leave(
                self.account.plan.fields[id].place.0,
                &format!("each sample has `{letter}` just once"),
            );
        }
    }
}
