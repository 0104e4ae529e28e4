//! `accept`.

use std::collections::HashMap;
use std::path::PathBuf;

use judge_author::{answer_path, completed_answer};
use judge_core::cancel::stop_if;
use judge_core::compare::known_parts;
use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::{Blob, FileSet, Overwrite, Scratch, Stamp};
use judge_core::model::{Attempt, Severity, Verdict, words};
use judge_engine::evaluate::explain;
use judge_engine::evaluate::{Contestant, Jury, Trial, decide};
use judge_packages::{Case, Problem, Rules};
use judge_report::{CaseResult, Console, with_row};
use judge_sandbox::Worker;

use crate::common::{agrees, contestant, problem_and_rest, quoted};
use crate::context::Context;
use crate::flags::args::{Accept, Solutions};
use crate::select::{self, Variants};
use crate::signals::interrupted;

/// A new answer, waiting in a file to be recorded.
struct Pending<'a> {
    case: &'a Case,
    file: PathBuf,
    /// How the case's files stood before the solution ran.
    before: CaseStamps,
}

#[derive(PartialEq)]
struct CaseStamps {
    input: Option<Stamp>,
    answer: Option<Stamp>,
}

impl CaseStamps {
    fn of(case: &Case) -> Self {
        Self { input: Stamp::of(&case.input), answer: case.answer.as_deref().and_then(Stamp::of) }
    }
}

pub fn accept(context: &Context<'_>, args: &Accept) -> Attempt<u8> {
    let global = context.global;
    let catalog = context.catalog()?;
    let load =
        || problem_and_rest(&catalog, args.problem.iter().chain(&args.cases).cloned().collect());
    let (problem, globs) = load()?;
    let asked =
        Solutions { solutions: args.solution.iter().cloned().collect(), ..Solutions::default() };
    let solutions = select::solutions(&catalog, &problem, &asked, Variants::OnlyIfNoMain)?;
    let solution = solutions.first().ok_or_else(|| select::no_solution(&catalog, &problem))?;
    let selection = select::selection(&catalog, &problem, &args.overrides, Vec::new())?;
    let selection = select::cases(vec![selection], &globs)?.remove(0);
    let session = context.session(std::slice::from_ref(&problem), Default::default())?;
    let worker = &mut *session.pool.first();
    let jury = Jury::build(&selection.rules, &session.builder, worker, &interrupted)?;
    let contestant = contestant(&session, &selection.rules, &jury, solution, worker)?;

    // There may be more answers than descriptors, or than fit in memory.
    let scratch = Scratch::new()?;
    let mut pending = Vec::new();
    let whole = selection.with_every_case();
    let mut refused = 0;
    let mut is_incomplete = false;
    for case in selection.cases().filter(|case| case.is_present() && !case.is_generated()) {
        let before = CaseStamps::of(case);
        let mut trial = open(case, &selection.rules)?;
        if global.force && !globs.is_empty() {
            trial.answer = None;
        }
        if has_whole_answer(&trial, &selection.rules)? {
            if globs.contains(&case.name) {
                let message = format!("{} already has an answer", case.name);
                return Err(Error::usage(message).remedy("pass --force to replace it").into());
            }

            continue;
        }
        if let Some(file) = &case.extras().kept_in {
            let message =
                format!("{} is kept in {}, which judge does not write to", case.name, shown(file));
            Console::warn(
                Severity::Warning,
                format!("{message}; give it its answer in the tool that keeps it"),
            );
            is_incomplete = true;
            continue;
        }
        match new_answer(&contestant, case, trial, worker)? {
            Ok(answer) => {
                global.say(quoted(&case.name, &answer)?);
                let file = scratch.path().join(pending.len().to_string());
                answer.save(&file).writing(&file)?;
                pending.push(Pending { case, file, before });
            }
            Err(failure) => {
                global.say(with_row(&failure));
                refused += 1;
            }
        }
    }
    if !pending.is_empty() && !global.force {
        // A case that is not asked for, or that knows only a part of its answer, can still show a mistake.
        let known: Vec<_> = whole
            .cases()
            .filter(|case| case.is_present() && !case.is_made() && case.answer.is_some())
            .collect();
        if let Some((case, verdict)) = first_failure(&contestant, &known, worker)? {
            let message = format!(
                "{} gets {verdict} on {}, so its answers were not recorded",
                solution.name, case.name
            );
            return Err(Error::failed(message)
                .remedy("correct the solution, or pass --force to record them all the same")
                .into());
        }
    }
    let asks = !pending.is_empty() && !args.yes && context.is_attended();
    let is_declined =
        asks && !agrees(&format!("Record {}?", words::count(pending.len(), "answer")));
    stop_if(&interrupted)?;
    let written = if is_declined { Vec::new() } else { record(&load()?.0, &pending)? };
    if refused > 0 {
        global.list_written(&written);
        return Err(Error::failed(format!(
            "{} failed, and got no answer",
            words::count(refused, "case")
        ))
        .into());
    }
    let unanswered =
        selection.cases().filter(|case| case.is_generated() && case.extras().answer_from.is_none());
    let closing = match unanswered.map(|case| &case.name).collect::<Vec<_>>().as_slice() {
        [] if pending.is_empty() && !is_incomplete => "every case has its answer".into(),
        [] if written.is_empty() => "nothing was recorded".into(),
        [] => String::new(),
        names => format!(
            "{}: a generated case gets its answer only from `answer_from` in problem.toml",
            words::some_of(names)
        ),
    };
    global.wrote(&written, &closing)
}

fn open<'a>(case: &'a Case, rules: &Rules) -> Result<Trial<'a>> {
    Trial::open(case.extras(), &case.input, case.answer.as_deref(), rules)
}

fn has_whole_answer(trial: &Trial<'_>, rules: &Rules) -> Result<bool> {
    Ok(match (&trial.answer, rules.parts()) {
        (None, _) => false,
        (Some(_), None) => true,
        (Some(answer), Some(parts)) => {
            known_parts(&answer.blob, parts)?.iter().all(Option::is_some)
        }
    })
}

/// The answer that the solution gives, or how it failed.
fn new_answer(
    contestant: &Contestant<'_>,
    case: &Case,
    mut trial: Trial<'_>,
    worker: &mut Worker,
) -> Attempt<Result<Blob, Box<CaseResult>>> {
    let mut execution = contestant.execute(&trial, worker, &interrupted)?;
    let output = execution.last.output.clone();
    // A checker that needs an answer can only be asked whether the output passes as its own.
    if matches!(decide(&execution).verdict, Verdict::Wa | Verdict::Je)
        && !contestant.rules.checkers().is_empty()
    {
        trial.answer = Some(output.clone().into());
        execution = contestant.execute(&trial, worker, &interrupted)?;
    }
    let mut outcome = decide(&execution);
    if outcome.verdict.is_failure() {
        outcome.explanation = Some(explain(contestant, &trial, &execution, &outcome, &[])?.into());
        return Ok(Err(CaseResult::new(0, case.name.clone(), outcome).into()));
    }
    let known = trial.answer.map(|answer| answer.blob).unwrap_or_default();
    Ok(Ok(match contestant.rules.parts() {
        Some(parts) => completed_answer(&known, &output, parts)?,
        None => output,
    }))
}

fn first_failure<'a>(
    contestant: &Contestant<'_>,
    cases: &[&'a Case],
    worker: &mut Worker,
) -> Attempt<Option<(&'a Case, Verdict)>> {
    for case in cases {
        let verdict =
            decide(&contestant.execute(&open(case, contestant.rules)?, worker, &interrupted)?)
                .verdict;
        if verdict.is_failure() {
            return Ok(Some((case, verdict)));
        }
    }
    Ok(None)
}

/// Writes the answers of the cases that nobody has touched since the solution ran on them. `problem`
/// has been loaded again since then.
fn record(problem: &Problem, pending: &[Pending<'_>]) -> Result<Vec<PathBuf>> {
    let now: HashMap<_, _> = problem.cases.iter().map(|case| (&case.name, case)).collect();
    let mut new = FileSet::default();
    let mut replaced = FileSet::default();
    for Pending { case, file, before } in pending {
        if now.get(&case.name).is_none_or(|case| CaseStamps::of(case) != *before) {
            Console::warn(
                Severity::Warning,
                format!("{} changed while the solution ran, and is left as it is", case.name),
            );
        } else if let Some(answer) = &case.answer {
            replaced.copy(file, answer.clone());
        } else {
            new.copy(file, answer_path(case, &problem.origin.dir));
        }
    }
    Ok([replaced.write(Overwrite::Always)?, new.write(Overwrite::Never)?].concat())
}
