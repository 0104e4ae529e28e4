//! Accepts displays whose ten patterns are the digits under some wiring.

use std::collections::BTreeSet;

fn wires(pattern: &str) -> BTreeSet<char> {
    let wires: BTreeSet<char> = pattern.chars().filter(|wire| ('a'..='g').contains(wire)).collect();
    assert_eq!(wires.len(), pattern.len(), "a pattern is distinct letters from a to g");
    wires
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    assert!(!input.is_empty(), "there is a display");
    for line in input.lines() {
        let (digits, output) = line.split_once(" | ").expect("a bar");
        let (digits, output): (Vec<_>, Vec<_>) =
            (digits.split(' ').map(wires).collect(), output.split(' ').map(wires).collect());
        assert!(
            output.len() == 4 && output.iter().all(|pattern| digits.contains(pattern)),
            "the output is four of the digits"
        );
        // Summing how often each of its wires is used gives every true digit its own number.
        let uses = |wire: &char| digits.iter().filter(|pattern| pattern.contains(wire)).count();
        let mut sums: Vec<usize> =
            digits.iter().map(|pattern| pattern.iter().map(uses).sum()).collect();
        sums.sort_unstable();
        assert_eq!(
            sums,
            [17, 25, 30, 34, 37, 39, 41, 42, 45, 49],
            "the patterns are the ten digits"
        );
    }
}
