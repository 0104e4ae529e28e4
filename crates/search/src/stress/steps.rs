//! The steps of `stress`: vet the references, try the leads, sweep, shrink and save.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use judge_core::cancel::stop_if;
use judge_core::error::Error;
use judge_core::files::Blob;
use judge_core::model::naming::{is_private, is_unconfirmed};
use judge_core::model::{Attempt, Breach, CaseOutcome, Reason, ToolName, Verdict, words};
use judge_engine::run::prepare;
use judge_packages::{Case, InputRules, Invocation};
use judge_sandbox::Worker;
use judge_toolchain::build::Profile;

use super::oracle::Oracle;
use super::sweep::{Sweep, Swept};
use super::tester::{Counterexample, Tester, Tried};
use crate::inputs::{Inputs, PATIENCE_WITH_GUESSES};
use crate::names::STRESS_PREFIX;
use crate::saver::{Find, Naming};
use crate::schedule::{Schedule, USUAL_ITERATIONS};
use crate::shrinker::{Shrinking, Workers};
use crate::{Kept, Search};

/// Of the problem's other accepted solutions, this many are references.
const MOST_REFERENCES: usize = 3;

const LONGEST_ON_A_LINE: u64 = 40;

pub struct Options {
    pub iterations: Option<u64>,
    pub shrink_time: Duration,
}

pub enum Progress {
    Sweeping,
    TriedOne,
    /// The verdict, and the bytes of the smallest input so far. If it fits on a line, its text too.
    Shrinking(Verdict, u64, Option<String>),
}

#[derive(Default)]
pub struct Stressed {
    /// A named reference, the case that it fails, and how. Nothing was tried then.
    pub bad_reference: Option<(ToolName, String, CaseOutcome)>,
    /// `generator`, `format`, `inferred` or `varied`.
    pub inputs: &'static str,
    pub are_inputs_guessed: bool,
    pub references: Vec<String>,
    /// The problem has answers, and nothing gave any.
    pub is_blind: bool,
    /// The length of the shortest input that was too much for a reference.
    pub reference_limit: Option<u64>,
    pub swept: Swept,
    /// The input of `swept.disagreement`.
    pub disputed: Option<Kept>,
    pub failure: Option<Failure>,
}

pub struct Failure {
    /// The case that it started from, if the sweep did not make it.
    pub origin: Option<String>,
    pub original_bytes: u64,
    pub best: Counterexample,
    pub is_minimal: bool,
    pub kept: Kept,
    /// The generator's own input, where nothing vouches for the shrunk one.
    pub original: Option<Kept>,
    /// The solution is known to fail on a valid input.
    pub is_sure: bool,
}

pub fn stress(
    search: &Search<'_>,
    options: &Options,
    tick: &(dyn Fn(Progress) + Sync),
) -> Attempt<Stressed> {
    let request = search.request;
    let (references, are_named) = references(search);
    search.session.build_ahead(&Vec::from_iter(references.iter().map(|call| &call.source)));
    let mut cases: Vec<_> =
        request.selection.cases().filter(|case| case.has_given_answer()).collect();
    cases.sort_by_cached_key(|case| case.input.metadata().map_or(0, |meta| meta.len()));

    let is_hurried = search.is_guessing() && request.case.is_none();
    let patience = if is_hurried { PATIENCE_WITH_GUESSES } else { search.solution.limits.cpu };
    let mut oracle = Oracle::new(patience, search.inputs.format_of_tests().cloned());
    let mut first_source = None;
    for call in &references {
        let reference =
            search.session.reference(call, search.solution.rules, search.solution.jury)?;
        let name = reference.name.clone();
        match oracle.admit(reference, &cases, &mut search.session.pool.first())? {
            None => first_source = first_source.or(Some(&call.source)),
            Some((case, outcome)) if are_named => {
                return Ok(Stressed {
                    bad_reference: Some((name, case, outcome)),
                    ..Stressed::default()
                });
            }
            Some((case, outcome)) => tracing::warn!(
                "{} is not used as a reference: it gets {} on {case}",
                call.source.label(),
                outcome.verdict
            ),
        }
    }
    let is_blind = oracle.references.is_empty() && search.solution.rules.needs_answers();
    let mut sanitized = None;
    if is_blind && search.session.profile == Profile::Release {
        let (source, worker) = (request.solution().runnable()?, &mut search.session.pool.first());
        sanitized = search.session.sanitized(&search.solution, source, worker);
    }
    let reference = first_source.map(|source| (source, cases));
    let tester =
        Tester { search, sanitized, oracle, reference, sanitized_reference: Default::default() };

    let (mut swept, origin) = find(&tester, options, tick)?;
    let disputed = swept
        .disagreement
        .as_ref()
        .map(|dispute| search.keep_disputed(&dispute.input))
        .transpose()?;
    let failure = swept
        .found
        .take()
        .map(|found| shrink_and_keep(&tester, found, origin, options, tick))
        .transpose()?;
    if failure.is_none() && disputed.is_none() {
        require_comparison(search, &swept)?;
    }
    Ok(Stressed {
        bad_reference: None,
        inputs: search.inputs.name(),
        are_inputs_guessed: search.inputs.are_guessed(),
        references: tester
            .oracle
            .references
            .iter()
            .map(|reference| reference.name.name.clone())
            .collect(),
        is_blind,
        reference_limit: tester.oracle.limit(),
        swept,
        disputed,
        failure,
    })
}

/// The references, and whether someone named them. One that nobody named is only left out if it proves wrong.
fn references(search: &Search<'_>) -> (Vec<Invocation>, bool) {
    let (request, rules) = (search.request, search.solution.rules);
    if rules.interactor().is_some() && !rules.needs_answers() {
        return (Vec::new(), false);
    }
    if !request.references.is_empty() {
        return (request.references.clone(), true);
    }
    if let Some(reference) = &search.problem.stress.reference {
        return (vec![reference.clone()], true);
    }
    let others =
        request.other_accepted().filter_map(|other| other.source.clone().ok()).map(Invocation::of);
    let mut seen = HashSet::from([request.solution().path.clone()]);
    let stress = &search.problem.stress;
    let implied = stress.answer_from.iter().chain(&stress.found_reference).cloned().chain(others);
    let distinct = implied.filter(|call| seen.insert(call.source.path.clone()));
    (distinct.take(MOST_REFERENCES).collect(), false)
}

/// Looks for a failure. Also returns the case that it is, if the sweep did not make it.
fn find<'a>(
    tester: &Tester<'a>,
    options: &Options,
    tick: &(dyn Fn(Progress) + Sync),
) -> Attempt<(Swept, Option<&'a Case>)> {
    let search = tester.search;
    let request = search.request;
    if let Some(case) = &request.case {
        let found = Some(failure_on(case, tester)?);
        return Ok((Swept { found, ..Swept::default() }, Some(case)));
    }
    let lead = failing_lead(tester)?;
    let mut swept = Swept::default();
    // A generator's input is sure to be valid, so with nothing to validate a lead, it is the better find.
    if lead.is_none() || (request.generator.is_some() && !request.selection.input_rules().confirm())
    {
        const ENDLESS: u64 = u64::MAX / 2;
        let usual = if request.duration.is_some() { ENDLESS } else { USUAL_ITERATIONS };
        let schedule = Schedule {
            has_packs: true,
            ..Schedule::of(request, options.iterations.unwrap_or(usual).min(ENDLESS))
        };
        tick(Progress::Sweeping);
        swept = Sweep { tester, schedule, tick: &|| tick(Progress::TriedOne) }.run()?;
    }
    Ok(match lead {
        Some((case, found)) if swept.found.is_none() => {
            (Swept { found: Some(found), ..swept }, Some(case))
        }
        _ => (swept, None),
    })
}

/// The first unconfirmed case that the solution still fails on.
fn failing_lead<'a>(tester: &Tester<'a>) -> Attempt<Option<(&'a Case, Counterexample)>> {
    let session = tester.search.session;
    for (case, input) in &tester.search.leads {
        match tester.try_input(input, &mut session.pool.first()) {
            Ok(Tried::Failed(found)) => return Ok(Some((case, *found))),
            Ok(_) => {}
            // It may be invalid, and so trip any program.
            Err(abort) => _ = abort.into_fault()?,
        }
    }
    Ok(None)
}

fn failure_on(case: &Case, tester: &Tester<'_>) -> Attempt<Counterexample> {
    let Search { session, request, solution, .. } = tester.search;
    let holder = request.selection.unconfirmed().filter(|_| is_unconfirmed(&case.name));
    let selection = [holder
        .unwrap_or(request.selection.with_every_case())
        .only(|other| other.name == case.name)];
    let trial = prepare(session, &selection, None, &mut ())?[0].open(0)?;
    let worker = &mut session.pool.first();
    if let Tried::Failed(found) = tester.try_input(&trial.input.blob, worker)? {
        return Ok(*found);
    }
    let name = &case.name;
    let error = if solution.try_on(&trial, worker)?.outcome.verdict == Verdict::Wa {
        Error::usage(format!(
            "to shrink {name}, a reference has to answer it and the smaller inputs"
        ))
        .remedy("pass --reference, with a solution that is fast enough for it")
    } else {
        Error::usage(format!("{} does not fail on {name}", request.solution().name))
            .remedy("name a case that it fails")
    };
    Err(error.into())
}

fn shrink_and_keep(
    tester: &Tester<'_>,
    found: Counterexample,
    origin: Option<&Case>,
    options: &Options,
    tick: &(dyn Fn(Progress) + Sync),
) -> Attempt<Failure> {
    let search = tester.search;
    let started = Instant::now();
    let cancel = || (search.session.pool.cancel)() || started.elapsed() > options.shrink_time;
    let is_private =
        search.has_private_inputs() || origin.is_some_and(|case| is_private(&case.name));
    let show = |best: &Counterexample| {
        let small =
            Some(&best.input).filter(|input| input.len() <= LONGEST_ON_A_LINE && !is_private);
        let text = small
            .and_then(|input| input.to_text().ok())
            .map(|text| text.trim_end().replace('\n', " / "));
        tick(Progress::Shrinking(best.outcome.verdict, best.input.len(), text))
    };
    show(&found);
    let keeps = |input: Blob, worker: &mut Worker| {
        let Tried::Failed(smaller) = tester.try_input(&input, worker)? else {
            return Ok(None);
        };
        // A case that only just fails would not fail every time.
        let is_kept =
            fails_alike(&smaller.outcome, &found.outcome) && !smaller.outcome.is_borderline;
        Ok(is_kept.then_some(*smaller))
    };
    let shrinking =
        Shrinking { search, most_tries: usize::MAX, cancel: &cancel, keeps: &keeps, show: &show };
    let shrunk = shrinking.run(&found.input, Workers::All);

    let is_generated = origin.is_none() && matches!(search.inputs, Inputs::Generator(..));
    let is_untouched = is_generated && shrunk.best.is_none();
    let best = shrunk.best.unwrap_or_else(|| found.clone());
    let find = Find {
        rules: if is_untouched {
            InputRules::Validator
        } else {
            search.request.selection.input_rules()
        },
        is_private,
        ..Find::of(search, &best.input, best.answer.as_ref())
    };
    let kept = search.keep(Naming::Numbered(STRESS_PREFIX), find)?;
    let mut original = None;
    if is_generated && !kept.is_confirmed {
        let as_made = Find::of(search, &found.input, found.answer.as_ref());
        original = Some(search.keep(Naming::OriginalOf(&kept), as_made)?);
    }
    Ok(Failure {
        is_sure: kept.is_confirmed
            || is_generated
            || origin.is_some_and(|case| !is_unconfirmed(&case.name)),
        origin: origin.map(|case| case.name.clone()),
        original_bytes: found.input.len(),
        is_minimal: shrunk.is_minimal,
        best,
        kept,
        original,
    })
}

/// Whether they have one verdict and, if they crashed, crashed in one way.
fn fails_alike(first: &CaseOutcome, second: &CaseOutcome) -> bool {
    let crash = |outcome: &CaseOutcome| match outcome.reason.as_deref() {
        Some(Reason::Breach(Breach::Crash(exit))) => Some(*exit),
        _ => None,
    };
    first.verdict == second.verdict && crash(first) == crash(second)
}

/// A sweep that judged nothing does not pass.
fn require_comparison(search: &Search<'_>, swept: &Swept) -> Attempt<()> {
    if swept.passed > swept.uncompared {
        return Ok(());
    }
    stop_if(search.session.pool.cancel)?;
    let error = if swept.set_aside > 0 {
        let inputs = words::count(swept.set_aside as usize, "input");
        Error::judge(format!(
            "none of {inputs} could be used: a validator or a reference failed on each"
        ))
        .remedy(search.remedy_for_guess())
    } else if swept.passed == 0 {
        Error::judge("the time ran out before one input was tried").remedy("raise --duration")
    } else {
        Error::judge("the reference was too slow for every input, so no answer was compared")
            .remedy("lower --max-size, or use a quicker reference")
    };
    Err(error.into())
}
