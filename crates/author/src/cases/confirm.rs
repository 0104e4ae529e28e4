//! Saves the inputs that searches find, makes them ordinary cases, and deletes cases.

use std::fs::File;
use std::path::PathBuf;

use judge_core::error::{Error, Result, shown};
use judge_core::files::{Blob, FileSet, Overwrite, hash_blob};
use judge_core::model::naming::UNCONFIRMED;
use judge_packages::{Case, Problem, find_cases};

use super::answers::{free_name, free_number, keep_shared_cases};

/// An input that is worth keeping.
pub struct Find<'a> {
    pub input: &'a Blob,
    pub answer: Option<&'a Blob>,
    pub args: &'a [String],
    /// It is known to be valid.
    pub is_confirmed: bool,
}

pub struct Saved {
    pub name: String,
    pub input: PathBuf,
    /// None, if it was there already.
    pub written: Vec<PathBuf>,
}

/// While it lives, no other judge takes a name among the problem's finds.
pub struct Saver<'a> {
    problem: &'a Problem,
    /// The finds that are kept for a package.
    kept: Vec<Case>,
    /// Where the finds go that were made from a private input, or else nothing.
    folder: &'static str,
    _lock: File,
}

impl<'a> Saver<'a> {
    pub fn open(problem: &'a Problem, is_private: bool) -> Result<Self> {
        let finds = &problem.origin.finds;
        let lock = FileSet::lock(finds)?;
        let kept = if *finds == problem.origin.dir { Vec::new() } else { find_cases(finds)?.cases };
        Ok(Self {
            problem,
            kept,
            folder: if is_private { "private/found/" } else { "" },
            _lock: lock,
        })
    }

    /// The names that start with `prefix` and are still free, in order.
    pub fn free_names(&self, prefix: &str) -> impl Iterator<Item = String> + use<> {
        let prefix = format!("{}{prefix}", self.folder);
        (free_number(self.problem, &prefix)..).map(move |number| format!("{prefix}{number}"))
    }

    /// Saves `find` as `name`, or under `unconfirmed/`, unless there is such a case already.
    pub fn save(&self, name: &str, find: &Find<'_>) -> Result<Saved> {
        let Problem { origin, cases, unconfirmed, .. } = self.problem;
        let lead = same_case(unconfirmed, find);
        let known = same_case(cases, find)
            .or(same_case(&self.kept, find))
            .or(lead.filter(|_| !find.is_confirmed));
        if let Some(case) = known {
            return Ok(Saved {
                name: case.name.clone(),
                input: case.input.clone(),
                written: Vec::new(),
            });
        }
        let name = if find.is_confirmed { name.into() } else { format!("{UNCONFIRMED}/{name}") };
        let mut files = FileSet::default();
        files.add_args(&origin.finds, &name, find.args);
        files.add_case(&origin.finds, &name, find.input, find.answer);
        if let Some(lead) = lead {
            files.remove(&lead.input);
        }
        let mut written = files.write(Overwrite::Never)?;
        if find.is_confirmed && origin.finds == origin.dir {
            written.extend(keep_shared_cases(self.problem)?);
        }
        Ok(Saved { input: origin.finds.join(format!("{name}.in")), name, written })
    }
}

/// The case that has the input of `find`, and an answer too if the find has one.
fn same_case<'a>(cases: &'a [Case], find: &Find<'_>) -> Option<&'a Case> {
    let hash = hash_blob(find.input).ok()?;
    let is_same =
        |old: Blob| old.len() == find.input.len() && hash_blob(&old).is_ok_and(|old| old == hash);
    let mut answered = cases.iter().filter(|case| case.answer.is_some() || find.answer.is_none());
    answered.find(|case| Blob::open(&case.input).is_ok_and(is_same))
}

/// Makes an unconfirmed case an ordinary one, under a new number if its name is taken.
pub fn confirm(problem: &Problem, case: &Case) -> Result<Saved> {
    let dir = &problem.origin.dir;
    if problem.origin.finds != *dir {
        let message = format!("judge adds no case to {}", problem.name);
        return Err(
            Error::usage(message).remedy(format!("copy {} into it yourself", shown(&case.input)))
        );
    }
    let _lock = FileSet::lock(dir)?;
    let mut name = case.name[UNCONFIRMED.len() + 1..].to_owned();
    if problem.cases.iter().any(|other| other.name == name)
        || dir.join(format!("{name}.in")).exists()
    {
        name = free_name(problem, name.trim_end_matches(|last: char| last.is_ascii_digit()));
    }

    let mut files = FileSet::default();
    files.keep_private(dir, &name);
    files.add_args(dir, &name, &case.extras().args);
    if let Some(answer) = &case.answer {
        files.copy(answer, dir.join(format!("{name}.out")));
    }
    let input = dir.join(format!("{name}.in"));
    files.copy(&case.input, input.clone());
    remove_files_of(case, &mut files);
    let written = [files.write(Overwrite::Never)?, keep_shared_cases(problem)?].concat();
    Ok(Saved { name, input, written })
}

/// Deletes `cases`, or none of them. Returns their inputs and answers.
pub fn remove(problem: &Problem, cases: &[&Case]) -> Result<Vec<PathBuf>> {
    let mut files = FileSet::default();
    for case in cases {
        let (why, remedy) = match &case.extras().kept_in {
            Some(file) => {
                (format!("is kept in {}", shown(file)), "delete it in the tool that keeps it")
            }
            None if problem.origin.is_read_only
                && !case.input.starts_with(&problem.origin.finds) =>
            {
                ("belongs to another tool's package".into(), "delete it yourself")
            }
            None if case.is_generated() => {
                ("is generated".into(), "take its command out of problem.toml")
            }
            None => {
                remove_files_of(case, &mut files);
                continue;
            }
        };
        return Err(Error::usage(format!("the case {} {why}", case.name)).remedy(remedy));
    }
    files.write(Overwrite::Never)?;
    Ok(cases.iter().flat_map(|case| case.files()).cloned().collect())
}

fn remove_files_of(case: &Case, files: &mut FileSet) {
    case.files().for_each(|file| files.remove(file));
}
