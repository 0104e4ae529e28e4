//! How far each number of an input may be lowered.

use super::document::Document;
use super::shape::{Axis, Dimension, HEADER_WIDTH};

/// With a validator to say no, every number aims for zero.
pub fn aim_at_zero(document: &mut Document) {
    for token in document.lines.iter_mut().flat_map(|line| &mut line.tokens) {
        token.goal = token.number().map(|_| 0);
    }
}

/// Without one, a number stays within the range that its fellows show: those of its list or grid,
/// or of its column in a table of records. Headers, permutations and grids of digits stay as they are.
pub fn aim_within_ranges(document: &mut Document, dimensions: &[Dimension]) {
    let spans = |at: usize, wanted: fn(&Axis) -> bool| {
        dimensions
            .iter()
            .flat_map(|dimension| &dimension.axes)
            .any(|axis| wanted(axis) && axis.lines().contains(&at))
    };
    let is_header = |at: usize| {
        dimensions.iter().any(|dimension| dimension.counter.is_some_and(|(line, _)| line == at))
    };
    let mut start = 0;
    while start < document.lines.len() {
        let block = document.block(start);
        let width = document.lines[start].tokens.len();
        if is_header(start) && width <= HEADER_WIDTH {
            start += 1;
            continue;
        }
        let block = start..block.clone().skip(1).find(|at| is_header(*at)).unwrap_or(block.end);
        let is_list = width > HEADER_WIDTH
            || spans(start, |axis| matches!(axis, Axis::Columns { .. }))
            || document.lines.len() == 1;
        let first = usize::from(is_header(start));
        let families: Vec<Vec<_>> = match is_list {
            _ if spans(start, |axis| matches!(axis, Axis::Characters { .. })) => Vec::new(),
            true if block.len() <= 3 => block
                .clone()
                .map(|line| (first..width).map(|token| (line, token)).collect())
                .collect(),
            true => vec![
                block.clone().flat_map(|line| (0..width).map(move |token| (line, token))).collect(),
            ],
            false => {
                (0..width).map(|token| block.clone().map(|line| (line, token)).collect()).collect()
            }
        };
        for family in families {
            let mut values: Vec<_> =
                family.iter().filter_map(|place| document.token(*place).number()).collect();
            values.sort_unstable();
            let is_permutation =
                values.len() > 2 && values.windows(2).all(|pair| pair[1] == pair[0] + 1);
            if let (Some(low), Some(high), false) = (values.first(), values.last(), is_permutation)
            {
                for (line, token) in family {
                    let token = &mut document.lines[line].tokens[token];
                    token.goal = token.number().map(|_| 0.clamp(*low, *high));
                }
            }
        }
        for line in &mut document.lines[block.clone()] {
            line.is_sorted =
                is_list && width > 4 && line.numbers().is_some_and(|numbers| numbers.is_sorted());
        }
        start = block.end;
    }
}
