//! `add`.

use std::io::IsTerminal;
use std::path::Path;

use super::args::Add;
use super::common::{problem_and_rest, quoted, source_of};
use super::context::{Context, interrupted};
use super::select;
use crate::author::{Batch, answer_path, case_files, check_name, free_name};
use crate::config::Settings;
use crate::error::{Error, OnFile, Result, shown};
use crate::evaluate::{Contestant, Jury, Trial, Validity, build_trusted};
use crate::files::{Blob, decode};
use crate::model::naming::is_private;
use crate::model::{Severity, words};
use crate::problem::{Case, Catalog, State};
use crate::report::Console;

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

    let session = context.session(std::slice::from_ref(&problem), false)?;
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
