//! The words in a path that mean "input" or "answer", wherever they stand.

use std::ops::Range;

use super::naming::Role;

/// These count even inside a longer run of letters, as in `sampleinput`.
const LONG_WORDS: [(&str, Role); 5] = [
    ("input", Role::Input),
    ("output", Role::Answer),
    ("answer", Role::Answer),
    ("expected", Role::Answer),
    ("result", Role::Answer),
];
const INPUT_WORDS: [&str; 6] = ["in", "inp", "stdin", "dat", "data", "i"];
const ANSWER_WORDS: [&str; 15] = [
    "out", "ou", "stdout", "ans", "sol", "solution", "res", "exp", "ok", "cor", "corr", "correct",
    "diff", "o", "a",
];
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

#[derive(Clone, Debug, PartialEq)]
pub struct RoleWord {
    pub role: Role,
    /// Where it is in the path.
    pub span: Range<usize>,
}

/// The role words in `path`, in order. Neighbours that mean the same, as in `expected_output`, are one.
pub fn role_words(path: &str) -> Vec<RoleWord> {
    let lower = path.to_ascii_lowercase();
    let mut words: Vec<RoleWord> = Vec::new();
    for run in letter_runs(path) {
        let Some(word) = role_word(&lower, run) else { continue };
        match words.last_mut() {
            Some(last)
                if last.role == word.role
                    && ["", "_", "-", " "].contains(&&path[last.span.end..word.span.start]) =>
            {
                last.span.end = word.span.end;
            }
            _ => words.push(word),
        }
    }
    words
}

/// The runs of ASCII letters. A capital after a small letter starts a new one.
fn letter_runs(path: &str) -> Vec<Range<usize>> {
    let goes_on = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let mut runs = Vec::new();
    let mut start = 0;
    for run in path.as_bytes().chunk_by(goes_on) {
        if run[0].is_ascii_alphabetic() {
            runs.push(start..start + run.len());
        }
        start += run.len();
    }
    runs
}

fn role_word(lower: &str, run: Range<usize>) -> Option<RoleWord> {
    let text = &lower[run.clone()];
    for (word, role) in LONG_WORDS {
        if let Some(at) = text.find(word) {
            let is_plural = &text[at + word.len()..] == "s";
            let start = run.start + at;
            return Some(RoleWord {
                role,
                span: start..start + word.len() + usize::from(is_plural),
            });
        }
    }
    // A lone letter is far more often a name, unless it starts an extension.
    let starts_extension =
        lower[..run.start].ends_with('.') && !lower[run.end..].contains(['.', '/']);
    if text.len() == 1 && !starts_extension {
        return None;
    }
    if INPUT_WORDS.contains(&text) {
        Some(RoleWord { role: Role::Input, span: run })
    } else {
        ANSWER_WORDS.contains(&text).then_some(RoleWord { role: Role::Answer, span: run })
    }
}

/// `path` without the word at `span`, and without the separator that set it off.
pub fn without_word(path: &str, span: &Range<usize>) -> String {
    let mut before = &path[..span.start];
    let mut after = &path[span.end..];
    let ends_a_word = after.is_empty() || after.starts_with(SEPARATORS) || after.starts_with('/');
    if ends_a_word && before.ends_with(SEPARATORS) {
        before = &before[..before.len() - 1];
    } else if ends_a_word && !after.is_empty() && (before.is_empty() || before.ends_with('/')) {
        after = &after[1..];
    }
    format!("{before}{after}")
}
