//! Makes unconfirmed cases ordinary ones, and deletes cases.

use std::path::PathBuf;

use judge_core::error::{Error, Result, did_you_mean, shown};
use judge_core::files::{Decoded, FileSet, Overwrite};
use judge_core::model::Attempt;
use judge_core::model::naming::{UNCONFIRMED, is_private};
use judge_core::model::words::{self, WITHHELD};
use judge_engine::run::Session;
use judge_packages::{Case, Problem, find_cases, free_name, keep_shared_cases};
use judge_search::Kept;

/// Confirms the cases with these `names`, or with none all of them. Returns how many, and their files.
pub fn confirm(
    session: &Session<'_>,
    problem: &Problem,
    names: &[String],
) -> Attempt<(usize, Vec<PathBuf>)> {
    if problem.unconfirmed.is_empty() {
        let remedy =
            "`stress`, `scale` and `harden` save them when they have to guess the input's rules";
        return Err(Error::usage(format!("{} has no unconfirmed case", problem.name))
            .remedy(remedy)
            .into());
    }
    let all = Vec::from_iter(&problem.unconfirmed);
    let cases = if names.is_empty() { all } else { named(&all, names)? };
    let validators = session.validators(&problem.rules)?;
    for case in &cases {
        let input = Decoded::open(&case.input, problem.rules.is_raw)?.blob;
        if let Some(rejection) =
            validators.first_rejection(&input, case.extras(), &mut session.pool.first())?
        {
            let why = if is_private(&case.name) { WITHHELD.into() } else { rejection.to_string() };
            let message = format!("{} is invalid, and nothing was confirmed: {why}", case.name);
            return Err(Error::failed(message).remedy("delete it with `judge remove`").into());
        }
    }
    let written =
        cases.iter().map(|case| make_ordinary(problem, case)).collect::<Result<Vec<_>>>()?;
    Ok((cases.len(), written.concat()))
}

/// Confirms finds that were saved after `problem` was loaded.
pub fn confirm_finds(problem: &Problem, finds: &[&Kept]) -> Result<Vec<PathBuf>> {
    let mut written = Vec::new();
    for mut case in find_cases(&problem.origin.finds.join(UNCONFIRMED))?.cases {
        case.name = format!("{UNCONFIRMED}/{}", case.name);
        if finds.iter().any(|find| find.name == case.name) {
            written.extend(make_ordinary(problem, &case)?);
        }
    }
    Ok(written)
}

/// It gets a new number if its name is taken.
fn make_ordinary(problem: &Problem, case: &Case) -> Result<Vec<PathBuf>> {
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
        || FileSet::answer_beside(&dir.join(format!("{name}.in"))).is_some()
    {
        name = free_name(problem, name.trim_end_matches(|last: char| last.is_ascii_digit()));
    }
    let mut files = FileSet::default();
    files.keep_private(dir, &name);
    files.add_args(dir, &name, &case.extras().args);
    if let Some(answer) = &case.answer {
        files.copy(answer, dir.join(format!("{name}.out")));
    }
    files.copy(&case.input, dir.join(format!("{name}.in")));
    case.files().for_each(|file| files.remove(file));
    Ok([files.write(Overwrite::Never)?, keep_shared_cases(problem)?].concat())
}

/// Deletes the cases with these `names`, or none of them. Returns their inputs and answers.
pub fn remove(problem: &Problem, names: &[String]) -> Result<Vec<PathBuf>> {
    if names.is_empty() {
        return Err(Error::usage("no case is named").remedy("`judge list` shows the names"));
    }
    let cases = named(&Vec::from_iter(problem.cases.iter().chain(&problem.unconfirmed)), names)?;
    for case in &cases {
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
            None => continue,
        };
        return Err(Error::usage(format!("the case {} {why}", case.name)).remedy(remedy));
    }
    let removed: Vec<_> = cases.iter().flat_map(|case| case.files()).cloned().collect();
    let mut files = FileSet::default();
    removed.iter().for_each(|file| files.remove(file));
    files.write(Overwrite::Never)?;
    Ok(removed)
}

/// An unconfirmed case may be named without its folder, if no other case has that name.
fn named<'a>(cases: &[&'a Case], names: &[String]) -> Result<Vec<&'a Case>> {
    let mut found: Vec<&Case> = Vec::new();
    for name in names {
        let spellings = [name.clone(), format!("{UNCONFIRMED}/{name}")];
        let case = spellings
            .iter()
            .find_map(|name| cases.iter().find(|case| case.name == *name))
            .ok_or_else(|| {
            let known: Vec<_> = cases.iter().map(|case| case.name.as_str()).collect();
            let remedy = did_you_mean(name, known.iter().copied())
                .unwrap_or(format!("name one of {}", words::some_of(&known)));
            Error::usage(format!("there is no such case as `{name}`")).remedy(remedy)
        })?;
        if !found.iter().any(|other| other.name == case.name) {
            found.push(case);
        }
    }
    Ok(found)
}
