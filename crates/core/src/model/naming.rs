//! What a file's name says about its part in a case.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Role {
    Input,
    Answer,
}

/// An input pairs only with an answer that is named in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scheme {
    /// `1.in`, `1.out`, `1.ans`, `1.a`, `1.in.txt`
    Extension,
    /// `I.1`, `O.1`
    Letter,
    /// `input0.txt`, `output0.txt`
    Prefix,
    /// `in/1.txt`, `out/1.txt`
    Folder,
}

/// The role, scheme and case name of a file, going by its own name alone.
pub fn classify(file: &str) -> Option<(Role, Scheme, &str)> {
    let bare = strip_suffix(file, ".txt").unwrap_or(file);
    let extensions = [
        (".in", Role::Input),
        (".out", Role::Answer),
        (".ans", Role::Answer),
        (".a", Role::Answer),
    ];
    if let Some((stem, role)) =
        extensions.iter().find_map(|(end, role)| Some((strip_suffix(bare, end)?, *role)))
    {
        return Some((role, Scheme::Extension, stem));
    }
    let numbered =
        |rest: &&str| rest.starts_with(|c: char| c.is_ascii_digit()) && !rest.contains('.');
    for (start, role) in [("I.", Role::Input), ("O.", Role::Answer)] {
        if let Some(number) = strip_prefix(bare, start).filter(numbered) {
            return Some((role, Scheme::Letter, number));
        }
    }
    let prefixes = [("input", Role::Input), ("output", Role::Answer), ("answer", Role::Answer)];
    let (rest, role) =
        prefixes.iter().find_map(|(start, role)| Some((strip_prefix(bare, start)?, *role)))?;
    let label = rest.trim_start_matches(['_', '-', '.', ' ']);
    let is_text = bare.len() < file.len() && (rest.is_empty() || label.len() < rest.len());
    let name = if label.is_empty() { "input" } else { label };
    (numbered(&label) || is_text).then_some((role, Scheme::Prefix, name))
}

/// The part that a file plays in a case, going by its own name alone.
pub fn role_of(file: &str) -> Option<Role> {
    classify(file).map(|(role, ..)| role)
}

/// The extensions of sources in the languages that contests offer, declared or not.
const SOURCE_EXTENSIONS: &[&str] = &[
    "ada", "adb", "bash", "c", "c++", "cc", "cjs", "clj", "cob", "cpp", "cr", "cs", "cxx", "d",
    "dart", "dpr", "erl", "ex", "exs", "f90", "fs", "go", "h", "hh", "hpp", "hs", "java", "jl",
    "js", "kt", "lisp", "lua", "mjs", "ml", "nim", "pas", "php", "pl", "pp", "py", "py2", "py3",
    "pypy", "r", "rb", "rkt", "rs", "scala", "scm", "sh", "swift", "ts", "v", "vb", "zig",
];

pub fn is_source(file: &str) -> bool {
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    SOURCE_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// What to call a case beside the source with this `stem`. After a digit, its number needs a separator.
pub fn first_case_of(stem: &str) -> String {
    let separator = if stem.ends_with(|last: char| last.is_ascii_digit()) { "-" } else { "" };
    format!("{stem}{separator}1")
}

/// The folder of the inputs that rest on guessed rules, and so count for nothing.
pub const UNCONFIRMED: &str = "unconfirmed";

pub fn is_unconfirmed(case: &str) -> bool {
    case.split_once('/').is_some_and(|(folder, _)| folder == UNCONFIRMED)
}

/// Whether a case's input is kept out of git, and so may be absent.
pub fn is_private(case: &str) -> bool {
    case.split('/').rev().skip(1).any(|folder| folder == "private")
}

/// Whether `file` is, or is a link to, one in a `private/` folder of the problem in `dir`.
pub fn is_private_file(file: &Path, dir: &Path) -> bool {
    let (Ok(file), Ok(dir)) = (file.canonicalize(), dir.canonicalize()) else { return false };
    file.strip_prefix(dir).is_ok_and(|inside| is_private(&inside.to_string_lossy()))
}

/// The role that a folder's name gives the files in it.
pub fn folder_role(folder: &str) -> Option<Role> {
    match folder.to_ascii_lowercase().as_str() {
        "in" | "input" | "inputs" => Some(Role::Input),
        "out" | "output" | "outputs" | "ans" | "answers" => Some(Role::Answer),
        _ => None,
    }
}

fn strip_suffix<'a>(text: &'a str, end: &str) -> Option<&'a str> {
    let (rest, tail) = text.split_at_checked(text.len().checked_sub(end.len())?)?;
    (tail.eq_ignore_ascii_case(end) && !rest.is_empty()).then_some(rest)
}

fn strip_prefix<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(start.len())?;
    head.eq_ignore_ascii_case(start).then_some(rest)
}

pub fn is_sample(case: &str) -> bool {
    case.split('/')
        .any(|part| ["sample", "example"].iter().any(|start| strip_prefix(part, start).is_some()))
}

/// Sorts samples first, then names in natural order: 1, 2, 10.
pub fn order_key(name: &str) -> Vec<u8> {
    let mut key = vec![u8::from(!is_sample(name))];
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|digit| **digit == b'0').count()..];
            key.extend([b'0', digits.len().min(255) as u8].iter().chain(digits));
        } else {
            key.extend(run.iter().map(u8::to_ascii_lowercase));
        }
    }
    key.push(0);
    key.extend(name.bytes());
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn programs_and_notes_are_no_cases() {
        for file in [
            "input.rs",
            "input_gen.py",
            "output",
            "inputs.txt",
            "notes.txt",
            "i.py",
            ".in",
            "main",
            "input1.py",
        ] {
            assert_eq!(classify(file), None, "{file}");
        }
    }

    #[test]
    fn samples_come_first_then_natural_order() {
        let sorted = ["sample", "sample2", "1", "02", "2", "10", "a/9", "a/10", "B"];
        let mut names = sorted;
        names.reverse();
        names.sort_by_key(|name| order_key(name));
        assert_eq!(names, sorted);
    }
}
