//! What a path says of the Advent of Code puzzle that its file belongs to.

use std::ops::RangeInclusive;

use judge_core::model::naming::Role;
use judge_core::model::role_words::role_words;
use regex_lite::Regex;

pub const DAYS: RangeInclusive<u32> = 1..=25;
const YEARS: RangeInclusive<u32> = 2015..=2099;

/// A number after one of these counts something else than days.
const PART_WORDS: [&str; 4] = ["part", "pt", "p", "star"];
const DAY_WORDS: [&str; 8] = ["day", "d", "dec", "december", "aoc", "puzzle", "dia", "tag"];
const EXAMPLE_WORDS: [&str; 14] = [
    "example",
    "examples",
    "ex",
    "eg",
    "e",
    "sample",
    "samples",
    "test",
    "tests",
    "t",
    "demo",
    "small",
    "tiny",
    "testinput",
];
/// These may stand in the name of a day's input.
const INPUT_WORDS: [&str; 14] = [
    "input", "inputs", "in", "inp", "data", "dat", "txt", "real", "full", "actual", "my", "puzzle",
    "y", "year",
];

/// A run of letters in lower case, or a run of digits.
#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Word(String),
    Number(u32),
}

fn pieces(name: &str) -> Vec<Piece> {
    let goes_on = |one: &u8, next: &u8| {
        (one.is_ascii_digit() && next.is_ascii_digit())
            || (one.is_ascii_alphabetic() && next.is_ascii_lowercase())
            || (one.is_ascii_uppercase() && next.is_ascii_uppercase())
    };
    let runs = name.as_bytes().chunk_by(goes_on).filter(|run| run[0].is_ascii_alphanumeric());
    let piece = |text: String| text.parse().map_or(Piece::Word(text), Piece::Number);
    runs.map(|run| piece(String::from_utf8_lossy(run).to_lowercase())).collect()
}

/// What the real input may be called, if an example's path is `example`.
pub fn real_names(example: &str) -> impl Iterator<Item = String> {
    let words = "(?i)(?<before>[-_.]?)(?:example|sample|test|demo|small)(?<plural>s?)(?:[-_]?\\d\\b)?(?<after>[-_]?)";
    let words = Regex::new(words).expect("the pattern is valid");
    let names = ["${before}input${plural}${after}", ""]
        .map(|word| words.replace_all(example, word).into_owned());
    names
        .into_iter()
        .filter(|name| !name.split('/').any(|step| step.is_empty() || step.starts_with('.')))
}

/// What one name of a folder or a file says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name {
    pub year: Option<u32>,
    pub day: Option<u32>,
    /// The day stands after a word for one, so it is no mere count.
    pub is_day_sure: bool,
    /// Given with a word for it, as in `part2`.
    pub part: Option<u32>,
    /// Any other number, or a letter after the day: the 2 of `day01b` and of `day01-2`.
    pub count: Option<u32>,
    pub is_example: bool,
    pub is_answer: bool,
    /// It has words that say none of this.
    pub has_other_words: bool,
}

impl Name {
    /// With `knows_day`, a folder above has given the day, so that a bare number is a count.
    pub fn of(text: &str, knows_day: bool) -> Self {
        let mut name = Self::default();
        let mut before = String::new();
        let all = pieces(text);
        let names_day = all
            .windows(2)
            .any(|pair| matches!(pair, [Piece::Word(word), Piece::Number(_)] if word == "day"));
        for piece in all {
            let is_after = |words: &[&str]| words.contains(&before.as_str());
            match &piece {
                Piece::Number(year) if YEARS.contains(year) => name.year = Some(*year),
                Piece::Number(part @ 1..=2) if is_after(&PART_WORDS) => name.part = Some(*part),
                Piece::Number(day)
                    if name.day.is_none()
                        && DAYS.contains(day)
                        && (is_after(&["day"]) || !(knows_day || names_day)) =>
                {
                    (name.day, name.is_day_sure) =
                        (Some(*day), is_after(&DAY_WORDS) || text.contains(&format!("0{day}")));
                }
                Piece::Number(count) => name.count = Some(*count),
                Piece::Word(word) => name.add_word(word, is_after(&PART_WORDS), knows_day),
            }
            before = if let Piece::Word(word) = piece { word } else { String::new() };
        }
        name
    }

    fn add_word(&mut self, word: &str, is_after_part: bool, knows_day: bool) {
        let ordinal = match word {
            "a" | "one" | "first" | "silver" => Some(1),
            "b" | "two" | "second" | "gold" => Some(2),
            _ => None,
        };
        match ordinal {
            Some(_) if is_after_part => self.part = ordinal,
            Some(_) if knows_day || self.day.is_some() => self.count = ordinal,
            _ if EXAMPLE_WORDS.contains(&word) => self.is_example = true,
            _ if [&INPUT_WORDS[..], &DAY_WORDS, &PART_WORDS].concat().contains(&word) => {}
            _ if role_words(word).first().is_some_and(|found| {
                found.role == Role::Answer && found.span.len() == word.len()
            }) =>
            {
                self.is_answer = true;
            }
            _ => self.has_other_words = true,
        }
    }

    /// What a path says, from its top folder down. Only its last name can have other words.
    pub fn of_path<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        names.into_iter().fold(Self::default(), |above, text| {
            let own = Self::of(text, above.day.is_some());
            let has_day = own.day.is_some() && (own.is_day_sure || !own.has_other_words);
            Self {
                year: own.year.or(above.year),
                day: if has_day { own.day } else { above.day },
                is_day_sure: if has_day { own.is_day_sure } else { above.is_day_sure },
                part: own.part.or(above.part),
                count: own.count,
                is_example: own.is_example || above.is_example,
                is_answer: own.is_answer || (above.is_answer && !above.has_other_words),
                has_other_words: own.has_other_words,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_examples_path_gives_the_real_inputs() {
        let paths = [
            ("day02/example.txt", "day02/input.txt"),
            ("data/examples/02.txt", "data/inputs/02.txt"),
            ("in/day2_test2.txt", "in/day2_input.txt in/day2.txt"),
            ("d2/test_input.txt", "d2/input_input.txt d2/input.txt"),
        ];
        for (example, due) in paths {
            assert_eq!(Vec::from_iter(real_names(example)).join(" "), due);
        }
    }

    #[test]
    fn a_path_gives_its_year_day_part_and_role() {
        let paths = [
            ("2021/day03/input.txt", "2021 3 - -"),
            ("inputs/03.txt", "- 3 - -"),
            ("src/Day03_test.txt", "- 3 - - example"),
            ("day3/example2.txt", "- 3 - 2 example"),
            ("aoc2020/d12_part2.py", "2020 12 2 -"),
            ("data/examples/01-2.txt", "- 1 - 2 example"),
            ("day07b.py", "- 7 - 2"),
            ("day07/partOne.js", "- 7 1 -"),
            ("outputs/day9.txt", "- 9 - - answer"),
            ("part1.py", "- - 1 -"),
            ("1234A.cpp", "- - - 1234"),
            ("round12/a.cpp", "- - - -"),
        ];
        for (path, due) in paths {
            let name = Name::of_path(path.split('/'));
            let numbers = [name.year, name.day, name.part, name.count]
                .map(|number| number.map_or("-".into(), |number| number.to_string()));
            let role = if name.is_example {
                " example"
            } else if name.is_answer {
                " answer"
            } else {
                ""
            };
            assert_eq!(numbers.join(" ") + role, due, "{path}");
        }
    }
}
