//! Keeps the visited set in part 2, so trails that meet count once.
//! judge: expect WA

use std::collections::{BTreeMap, BTreeSet};

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let cells = input
        .lines()
        .zip(0..)
        .flat_map(|(row, y)| row.chars().zip(0..).map(move |(cell, x)| ((x, y), cell)));
    let grid: BTreeMap<(i32, i32), u32> =
        cells.filter_map(|(at, cell)| Some((at, cell.to_digit(10)?))).collect();
    let around = |(x, y): (i32, i32)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
    let mut totals = [0, 0];
    for (&start, _) in grid.iter().filter(|(_, &height)| height == 0) {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(at) = pending.pop() {
            if !seen.insert(at) {
                continue;
            }
            if grid[&at] == 9 {
                totals = totals.map(|total| total + 1);
            }
            pending.extend(
                around(at).into_iter().filter(|next| grid.get(next) == Some(&(grid[&at] + 1))),
            );
        }
    }
    println!("{}\n{}", totals[0], totals[1]);
}
