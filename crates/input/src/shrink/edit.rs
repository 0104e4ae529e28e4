//! Changes a document, and mends what depends on the change: lengths, bounds and numbering.
//!
//! A *site* is a number, a letter, or a length that no field gives. Sites are numbered in the order of
//! the input.

use std::collections::{BTreeMap, HashSet};

use crate::language::format::{Demand, Expr, FieldId, Format, Kind, LoopId, Shape, Step};
use crate::language::interval::Interval;
use crate::language::scope::Scope;
use crate::read::document::{Document, Node};
use crate::read::shapes::Components;

/// A count above this is treated as a plain value.
const LARGEST_COUNT: i128 = 10_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A number, or a letter by its place in the alphabet.
    Value(FieldId),
    /// It says how many there are of something.
    Length,
}

#[derive(Clone, Copy)]
pub struct Site {
    pub role: Role,
    pub value: i128,
    pub range: Interval,
}

pub struct Graph {
    /// The sites of its counts of vertices and, if it has one, of edges.
    vertices: usize,
    edge_count: Option<usize>,
    edge_loop: LoopId,
    pub edges: Vec<(usize, usize)>,
}

/// All that can be changed in a document.
#[derive(Default)]
pub struct Survey {
    pub sites: Vec<Site>,
    pub graphs: Vec<Graph>,
}

#[derive(Default)]
pub struct Edit {
    values: BTreeMap<usize, i128>,
    cut: Option<Cut>,
}

/// Takes away some of what the length at `site` counts.
struct Cut {
    site: usize,
    keeps: Vec<bool>,
    /// For each, its place afterwards, or that of the one that stands in for it.
    places: Vec<usize>,
    /// The loop of a graph's edges, and which of them stay.
    edges: Option<(LoopId, Vec<bool>)>,
}

impl Edit {
    pub fn set(values: impl IntoIterator<Item = (usize, i128)>) -> Self {
        Self { values: values.into_iter().collect(), cut: None }
    }

    /// Takes `range` out of the things that the length at `site` counts.
    pub fn cut(survey: &Survey, site: usize, range: std::ops::Range<usize>) -> Self {
        let length = survey.sites[site].value as usize;
        let keeps = (0..length).map(|at| !range.contains(&at)).collect();
        let places = (0..length)
            .map(|at| {
                if at >= range.end {
                    at - range.len()
                } else {
                    at.min(range.start.saturating_sub(1))
                }
            })
            .collect();
        Self {
            values: [(site, (length - range.len()) as i128)].into(),
            cut: Some(Cut { site, keeps, places, edges: None }),
        }
    }

    /// Merges the ends of each edge in `range`. A tree stays a tree, and a leaf goes with its edge.
    pub fn contract(survey: &Survey, graph: &Graph, range: std::ops::Range<usize>) -> Self {
        let vertices = survey.sites[graph.vertices].value as usize;
        let mut components = Components::new(vertices);
        for (from, to) in &graph.edges[range] {
            components.join(*from, *to);
        }
        let keeps: Vec<_> =
            (0..vertices).map(|vertex| components.lowest(vertex) == vertex).collect();
        let mut places = Vec::new();
        let mut kept = 0;
        for vertex in 0..vertices {
            places.push(if keeps[vertex] { kept } else { places[components.lowest(vertex)] });
            kept += usize::from(keeps[vertex]);
        }
        let mut seen = HashSet::new();
        let ends = graph.edges.iter().map(|(from, to)| (places[*from], places[*to]));
        let edges: Vec<_> = ends
            .map(|(from, to)| from != to && seen.insert((from.min(to), from.max(to))))
            .collect();
        let counts = [(graph.vertices, kept as i128)]
            .into_iter()
            .chain(graph.edge_count.map(|site| (site, seen.len() as i128)));
        Self {
            values: counts.collect(),
            cut: Some(Cut {
                site: graph.vertices,
                keeps,
                places,
                edges: Some((graph.edge_loop, edges)),
            }),
        }
    }
}

impl Format {
    pub(crate) fn survey(&self, document: &Document) -> Survey {
        let no_change = Edit::default();
        let mut editor = Editor::new(self, &no_change);
        editor.block(&self.steps, &document.0);
        editor.survey
    }

    /// The changed document and its text, if that is still valid.
    pub(crate) fn edited(&self, document: &Document, edit: &Edit) -> Option<(Document, String)> {
        let changed = Document(Editor::new(self, edit).block(&self.steps, &document.0)?);
        let text = self.write(&changed);
        self.validate(&text).is_ok().then_some((changed, text))
    }
}

struct Editor<'a> {
    scope: Scope<'a>,
    edit: &'a Edit,
    survey: Survey,
    /// For each field, the site of its latest value.
    latest: Vec<usize>,
    /// The values of the fields that graphs are made of, since those were last surveyed.
    ends: Vec<Vec<i128>>,
    /// The field whose value has been cut, while that value stands.
    cut_field: Option<FieldId>,
}

impl<'a> Editor<'a> {
    fn new(format: &'a Format, edit: &'a Edit) -> Self {
        let fields = format.fields.len();
        Self {
            scope: Scope::new(format),
            edit,
            survey: Survey::default(),
            latest: vec![0; fields],
            ends: vec![Vec::new(); fields],
            cut_field: None,
        }
    }

    /// Passes a site, and returns its new value.
    fn site(&mut self, role: Role, value: i128, range: Interval) -> i128 {
        let wanted = self.edit.values.get(&self.survey.sites.len()).copied();
        self.survey.sites.push(Site { role, value, range });
        range.nearest(wanted.unwrap_or(value))
    }

    fn cut_here(&self) -> Option<&'a Cut> {
        self.edit.cut.as_ref().filter(|cut| cut.site == self.survey.sites.len())
    }

    fn block(&mut self, steps: &'a [Step], nodes: &[Node]) -> Option<Vec<Node>> {
        let mut nodes = nodes.iter();
        let mut changed = Vec::new();
        for step in steps {
            match (step, step.has_node().then(|| nodes.next()).flatten()) {
                (Step::Field(id), Some(node)) => changed.push(self.field(*id, node)?),
                (Step::Row(row, id, _), Some(node)) => {
                    changed.push(self.row(*row, *id, node.children())?)
                }
                (Step::Repeat(id, body), Some(node)) => {
                    let rounds = self.resized_loop(*id, node.children())?;
                    changed.push(self.rounds(*id, &rounds, |this, round| {
                        this.block(body, round.children()).map(Node::List)
                    })?);
                }
                (Step::Either(branches), Some(Node::Branch(which, nodes))) => {
                    changed.push(Node::Branch(*which, self.block(&branches[*which], nodes)?))
                }
                (Step::Require(index), _) => self.note_graph(*index),
                _ => {}
            }
        }
        Some(changed)
    }

    fn field(&mut self, id: FieldId, node: &Node) -> Option<Node> {
        let format = self.scope.format;
        let field = &format.fields[id];
        let range = self.scope.range(&field.bounds);
        self.latest[id] = self.survey.sites.len();
        if self.cut_field == Some(id) || self.cut_here().is_some() {
            self.cut_field = self.cut_here().map(|_| id);
        }
        let changed = if let Node::Word(letters) = node {
            let extra = field.extra_letters() as i128;
            let range = Interval { low: range.low.max(0) + extra, high: range.high + extra };
            let letters = self.resized(letters, range, field.bounds.is_exact(), None)?;
            let mut word = Vec::new();
            for (position, letter) in letters.into_iter().enumerate() {
                let alphabet = field.letters_at(position);
                let place = alphabet.binary_search(letter).unwrap_or(0) as i128;
                let places = Interval { low: 0, high: alphabet.len() as i128 - 1 };
                word.push(alphabet[self.site(Role::Value(id), place, places) as usize]);
            }
            Node::Word(word)
        } else {
            let is_length = field.is_count && (0..=LARGEST_COUNT).contains(&node.number());
            let value = self.renumbered(id, node.number());
            let role = if is_length { Role::Length } else { Role::Value(id) };
            Node::Number(self.site(role, value, range))
        };
        self.scope.set(id, changed.measure(field));
        if field.is_collected && field.kind == Kind::Integer {
            self.ends[id].push(changed.number());
        }
        Some(changed)
    }

    /// A value that is bounded by the count that was cut names one of the things counted.
    fn renumbered(&self, id: FieldId, value: i128) -> i128 {
        let format = self.scope.format;
        let (Some(count), Some(cut)) = (self.cut_field, &self.edit.cut) else { return value };
        let field = &format.fields[id];
        let is_parent = matches!(field.bounds.high, Expr::Index(each) if format.loops[each].count.mentions(count));
        let is_permuted = || {
            format.shapes().any(|(shape, fields, _)| *shape == Shape::Permutation && fields == [id])
        };
        if field.is_count
            || !(field.bounds.high.mentions(count) || is_parent)
            || (field.is_collected && is_permuted())
        {
            return value;
        }
        let first = format.first_label(&[id]);
        usize::try_from(value - first)
            .ok()
            .and_then(|old| cut.places.get(old))
            .map_or(value, |place| first + *place as i128)
    }

    /// As many of `items` as `range` now calls for. A length that is not `is_exact` is a site.
    fn resized<'t, T>(
        &mut self,
        items: &'t [T],
        range: Interval,
        is_exact: bool,
        keeps: Option<&[bool]>,
    ) -> Option<Vec<&'t T>> {
        let cut = self.cut_here().filter(|_| !is_exact).or(self
            .edit
            .cut
            .as_ref()
            .filter(|_| self.cut_field.is_some()));
        let length =
            if is_exact { range.low } else { self.site(Role::Length, items.len() as i128, range) };
        let length = usize::try_from(length).ok().filter(|length| *length <= items.len() + 64)?;
        let keeps = keeps.or(cut.map(|cut| cut.keeps.as_slice())).unwrap_or_default();
        if length >= items.len() {
            // What is added repeats what is there.
            return (length == 0 || !items.is_empty())
                .then(|| items.iter().cycle().take(length).collect());
        }
        if keeps.len() == items.len() && keeps.iter().filter(|keeps| **keeps).count() == length {
            return Some(
                items.iter().zip(keeps).filter_map(|(item, keeps)| keeps.then_some(item)).collect(),
            );
        }
        // A list of n − 1 things starts with the second of the n.
        let shift = keeps.len().saturating_sub(items.len());
        let start = keeps
            .iter()
            .position(|keeps| !keeps)
            .map_or(length, |start| start.saturating_sub(shift))
            .min(length);
        Some(items[..start].iter().chain(&items[start + items.len() - length..]).collect())
    }

    fn resized_loop<'n>(&mut self, id: LoopId, nodes: &'n [Node]) -> Option<Vec<&'n Node>> {
        let edges = self
            .edit
            .cut
            .as_ref()
            .and_then(|cut| cut.edges.as_ref())
            .filter(|(edges, _)| *edges == id && self.cut_field.is_some());
        let is_exact = self.scope.format.loops[id].count.is_exact();
        let keeps = edges.map(|(_, keeps)| keeps.as_slice());
        self.resized(nodes, self.scope.count(id), is_exact, keeps)
    }

    fn row(&mut self, row: LoopId, id: FieldId, nodes: &[Node]) -> Option<Node> {
        let format = self.scope.format;
        let mut kept: Vec<Node> = self.resized_loop(row, nodes)?.into_iter().cloned().collect();
        if kept.len() != nodes.len()
            && format.shapes().any(|(shape, fields, each)| {
                *shape == Shape::Permutation && fields == [id] && each == row
            })
        {
            let mut order: Vec<_> = (0..kept.len()).collect();
            order.sort_by_key(|at| kept[*at].number());
            order
                .into_iter()
                .zip(format.first_label(&[id])..)
                .for_each(|(at, rank)| kept[at] = Node::Number(rank));
        }
        self.rounds(row, &kept.iter().collect::<Vec<_>>(), |this, node| this.field(id, node))
    }

    fn rounds(
        &mut self,
        id: LoopId,
        nodes: &[&Node],
        mut round: impl FnMut(&mut Self, &Node) -> Option<Node>,
    ) -> Option<Node> {
        let mut changed = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            self.scope.go_round(id, index + 1, nodes.len());
            changed.push(round(self, node)?);
        }
        self.scope.leave(id);
        Some(Node::List(changed))
    }

    fn note_graph(&mut self, index: usize) {
        let format = self.scope.format;
        let Demand::Shape(Shape::Graph(_, Expr::Field(count)), fields) =
            &format.requirements[index].demand
        else {
            return;
        };
        let (first, vertices) = (format.first_label(fields), self.latest[*count]);
        let [from, to] = [fields[0], fields[1]].map(|id| std::mem::take(&mut self.ends[id]));
        let edges: Vec<_> = from
            .iter()
            .zip(to)
            .map(|(from, to)| ((from - first) as usize, (to - first) as usize))
            .collect();
        let Some(edge_loop) = format.fields[fields[0]].place.loops.last().copied() else { return };
        let edge_count = if let Expr::Field(id) = format.loops[edge_loop].count.low {
            Some(self.latest[id]).filter(|site| *site != vertices)
        } else {
            None
        };
        if !edges.is_empty() && self.survey.sites[vertices].role == Role::Length {
            self.survey.graphs.push(Graph { vertices, edge_count, edge_loop, edges });
        }
    }
}
