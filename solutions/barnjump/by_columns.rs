//! A second fast solution, which makes the large cases' answers: row by row, with a Fenwick tree
//! for each label over just the columns where that label occurs.

use std::collections::HashMap;

const MODULUS: u64 = 1_000_000_007;

/// The ways into some columns, with prefix sums.
#[derive(Default)]
struct Tree {
    columns: Vec<usize>,
    sums: Vec<u64>,
}

impl Tree {
    fn left_of(&self, column: usize) -> u64 {
        let (mut node, mut sum) = (self.columns.partition_point(|&other| other < column), 0);
        while node > 0 {
            sum += self.sums[node - 1];
            node &= node - 1;
        }
        sum
    }

    fn add(&mut self, column: usize, ways: u64) {
        let mut index = self.columns.partition_point(|&other| other < column);
        while index < self.sums.len() {
            self.sums[index] += ways;
            index |= index + 1;
        }
    }
}

fn main() {
    let input = std::fs::read_to_string("barnjump.in").unwrap();
    let row = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let grid: Vec<Vec<u32>> = input.lines().skip(1).map(row).collect();
    let (rows, columns) = (grid.len(), grid[0].len());
    let mut all = Tree { columns: (0..columns).collect(), sums: vec![0; columns] };
    let mut trees: HashMap<u32, Tree> = HashMap::with_capacity(rows);
    for column in 0..columns {
        for row in &grid {
            let tree = trees.entry(row[column]).or_default();
            if tree.columns.last() != Some(&column) {
                tree.columns.push(column);
                tree.sums.push(0);
            }
        }
    }
    let mut last = 0;
    for (r, row) in grid.iter().enumerate() {
        // From the right, so that a row never sees its own cells.
        for (c, label) in row.iter().enumerate().rev() {
            let tree = trees.get_mut(label).unwrap();
            let ways =
                if (r, c) == (0, 0) { 1 } else { (all.left_of(c) - tree.left_of(c)) % MODULUS };
            tree.add(c, ways);
            all.add(c, ways);
            if c == columns - 1 {
                last = ways;
            }
        }
    }
    std::fs::write("barnjump.out", format!("{}\n", last)).unwrap();
}
