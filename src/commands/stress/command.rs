//! The steps of `stress`: build, vet the references, search, shrink and report.

use std::time::Duration;

use judge_core::error::Error;
use judge_core::model::{Attempt, Severity, Verdict, naming, words};
use judge_engine::evaluate::{Jury, Reference, Validators, decide};
use judge_engine::run::Session;
use judge_engine::run::prepare;
use judge_engine::search::stress::{
    Counterexample, Inputs, Oracle, Search, Searched, Tester, Tried, shrink,
};
use judge_packages::{Case, CaseExtras};
use judge_report::{CaseResult, Console, plain_row, wording};
use judge_toolchain::build::Profile;

use super::plan::Plan;
use super::result::Outcome;
use crate::common::{contestant, source_of};
use crate::context::Context;
use crate::flags::search::Stress;
use crate::search;
use crate::signals::interrupted;

/// The least that a reference gets on an input that may be invalid, and so may make it loop for ever.
const PATIENCE_WITH_GUESSES: Duration = Duration::from_millis(150);

pub fn stress(context: &Context<'_>, args: &Stress) -> Attempt<u8> {
    let plan = Plan::new(context, args)?;
    search::guarding_privacy(&plan.selection.problem, || carry_out(context, args, &plan))
}

fn carry_out(context: &Context<'_>, args: &Stress, plan: &Plan) -> Attempt<u8> {
    let global = context.global;
    let rules = &plan.selection.rules;
    let session =
        context.session(std::slice::from_ref(&plan.selection.problem), args.solutions.profile())?;
    let mut console = search::console(global);
    build_in_parallel(&session, plan)?;
    search::hold_rules_to_cases(context, &session, &plan.selection)?;
    let jury = Jury::build(rules, &session.builder, &mut session.pool.first(), &interrupted)?;
    let inputs = search::inputs(&session, rules, plan.generator.as_ref(), &plan.case_texts)?;
    let tester = tester(&session, plan, &jury, &inputs)?;
    let mut origin = plan.case.as_ref();
    let mut searched = Searched::default();
    if let Some(case) = origin {
        searched.found = Some(failure_on(case, plan, &tester)?);
    } else {
        let mut lead = failing_lead(plan, &tester)?;
        // A generator's input is sure to be valid, so with nothing to validate a lead, it is the better find.
        if lead.is_none() || (plan.generator.is_some() && !plan.selection.input_rules().confirm()) {
            console.set_counter(format!("inputs tried, from seed {}", plan.schedule.seed));
            let tick = || console.advance();
            searched =
                Search { tester: &tester, inputs: &inputs, schedule: plan.schedule, tick: &tick }
                    .run()?;
        }
        if let Some((case, found)) = lead.take_if(|_| searched.found.is_none()) {
            (origin, searched.found) = (Some(case), Some(found));
        }
    }
    let show_progress = |best: &Counterexample| {
        console.set_status(format!(
            "inputs passed, then {}; shrinking it, now {}",
            best.outcome.verdict,
            words::size(best.input.len())
        ));
    };
    let shrunk = searched.found.clone().map(|original| {
        show_progress(&original);
        shrink(
            &tester,
            (&inputs, &plan.schedule),
            &plan.case_texts,
            original,
            args.shrink_time.0,
            &show_progress,
        )
    });
    console.end_progress();
    Outcome { context, plan, tester: &tester, inputs: &inputs, searched, origin }.report(shrunk)
}

/// The first unconfirmed case that the solution still fails on.
fn failing_lead<'a>(
    plan: &'a Plan,
    tester: &Tester<'_>,
) -> Attempt<Option<(&'a Case, Counterexample)>> {
    for (case, input) in search::leads(tester.session, &plan.selection, &tester.validators)? {
        match tester.try_input(&input, &mut tester.session.pool.first(), &interrupted) {
            Ok(Tried::Failed(found)) => return Ok(Some((case, *found))),
            Ok(_) => {}
            // It may be invalid, and so trip any program.
            Err(abort) => _ = abort.into_fault()?,
        }
    }
    Ok(None)
}

/// Failures are met again later, where it is known what they mean.
fn build_in_parallel(session: &Session<'_>, plan: &Plan) -> Attempt<()> {
    let rules = &plan.selection.rules;
    let tools = rules.validators.iter().chain(rules.checkers()).map(|tool| &tool.call);
    let calls = plan.generator.iter().chain(&plan.references).chain(tools);
    let sources: Vec<_> = [source_of(&plan.selection.solutions[0])?]
        .into_iter()
        .chain(calls.map(|call| &call.source))
        .collect();
    session.pool.map(&sources, |source, worker| {
        session.builder.build_shared(source, worker, &interrupted).is_ok()
    });
    Ok(())
}

fn tester<'a>(
    session: &'a Session<'a>,
    plan: &'a Plan,
    jury: &'a Jury,
    inputs: &Inputs,
) -> Attempt<Tester<'a>> {
    let (rules, builder) = (&plan.selection.rules, &session.builder);
    let worker = &mut *session.pool.first();
    let validators = Validators::build(rules, builder, worker, &interrupted)?;
    let solution = contestant(session, rules, jury, &plan.selection.solutions[0], worker)?;
    let are_inputs_guessed = inputs.are_guessed() && !plan.selection.input_rules().confirm();

    let cases = plan.answered_cases();
    let is_hurried = are_inputs_guessed && plan.case.is_none();
    let mut oracle =
        Oracle::new(if is_hurried { PATIENCE_WITH_GUESSES } else { solution.limits.cpu });
    let mut first_source = None;
    for call in &plan.references {
        let reference = Reference::build(call, rules, jury, builder, worker, &interrupted)?;
        let name = wording::tool(&reference.name);
        let Some((case, outcome)) = oracle.admit(reference, &cases, worker, &interrupted)? else {
            first_source = first_source.or(Some(&call.source));
            continue;
        };
        if !plan.are_references_implied {
            let message = format!(
                "{name} fails the case {case}, so its answers cannot be trusted\n{}",
                plain_row(&CaseResult::new(0, case.clone(), outcome))
            );
            return Err(Error::judge(message)
                .remedy("correct the reference, or the case's answer")
                .into());
        }
        Console::warn(
            Severity::Warning,
            format!(
                "{} is not used as a reference: it gets {} on {case}",
                call.source.label(),
                outcome.verdict
            ),
        );
    }

    let source = source_of(&plan.selection.solutions[0])?;
    let is_blind = oracle.references.is_empty() && rules.needs_answers();
    let debug_build = (is_blind && source.takes_flags() && session.profile == Profile::Release)
        .then(|| session.debug_builder().build(source, worker, &interrupted));
    let model = plan.case.as_ref().or(plan.selection.cases().last());
    let args = plan.case.iter().flat_map(|case| case.extras().args.clone()).collect();
    Ok(Tester {
        session,
        sanitized: debug_build.and_then(Result::ok).map(|program| solution.as_debug_build(program)),
        solution,
        oracle,
        validators,
        extras: CaseExtras { args, ..CaseExtras::like(model) },
        are_inputs_guessed,
        reference: first_source.map(|source| (source, cases)),
        sanitized_reference: Default::default(),
    })
}

fn failure_on(case: &Case, plan: &Plan, tester: &Tester<'_>) -> Attempt<Counterexample> {
    let holder = plan.selection.unconfirmed().filter(|_| naming::is_unconfirmed(&case.name));
    let selection =
        [holder.unwrap_or(plan.selection.with_every_case()).only(|other| other.name == case.name)];
    let trial = prepare(tester.session, &selection, None, &mut ())?[0].open(0)?;
    let worker = &mut *tester.session.pool.first();
    if let Tried::Failed(found) = tester.try_input(&trial.input.blob, worker, &interrupted)? {
        return Ok(*found);
    }
    let (name, solution) = (&case.name, &plan.selection.solutions[0].name);
    let verdict = decide(&tester.solution.execute(&trial, worker, &interrupted)?).verdict;
    Err(if verdict == Verdict::Wa {
        Error::usage(format!(
            "to shrink {name}, a reference has to answer it and the smaller inputs"
        ))
        .remedy("pass --reference, with a solution that is fast enough for it")
    } else {
        Error::usage(format!("{solution} does not fail on {name}"))
            .remedy("name a case that it fails")
    }
    .into())
}
