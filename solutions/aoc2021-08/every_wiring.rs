//! Tries all 5,040 wirings on each display.

const DIGITS: [&str; 10] =
    ["abcefg", "cf", "acdeg", "acdfg", "bcdf", "abdfg", "abdefg", "acf", "abcdefg", "abcdfg"];

/// The permutation of the seven wires with this number.
fn wiring(mut number: usize) -> Vec<u8> {
    let mut left: Vec<u8> = (0..7).collect();
    let pick = |choices: usize| {
        let wire = left.remove(number % choices);
        number /= choices;
        wire
    };
    (1..=7).rev().map(pick).collect()
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let masks = DIGITS.map(|digit| digit.bytes().map(|letter| 1u8 << (letter - b'a')).sum::<u8>());
    let wirings: Vec<Vec<u8>> = (0..5040).map(wiring).collect();
    let (mut easy, mut sum) = (0, 0);
    for line in input.lines() {
        let words: Vec<&str> = line.split(' ').filter(|word| *word != "|").collect();
        let read = |wiring: &Vec<u8>| -> Option<Vec<usize>> {
            let lit = |word: &str| {
                word.bytes().map(|letter| 1 << wiring[usize::from(letter - b'a')]).sum::<u8>()
            };
            words.iter().map(|word| masks.iter().position(|&mask| mask == lit(word))).collect()
        };
        let output = wirings.iter().find_map(read).unwrap().split_off(10);
        easy += output.iter().filter(|digit| [1, 4, 7, 8].contains(*digit)).count();
        sum += 1000 * output[0] + 100 * output[1] + 10 * output[2] + output[3];
    }
    println!("{easy}\n{sum}");
}
