//! What the site has said of earlier answers, and what follows from that for a new one.

use std::path::PathBuf;
use std::time::Duration;

use judge_core::error::{Error, OnFile, Result};
use judge_core::files::{read_text, write_atomically};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Right,
    Wrong,
    TooHigh,
    TooLow,
}

impl Ruling {
    /// `None` if the reply's text does not judge the answer.
    pub fn of(reply: &str) -> Option<Self> {
        let signs = [
            ("That's the right answer", Self::Right),
            ("your answer is too high", Self::TooHigh),
            ("your answer is too low", Self::TooLow),
            ("That's not the right answer", Self::Wrong),
        ];
        signs.into_iter().find(|(sign, _)| reply.contains(sign)).map(|(_, ruling)| ruling)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Wrong => "wrong",
            Self::TooHigh => "too high",
            Self::TooLow => "too low",
        }
    }
}

/// How long the reply's text asks the user to wait.
pub fn wait_in(reply: &str) -> Option<Duration> {
    let pattern = r"You have (?:(\d+)m)? ?(?:(\d+)s)? left to wait|wait (one|\d+) minute";
    let found = Regex::new(pattern).ok()?.captures(reply)?;
    let number = |group| {
        found.get(group).map_or(0, |text| u64::from(text.as_str().parse::<u32>().unwrap_or(1)))
    };
    Some(Duration::from_secs(60 * (number(1) + number(3)) + number(2)))
}

#[derive(Serialize, Deserialize)]
struct Entry {
    part: usize,
    answer: String,
    ruling: Ruling,
}

/// For one input of one day.
pub struct Guesses {
    file: PathBuf,
    entries: Vec<Entry>,
}

impl Guesses {
    pub fn read(file: PathBuf) -> Result<Self> {
        let mut entries = Vec::new();
        if file.exists() {
            entries = serde_json::from_str(&read_text(&file)?).map_err(|why| {
                Error::in_file(&file, why)
                    .remedy("mend it, or remove it to forget the day's answers")
            })?;
        }
        Ok(Self { file, entries })
    }

    pub fn add(&mut self, part: usize, answer: &str, ruling: Ruling) -> Result<()> {
        self.entries.push(Entry { part, answer: answer.into(), ruling });
        let text = serde_json::to_vec_pretty(&self.entries).map_err(std::io::Error::from)?;
        write_atomically(&self.file, text.as_slice()).writing(&self.file)
    }

    pub fn right(&self, part: usize) -> Option<&str> {
        self.entries
            .iter()
            .find(|entry| entry.part == part && entry.ruling == Ruling::Right)
            .map(|entry| entry.answer.as_str())
    }

    /// Why `answer` cannot be right for `part`.
    pub fn objection(&self, part: usize, answer: &str) -> Option<String> {
        self.entries.iter().find_map(|entry| {
            let order = answer
                .parse::<i128>()
                .ok()
                .zip(entry.answer.parse::<i128>().ok())
                .map(|(new, old)| new.cmp(&old));
            let is_same = entry.answer == answer;
            let rules_out = match entry.ruling {
                Ruling::Right if entry.part != part => {
                    return is_same.then(|| format!("it is the answer to part {}", entry.part));
                }
                _ if entry.part != part => false,
                Ruling::Right => !is_same,
                Ruling::Wrong => is_same,
                Ruling::TooHigh => is_same || order.is_some_and(|order| order.is_ge()),
                Ruling::TooLow => is_same || order.is_some_and(|order| order.is_le()),
            };
            rules_out.then(|| {
                format!("the site has said that {} is {}", entry.answer, entry.ruling.words())
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_read_in_each_of_its_forms() {
        let seconds = |reply| wait_in(reply).map(|wait| wait.as_secs());
        assert_eq!(seconds("You have 4m 5s left to wait."), Some(245));
        assert_eq!(seconds("You have 38s left to wait."), Some(38));
        assert_eq!(seconds("Please wait one minute before trying again."), Some(60));
        assert_eq!(seconds("please wait 10 minutes before trying again."), Some(600));
        assert_eq!(seconds("That's the right answer!"), None);
    }

    #[test]
    fn only_an_answer_between_the_bounds_is_open() {
        let entry = |part, answer: &str, ruling| Entry { part, answer: answer.into(), ruling };
        let entries = vec![
            entry(1, "50", Ruling::Right),
            entry(2, "9", Ruling::TooLow),
            entry(2, "100", Ruling::TooHigh),
            entry(2, "abc", Ruling::Wrong),
        ];
        let guesses = Guesses { file: PathBuf::new(), entries };
        let open = |part| {
            Vec::from_iter(
                ["-3", "9", "10", "50", "99", "100", "1000", "abc", "abd"]
                    .into_iter()
                    .filter(|answer| guesses.objection(part, answer).is_none()),
            )
        };
        assert_eq!(open(1), ["50"]);
        assert_eq!(open(2), ["10", "99", "abd"]);
    }
}
