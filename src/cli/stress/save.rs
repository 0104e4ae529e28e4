//! Keeps what `stress` found.

use std::path::PathBuf;

use crate::author::{FileSet, Overwrite, case_files, free_name, keep_shared_cases};
use crate::cli::common::FOUND_PREFIX;
use crate::cli::context::Context;
use crate::error::Result;
use crate::files::{Blob, Part};
use crate::problem::Problem;
use crate::stress::Counterexample;

/// Returns the case's name, and the files written. A package is not written into, so its finds go to the cache.
pub fn save(
    context: &Context<'_>,
    problem: &Problem,
    best: &Counterexample,
    original: Option<&Counterexample>,
    args: &[String],
) -> Result<(String, Vec<PathBuf>)> {
    let input = best.input.to_vec()?;
    let is_same = |path: &PathBuf| {
        Blob::open(path).is_ok_and(|old| {
            old.len() == best.input.len() && old.to_vec().is_ok_and(|old| old == input)
        })
    };
    if let Some(case) = problem
        .cases
        .iter()
        .find(|case| (case.answer.is_some() || best.answer.is_none()) && is_same(&case.input))
    {
        return Ok((case.name.clone(), Vec::new()));
    }
    let nearest = problem.origin.dir.ancestors().find(|folder| folder.exists());
    let is_writable = nearest
        .is_some_and(|folder| rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok());
    let is_own = is_writable && !problem.origin.is_read_only;
    let dir = if is_own { problem.origin.dir.clone() } else { aside(context, problem)? };
    let name = free_name(problem, FOUND_PREFIX);
    let mut file_set = FileSet::default();
    if let Some(line) =
        shlex::try_join(args.iter().map(String::as_str)).ok().filter(|line| !line.is_empty())
    {
        file_set.add(dir.join(format!("{name}.args")), line.as_str());
    }
    case_files(&mut file_set, &dir, &name, &best.input, best.answer.as_ref());
    if let Some(original) = original {
        case_files(
            &mut file_set,
            &dir,
            &format!("{name}-original"),
            &original.input,
            original.answer.as_ref(),
        );
    }
    let mut written = file_set.write(if is_own { Overwrite::Never } else { Overwrite::Always })?;
    if is_own {
        written.extend(keep_shared_cases(problem)?);
    }
    Ok((name, written))
}

/// Keeps `input` where it is no case, and returns its path.
pub fn save_disputed(context: &Context<'_>, problem: &Problem, input: &Blob) -> Result<PathBuf> {
    let path = aside(context, problem)?.join("disputed.in");
    let mut file_set = FileSet::default();
    file_set.add(path.clone(), input.clone());
    file_set.write(Overwrite::Always).map(|_| path)
}

fn aside(context: &Context<'_>, problem: &Problem) -> Result<PathBuf> {
    Ok(context.store.folder(Part::Stress)?.join(&problem.name))
}
