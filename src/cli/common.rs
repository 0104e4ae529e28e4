//! Steps that `add`, `accept` and `stress` share.

use super::args::{Problems, Solutions};
use super::context::Context;
use super::select;
use crate::build::{BuildFailure, Source};
use crate::error::{Error, Result};
use crate::evaluate::{Contestant, Jury};
use crate::files::{Blob, visible};
use crate::problem::{Catalog, Format, Problem, Solution};
use crate::report::Paint;
use crate::run::Session;

/// The problem that `first` names, and the words after it. Inside a problem's folder, a first word
/// that names no problem is one of those words.
pub fn problem_and_rest(
    context: &Context<'_>,
    catalog: &Catalog<'_>,
    words: Vec<String>,
) -> Result<(Problem, Vec<String>)> {
    let is_implied = catalog.current().is_some()
        && words.first().is_none_or(|first| !catalog.names.contains(first));
    let (names, rest) = words.split_at(if is_implied { 0 } else { words.len().min(1) });
    let problem = select::one_problem(
        catalog,
        &context.workspace,
        &Problems { names: names.into(), dir: None },
        &Solutions::default(),
    )?;
    if problem.format != Format::Native {
        return Err(Error::usage(format!(
            "{} is another tool's package, and judge writes nothing into those",
            problem.name
        ))
        .remedy("keep your own cases in a problem made by `judge new`"));
    }
    Ok((problem, rest.into()))
}

pub fn source_of(solution: &Solution) -> Result<&Source> {
    solution
        .source
        .as_ref()
        .map_err(|why| Error::usage(format!("cannot run {}: {why}", solution.name)))
}

/// Builds the user's solution, whose failure to build is a failed verdict.
pub fn contestant<'a>(
    session: &Session<'_>,
    problem: &'a Problem,
    jury: &'a Jury,
    solution: &'a Solution,
) -> Result<Contestant<'a>> {
    let source = source_of(solution)?;
    match session.builder.build(source, &mut session.pool.first(), session.cancel) {
        Ok(program) => Ok(Contestant::new(problem, jury, source, program)),
        Err(BuildFailure::Compile(log)) => {
            Err(Error::failed(format!("CE: {} does not build:\n{log}", solution.name)))
        }
        Err(BuildFailure::Judge(error) | BuildFailure::NoToolchain(error)) => Err(error),
    }
}

pub fn quoted(label: &str, text: &Blob) -> Result<String> {
    Ok(format!(
        "{}\n  │ {}",
        Paint::BOLD.on(label),
        Paint::PLAIN.lines(visible::head(text, 20)?, "  │ ")
    ))
}
