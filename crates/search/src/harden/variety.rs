//! Picks the inputs that are least like those that a problem has.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::gap::AnswerKind;

/// A trait is worth this share of what it was, for each case that has it.
const DECAY: f64 = 0.3;
/// So many lines of an input are looked at, and so many numbers of each.
const LOOKED_AT: usize = 4;

/// An input and its answer.
pub type Texts = (String, String);

pub struct Variety {
    /// The inputs that are still on offer, each with its place and its traits.
    offered: Vec<(usize, String, BTreeSet<String>)>,
    /// How many cases have each trait.
    counts: HashMap<String, i32>,
}

impl Variety {
    pub fn among(candidates: Vec<Texts>) -> Self {
        let offered = candidates
            .iter()
            .enumerate()
            .map(|(place, texts)| (place, texts.0.clone(), traits(texts)));
        Self { offered: offered.collect(), counts: HashMap::new() }
    }

    /// Notes that the problem has this case.
    pub fn have(&mut self, case: &Texts) {
        self.offered.retain(|(_, input, _)| input.trim() != case.0.trim());
        for name in traits(case) {
            *self.counts.entry(name).or_default() += 1;
        }
    }

    /// The place of the candidate with the rarest traits, which is then no longer on offer.
    pub fn take_most_novel(&mut self) -> Option<usize> {
        let novelty = |traits: &BTreeSet<String>| {
            let total: f64 = traits
                .iter()
                .map(|name| DECAY.powi(self.counts.get(name).copied().unwrap_or(0)))
                .sum();
            (total * 1e6) as u64
        };
        let best = (0..self.offered.len())
            .max_by_key(|at| (novelty(&self.offered[*at].2), Reverse(*at)))?;
        Some(self.offered.remove(best).0)
    }
}

/// Small numbers each stand for themselves, and others for their sign and their count of digits.
fn magnitude(number: i128) -> String {
    match number {
        -1..=3 => number.to_string(),
        _ => format!("{}e{}", number.signum(), number.unsigned_abs().ilog10()),
    }
}

fn numbers(text: &str) -> Vec<i128> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

/// Each trait counts alone, and again together with the kind of the answer.
fn traits((input, answer): &Texts) -> BTreeSet<String> {
    let mut traits = Vec::new();
    for (at, line) in input.lines().take(LOOKED_AT).enumerate() {
        let row = numbers(line);
        if row.is_empty() {
            let letters: BTreeSet<_> = line.chars().collect();
            traits.push(format!("{at} length {}", magnitude(line.len() as i128)));
            traits.push(format!("{at} letters {}", magnitude(letters.len() as i128)));
        } else if at == 0 && row.len() <= LOOKED_AT {
            for (place, value) in row.iter().enumerate() {
                traits.push(format!("field {place} {}", magnitude(*value)));
                traits.extend(row[..place].iter().enumerate().map(|(other, earlier)| {
                    format!("order {other} {place} {:?}", earlier.cmp(value))
                }));
            }
        } else {
            let has_repeats = row.iter().collect::<BTreeSet<_>>().len() < row.len();
            let (rises, falls) = (row.is_sorted(), row.iter().rev().is_sorted());
            traits.push(format!("{at} row {rises} {falls} {has_repeats}"));
        }
    }
    let all = numbers(input);
    traits.extend(all.iter().max().map(|highest| format!("highest {}", magnitude(*highest))));
    traits.extend(all.iter().min().map(|lowest| format!("lowest {}", magnitude(*lowest))));
    traits.push(format!("answer length {}", magnitude(answer.split_whitespace().count() as i128)));
    traits.extend(numbers(answer).first().map(|first| format!("answer {}", magnitude(*first))));

    let kind = format!("{:?}", AnswerKind::of(&answer.as_str().into()));
    traits.iter().map(|name| format!("{kind} {name}")).chain(traits.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_familiar_input_comes_first_and_a_known_one_never() {
        let case = |input: &str, answer: &str| (input.to_owned(), answer.to_owned());
        let mut variety =
            Variety::among(vec![case("5 7", "YES"), case("6 8", "YES"), case("900 1", "NO")]);
        variety.have(&case("5 7\n", "YES"));
        assert_eq!([(); 3].map(|()| variety.take_most_novel()), [Some(2), Some(1), None]);
    }
}
