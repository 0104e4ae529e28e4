//! The answers and arguments that belong to an input, going by the names of the files beside it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::paths::{entries, is_program, name_of};
use crate::model::naming::{Role, Scheme, classify};
use crate::model::role_words::role_words;

/// How a case's files are named, and its own name.
type CaseName = (Scheme, String);

pub fn companions_of<'a>(inputs: impl Iterator<Item = &'a Path>) -> BTreeSet<PathBuf> {
    let mut folders = HashMap::<_, HashSet<_>>::new();
    for input in inputs {
        folders.entry(input.parent().unwrap_or(input)).or_default().extend(case_of_input(input));
    }
    let in_lower_case = |(scheme, stem): &CaseName| (*scheme, stem.to_lowercase());
    let mut companions = BTreeSet::new();
    for (folder, wanted) in folders.into_iter().filter(|(_, wanted)| !wanted.is_empty()) {
        let files = entries(folder);
        let all: HashSet<_> = files.iter().filter_map(|file| case_of_input(file)).collect();
        let alike: HashSet<_> = wanted.iter().map(in_lower_case).collect();
        // `A.out` is the answer to `a.in`, unless there is an `A.in`.
        let is_wanted = |case: CaseName| {
            wanted.contains(&case)
                || (!all.contains(&case) && alike.contains(&in_lower_case(&case)))
        };
        let belongs = |file: &PathBuf| {
            case_of_companion(file).is_some_and(is_wanted) && file.is_file() && !is_program(file)
        };
        companions.extend(files.into_iter().filter(belongs));
    }
    companions
}

fn case_of_input(file: &Path) -> Option<CaseName> {
    match classify(&name_of(file))? {
        (Role::Input, scheme, stem) => Some((scheme, stem.into())),
        _ => None,
    }
}

fn case_of_companion(file: &Path) -> Option<CaseName> {
    let name = name_of(file);
    if let Some((role, scheme, stem)) = classify(&name) {
        return (role == Role::Answer).then(|| (scheme, stem.into()));
    }
    let (stem, extension) = name.rsplit_once('.')?;
    let extension = extension.to_lowercase();
    let names_an_answer = role_words(&extension)
        .last()
        .is_some_and(|word| word.role == Role::Answer && word.span == (0..extension.len()));
    (extension == "args" || (names_an_answer && extension != "o"))
        .then(|| (Scheme::Extension, stem.into()))
}
