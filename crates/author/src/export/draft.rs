//! A package while its parts are being added.

use judge_core::error::{Error, Result};
use judge_core::files::FileSet;
use judge_engine::run::{Prepared, Session};
use judge_packages::{Problem, Rules};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    /// The problem package format, version 2025-09
    Kattis,
    /// The legacy format, with DOMjudge's additions
    Domjudge,
}

pub struct Draft<'a> {
    pub session: &'a Session<'a>,
    pub prepared: &'a Prepared<'a>,
    pub problem: &'a Problem,
    pub rules: &'a Rules,
    pub to: Destination,
    /// Their paths start from the package's folder.
    pub files: FileSet,
    pub notes: Vec<String>,
    /// What the package cannot express.
    pub refusals: Vec<String>,
}

impl Draft<'_> {
    pub fn is_for_domjudge(&self) -> bool {
        self.to == Destination::Domjudge
    }

    pub fn refuse(&mut self, what: impl Into<String>) {
        let what = what.into();
        if !self.refusals.contains(&what) {
            self.refusals.push(what);
        }
    }

    /// Without the keys that are null or empty; and no file, if that is all of them.
    pub fn add_yaml(&mut self, path: &str, value: Value) -> Result<()> {
        let Some(value) = without_blanks(value) else { return Ok(()) };
        let text = serde_saphyr::to_string(&value)
            .map_err(|error| Error::judge(format!("cannot write {path}: {error}")))?;
        self.files.add(path.into(), text.as_str());
        Ok(())
    }
}

fn without_blanks(value: Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::Array(items) if items.is_empty() => None,
        Value::Object(fields) => {
            let kept =
                fields.into_iter().filter_map(|(key, value)| Some((key, without_blanks(value)?)));
            Some(kept.collect::<serde_json::Map<_, _>>())
                .filter(|kept| !kept.is_empty())
                .map(Value::Object)
        }
        other => Some(other),
    }
}

/// `name`, with only the characters that a package's file may have.
pub fn plain_name(name: &str) -> String {
    let letter = |letter: char| match letter {
        '/' => '-',
        _ if letter.is_ascii_alphanumeric() || "_-".contains(letter) => letter,
        _ => '_',
    };
    let name: String = name.chars().map(letter).collect();
    if name.starts_with(|first: char| first.is_ascii_alphanumeric()) {
        name
    } else {
        format!("x{name}")
    }
}

/// Plain names that all differ, and that a package sorts in this order. They are numbered if they must be.
pub fn ordered_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: Vec<_> = names.map(plain_name).collect();
    if names.is_sorted_by(|a, b| a < b && format!("{a}.in") < format!("{b}.in")) {
        return names;
    }
    let width = names.len().to_string().len();
    (1..).zip(names).map(|(number, name)| format!("{number:0width$}-{name}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_numbered_only_to_keep_their_order_or_to_keep_them_apart() {
        assert_eq!(ordered_names(["edge/a b", "large/1"].into_iter()), ["edge-a_b", "large-1"]);
        assert_eq!(ordered_names(["9", "10"].into_iter()), ["1-9", "2-10"]);
        assert_eq!(ordered_names(["a/b", "a-b"].into_iter()), ["1-a-b", "2-a-b"]);
    }
}
