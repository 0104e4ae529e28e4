//! `export`.

use super::args::{Overrides, Solutions};
use super::context::Context;
use super::jury_args::Export;
use super::select;
use super::signals::interrupted;
use crate::author::export::Package;
use crate::cancel::stop_if;
use crate::error::{Error, shown};
use crate::files::resolve;
use crate::model::naming::is_private;
use crate::model::{Attempt, Mode, Severity, words};
use crate::report::{Console, Finding};
use crate::run::{Shard, audit, prepare};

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
