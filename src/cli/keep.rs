//! Keeps the inputs that `stress`, `scale` and `harden` find.

use std::path::PathBuf;

use super::context::Context;
use crate::author::{FileSet, Overwrite, keep_shared_cases};
use crate::error::Result;
use crate::files::{Blob, Part};
use crate::problem::{Case, Problem};

/// Where a problem's new cases go. A package is not written into, so its finds go to the cache.
pub struct CaseHome<'a> {
    problem: &'a Problem,
    pub dir: PathBuf,
    /// It is the problem's own folder.
    pub is_own: bool,
}

impl<'a> CaseHome<'a> {
    pub fn of(context: &Context<'_>, problem: &'a Problem) -> Result<Self> {
        let nearest = problem.origin.dir.ancestors().find(|folder| folder.exists());
        let is_writable = nearest
            .is_some_and(|folder| rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok());
        let is_own = is_writable && !problem.origin.is_read_only;
        let dir = if is_own { problem.origin.dir.clone() } else { aside(context, problem)? };
        Ok(Self { problem, dir, is_own })
    }

    /// Returns the files that it wrote.
    pub fn write(&self, file_set: FileSet) -> Result<Vec<PathBuf>> {
        let mut written =
            file_set.write(if self.is_own { Overwrite::Never } else { Overwrite::Always })?;
        if self.is_own && !written.is_empty() {
            written.extend(keep_shared_cases(self.problem)?);
        }
        Ok(written)
    }
}

/// The case that has `input` already, and an answer too if there is one to give it.
pub fn same_case<'a>(
    problem: &'a Problem,
    input: &Blob,
    answer: Option<&Blob>,
) -> Result<Option<&'a Case>> {
    let bytes = input.to_vec()?;
    let is_same =
        |old: Blob| old.len() == input.len() && old.to_vec().is_ok_and(|old| old == bytes);
    let mut cases = problem.cases.iter().filter(|case| case.answer.is_some() || answer.is_none());
    Ok(cases.find(|case| Blob::open(&case.input).is_ok_and(is_same)))
}

/// Keeps `input` where it is no case, and returns its path.
pub fn set_aside(
    context: &Context<'_>,
    problem: &Problem,
    name: &str,
    input: &Blob,
) -> Result<PathBuf> {
    let path = aside(context, problem)?.join(format!("{name}.in"));
    let mut file_set = FileSet::default();
    file_set.add(path.clone(), input.clone());
    file_set.write(Overwrite::Always).map(|_| path)
}

fn aside(context: &Context<'_>, problem: &Problem) -> Result<PathBuf> {
    Ok(context.store.folder(Part::Stress)?.join(&problem.name))
}
