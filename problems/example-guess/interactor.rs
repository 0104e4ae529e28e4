//! `interactor INPUT RESULT ANSWER`, by the testlib protocol: exit 0 accepts, and exit 1 rejects.

use std::cmp::Ordering;

const GUESSES: usize = 30;

fn play(n: u64, secret: u64) -> Result<(), String> {
    println!("{n}");
    for line in std::io::stdin().lines().map_while(Result::ok).take(GUESSES) {
        let guess = line.trim().parse::<u64>().ok().filter(|guess| (1..=n).contains(guess));
        match secret.cmp(&guess.ok_or(format!("`{line}` is not a number from 1 to {n}"))?) {
            Ordering::Greater => println!("higher"),
            Ordering::Less => println!("lower"),
            Ordering::Equal => {
                println!("correct");
                return Ok(());
            }
        }
    }
    Err(format!("{secret} was not among the first {GUESSES} guesses"))
}

fn main() {
    let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    let numbers: Vec<u64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    if let Err(why) = play(numbers[0], numbers[1]) {
        eprintln!("{why}");
        std::process::exit(1);
    }
}
