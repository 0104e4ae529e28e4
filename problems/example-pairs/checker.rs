//! `checker INPUT OUTPUT ANSWER`, by the testlib protocol: exit 0 accepts, and exit 1 rejects.

use std::cmp::Ordering;

fn has_pair(values: &[u64], target: u64) -> bool {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    let (mut low, mut high) = (0, sorted.len() - 1);
    while low < high {
        match (sorted[low] + sorted[high]).cmp(&target) {
            Ordering::Less => low += 1,
            Ordering::Greater => high -= 1,
            Ordering::Equal => return true,
        }
    }
    false
}

fn check(values: &[u64], target: u64, output: &str) -> Result<(), String> {
    let value = |word: &str| {
        let position =
            word.parse::<usize>().ok().filter(|position| (1..=values.len()).contains(position));
        position
            .map(|position| (position, values[position - 1]))
            .ok_or(format!("`{word}` is not a position"))
    };
    match output.split_whitespace().collect::<Vec<_>>()[..] {
        ["none"] if has_pair(values, target) => Err("there is a pair".into()),
        ["none"] => Ok(()),
        [first, second] => match (value(first)?, value(second)?) {
            ((i, _), (j, _)) if i == j => Err(format!("position {i} is used twice")),
            ((_, a), (_, b)) if a + b != target => Err(format!("{a} + {b} is not {target}")),
            _ => Ok(()),
        },
        _ => Err("expected two positions, or `none`".into()),
    }
}

fn main() {
    let read = |nth| {
        String::from_utf8_lossy(&std::fs::read(std::env::args().nth(nth).unwrap()).unwrap())
            .into_owned()
    };
    let numbers: Vec<u64> = read(1).split_whitespace().map(|word| word.parse().unwrap()).collect();
    if let Err(why) = check(&numbers[2..], numbers[1], &read(2)) {
        eprintln!("{why}");
        std::process::exit(1);
    }
}
