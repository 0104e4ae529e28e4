//! The lists of words in `lists.txt`.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

pub static LISTS: LazyLock<HashMap<&str, HashSet<&str>>> = LazyLock::new(|| {
    let lists = entries(include_str!("lists.txt")).filter_map(|entry| entry.split_once(':'));
    lists.map(|(name, words)| (name, words.split_whitespace().collect())).collect()
});

pub fn is_listed(word: &str, list: &str) -> bool {
    LISTS[list].contains(word)
}

/// The entries of a table, without its comments. An entry goes on in the lines that are indented.
pub fn entries(file: &str) -> impl Iterator<Item = &str> {
    let line_starts = file.match_indices('\n').map(|(at, _)| at + 1);
    let starts: Vec<_> =
        [0].into_iter().chain(line_starts.filter(|at| !file[*at..].starts_with(' '))).collect();
    let all = (1..starts.len()).map(move |next| file[starts[next - 1]..starts[next]].trim());
    all.filter(|entry| !entry.is_empty() && !entry.starts_with('#'))
}
