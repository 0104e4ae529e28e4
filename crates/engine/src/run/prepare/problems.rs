//! Gets problems ready: builds their juries, makes their generated cases, validates their inputs.

use std::collections::HashSet;

use judge_core::cancel::{Cancelled, stop_if};
use judge_core::model::Attempt;
use judge_packages::{Case, Selection};
use judge_toolchain::build::Source;

use super::generated::{make_answers, make_inputs};
use super::prepared::Prepared;
use super::self_tests;
use super::validation::validate;
use crate::evaluate::{Jury, Validators};
use crate::run::event::{Event, Sink, Work};
use crate::run::schedule::shard::Shard;
use crate::run::session::Session;

/// Generated inputs are always validated. Given ones are too when they fall in `validated`.
pub fn prepare<'a>(
    session: &Session<'_>,
    selections: &'a [Selection],
    validated: Option<Shard>,
    sink: &mut dyn Sink,
) -> Result<Vec<Prepared<'a>>, Cancelled> {
    prepare_filling(session, selections, validated, &[], sink)
}

/// As [`prepare`]. A worker that would wait for the jury's programs builds `fillers`.
pub fn prepare_filling<'a>(
    session: &Session<'_>,
    selections: &'a [Selection],
    validated: Option<Shard>,
    fillers: &[&Source],
    sink: &mut dyn Sink,
) -> Result<Vec<Prepared<'a>>, Cancelled> {
    let validates =
        |selection: &Selection| validated.is_some() || selection.cases().any(Case::is_generated);
    let supported = selections.iter().filter(|selection| selection.rules.unsupported().is_none());
    let mut seen = HashSet::new();
    let sources = supported.flat_map(|selection| programs(selection, validates(selection)));
    let sources: Vec<_> = sources.filter(|source| seen.insert(*source)).collect();
    if !sources.is_empty() {
        sink.event(Event::Working(Work::BuildingTools));
        session.build_ahead_filling(&sources, fillers);
    }

    let mut all = Vec::new();
    for selection in selections {
        stop_if(session.pool.cancel)?;
        if selection.rules.unsupported().is_some() {
            all.push(Prepared::new(selection, Ok(Jury::default())));
            continue;
        }
        let (jury, validators) = match build_tools(session, selection, validates(selection)) {
            Ok(tools) => tools,
            Err(abort) => {
                all.push(Prepared::new(selection, Err(abort.into_fault()?)));
                continue;
            }
        };
        let mut prepared = Prepared::new(selection, Ok(jury.clone()));
        if selection.cases().any(Case::is_made) {
            sink.event(Event::Working(Work::MakingCases(prepared.name().into())));
        }
        make_inputs(session, &mut prepared)?;
        if !validators.is_empty() {
            sink.event(Event::Working(Work::Validating(prepared.name().into())));
            validate(session, &mut prepared, &validators, validated)?;
        }
        make_answers(session, &mut prepared, &jury)?;
        if let Some(shard) = validated {
            let findings = super::validation::answer_findings(session, &prepared, shard)?;
            prepared.findings.extend(findings);
        }
        if validated.is_some_and(|shard| shard.holds(0)) {
            let findings = self_tests::findings(session, &prepared, &validators)?;
            prepared.findings.extend(findings);
        }
        all.push(prepared);
    }
    Ok(all)
}

fn build_tools(
    session: &Session<'_>,
    selection: &Selection,
    with_validators: bool,
) -> Attempt<(Jury, Validators)> {
    let jury = session.jury(&selection.rules)?;
    let validators = with_validators.then(|| session.validators(&selection.rules)).transpose()?;
    Ok((jury, validators.unwrap_or_default()))
}

fn programs(selection: &Selection, with_validators: bool) -> Vec<&Source> {
    let rules = &selection.rules;
    let validators = if with_validators { rules.validators.as_slice() } else { &[] };
    let tools = rules.checkers().iter().chain(rules.interactor()).chain(validators);
    let mut calls: Vec<_> = tools.map(|tool| &tool.call).collect();
    for extras in selection.cases().map(Case::extras) {
        calls.extend(extras.generator.as_ref().map(|generator| &generator.call));
        calls.extend(&extras.answer_from);
    }
    calls.into_iter().map(|call| &call.source).collect()
}
