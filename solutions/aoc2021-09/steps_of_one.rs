//! Grows a basin only by steps of exactly 1, which gets part 2 wrong.
//! judge: expect WA

use std::collections::{BTreeMap, BTreeSet};

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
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
    let mut sizes = Vec::new();
    for &low in &lows {
        let (mut basin, mut pending) = (BTreeSet::from([low]), vec![low]);
        while let Some(at) = pending.pop() {
            let joins = |next: &(i32, i32)| {
                grid.get(next).is_some_and(|&height| height < 9 && height == grid[&at] + 1)
            };
            pending
                .extend(around(at).into_iter().filter(|next| joins(next) && basin.insert(*next)));
        }
        sizes.push(basin.len());
    }
    sizes.sort_unstable();
    println!("{}", lows.iter().map(|low| grid[low] + 1).sum::<u32>());
    println!("{}", sizes.iter().rev().take(3).product::<usize>());
}
