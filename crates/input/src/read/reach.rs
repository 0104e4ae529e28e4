//! Which of a format's bounds an input reaches, and inputs that reach one.

use std::collections::BTreeSet;

use super::document::{Document, Node};
use crate::generate::chooser::{Aim, Recipe};
use crate::language::format::{Expr, FieldId, Format, Kind, LoopId, Step};
use crate::language::scope::Scope;

/// The counts in an input that is made to reach one bound stay this small, if they can.
const MODEST_SIZE: u64 = 3;

/// One end of a field's bounds: of a number's value, or of a word's length.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bound {
    pub field: String,
    pub is_upper: bool,
    pub is_length: bool,
    /// Both ends, as they were written.
    pub text: String,
}

/// What a walk over an input passes.
pub(crate) enum Seen {
    Value(FieldId, i128),
    Rounds(LoopId, usize),
}

impl Format {
    fn bound(&self, id: FieldId, is_upper: bool) -> Option<Bound> {
        let field = &self.fields[id];
        let has_ends =
            matches!(field.kind, Kind::Integer | Kind::Word { .. }) && !field.bounds.is_exact();
        has_ends.then(|| Bound {
            field: field.name.clone(),
            is_upper,
            is_length: field.kind != Kind::Integer,
            text: field.bounds.text.clone(),
        })
    }

    pub fn bounds(&self) -> BTreeSet<Bound> {
        let ends =
            (0..self.fields.len()).flat_map(|id| [self.bound(id, false), self.bound(id, true)]);
        ends.flatten().collect()
    }

    /// None, if `text` breaks the format.
    pub fn bounds_reached(&self, text: &str) -> BTreeSet<Bound> {
        let Ok(document) = self.read(text) else { return BTreeSet::new() };
        let mut reached = vec![[false; 2]; self.fields.len()];
        self.walk(&document, &mut |seen, scope| {
            if let Seen::Value(id, value) = seen {
                let range = scope.range(&self.fields[id].bounds);
                reached[id][0] |= value == range.low;
                reached[id][1] |= value == range.high;
            }
        });
        let ends = (0..self.fields.len()).flat_map(|id| [(id, false), (id, true)]);
        let ends = ends.filter(|(id, is_upper)| reached[*id][usize::from(*is_upper)]);
        ends.filter_map(|(id, is_upper)| self.bound(id, is_upper)).collect()
    }

    /// A valid input that reaches `bound`, and is otherwise small.
    pub fn reaching(&self, bound: &Bound, seed: u64) -> Option<String> {
        let mut pinned = self.clone();
        for id in (0..self.fields.len())
            .filter(|id| self.bound(*id, bound.is_upper).as_ref() == Some(bound))
        {
            let bounds = &mut pinned.fields[id].bounds;
            let end: Expr = if bound.is_upper { bounds.high.clone() } else { bounds.low.clone() };
            (bounds.low, bounds.high) = (end.clone(), end);
        }
        let text = pinned.generate(Recipe { seed, size: MODEST_SIZE, aim: Aim::Random }).ok()?;
        self.bounds_reached(&text).contains(bound).then_some(text)
    }

    /// The values that each field has in `text`, as they are written, in a list for each run of its
    /// innermost loop.
    pub fn columns(&self, text: &str) -> Option<Vec<Vec<Vec<String>>>> {
        fn gather(format: &Format, steps: &[Step], nodes: &[Node], all: &mut [Vec<Vec<String>>]) {
            let start_run = |id: LoopId, all: &mut [Vec<Vec<String>>]| {
                let own =
                    format.loops[id].fields.clone().filter(|field| format.row_of(*field) == id);
                own.for_each(|field| all[field].push(Vec::new()));
            };
            for (step, node) in steps.iter().filter(|step| step.has_node()).zip(nodes) {
                match (step, node) {
                    (Step::Field(id), _) => {
                        let mut written = String::new();
                        node.write(&format.fields[*id], &mut written);
                        match all[*id].last_mut() {
                            Some(run) => run.push(written),
                            None => all[*id].push(vec![written]),
                        }
                    }
                    (Step::Row(row, id, _), _) => {
                        start_run(*row, all);
                        for value in node.children() {
                            gather(format, &[Step::Field(*id)], std::slice::from_ref(value), all);
                        }
                    }
                    (Step::Repeat(id, body), _) => {
                        start_run(*id, all);
                        node.children()
                            .iter()
                            .for_each(|round| gather(format, body, round.children(), all));
                    }
                    (Step::Either(branches), Node::Branch(which, nodes)) => {
                        gather(format, &branches[*which], nodes, all)
                    }
                    _ => {}
                }
            }
        }
        let mut all = vec![Vec::new(); self.fields.len()];
        gather(self, &self.steps, &self.read(text).ok()?.0, &mut all);
        Some(all)
    }

    /// Shows `visit` all of `document` in order, with what is known just before each value.
    pub(crate) fn walk(&self, document: &Document, visit: &mut dyn FnMut(Seen, &Scope<'_>)) {
        Walk { scope: Scope::new(self), visit }.block(&self.steps, &document.0);
    }
}

struct Walk<'a> {
    scope: Scope<'a>,
    visit: &'a mut dyn FnMut(Seen, &Scope<'_>),
}

impl Walk<'_> {
    fn block(&mut self, steps: &[Step], nodes: &[Node]) {
        for (step, node) in steps.iter().filter(|step| step.has_node()).zip(nodes) {
            match (step, node) {
                (Step::Field(id), _) => self.value(*id, node),
                (Step::Row(row, id, _), _) => {
                    self.rounds(*row, node, |this, value| this.value(*id, value))
                }
                (Step::Repeat(id, body), _) => {
                    self.rounds(*id, node, |this, round| this.block(body, round.children()))
                }
                (Step::Either(branches), Node::Branch(which, nodes)) => {
                    self.block(&branches[*which], nodes)
                }
                _ => {}
            }
        }
    }

    fn value(&mut self, id: FieldId, node: &Node) {
        let value = node.measure(&self.scope.format.fields[id]);
        (self.visit)(Seen::Value(id, value), &self.scope);
        self.scope.set(id, value);
    }

    fn rounds(&mut self, id: LoopId, list: &Node, each: impl Fn(&mut Self, &Node)) {
        let count = list.children().len();
        (self.visit)(Seen::Rounds(id, count), &self.scope);
        for (index, round) in list.children().iter().enumerate() {
            self.scope.go_round(id, index + 1, count);
            each(self, round);
        }
        self.scope.leave(id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format() -> Format {
        Format::parse("n: 1..50, k: 1..n\na[n]: -5..5\ns: [ab]{1..9}\n", "f".as_ref()).unwrap()
    }

    #[test]
    fn a_bound_that_depends_on_a_count_is_reached_at_that_count() {
        let reached = format().bounds_reached("2 2\n-5 0\nab\n");
        let ends: Vec<_> =
            reached.iter().map(|bound| (bound.field.as_str(), bound.is_upper)).collect();
        assert_eq!(ends, [("a", false), ("k", true)]);
    }

    #[test]
    fn each_bound_gets_an_input_that_reaches_it() {
        let format = format();
        assert_eq!(format.bounds().len(), 8);
        for bound in format.bounds() {
            assert!(format.bounds_reached(&format.reaching(&bound, 1).unwrap()).contains(&bound));
        }
    }
}
