//! Accepts a grid of digits with at least one basin, and one low point in each.

use std::collections::{BTreeMap, BTreeSet};

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let width = input.lines().next().expect("a row").len();
    assert!(width > 0 && input.lines().all(|row| row.len() == width), "the rows are equally long");
    let cells = input
        .lines()
        .zip(0..)
        .flat_map(|(row, y)| row.chars().zip(0..).map(move |(cell, x)| ((x, y), cell)));
    let grid: BTreeMap<(i32, i32), u32> =
        cells.map(|(at, cell)| (at, cell.to_digit(10).unwrap())).collect();
    let around = |(x, y): (i32, i32)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
    let is_low =
        |at| around(at).iter().filter_map(|other| grid.get(other)).all(|&other| other > grid[&at]);
    let lows: Vec<(i32, i32)> = grid.keys().copied().filter(|&at| is_low(at)).collect();
    let mut covered = 0;
    for &low in &lows {
        let (mut basin, mut pending) = (BTreeSet::from([low]), vec![low]);
        while let Some(at) = pending.pop() {
            let joins = |next: &(i32, i32)| grid.get(next).is_some_and(|&height| height < 9);
            pending
                .extend(around(at).into_iter().filter(|next| joins(next) && basin.insert(*next)));
        }
        assert_eq!(
            lows.iter().filter(|other| basin.contains(other)).count(),
            1,
            "a basin has one low point"
        );
        covered += basin.len();
    }
    assert!(
        covered > 0 && covered == grid.values().filter(|&&height| height < 9).count(),
        "each basin has a low point"
    );
}
