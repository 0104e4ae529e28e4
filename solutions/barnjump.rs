//! Cow Hopscotch, in O(RC log C) time and O(RC) memory.
//!
//! The ways to reach a cell are the ways to reach all the cells above and to its left, less those
//! that share its label. Split the columns in two. Once the left half is known, one sweep down the
//! rows hands its ways to the right half, keeping a running total and a running sum for each label.
//! Then the right half is solved in the same way.

use std::fs;
use std::io;
use std::ops::Range;

const MODULUS: u32 = 1_000_000_007;

struct Grid {
    columns: usize,
    /// Row by row, renumbered from 0 so that a label can index an array.
    labels: Vec<u32>,
}

/// The first line is `R C`, or `R C K` as in the official data.
fn parse(input: &str) -> Result<Grid, String> {
    let numbers = |text: &str| {
        let positive = |word: &str| {
            word.parse()
                .ok()
                .filter(|&n| n > 0)
                .ok_or_else(|| format!("`{word}` is not a positive number"))
        };
        text.split_ascii_whitespace().map(positive).collect::<Result<Vec<u64>, _>>()
    };
    let (header, body) = input.trim_start().split_once('\n').ok_or("there is no grid")?;
    let ([rows, columns] | [rows, columns, _]) = numbers(header)?[..] else {
        return Err("the first line must be `R C` or `R C K`".into());
    };
    let raw = numbers(body)?;
    if rows.checked_mul(columns) != Some(raw.len() as u64) {
        return Err(format!(
            "expected {rows} rows of {columns} labels, but found {} labels",
            raw.len()
        ));
    }
    let mut sorted: Vec<(u64, usize)> = raw.into_iter().zip(0..).collect();
    sorted.sort_unstable_by_key(|&(label, _)| label);
    let (mut labels, mut rank) = (vec![0; sorted.len()], 0);
    for pair in sorted.windows(2) {
        rank += u32::from(pair[0].0 != pair[1].0);
        labels[pair[1].1] = rank;
    }
    Ok(Grid { columns: columns as usize, labels })
}

fn add(a: u32, b: u32) -> u32 {
    if a + b >= MODULUS {
        a + b - MODULUS
    } else {
        a + b
    }
}

/// Finishes `columns`, which already hold the jumps from everything to their left.
/// `by_label` is all zeros before and after.
fn spread(grid: &Grid, columns: Range<usize>, ways: &mut [u32], by_label: &mut [u32]) {
    if columns.len() == 1 {
        return;
    }
    let middle = columns.start + columns.len() / 2;
    let (left, right) = (columns.start..middle, middle..columns.end);
    spread(grid, left.clone(), ways, by_label);

    let mut total = 0;
    for (labels, ways) in grid.labels.chunks(grid.columns).zip(ways.chunks_mut(grid.columns)) {
        // The right half collects before this row's left half is added: a jump must go down.
        for column in right.clone() {
            let unlike = add(total, MODULUS - by_label[labels[column] as usize]);
            ways[column] = add(ways[column], unlike);
        }
        for column in left.clone() {
            let alike = &mut by_label[labels[column] as usize];
            *alike = add(*alike, ways[column]);
            total = add(total, ways[column]);
        }
    }
    for &label in grid.labels.chunks(grid.columns).flat_map(|row| &row[left.clone()]) {
        by_label[label as usize] = 0;
    }

    spread(grid, right, ways, by_label);
}

fn count_ways(grid: &Grid) -> u32 {
    let cells = grid.labels.len();
    let mut ways = vec![0; cells];
    ways[0] = 1;
    spread(grid, 0..grid.columns, &mut ways, &mut vec![0; cells]);
    ways[cells - 1]
}

/// Uses the files of whichever name is there, and else the standard streams.
fn run() -> Result<(), Box<dyn std::error::Error>> {
    for name in ["barnjump", "hopscotch"] {
        if let Ok(input) = fs::read_to_string(format!("{name}.in")) {
            return Ok(fs::write(
                format!("{name}.out"),
                format!("{}\n", count_ways(&parse(&input)?)),
            )?);
        }
    }
    println!("{}", count_ways(&parse(&io::read_to_string(io::stdin())?)?));
    Ok(())
}

fn main() {
    if let Err(why) = run() {
        eprintln!("malformed input: {why}");
        std::process::exit(1);
    }
}
