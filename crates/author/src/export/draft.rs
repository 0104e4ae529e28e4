//! A package while its parts are being added.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use judge_core::error::{Error, Result, shown};
use judge_core::files::{FileSet, entries, is_clutter, is_executable, name_of};
use judge_core::model::naming::is_private_file;
use judge_engine::run::{Prepared, Session};
use judge_packages::{PackageKind, Problem, Rules};
use serde_json::Value;

use super::rehearsal::Rehearsal;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    Kattis,
    Bapctools,
    Domjudge,
}

/// What the user asks of an export.
#[derive(Clone, Copy)]
pub struct Request {
    pub to: Destination,
    pub takes_private: bool,
}

/// Of the problem package format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    Legacy,
    /// As problemtools reads it: the newer names and `problem.yaml`, with the legacy `data/` and `submissions/`.
    Draft,
    Current,
}

impl Destination {
    /// Those to try, with the one that it reads best first.
    pub(super) fn versions(self) -> &'static [Version] {
        match self {
            Self::Kattis => &[Version::Legacy, Version::Draft, Version::Current],
            Self::Bapctools => &[Version::Current],
            Self::Domjudge => &[Version::Legacy],
        }
    }
}

impl Version {
    pub fn name(self) -> &'static str {
        match self {
            Self::Legacy => "legacy",
            Self::Draft => "2023-07-draft",
            Self::Current => "2025-09",
        }
    }
}

pub struct Draft<'a> {
    pub session: &'a Session<'a>,
    pub prepared: &'a Prepared<'a>,
    pub rehearsal: &'a Rehearsal,
    pub problem: &'a Problem,
    pub rules: &'a Rules,
    pub to: Destination,
    pub version: Version,
    pub takes_private: bool,
    /// Their paths start from the package's folder.
    pub files: FileSet,
    /// The problem's own files and folders that have gone in.
    pub used: HashSet<PathBuf>,
    pub layout: Layout,
    pub notes: Vec<String>,
    /// What the package cannot express.
    pub refusals: Vec<String>,
}

/// Where things went.
#[derive(Default)]
pub struct Layout {
    /// Each case's own name, and the path from `data/` of one copy of it.
    pub cases: Vec<(String, String)>,
    /// The same for each group.
    pub groups: BTreeMap<String, String>,
    /// The same for each solution, from `submissions/`.
    pub solutions: BTreeMap<String, String>,
    /// The paths of the files that the statement may take in, from its folder.
    pub beside_statement: HashSet<String>,
    /// The cases of each group that is worth nothing.
    pub worthless: Vec<Vec<String>>,
}

impl<'a> Draft<'a> {
    pub fn new(
        session: &'a Session<'a>,
        prepared: &'a Prepared<'a>,
        rehearsal: &'a Rehearsal,
        Request { to, takes_private }: Request,
        version: Version,
    ) -> Self {
        let (problem, rules) = (&*prepared.selection.problem, &prepared.selection.rules);
        let (files, used, layout, notes, refusals) = Default::default();
        Self {
            session,
            prepared,
            rehearsal,
            problem,
            rules,
            to,
            version,
            takes_private,
            files,
            used,
            layout,
            notes,
            refusals,
        }
    }

    /// Whether groups are described by `testdata.yaml`, and expectations by folders alone.
    pub fn has_legacy_data(&self) -> bool {
        self.version != Version::Current
    }

    /// Whether the problem is such a package already, so that its programs can stay as they are.
    pub fn is_from_package(&self) -> bool {
        self.problem.origin.format == PackageKind::Kattis
    }

    /// Copies a file or a folder, with the values of the problem's constants filled in.
    pub fn copy(&mut self, from: &Path, to: &Path) {
        self.used.insert(from.into());
        if from.is_dir() {
            let inside = entries(from)
                .into_iter()
                .filter(|path| !is_clutter(&name_of(path)) && path.exists());
            // A link to a folder above would never end.
            for path in inside.filter(|path| {
                !(path.is_symlink() && path.canonicalize().is_ok_and(|real| from.starts_with(real)))
            }) {
                self.copy(&path, &to.join(name_of(&path)));
            }
            return;
        }
        if !self.takes_private && is_private_file(from, &self.problem.origin.dir) {
            return self
                .refuse(format!("the private file {}, unless you pass --private", shown(from)));
        }
        let overlay = self.problem.overlay.as_ref().filter(|overlay| !overlay.constants.is_empty());
        match overlay.and_then(|overlay| Some((overlay, std::fs::read_to_string(from).ok()?))) {
            Some((overlay, text)) => {
                let in_latex = |text: String, (name, value): (&String, &String)| {
                    text.replace(&format!("\\constant{{{name}}}"), value)
                };
                let text = overlay.constants.iter().fold(overlay.substitute(&text), in_latex);
                if is_executable(from) {
                    self.files.add_script(to.into(), &text)
                } else {
                    self.files.add(to.into(), text.as_str())
                }
            }
            None => self.files.copy(from, to.into()),
        }
    }

    pub fn is_for_domjudge(&self) -> bool {
        self.to == Destination::Domjudge
    }

    pub fn refuse(&mut self, what: impl Into<String>) {
        let what = what.into();
        if !self.refusals.contains(&what) {
            self.refusals.push(what);
        }
    }

    pub fn add_yaml(&mut self, path: &str, value: Value) -> Result<()> {
        if let Some(text) = yaml(value)? {
            self.files.add(path.into(), text.as_str());
        }
        Ok(())
    }
}

/// Without the keys that are null or empty; and nothing, if that is all of them.
pub fn yaml(value: Value) -> Result<Option<String>> {
    let text = without_blanks(value).map(|value| serde_saphyr::to_string(&value));
    text.transpose().map_err(|error| Error::judge(format!("cannot write YAML: {error}")))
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
