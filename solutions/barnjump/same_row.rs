//! Adds a row to the sums before it reads them, and so allows a jump within the row.
//! judge: expect WA

use std::collections::HashMap;

fn spread(grid: &[Vec<u32>], ways: &mut [Vec<u64>], low: usize, high: usize) {
    if high - low == 1 {
        return;
    }
    let middle = (low + high) / 2;
    spread(grid, ways, low, middle);
    let (mut total, mut by_label) = (0u64, HashMap::<u32, u64>::new());
    for (labels, ways) in grid.iter().zip(ways.iter_mut()) {
        for c in low..middle {
            *by_label.entry(labels[c]).or_default() += ways[c];
            total += ways[c];
        }
        for c in middle..high {
            ways[c] = (ways[c] + total - by_label.get(&labels[c]).unwrap_or(&0)) % 1_000_000_007;
        }
    }
    spread(grid, ways, middle, high);
}

fn main() {
    let input = std::fs::read_to_string("barnjump.in").unwrap();
    let row = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let grid: Vec<Vec<u32>> = input.lines().skip(1).map(row).collect();
    let (rows, columns) = (grid.len(), grid[0].len());
    let mut ways = vec![vec![0; columns]; rows];
    ways[0][0] = 1;
    spread(&grid, &mut ways, 0, columns);
    std::fs::write("barnjump.out", format!("{}\n", ways[rows - 1][columns - 1])).unwrap();
}
