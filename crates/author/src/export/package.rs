//! A finished package or contest, and how it is written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use judge_core::cancel::Cancel;
use judge_core::error::{Error, Result, shown};
use judge_core::files::{
    FileSet, Overwrite, entries, extension_of, is_clutter, name_of, relative, stem_of,
};
use judge_core::model::words;

use super::draft::{Destination, Draft};
use super::settings::Uuid;

/// What these say is in the package in another form.
const SETTINGS: [&str; 11] = [
    "problem.toml",
    "input.format",
    "remembered.toml",
    "problem.yaml",
    "domjudge-problem.ini",
    "testdata.yaml",
    "test_group.yaml",
    "submissions.yaml",
    "problem.xml",
    "task.yaml",
    "problem.json",
];

pub struct Package {
    pub(super) files: FileSet,
    /// The new uuids, which the problems keep once the package is written.
    pub(super) to_keep: Vec<Uuid>,
    /// A zip of it has one folder at its top.
    pub(super) is_wrapped: bool,
    /// What whoever gets the package should know.
    pub notes: Vec<String>,
    pub cases: usize,
    pub(super) title: String,
    pub(super) seconds: f64,
}

impl Package {
    pub(super) fn of(mut draft: Draft<'_>, uuid: Uuid) -> Self {
        let unused = unused_files(&draft);
        if !unused.is_empty() {
            draft.notes.push(format!("these are not in the package: {}", unused.join(", ")));
        }
        Self {
            title: draft.problem.title.clone().unwrap_or_else(|| draft.problem.name.clone()),
            seconds: draft.prepared.time_limit.as_secs_f64(),
            is_wrapped: draft.to != Destination::Domjudge,
            cases: draft.prepared.cases.len(),
            files: draft.files,
            notes: draft.notes,
            to_keep: vec![uuid],
        }
    }

    /// To a zip if `path` ends so, and else to a folder.
    pub fn write(
        self,
        path: &Path,
        overwrite: Overwrite,
        cancel: Cancel<'_>,
    ) -> Result<Vec<PathBuf>> {
        let files = if extension_of(path).eq_ignore_ascii_case("zip") {
            let top = if self.is_wrapped { stem_of(path) } else { String::new() };
            FileSet::of(path, self.files.inside(top.as_ref()).zipped(cancel)?)
        } else {
            let files = self.files.inside(path);
            let strays: Vec<_> =
                files.others_in(path).take(1000).map(|stray| shown(&stray)).collect();
            if !strays.is_empty() {
                let message = format!(
                    "these files are there already, and would become part of the package: {}",
                    words::some_of(&strays)
                );
                return Err(Error::usage(message).remedy("name a new folder, or delete them"));
            }
            files
        };
        let mut written = files.write_unless_cancelled(overwrite, cancel)?;
        for uuid in self.to_keep.iter().filter(|_| !cancel()) {
            written.extend(uuid.keep()?);
        }
        Ok(written)
    }
}

/// The problem's files that nothing was made of. A folder stands for all that is in it.
fn unused_files(draft: &Draft<'_>) -> Vec<String> {
    const MOST_NAMED: usize = 30;
    let problem = draft.problem;
    let tests = problem.self_tests.iter().map(|test| &test.case);
    let cases =
        problem.cases.iter().chain(&problem.unconfirmed).chain(tests).flat_map(|case| case.files());
    let outputs = problem.self_tests.iter().flat_map(|test| &test.output);
    let solutions = problem.solutions.iter().map(|solution| &solution.path);
    let known: HashSet<&Path> = draft
        .used
        .iter()
        .chain(cases)
        .chain(outputs)
        .chain(solutions)
        .map(PathBuf::as_path)
        .collect();
    let holders: HashSet<&Path> = known.iter().flat_map(|path| path.ancestors()).collect();
    let (mut unused, mut folders) = (Vec::new(), vec![problem.origin.dir.clone()]);
    while let Some(folder) = folders.pop() {
        for path in entries(&folder).into_iter().filter(|path| !known.contains(path.as_path())) {
            let name = name_of(&path);
            if holders.contains(path.as_path()) {
                folders.push(path);
            } else if !is_clutter(&name)
                && !SETTINGS.contains(&name.as_str())
                && extension_of(&path) != "args"
            {
                unused.push(
                    relative(&path, &problem.origin.dir) + if path.is_dir() { "/" } else { "" },
                );
            }
        }
    }
    if unused.len() > MOST_NAMED {
        let more = unused.split_off(MOST_NAMED).len();
        unused.push(format!("and {more} more"));
    }
    unused
}
