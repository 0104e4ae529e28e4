//! `accept`.

use std::io::IsTerminal;

use super::args::{Accept, Solutions};
use super::common::{contestant, problem_and_rest, quoted};
use super::context::{Context, interrupted};
use super::select;
use crate::author::{Batch, answer_path, completed_answer};
use crate::error::{Error, Result};
use crate::evaluate::{Jury, Trial};
use crate::files::Decoded;
use crate::model::{Severity, words};
use crate::problem::{Catalog, State};
use crate::report::{Console, explain, row};

pub fn accept(context: &Context<'_>, args: &Accept) -> Result<u8> {
    let (workspace, global, flags) =
        (&context.workspace, context.global, args.overrides.settings());
    let catalog = Catalog::open(workspace, &context.store, &flags)?;
    let (problem, globs) = problem_and_rest(
        context,
        &catalog,
        args.problem.iter().chain(&args.cases).cloned().collect(),
    )?;
    let asked =
        Solutions { solutions: args.solution.iter().cloned().collect(), ..Solutions::default() };
    let solutions = select::solutions(&catalog, workspace, &problem, &asked, false)?;
    let solution =
        solutions.first().ok_or_else(|| select::no_solution(&catalog, workspace, &problem))?;
    let mut problems = vec![problem];
    select::cases(&mut problems, &globs)?;
    let session = context.session(&problems, false)?;
    let problem = &problems[0];
    let jury =
        Jury::assemble(problem, false, &session.builder, &mut session.pool.first(), &interrupted)?;
    let contestant = contestant(&session, problem, &jury, solution)?;

    let (mut batch, mut due, mut refused) = (Batch::default(), 0, 0);
    let mut answered = Vec::new();
    let replaces = global.force && !globs.is_empty();
    for case in problem
        .cases
        .iter()
        .filter(|case| case.state == State::Ready && case.extras().recipe.generator.is_none())
    {
        let mut trial = Trial::open(case, problem.raw)?;
        trial.answer = trial.answer.filter(|_| !replaces);
        let is_whole = |known: &Decoded| {
            problem.parts.is_none_or(|parts| {
                crate::compare::known_parts(&known.blob, parts)
                    .is_ok_and(|parts| parts.iter().all(Option::is_some))
            })
        };
        if trial.answer.as_ref().is_some_and(is_whole) {
            if globs.contains(&case.name) {
                return Err(Error::usage(format!("{} already has an answer", case.name))
                    .remedy("pass --force to replace it"));
            }
            answered.push(case);
            continue;
        }
        let outcome = contestant.judge(&trial, &mut session.pool.first(), &interrupted)?;
        if outcome.result.verdict.is_failure() {
            let result = crate::model::CaseResult { name: case.name.clone(), ..outcome.result };
            global.say(
                [row(&result, 0)]
                    .into_iter()
                    .chain(explain(&result, true))
                    .collect::<Vec<_>>()
                    .join("\n"),
            );
            refused += 1;
            continue;
        }
        let known = trial.answer.map(|answer| answer.blob).unwrap_or_default();
        let answer = problem.parts.map_or(Ok(outcome.output.clone()), |parts| {
            completed_answer(&known, &outcome.output, parts)
        })?;
        global.say(quoted(&case.name, &answer)?);
        batch.add(
            case.answer.clone().unwrap_or_else(|| answer_path(&case.input, &problem.dir)),
            answer,
        );
        due += 1;
    }
    for case in answered.into_iter().filter(|_| due > 0) {
        let verdict = contestant
            .judge(&Trial::open(case, problem.raw)?, &mut session.pool.first(), &interrupted)?
            .result
            .verdict;
        if verdict.is_failure() {
            Console::warn(
                Severity::Warning,
                format!(
                    "{} gets {verdict} on {}, so its answers may be wrong",
                    solution.name, case.name
                ),
            );
            break;
        }
    }
    let is_declined = due > 0
        && !args.yes
        && !global.json
        && std::io::stdin().is_terminal()
        && !confirm(&format!("Record {}?", words::count(due, "answer")));
    session.heed_cancel()?;
    // Every file in the batch is missing, incomplete, or was named together with --force.
    let written = if is_declined { Vec::new() } else { batch.write(true)? };
    if refused > 0 {
        global.list_written(&written);
        return Err(Error::failed(format!(
            "{} failed, and got no answer",
            words::count(refused, "case")
        )));
    }
    global.wrote(
        &written,
        if due == 0 {
            "every case has its answer"
        } else if written.is_empty() {
            "nothing was recorded"
        } else {
            ""
        },
    )
}

/// Signals are being caught, so the wait for a reply has to look out for them.
fn confirm(question: &str) -> bool {
    eprint!("{question} [y/N] ");
    let (sender, replies) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(std::io::stdin().lines().next()));
    while !interrupted() {
        if let Ok(reply) = replies.recv_timeout(std::time::Duration::from_millis(50)) {
            return reply.is_some_and(|line| {
                line.is_ok_and(|line| line.trim().to_lowercase().starts_with('y'))
            });
        }
    }
    false
}
