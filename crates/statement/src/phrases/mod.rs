//! The stock phrases of statements, and what each says. They are in the text files here, whose
//! notation `pattern` describes.

mod meaning;
mod pattern;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use meaning::{Found, IT, meaning};
use pattern::{Macros, Pattern, Vocabulary};

use crate::lists::{LISTS, entries};
use crate::text::Token;

const FILES: [&str; 4] = [
    include_str!("parts.txt"),
    include_str!("lines.txt"),
    include_str!("rules.txt"),
    include_str!("page.txt"),
];

/// Under each heading, the phrases with their meanings, in the order that they are looked for.
static PHRASES: LazyLock<HashMap<&str, Vec<(&str, Pattern)>>> = LazyLock::new(|| {
    let mut phrases = HashMap::<_, Vec<_>>::new();
    let lists = LISTS
        .iter()
        .map(|(name, words)| (*name, Pattern::words(words.iter().copied().collect()).into()));
    let mut macros: Macros = lists.collect();
    let mut heading = "";
    for entry in FILES.into_iter().flat_map(entries) {
        if let Some((meaning, phrase)) = entry.split_once(" :: ") {
            phrases
                .entry(heading)
                .or_default()
                .push((meaning.trim(), Pattern::parse(phrase, &macros)));
        } else if let Some((name, phrase)) =
            entry.strip_prefix('<').and_then(|entry| entry.split_once("> ="))
        {
            macros.insert(name, Pattern::parse(phrase, &macros).into());
        } else {
            heading = entry.trim_matches(['[', ']']);
        }
    }
    phrases
});

/// The phrases under `heading` in `tokens`, from left to right. Each is as long as it can be, and
/// is made of tokens that were not `used`, which they then are.
pub fn find(heading: &str, tokens: &[Token], used: &mut [bool]) -> Vec<Found> {
    let mut all = Vec::new();
    let vocabulary = Vocabulary::of(tokens);
    let phrases = PHRASES[heading].iter();
    for (meaning, pattern) in phrases.filter(|(_, pattern)| pattern.may_be_in(vocabulary)) {
        let mut start = 0;
        while start < tokens.len() {
            let Some((end, captures)) = pattern.longest_at(tokens, used, start) else {
                start += 1;
                continue;
            };
            used[start..end].fill(true);
            all.push(Found { meaning, at: start..end, captures });
            start = end;
        }
    }
    all.sort_by_key(|found| found.at.start);
    all
}

/// As [`find`], in a sentence of which nothing is used.
pub fn find_in(heading: &str, tokens: &[Token]) -> Vec<Found> {
    find(heading, tokens, &mut vec![false; tokens.len()])
}

/// Whether `tokens` have the phrase under `heading` that means `wanted`.
pub fn has_phrase(heading: &str, wanted: &str, tokens: &[Token]) -> bool {
    let unused = vec![false; tokens.len()];
    let mut patterns = PHRASES[heading].iter().filter(|(meaning, _)| *meaning == wanted);
    let vocabulary = Vocabulary::of(tokens);
    patterns.any(|(_, pattern)| {
        pattern.may_be_in(vocabulary)
            && (0..tokens.len()).any(|start| pattern.longest_at(tokens, &unused, start).is_some())
    })
}
