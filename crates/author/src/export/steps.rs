//! The steps of an export: check the problem, put the package together, and check the solutions.

use super::draft::Destination;
use super::package::Package;
use judge_core::error::Error;
use judge_core::model::naming::is_private;
use judge_core::model::{Attempt, Mode, Verdict, words};
use judge_engine::run::{self, Options, Session, Shard, audit, prepare};
use judge_packages::Selection;
use judge_report::{Finding, Recorder, Rerun};

/// `whole` has every case and solution of the problem.
pub fn export(
    session: &Session<'_>,
    whole: Selection,
    to: Destination,
    with_private: bool,
) -> Attempt<Package> {
    let selection = whole.only(|case| with_private || !is_private(&case.name));
    let problem = &selection.problem;
    let prepared =
        prepare(session, std::slice::from_ref(&selection), Some(Shard::WHOLE), &mut ())?.remove(0);
    let findings = [audit(&selection, session.workspace), prepared.findings.clone()].concat();
    let mode = if selection.solutions.is_empty() && !selection.is_empty() {
        Mode::Run
    } else {
        Mode::Check
    };
    let mut findings = findings.iter().map(|finding| Finding::new(finding, mode));
    if let Some(finding) = findings.find(|finding| finding.severity.fails()) {
        let remedy =
            format!("mend what `judge check {}` finds, and export it then", problem.handle());
        return Err(Error::failed(format!("{}: {}", problem.name, finding.message))
            .remedy(remedy)
            .into());
    }

    let mut package = Package::of(session, &prepared, to)?;
    hold_to_check(session, &selection)?;
    let private: Vec<_> =
        problem.cases.iter().map(|case| &case.name).filter(|name| is_private(name)).collect();
    if !with_private && !private.is_empty() {
        package.notes.push(format!(
            "these private cases are left out, unless you pass --private: {}",
            words::some_of(&private)
        ));
    }
    Ok(package)
}

/// Some faults show only once the solutions are run.
fn hold_to_check(session: &Session<'_>, selection: &Selection) -> Attempt<()> {
    let problem = &selection.problem;
    let mut recorder = Recorder::new(Mode::Check, None, Rerun::default());
    let options = Options { caches_results: true, ..Options::default() };
    run::judge(session, std::slice::from_ref(selection), &options, &mut recorder)?;
    let remedy = format!("see `judge check {}`", problem.handle());
    for result in recorder.finish(Ok(())).results {
        let solution = &result.solution;
        if result.verdict == Verdict::Je {
            return Err(Error::judge(format!("{}: {solution} gets a judge error", problem.name))
                .remedy(remedy)
                .into());
        }
        if result.score.is_some() && problem.groups.is_none() {
            let message = format!(
                "{} cannot be exported, since a package has scores only in groups, and {solution} gets a score",
                problem.name
            );
            return Err(Error::usage(message).remedy("put the cases in a [[group]]").into());
        }
        if !result.ok && result.verdict != Verdict::Skipped {
            let why = result.message.unwrap_or_default();
            return Err(Error::failed(format!(
                "{}: {solution} is not as declared: {why}",
                problem.name
            ))
            .remedy(remedy)
            .into());
        }
    }
    Ok(())
}
