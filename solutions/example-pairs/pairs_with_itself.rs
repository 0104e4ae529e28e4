//! Fills the table first, so half the target pairs with itself.
//! judge: expect WA

use std::collections::HashMap;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let seen: HashMap<i64, usize> = numbers[2..].iter().copied().zip(1..).collect();
    for (value, position) in numbers[2..].iter().zip(1..) {
        if let Some(other) = seen.get(&(numbers[1] - value)) {
            return println!("{other} {position}");
        }
    }
    println!("none");
}
