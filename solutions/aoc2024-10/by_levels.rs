//! Works down from the 9s, giving each cell its summits and its number of trails.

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
    let mut known: BTreeMap<(i32, i32), (BTreeSet<_>, u64)> = BTreeMap::new();
    for level in (0..=9).rev() {
        let above = std::mem::take(&mut known);
        for (&at, _) in grid.iter().filter(|(_, &height)| height == level) {
            let mut own = if level == 9 { (BTreeSet::from([at]), 1) } else { (BTreeSet::new(), 0) };
            for (summits, trails) in around(at).iter().filter_map(|next| above.get(next)) {
                own.0.extend(summits);
                own.1 += trails;
            }
            known.insert(at, own);
        }
    }
    println!("{}", known.values().map(|(summits, _)| summits.len()).sum::<usize>());
    println!("{}", known.values().map(|(_, trails)| trails).sum::<u64>());
}
