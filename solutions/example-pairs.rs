//! Looks up each value's partner among the values before it.

use std::collections::HashMap;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut seen: HashMap<i64, usize> = HashMap::new();
    for (value, position) in numbers[2..].iter().zip(1..) {
        if let Some(other) = seen.get(&(numbers[1] - value)) {
            return println!("{other} {position}");
        }
        seen.insert(*value, position);
    }
    println!("none");
}
