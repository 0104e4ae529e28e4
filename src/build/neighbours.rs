//! Finds the files that a source may use, where no compiler lists them: those that it names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::Languages;
use crate::files::{is_clutter, name_of, stem_of};
use crate::sandbox::Policy;

/// How much of each folder is searched.
const MAX_ENTRIES: usize = 5000;
const MAX_DEPTH: usize = 6;

pub use crate::files::source_text;

/// Whether `word` stands in `text` as a whole word.
pub fn mentions(text: &str, word: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    !word.is_empty()
        && text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(in_word) && !text[at + word.len()..].starts_with(in_word)
        })
}

/// The quoted strings in `text` that could be paths.
pub fn quoted_paths(text: &str) -> impl Iterator<Item = &str> {
    let quoted = text.lines().flat_map(|line| {
        ['"', '\''].into_iter().flat_map(|quote| line.split(quote).skip(1).step_by(2))
    });
    quoted.filter(|string| {
        (2..256).contains(&string.len())
            && string.contains(['.', '/'])
            && string.contains(char::is_alphanumeric)
    })
}

/// `sources`, the first of which is the main one, and the files under `folders` that are named in
/// them or in each other: by stem, by their folder, or by a quoted path.
pub fn used_by(
    sources: &[PathBuf],
    folders: &[PathBuf],
    policy: &Policy,
    languages: &Languages,
) -> Vec<PathBuf> {
    let (main, main_stem) = (&sources[0], stem_of(&sources[0]));
    let mut candidates: BTreeSet<PathBuf> =
        folders.iter().flat_map(|folder| files_under(folder, policy)).collect();
    let (mut used, mut next) = (sources.to_vec(), 0);
    while let Some(file) = used.get(next).cloned() {
        next += 1;
        let text = source_text(&file);
        let is_named = |candidate: &PathBuf| {
            let stem = stem_of(candidate);
            // Programs of one name in several languages are each other's rivals, not parts.
            let is_rival = stem == main_stem
                && candidate.parent() == main.parent()
                && languages.of(candidate).is_some();
            // A module in a folder may be loaded by a computed name. The folder of variants is no module.
            let folder = candidate
                .parent()
                .filter(|folder| !main.starts_with(folder))
                .map(name_of)
                .filter(|name| *name != main_stem);
            let is_companion =
                stem == main_stem && !is_rival && !crate::files::is_executable(candidate);
            let names = if is_rival {
                vec![name_of(candidate)]
            } else {
                [stem.replace('_', "-"), stem].into_iter().chain(folder).collect()
            };
            is_companion || names.iter().any(|name| mentions(&text, name))
        };
        let by_path = quoted_paths(&text)
            .filter_map(|quoted| file.parent()?.join(quoted).canonicalize().ok());
        let by_path = by_path.filter(|path| {
            path.is_file() && !path.starts_with("/proc") && !path.starts_with("/sys")
        });
        let named: Vec<_> = candidates
            .iter()
            .filter(|candidate| is_named(candidate))
            .cloned()
            .chain(by_path)
            .collect();
        for path in named {
            candidates.remove(&path);
            if !used.contains(&path) {
                used.push(path);
            }
        }
    }
    used
}

/// The files below `folder` that a run could read, without build products and clutter.
pub fn files_under(folder: &Path, policy: &Policy) -> Vec<PathBuf> {
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(is_clutter(&name)
                || name == "target"
                || (entry.file_type().is_dir() && !policy.allows(entry.path())))
    };
    let walk = |depth| {
        let entries = walkdir::WalkDir::new(folder)
            .follow_links(true)
            .max_depth(depth)
            .into_iter()
            .filter_entry(wanted);
        entries.flatten().take(MAX_ENTRIES).collect::<Vec<_>>()
    };
    let mut found = walk(MAX_DEPTH);
    if found.len() == MAX_ENTRIES {
        found.extend(walk(1));
    }
    let files = found
        .into_iter()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path);
    let mut files: Vec<_> = files.filter(|file| policy.allows(file)).collect();
    files.sort();
    files
}
