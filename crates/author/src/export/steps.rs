//! The steps of an export: check the problem, put the package together, and check the package.

use judge_core::error::Error;
use judge_core::model::naming::is_private;
use judge_core::model::{Attempt, Mode, words};
use judge_engine::run::{Prepared, Session, Shard, audit, prepare};
use judge_packages::Selection;
use judge_report::Finding;

use super::draft::{Destination, Draft, Request, Version};
use super::package::Package;
use super::reading_back::{self, LeftOut};
use super::rehearsal::Rehearsal;
use super::settings::{self, Uuid};
use super::{data, jury, statement, submissions};

/// `whole` has every case and solution of the problem.
pub fn export(session: &Session<'_>, whole: Selection, request: Request) -> Attempt<Package> {
    let selection = whole.only(|case| request.takes_private || !is_private(&case.name));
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
    if let Some(mut finding) = findings.find(|finding| finding.severity.fails()) {
        finding.withhold_private_input();
        let remedy =
            format!("mend what `judge check {}` finds, and export it then", problem.handle());
        return Err(Error::failed(format!("{}: {}", problem.name, finding.message))
            .remedy(remedy)
            .into());
    }

    prepared.jury.as_ref().map_err(Clone::clone)?;
    let rehearsal = Rehearsal::of(session, &prepared)?;
    let (mut draft, uuid) = first_that_fits(session, &prepared, &rehearsal, request)?;
    let left_out = reading_back::compare(&draft)?;
    if !left_out.is_empty() {
        let about_version =
            draft.notes.first().filter(|_| draft.version != request.to.versions()[0]).cloned();
        draft = Draft::new(session, &prepared, &rehearsal, request, draft.version);
        draft.notes.extend(about_version);
        fill(&mut draft, &uuid, &left_out)?;
    }
    require_accepted(&draft)?;
    let mut package = Package::of(draft, uuid);
    let private: Vec<_> =
        problem.cases.iter().map(|case| &case.name).filter(|name| is_private(name)).collect();
    if !request.takes_private && !private.is_empty() {
        package.notes.push(format!(
            "these private cases are left out, unless you pass --private: {}",
            words::some_of(&private)
        ));
    }
    Ok(package)
}

/// The package in the first version that can express the problem. If none can, it fails, and names each thing.
fn first_that_fits<'a>(
    session: &'a Session<'a>,
    prepared: &'a Prepared<'a>,
    rehearsal: &'a Rehearsal,
    request: Request,
) -> Attempt<(Draft<'a>, Uuid)> {
    let (uuid, mut refusals) = (Uuid::of(prepared)?, Vec::<Vec<String>>::new());
    for version in request.to.versions() {
        let mut draft = Draft::new(session, prepared, rehearsal, request, *version);
        if let Some(first) = refusals.first() {
            let reader =
                if *version == Version::Current { ", which problemtools cannot open" } else { "" };
            draft.notes.push(format!(
                "it is in version {}{reader}, since the legacy format cannot express {}",
                version.name(),
                first.join("; or ")
            ));
        }
        fill(&mut draft, &uuid, &LeftOut::new())?;
        if draft.refusals.is_empty() {
            return Ok((draft, uuid));
        }
        refusals.push(draft.refusals);
    }
    let target = if request.to == Destination::Domjudge { "DOMjudge" } else { "a package" };
    let fewest = refusals.into_iter().min_by_key(Vec::len).unwrap_or_default();
    let (name, list) = (prepared.name(), fewest.join("\n- "));
    let message = format!("{name} cannot be exported, since {target} cannot express:\n- {list}");
    Err(Error::usage(message)
        .remedy("change or remove each of these; `judge gen -o DIR` writes just the cases")
        .into())
}

fn fill(draft: &mut Draft<'_>, uuid: &Uuid, left_out: &LeftOut) -> Attempt<()> {
    let validation = jury::add(draft)?;
    let flags = data::add(draft, &validation)?;
    submissions::add(draft, left_out)?;
    statement::add(draft)?;
    Ok(settings::add(draft, &validation, flags, uuid)?)
}

/// A package that has lost every right solution shows nothing.
fn require_accepted(draft: &Draft<'_>) -> Attempt<()> {
    let mut accepted = draft
        .prepared
        .selection
        .solutions
        .iter()
        .filter(|solution| solution.expectation.is_accepted())
        .peekable();
    if accepted.peek().is_none()
        || accepted.any(|solution| draft.layout.solutions.contains_key(&solution.name))
    {
        return Ok(());
    }
    let reasons: Vec<_> = draft
        .notes
        .iter()
        .filter(|note| note.contains(submissions::LEFT_OUT))
        .map(String::as_str)
        .collect();
    let message = format!(
        "{} cannot be exported, since no right solution would be in the package:\n- {}",
        draft.problem.name,
        reasons.join("\n- ")
    );
    Err(Error::usage(message)
        .remedy("add one that is a plain source, and uses the standard streams")
        .into())
}
