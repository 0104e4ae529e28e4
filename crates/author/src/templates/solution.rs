// {problem}: reads a count and that many numbers, and prints their sum.

use std::io::{self, Read};

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    let mut numbers = input.split_ascii_whitespace().map(|word| word.parse::<i64>().unwrap());

    let n = numbers.next().unwrap() as usize;
    let sum: i64 = numbers.take(n).sum();
    println!("{sum}");
}
