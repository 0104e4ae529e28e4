//! The rules of graphs: which lines are edges, and what the page says of them.

use judge_input::Operator;
use judge_input::tree::{Sign, Term};

use super::claims::{Obstacle, UNCLEAR};
use super::{Draft, Kind, Rule};
use crate::facts::Weight;
use crate::layout::FieldId;
use crate::lists::is_listed;
use crate::phrases::has_phrase;
use crate::text::terms::arguments;

/// Lines that each have the two ends of an edge.
#[derive(Clone)]
pub struct Edges {
    pub ends: [FieldId; 2],
    vertices: Term,
    /// There is one line fewer than there are vertices.
    has_trees_count: bool,
}

impl Draft<'_> {
    /// The first two integers of each line that is repeated within a test.
    pub(super) fn pairs(&self) -> Vec<[FieldId; 2]> {
        let is_value = |id: FieldId| {
            self.kinds[id] != Kind::Word
                && self.is_many(id)
                && self.known[id].spot.row.is_none()
                && !self.known[id].spot.is_in_branch
        };
        let are_together = |one: FieldId, other: FieldId| {
            is_value(one)
                && is_value(other)
                && self.known[one].spot.loops == self.known[other].spot.loops
        };
        let is_first =
            |id: &FieldId| are_together(id - 1, *id) && (*id < 2 || !are_together(id - 2, id - 1));
        self.fields().skip(1).filter(is_first).map(|id| [id - 1, id]).collect()
    }

    pub(super) fn edges(&self) -> Vec<Edges> {
        let as_edges = |ends: [FieldId; 2]| {
            let (_, count) = self.known[ends[0]].spot.loops.last()?;
            let highs = || ends.iter().flat_map(|id| &self.known[*id].highs);
            let is_outer = |high: &&Term| {
                !high.names().is_empty()
                    && high
                        .names()
                        .iter()
                        .all(|name| self.id_of(name).is_some_and(|id| !ends.contains(&id)))
            };
            let starts_at_zero = self.known[ends[0]].lows.contains(&Term::Integer(0));
            let vertices = match highs().rfind(is_outer) {
                Some(high) => high.clone() + starts_at_zero.into(),
                None if highs().next().is_none() && count.without_offset().1 == -1 => {
                    count.clone() + 1
                }
                None => return None,
            };
            Some(Edges { ends, has_trees_count: *count == vertices.clone() + -1, vertices })
        };
        self.pairs().into_iter().filter_map(as_edges).collect()
    }

    pub(super) fn graph_rule(&self, edges: &Edges, shape: &str, sentence: usize) -> Rule {
        let [from, to] = edges.ends.map(|id| Term::name(self.name(id)));
        let term = match shape {
            "no loop" => from.compare(Sign::Unequal, to),
            "distinct" => Term::call(shape, [from, to]),
            _ => Term::call(shape, [edges.vertices.clone(), from, to]),
        };
        Rule::new(term, sentence)
    }

    pub(super) fn is_required(&self, edges: &Edges, shape: &str) -> bool {
        let wanted = self.graph_rule(edges, shape, 0).term;
        self.rules.iter().any(|rule| rule.term == wanted)
    }

    pub(super) fn add_graphs(&mut self) {
        let all = self.edges();
        let mut facts: Vec<_> = self
            .account
            .facts
            .iter()
            .filter_map(|fact| match arguments(&fact.claim, "graph")? {
                [Term::Text(shape)] if !matches!(fact.weight, Weight::Group(_)) => {
                    Some((shape.as_str(), fact))
                }
                _ => None,
            })
            .collect();
        facts.sort_by_key(|(shape, _)| *shape != "tree");
        let mention = self.account.sentences.iter().position(|(_, sentence)| {
            sentence.words().any(|word| matches!(word, "tree" | "trees"))
        });
        let mention = mention.or(self
            .account
            .sentences
            .iter()
            .position(|(_, sentence)| has_phrase("hints", "connected", &sentence.tokens)));
        for edges in all.iter().filter(|edges| edges.has_trees_count) {
            let stated =
                facts.iter().find(|(shape, _)| *shape == "tree").map(|(_, fact)| fact.place.0);
            let sentence = self.account.plan.fields[edges.ends[0]].place.0;
            if self.add_shape(edges, "tree", stated.or(mention).unwrap_or(sentence)).is_ok()
                && mention.is_none()
            {
                self.leave(
                    sentence,
                    "the samples are trees, and no sentence was found that says so",
                );
            }
        }
        for (shape, fact) in facts {
            let sentence = fact.place.0;
            let is_above = |edges: &&Edges| {
                self.account.plan.fields[edges.ends[0]].place.0 <= sentence
                    && self.speaks_of_edges(edges)
            };
            let added = match all.iter().rfind(is_above).or(all.first()) {
                _ if all.iter().any(|edges| self.is_required(edges, "tree"))
                    && (shape == "tree" || all.len() == 1) =>
                {
                    Ok(())
                }
                _ if (shape == "tree" || all.is_empty()) && self.has_parents() => Ok(()),
                Some(edges) => self.add_shape(edges, shape, sentence),
                None => Err(UNCLEAR),
            };
            if let (Err(why), Weight::Rule) = (added, &fact.weight) {
                self.leave(sentence, why);
            }
        }
    }

    fn speaks_of_edges(&self, edges: &Edges) -> bool {
        let sentence = self.account.plan.fields[edges.ends[0]].place.0;
        let near = &self.account.sentences[sentence.saturating_sub(1)..=sentence];
        near.iter()
            .flat_map(|(_, sentence)| sentence.words())
            .any(|word| is_listed(word, "edge-words"))
    }

    /// Whether some field is a list of parents, each before its child.
    pub(super) fn has_parents(&self) -> bool {
        self.known.iter().any(|known| known.highs.iter().any(|high| high.names() == ["index"]))
    }

    pub(super) fn is_directed(&self) -> bool {
        let says_so = |words: &[&str]| is_listed(words[0], "directed") || words == ["one", "way"];
        self.account
            .sentences
            .iter()
            .any(|(_, sentence)| Vec::from_iter(sentence.words()).windows(2).any(says_so))
    }

    fn add_shape(&mut self, edges: &Edges, shape: &str, sentence: usize) -> Result<(), Obstacle> {
        // Where the statement allows more than a format can say, the stricter shape is tried first.
        let shapes: &[&str] = match (shape, self.is_directed()) {
            ("no repeat" | "simple", true) => &["simple", "distinct"],
            ("no repeat", false) => &["simple"],
            ("connected", true) => return Err("a format cannot say that of directed edges"),
            ("acyclic", false) => return Err("a format cannot say that of undirected edges"),
            _ => &[shape],
        };
        let rules = shapes.iter().map(|shape| self.graph_rule(edges, shape, sentence));
        let rule = rules
            .into_iter()
            .find(|rule| self.holds(rule) == Some(true))
            .ok_or("a sample breaks it, as it was read")?;
        if shape == "simple" && arguments(&rule.term, "distinct").is_some() {
            self.add_shape(edges, "no loop", sentence)?;
        }
        for id in
            edges.ends.into_iter().filter(|id| self.known[*id].highs.is_empty()).collect::<Vec<_>>()
        {
            let first = i128::from(
                !edges.ends.iter().any(|end| self.values(*end).any(|value| value == "0")),
            );
            self.known[id].lows.push(Term::Integer(first));
            self.known[id]
                .highs
                .push(edges.vertices.clone().apply(Operator::Add, Term::Integer(0)) + (first - 1));
        }
        self.add_rule(rule);
        Ok(())
    }
}
