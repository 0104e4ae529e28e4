//! Holds a problem's inputs and answers to its validators.

use judge_core::cancel::{Cancelled, stop_if};
use judge_core::files::{Decoded, Digest, Part};
use judge_core::model::{Attempt, Fault, Finding, FindingKind, Rejection};
use judge_sandbox::Worker;
use judge_toolchain::cache::Table;

use super::prepared::{CaseState, Prepared, PreparedCase};
use crate::evaluate::Validators;
use crate::run::schedule::shard::Shard;
use crate::run::session::Session;

/// Validates the generated inputs, and the given ones that fall in `given`. A generated input that
/// fails breaks its case; a given one is a finding.
pub fn validate(
    session: &Session<'_>,
    prepared: &mut Prepared<'_>,
    validators: &Validators,
    given: Option<Shard>,
) -> Result<(), Cancelled> {
    let cache = &session.cache;
    let is_raw = prepared.selection.rules.is_raw;
    let choices = (prepared.name(), validators.identity(), is_raw);
    let table: Table<Option<Rejection>> = Table::open(cache, Part::Validations, &choices);
    let validate_one = |case: &PreparedCase<'_>, worker: &mut Worker| {
        stop_if(worker.cancel)?;
        let extras = case.case.extras();
        let key =
            Digest::hash(&(case.input_key(cache), &extras.validator_args, &extras.validations));
        if let Some(known) = table.get(case.name(), key) {
            return Attempt::Ok(known.clone());
        }
        let input = Decoded::open(case.input(), is_raw)?.blob;
        let rejection =
            table.observe(worker, |worker| validators.first_rejection(&input, extras, worker))?;
        table.set(case.name(), key, case.is_unchanged(cache).then(|| rejection.clone()));
        Ok(rejection)
    };
    let is_wanted = |index: &usize| {
        let case = &prepared.cases[*index];
        case.is_ready()
            && (case.case.is_generated() || given.is_some_and(|shard| shard.holds(*index)))
    };
    let wanted: Vec<_> = (0..prepared.cases.len()).filter(is_wanted).collect();
    let verdicts =
        session.pool.map(&wanted, |index, worker| validate_one(&prepared.cases[*index], worker));
    table.save(cache);

    for (index, verdict) in wanted.into_iter().zip(verdicts) {
        let objection = match verdict {
            Ok(None) => continue,
            Ok(Some(rejection)) => Ok(rejection),
            Err(abort) => Err(abort.into_fault()?),
        };
        let case = &mut prepared.cases[index];
        let name = case.name().to_owned();
        if case.case.is_generated() {
            let invalid = |rejection| Fault::InvalidInput { case: Some(name), rejection };
            case.state = CaseState::Broken(objection.map_or_else(|fault| fault, invalid).into());
            continue;
        }
        let kind = match objection {
            Ok(rejection) => FindingKind::InvalidInput { case: name, rejection },
            Err(fault) => FindingKind::CannotValidate { case: name, fault },
        };
        let file = session.workspace.name(case.input());
        prepared.findings.push(Finding::new(prepared.name(), kind).on(file));
    }
    Ok(())
}

/// What the answer validators object to, among the cases in `shard`.
pub fn answer_findings(
    session: &Session<'_>,
    prepared: &Prepared<'_>,
    shard: Shard,
) -> Result<Vec<Finding>, Cancelled> {
    let rules = &prepared.selection.rules;
    if rules.answer_validators.is_empty() || rules.interactor().is_some() {
        return Ok(Vec::new());
    }
    let validators = Validators::of_answers(rules, &session.builder, &mut session.pool.first());
    let is_wanted = |index: &usize| {
        shard.holds(*index)
            && prepared.cases[*index].is_ready()
            && prepared.cases[*index].answer().is_some()
    };
    let wanted: Vec<_> = (0..prepared.cases.len())
        .filter(is_wanted)
        .take(if validators.is_ok() { usize::MAX } else { 1 })
        .collect();
    let verdicts = session.pool.map(&wanted, |index, worker| {
        let trial = prepared.open(*index)?;
        let built = validators.as_ref().map_err(Clone::clone)?;
        built.answer_rejection(&trial.input.blob, &trial.answer_or_empty(), worker)
    });
    let mut findings = Vec::new();
    for (index, verdict) in wanted.into_iter().zip(verdicts) {
        let (case, file) =
            (prepared.cases[index].name().to_owned(), prepared.cases[index].answer());
        let kind = match verdict {
            Ok(None) => continue,
            Ok(Some(rejection)) => FindingKind::InvalidAnswer { case, rejection },
            Err(abort) => FindingKind::CannotValidate { case, fault: abort.into_fault()? },
        };
        findings.push(Finding {
            file: file.map(|file| session.workspace.name(file)),
            ..Finding::new(prepared.name(), kind)
        });
    }
    Ok(findings)
}
