// {problem}: prints part 1 and part 2, a line each.

use std::io::{self, Read};

fn parse(input: &str) -> Vec<i64> {
    input.lines().map(|line| line.parse().unwrap()).collect()
}

fn part1(numbers: &[i64]) -> i64 {
    numbers.iter().sum()
}

fn part2(numbers: &[i64]) -> i64 {
    numbers.iter().copied().max().unwrap()
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    let puzzle = parse(&input);
    println!("{}", part1(&puzzle));
    println!("{}", part2(&puzzle));
}
