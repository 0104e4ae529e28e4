//! `add`, `accept` and `gen`.

use std::io::IsTerminal;
use std::path::Path;

use serde_json::json;

use super::args::{Accept, Add, Problems, Solutions};
use super::context::{Context, interrupted};
use super::select;
use crate::author::{Batch, answer_path, case_files, check_name, completed_answer, free_name};
use crate::build::{BuildFailure, Source};
use crate::config::Settings;
use crate::error::{Error, OnFile, Result, exit, shown};
use crate::evaluate::{Contestant, Jury, Trial, Validity, build_trusted};
use crate::files::{Blob, Decoded, decode, visible};
use crate::model::naming::is_private;
use crate::model::{Severity, Verdict, words};
use crate::problem::{Case, Catalog, Format, Problem, Solution, State};
use crate::report::{Console, Paint, explain, row};
use crate::run::{Session, prepare};

/// The problem that `first` names, and the words after it. Inside a problem's folder, a first word
/// that names no problem is one of those words.
fn problem_and_rest(
    context: &Context<'_>,
    catalog: &Catalog<'_>,
    words: Vec<String>,
) -> Result<(Problem, Vec<String>)> {
    let is_implied = catalog.current().is_some()
        && words.first().is_none_or(|first| !catalog.names.contains(first));
    let (names, rest) = words.split_at(if is_implied { 0 } else { words.len().min(1) });
    let problem = select::one_problem(
        catalog,
        &context.workspace,
        &Problems { names: names.into(), dir: None },
        &Solutions::default(),
    )?;
    if problem.format != Format::Native {
        return Err(Error::usage(format!(
            "{} is another tool's package, and judge writes nothing into those",
            problem.name
        ))
        .remedy("keep your own cases in a problem made by `judge new`"));
    }
    Ok((problem, rest.into()))
}

pub fn source_of(solution: &Solution) -> Result<&Source> {
    solution
        .source
        .as_ref()
        .map_err(|why| Error::usage(format!("cannot run {}: {why}", solution.name)))
}

/// Builds the user's solution, whose failure to build is a failed verdict.
pub fn contestant<'a>(
    session: &Session<'_>,
    problem: &'a Problem,
    jury: &'a Jury,
    solution: &'a Solution,
) -> Result<Contestant<'a>> {
    let source = source_of(solution)?;
    match session.builder.build(source, &mut session.pool.first().supervisor, session.cancel) {
        Ok(program) => Ok(Contestant::new(problem, jury, source, program)),
        Err(BuildFailure::Compile(log)) => {
            Err(Error::failed(format!("CE: {} does not build:\n{log}", solution.name)))
        }
        Err(BuildFailure::Judge(error)) => Err(error),
    }
}

/// From a file, or else from standard input, with a prompt at a terminal.
fn take(file: Option<&Path>, prompt: &str, raw: bool) -> Result<Blob> {
    let blob = match file.filter(|file| *file != Path::new("-")) {
        Some(file) => std::fs::File::open(file).and_then(Blob::collect).reading(file)?,
        None => {
            if std::io::stdin().is_terminal() {
                eprintln!("{prompt}");
            }
            Blob::collect(std::io::stdin().lock())?
        }
    };
    Ok(if raw { blob } else { decode(blob)?.blob })
}

pub fn add(context: &Context<'_>, args: &Add) -> Result<u8> {
    let (workspace, flags) = (&context.workspace, Settings::default());
    let catalog = Catalog::open(workspace, &context.store, &flags)?;
    let (problem, rest) = problem_and_rest(
        context,
        &catalog,
        args.problem.iter().chain(&args.name).cloned().collect(),
    )?;
    let name = match rest.as_slice() {
        [] => free_name(&problem, ""),
        [name] => name.strip_suffix(".in").unwrap_or(name).into(),
        [typed, ..] => {
            return Err(catalog
                .find(typed)
                .err()
                .unwrap_or_else(|| Error::usage("too many names")));
        }
    };
    let awaited: Vec<_> = problem
        .cases
        .iter()
        .filter(|case| case.state == State::Absent)
        .map(|case| &case.name)
        .collect();
    let name = awaited
        .iter()
        .find(|awaited| awaited.strip_prefix("private/") == Some(&name))
        .map_or(name, |awaited| (*awaited).clone());
    check_name("case", &name, true)?;
    let existing =
        problem.cases.iter().find(|case| case.name == name && case.state != State::Absent);
    if let Some(case) =
        existing.filter(|case| !context.global.force || case.extras().recipe.generator.is_some())
    {
        return Err(Error::usage(format!("{} already has a case `{}`", problem.name, case.name))
            .remedy("choose another name, or pass --force to replace it"));
    }
    let trusted = args
        .answer_from
        .as_ref()
        .map(|path| select::solution(&catalog, workspace, &problem, path))
        .transpose()?;

    let input = take(
        args.input.as_deref(),
        "Paste the input, then press Ctrl-D on an empty line:",
        problem.raw,
    )?;
    if input.is_empty() && args.input.is_none() {
        return Err(Error::usage("the input is empty").remedy(
            "pipe it in, paste it, or name it with --input FILE (/dev/null for an empty one)",
        ));
    }
    let is_pasting = args.input.is_none()
        && std::io::stdin().is_terminal()
        && trusted.is_none()
        && !problem.needs_no_answers();
    let prompt = "Paste the answer, or nothing if it is not known, then press Ctrl-D:";
    let given = (args.answer.is_some() || is_pasting)
        .then(|| take(args.answer.as_deref(), prompt, problem.raw))
        .transpose()?;
    let mut answer = given.filter(|answer| !answer.is_empty() || args.answer.is_some());

    let session = Session::new(
        workspace,
        &context.store,
        context.pool()?,
        std::slice::from_ref(&problem),
        false,
        &interrupted,
    )?;
    let (case, mut worker) = (Case::default(), session.pool.first());
    let jury = Jury::assemble(&problem, true, &session.builder, &mut worker, &interrupted)?;
    if let Validity::Invalid(said) =
        jury.validate(&problem, &case, &input, &mut worker, &interrupted)?
    {
        return Err(Error::failed(format!("the input is invalid, and was not added: {said}"))
            .remedy("correct the input, or the validator"));
    }
    if let Some(solution) = &trusted {
        let source = source_of(solution)?;
        let reference = Contestant::trusted(
            &problem,
            &jury,
            source,
            build_trusted(&session.builder, "reference", source, &mut worker, &interrupted)?,
        );
        let output = reference.answer(
            &Trial { case: &case, input: input.clone().into(), answer: None },
            &mut worker,
            &interrupted,
        )?;
        context.global.say(quoted("answer", &output)?);
        answer = Some(output);
    }
    session.heed_cancel()?;

    let mut batch = Batch::default();
    let old_answer =
        problem.cases.iter().find(|case| case.name == name).and_then(|case| case.answer.clone());
    match existing {
        Some(case) => {
            answer.iter().for_each(|answer| {
                batch.add(
                    old_answer.clone().unwrap_or_else(|| answer_path(&case.input, &problem.dir)),
                    answer.clone(),
                )
            });
            batch.add(case.input.clone(), input);
        }
        None => case_files(&mut batch, &problem.dir, &name, &input, answer.as_ref()),
    }
    let next = match old_answer {
        _ if answer.is_some() || problem.needs_no_answers() => String::new(),
        Some(old) if existing.is_some() => {
            format!("{} is still the old answer; check that it fits", shown(&old))
        }
        _ => format!(
            "it has no answer yet: `judge run {0}{1}` shows the output, and `judge accept {0}{1}` records it",
            words::shell_word(&problem.name),
            if problem.solutions.is_empty() { " -s SOLUTION" } else { "" }
        ),
    };
    let written = batch.write(context.global.force)?;
    if let Some(private) = awaited.first().filter(|_| !is_private(&name)) {
        Console::warn(
            Severity::Note,
            format!(
                "git does not ignore the case {name}; an input that you may not share belongs in the case {private}"
            ),
        );
    }
    context.global.wrote(&written, &next)
}

fn quoted(label: &str, text: &Blob) -> Result<String> {
    Ok(format!(
        "{}\n  │ {}",
        Paint::BOLD.on(label),
        Paint::PLAIN.lines(visible::head(text, 20)?, "  │ ")
    ))
}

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
    let session =
        Session::new(workspace, &context.store, context.pool()?, &problems, false, &interrupted)?;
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
        written.iter().for_each(|file| {
            global.say(format!("{} {}", Paint::GOOD.on("wrote"), Paint::PLAIN.on(shown(file))))
        });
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

pub fn generate(context: &Context<'_>, args: &Problems) -> Result<u8> {
    let (workspace, flags) = (&context.workspace, Settings::default());
    let catalog = Catalog::open(workspace, &context.store, &flags)?;
    let mut problems = select::problems(&catalog, workspace, args, &Solutions::default())?;
    for problem in &mut problems {
        problem.cases.retain(|case| {
            case.extras().recipe.generator.is_some() || case.extras().recipe.answer_from.is_some()
        });
    }
    problems.retain(|problem| !problem.cases.is_empty());
    let session =
        Session::new(workspace, &context.store, context.pool()?, &problems, false, &interrupted)?;
    prepare(&session, &mut problems, None, false, &mut ())?
        .into_iter()
        .try_for_each(|jury| jury.map(drop))?;

    let (mut made, mut code) = (Vec::new(), exit::OK);
    for (problem, case) in problems
        .iter()
        .flat_map(|problem| problem.cases.iter().map(move |case| (&problem.name, case)))
    {
        if let State::Broken(why) = &case.state {
            Console::warn(Severity::JudgeError, format!("{problem}: {}: {why}", case.name));
            code = exit::JUDGE_ERROR;
            made.push(json!({ "problem": problem, "name": case.name, "verdict": Verdict::Je, "message": why }));
            continue;
        }
        let size = words::size(case.input.metadata().map_or(0, |meta| meta.len()));
        context.global.say(format!(
            "{} {}  {}",
            Paint::BOLD.on(problem),
            Paint::PLAIN.on(&case.name),
            Paint::DIM.on(format!("{size}  {}", shown(&case.input)))
        ));
        made.push(json!({ "problem": problem, "name": case.name, "input": shown(&case.input), "answer": case.answer.as_deref().map(shown) }));
    }
    if made.is_empty() {
        context
            .global
            .say("there are no generated cases; `judge gen --help` shows how to declare some");
    }
    context.global.conclude(code, json!({ "cases": made }))
}
