//! `export`.

use judge_author::export::Package;
use judge_core::cancel::stop_if;
use judge_core::error::{Error, shown};
use judge_core::files::resolve;
use judge_core::model::naming::is_private;
use judge_core::model::{Attempt, Mode, Severity, Verdict, words};
use judge_engine::run::{self, Options, Session, Shard};
use judge_engine::run::{audit, prepare};
use judge_packages::Selection;
use judge_report::{Console, Finding, Recorder, Rerun};

use crate::context::Context;
use crate::flags::args::{Overrides, Solutions};
use crate::flags::jury::Export;
use crate::select;
use crate::signals::interrupted;

pub fn export(context: &Context<'_>, args: &Export) -> Attempt<u8> {
    let catalog = context.catalog()?;
    let problem = select::one_problem(&catalog, &args.target.problems(), &Solutions::default())?;
    if resolve(&args.output).starts_with(&problem.origin.dir) {
        let message = format!(
            "{} lies in the folder of {}, where its files would be taken for cases",
            shown(&args.output),
            problem.name
        );
        return Err(Error::usage(message).remedy("name a path outside the problem").into());
    }
    let whole =
        select::selection(&catalog, &problem, &Overrides::default(), problem.solutions.clone())?;
    let selection = whole.only(|case| args.private || !is_private(&case.name));
    let session = context.session(std::slice::from_ref(&problem), Default::default())?;
    let prepared =
        prepare(&session, std::slice::from_ref(&selection), Some(Shard::WHOLE), &mut ())?.remove(0);

    let findings = [audit(&selection, &context.workspace), prepared.findings.clone()].concat();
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

    let mut package = Package::of(&session, &prepared, args.to)?;
    hold_to_check(context, &session, &selection)?;
    let private: Vec<_> =
        problem.cases.iter().map(|case| &case.name).filter(|name| is_private(name)).collect();
    if !args.private && !private.is_empty() {
        package.notes.push(format!(
            "these private cases are left out, unless you pass --private: {}",
            words::some_of(&private)
        ));
    }
    for note in std::mem::take(&mut package.notes).iter().filter(|_| !context.global.quiet) {
        Console::warn(Severity::Note, note);
    }
    let written = package.write(&args.output, context.global.overwrite(), &interrupted)?;
    stop_if(&interrupted)?;
    context.global.wrote(
        &written,
        &format!(
            "{} is in {}, with {}",
            problem.name,
            shown(&args.output),
            words::count(prepared.cases.len(), "case")
        ),
    )
}

/// Some faults show only once the solutions are run.
fn hold_to_check(
    context: &Context<'_>,
    session: &Session<'_>,
    selection: &Selection,
) -> Attempt<()> {
    let problem = &selection.problem;
    let mut recorder = Recorder::new(Mode::Check, None, Rerun::default());
    let options =
        Options { caches_results: true, is_cold: context.global.cold, ..Options::default() };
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
