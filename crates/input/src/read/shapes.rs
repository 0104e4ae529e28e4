//! Whether the values of a row or a loop have the shape that is required.

use std::collections::HashMap;

use super::document::Node;
use crate::language::format::{GraphRule, Shape};

/// Which vertices have been joined.
pub struct Components(Vec<usize>);

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices).collect())
    }

    /// The lowest vertex that is joined to `vertex`.
    pub fn lowest(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Returns whether they were apart.
    pub fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.lowest(one), self.lowest(other));
        self.0[one.max(other)] = one.min(other);
        one != other
    }
}

/// Why `columns` lack `shape`, if they do. Vertices and permutations start at `first`.
pub fn flaw(shape: &Shape, columns: &[&[Node]], first: i128, vertices: i128) -> Option<String> {
    let count = columns[0].len();
    let compare = |one: usize, other: usize| {
        columns.iter().map(|column| &column[one]).cmp(columns.iter().map(|column| &column[other]))
    };
    let twins = || {
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|one, other| compare(*one, *other));
        order
            .windows(2)
            .find(|pair| compare(pair[0], pair[1]).is_eq())
            .map(|pair| format!("entries {} and {} are equal", pair[0] + 1, pair[1] + 1))
    };
    match shape {
        Shape::Distinct => twins(),
        Shape::Sorted => (1..count)
            .find(|at| compare(at - 1, *at).is_gt())
            .map(|at| format!("entry {} is less than the one before", at + 1)),
        Shape::Descending => (1..count)
            .find(|at| compare(at - 1, *at).is_lt())
            .map(|at| format!("entry {} is more than the one before", at + 1)),
        Shape::Permutation => {
            let last = first + count as i128 - 1;
            let stray =
                columns[0].iter().map(Node::number).find(|value| !(first..=last).contains(value));
            stray.map(|value| format!("{value} is not within {first}..{last}")).or_else(twins)
        }
        Shape::Once(letters) | Shape::Contains(letters) => letters.iter().find_map(|letter| {
            let words = columns[0]
                .iter()
                .filter_map(|node| if let Node::Word(word) = node { Some(word) } else { None });
            let times = words.flatten().filter(|other| *other == letter).count();
            (times == 0 || (times > 1 && matches!(shape, Shape::Once(_))))
                .then(|| format!("`{letter}` is there {times} times"))
        }),
        Shape::Graph(rule, _) => {
            let edges: Vec<_> = columns[0]
                .iter()
                .zip(columns[1])
                .map(|(from, to)| (from.number(), to.number()))
                .collect();
            let mut ends = edges.iter().flat_map(|(from, to)| [*from, *to]);
            match ends.find(|end| !(first..first + vertices).contains(end)) {
                Some(end) => Some(format!("{end} is not one of the {vertices} vertices")),
                None => graph_flaw(*rule, &edges, vertices),
            }
        }
    }
}

fn graph_flaw(rule: GraphRule, edges: &[(i128, i128)], vertices: i128) -> Option<String> {
    if rule == GraphRule::Simple {
        let mut seen = HashMap::new();
        return edges.iter().zip(1..).find_map(|((from, to), number)| {
            match seen.insert((from.min(to), from.max(to)), number) {
                _ if from == to => Some(format!("edge {number} is a loop")),
                earlier => Some(format!("edges {} and {number} join the same vertices", earlier?)),
            }
        });
    }
    // There may be far more vertices than edges, so only those that edges touch are numbered.
    let mut numbers = HashMap::new();
    let mut number = |vertex: i128| {
        let next = numbers.len();
        *numbers.entry(vertex).or_insert(next)
    };
    let edges: Vec<_> = edges.iter().map(|(from, to)| (number(*from), number(*to))).collect();
    if rule == GraphRule::Acyclic {
        return has_cycle(&edges, numbers.len()).then(|| "there is a cycle".into());
    }
    let mut components = Components::new(numbers.len());
    let mut parts = vertices;
    for (index, (from, to)) in edges.into_iter().enumerate() {
        if components.join(from, to) {
            parts -= 1;
        } else if rule == GraphRule::Tree {
            return Some(format!("edge {} closes a cycle", index + 1));
        }
    }
    (parts > 1).then(|| format!("the graph is in {parts} parts"))
}

fn has_cycle(edges: &[(usize, usize)], vertices: usize) -> bool {
    let mut targets = vec![Vec::new(); vertices];
    let mut incoming = vec![0; vertices];
    for (from, to) in edges {
        targets[*from].push(*to);
        incoming[*to] += 1;
    }
    let mut free: Vec<_> = (0..vertices).filter(|vertex| incoming[*vertex] == 0).collect();
    while let Some(vertex) = free.pop() {
        for to in &targets[vertex] {
            incoming[*to] -= 1;
            if incoming[*to] == 0 {
                free.push(*to);
            }
        }
    }
    incoming.iter().any(|left| *left > 0)
}
