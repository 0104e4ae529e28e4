//! Random graphs that keep their rules by the way that they are made.

use std::collections::HashSet;

use super::arrangement::Arrangement;
use super::dice::Dice;
use crate::language::format::GraphRule;

/// `count` edges among the vertices from 0. The caller has seen to it that there can be that many.
pub fn edges(
    rules: &[GraphRule],
    (vertices, count): (usize, usize),
    arrangement: Option<Arrangement>,
    dice: &mut Dice,
) -> Vec<(usize, usize)> {
    let has = |rule| rules.contains(&rule);
    let mut edges = Vec::new();
    let is_drawn = matches!(arrangement, Some(Arrangement::Path | Arrangement::Star));
    if has(GraphRule::Tree) || has(GraphRule::Connected) || is_drawn || dice.one_in(3) {
        edges = tree(vertices.min(count + 1), arrangement, dice);
    }
    let mut taken: HashSet<_> = edges.iter().copied().filter(|_| count > edges.len()).collect();
    let pairs = vertices.saturating_mul(vertices.saturating_sub(1)) / 2;
    if has(GraphRule::Simple) && count > pairs / 2 {
        let all = (0..vertices).flat_map(|high| (0..high).map(move |low| (low, high)));
        let mut free: Vec<_> = all.filter(|pair| !taken.contains(pair)).collect();
        dice.shuffle(&mut free);
        free.truncate(count - edges.len());
        edges.extend(free);
    } else {
        let may_loop = !has(GraphRule::Simple) && !has(GraphRule::Acyclic) && dice.one_in(5);
        while edges.len() < count {
            let (one, other) = (dice.below(vertices), dice.below(vertices));
            let pair = (one.min(other), one.max(other));
            if (one != other || may_loop || vertices < 2)
                && (!has(GraphRule::Simple) || taken.insert(pair))
            {
                edges.push(pair);
            }
        }
    }
    if !is_drawn && !dice.one_in(4) {
        let used = edges.iter().map(|(_, high)| high + 1).max().unwrap_or(0);
        let mut labels: Vec<_> = (0..used.min(4 * count)).collect();
        dice.shuffle(&mut labels);
        dice.shuffle(&mut edges);
        let label = |vertex: usize| labels.get(vertex).copied().unwrap_or(vertex);
        for (from, to) in &mut edges {
            let is_turned = !has(GraphRule::Acyclic) && dice.one_in(2);
            (*from, *to) =
                if is_turned { (label(*to), label(*from)) } else { (label(*from), label(*to)) };
        }
    }
    edges
}

/// Each vertex but the first, after its parent.
fn tree(vertices: usize, arrangement: Option<Arrangement>, dice: &mut Dice) -> Vec<(usize, usize)> {
    let kind = match arrangement {
        Some(Arrangement::Path) => 0,
        Some(Arrangement::Star) => 1,
        Some(_) => usize::MAX,
        None => dice.below(8),
    };
    let spine = vertices.div_ceil(2);
    let edge = |vertex: usize| {
        let parent = match kind {
            // A path, a star, a caterpillar, a binary tree, a deep one, and any.
            0 => vertex - 1,
            1 => 0,
            2 if vertex < spine => vertex - 1,
            2 => dice.below(spine),
            3 => (vertex - 1) / 2,
            4 => vertex - 1 - dice.below(vertex.min(3)),
            _ => dice.below(vertex),
        };
        (parent, vertex)
    };
    (1..vertices).map(edge).collect()
}
