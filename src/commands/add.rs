//! `add`.

use std::io::IsTerminal;
use std::path::Path;

use judge_author::{Named, answer_path, check_name, free_name, keep_shared_cases};
use judge_core::cancel::stop_if;
use judge_core::error::{Error, OnFile, Result};
use judge_core::files::{Blob, Decoded, FileSet, Overwrite, decode, hash_blob, stem_of};
use judge_core::model::naming::{self, UNCONFIRMED, is_private};
use judge_core::model::{Abort, Attempt, Fault};
use judge_engine::evaluate::{Jury, Reference, Trial, Validators};
use judge_input::{Aim, Recipe};
use judge_packages::{CaseExtras, Catalog, Invocation, Problem, Rules};
use judge_report::wording;
use judge_toolchain::build::Source;
use judge_toolchain::config::Personal;

use super::format::inferred;
use crate::common::{examples, problem_and_rest, quoted, source_of};
use crate::context::Context;
use crate::flags::args::{Add, Global, Problems, Solutions};
use crate::select;
use crate::signals::interrupted;

const ANSWER_PROMPT: &str = "Paste the answer, or nothing if it is not known, then press Ctrl-D:";

/// From a file, or else from standard input, with a prompt at a terminal.
fn take(file: Option<&Path>, prompt: &str, problem: &Problem) -> Result<Blob> {
    let blob = match file.filter(|file| *file != Path::new("-")) {
        Some(file) => std::fs::File::open(file).and_then(Blob::collect).reading(file)?,
        None => {
            if std::io::stdin().is_terminal() {
                eprintln!("{prompt}");
            }
            Blob::collect(std::io::stdin().lock())?
        }
    };
    Ok(if problem.rules.is_raw { blob } else { decode(blob)?.blob })
}

pub fn add(context: &Context<'_>, args: &Add) -> Attempt<u8> {
    let global = context.global;
    let catalog = context.catalog()?;
    let (problem, rest) =
        problem_and_rest(&catalog, args.problem.iter().chain(&args.name).cloned().collect())?;
    let name = case_name(&catalog, &problem, &rest)?;
    if name.is_none()
        && args.generate.is_none()
        && let Some(awaited) = problem.cases.iter().find(|case| case.is_absent())
    {
        let remedy = format!(
            "name the case: {} for the input that must stay out of git, or anything else for an example",
            awaited.name
        );
        return Err(Error::usage(format!(
            "{} is waiting for a private input, and this may be it",
            problem.name
        ))
        .remedy(remedy)
        .into());
    }
    let known = problem.cases.iter().find(|case| Some(&case.name) == name.as_ref());
    let existing = known.filter(|case| !case.is_absent());
    if let Some(case) = existing
        .filter(|case| !global.force || case.is_generated() || case.extras().kept_in.is_some())
    {
        let message = format!("{} already has a case `{}`", problem.name, case.name);
        return Err(Error::usage(message)
            .remedy("choose another name, or pass --force to replace it")
            .into());
    }
    let trusted = args
        .answer_from
        .as_ref()
        .map(|path| select::solution(&catalog, &problem, path))
        .transpose()?;
    let reference = trusted.as_ref().map(source_of).transpose()?;
    let plain =
        |source: &Source| Invocation::of(source.clone().with_code(|code| code.overlay = None));
    let reference = reference.map(|source| problem.as_reference(plain(source)));
    let mut rules = problem.rules.clone();
    if let Some(path) = &args.format {
        rules.read_format(path)?;
    }
    let (input, given) = match args.generate {
        Some(aim) => (
            generated(aim, args.seed, &rules, &problem)?,
            args.answer
                .as_deref()
                .map(|file| take(Some(file), ANSWER_PROMPT, &problem))
                .transpose()?,
        ),
        None => read_case(args, &problem)?,
    };

    let is_inferred = args.generate.is_some() && rules.format.is_none();
    let is_confirmed = args.generate.is_none()
        || !rules.validators.is_empty()
        || rules.format.as_ref().is_some_and(|format| !format.is_guessed);
    let is_private = name.as_deref().is_some_and(is_private)
        || (is_inferred && examples(&problem)?.is_private)
        || is_private_input(&problem, &input);
    let withheld = |abort: Abort| if is_private { abort.map_fault(Fault::Private) } else { abort };
    let session = context.session(std::slice::from_ref(&problem), Default::default())?;
    let worker = &mut session.pool.first();
    let validators = Validators::build(&rules, &session.builder, worker, &interrupted)?;
    if let Some(rejection) = validators
        .first_rejection(&input, CaseExtras::none(), worker, &interrupted)
        .map_err(withheld)?
    {
        let message =
            format!("the input is invalid, and was not added: {}", wording::rejection(&rejection));
        return Err(withheld(
            Error::failed(message).remedy("correct the input, or what rejects it").into(),
        ));
    }
    let mut answer = given;
    if let Some(call) = &reference {
        let jury = Jury::build(&problem.rules, &session.builder, worker, &interrupted)?;
        let reference =
            Reference::build(call, &problem.rules, &jury, &session.builder, worker, &interrupted)?;
        let output = reference
            .answer(&Trial::of(CaseExtras::none(), input.clone()), worker, &interrupted)
            .map_err(withheld)?;
        global.say(quoted("answer", &output)?);
        answer = Some(output);
    }
    stop_if(&interrupted)?;

    let dir = &problem.origin.dir;
    let _lock = FileSet::lock(dir)?;
    let is_private_by_name = name.as_deref().is_some_and(naming::is_private);
    let folder = if is_private && !is_private_by_name { "private/" } else { "" };
    let mut name =
        name.map_or_else(|| free_name(&problem, folder), |name| format!("{folder}{name}"));
    if !is_confirmed {
        name = format!("{UNCONFIRMED}/{name}");
    }
    let mut files = FileSet::default();
    match existing.filter(|case| case.name == name) {
        Some(case) => {
            let is_same = Blob::open(&case.input)
                .is_ok_and(|old| hash_blob(&old).ok() == hash_blob(&input).ok());
            match (&answer, &case.answer) {
                (Some(answer), _) => files.add(answer_path(case, dir), answer.clone()),
                (None, Some(old)) if !is_same => files.remove(old),
                (None, _) => {}
            }
            files.add(case.input.clone(), input);
            files.add_args(
                case.input.parent().unwrap_or(dir),
                &stem_of(&case.input),
                &case.extras().args,
            );
        }
        None => files.add_case(dir, &name, &input, answer.as_ref()),
    }
    let mut written = files.write(global.overwrite())?;
    if existing.is_none() && is_confirmed {
        written.extend(keep_shared_cases(&problem)?);
    }
    let handle = problem.handle();
    let next = if !is_confirmed {
        format!(
            "its rules were guessed, so it counts for nothing until `judge confirm {handle} {name}`"
        )
    } else if answer.is_some()
        || !problem.rules.needs_answers()
        || known.and_then(|case| case.answer.as_ref()).is_some_and(|old| old.exists())
    {
        String::new()
    } else {
        let solution = if problem.solutions.is_empty() { " -s SOLUTION" } else { "" };
        format!(
            "it has no answer yet: `judge run {handle}{solution}` shows the output, and `judge accept {handle}{solution}` records it"
        )
    };
    global.wrote(&written, &next)
}

/// Whether a private case has `input` already.
fn is_private_input(problem: &Problem, input: &Blob) -> bool {
    let mut private = problem.cases.iter().filter(|case| is_private(&case.name));
    private.any(|case| {
        Decoded::open(&case.input, problem.rules.is_raw)
            .is_ok_and(|old| hash_blob(&old.blob).ok() == hash_blob(input).ok())
    })
}

/// The name that the user typed. A private case that waits for its input may be named without its folder.
fn case_name(catalog: &Catalog<'_>, problem: &Problem, typed: &[String]) -> Result<Option<String>> {
    let name: String = match typed {
        [] => return Ok(None),
        [name] => name.strip_suffix(".in").unwrap_or(name).into(),
        [first, ..] => {
            return Err(catalog
                .find(first)
                .err()
                .unwrap_or_else(|| Error::usage("too many names")));
        }
    };
    let private = format!("private/{name}");
    let is_awaited = problem.cases.iter().any(|case| case.is_absent() && case.name == private);
    let name = if is_awaited { private } else { name };
    check_name(Named::Case, &name)?;
    Ok(Some(name))
}

fn generated(aim: Aim, seed: Option<u64>, rules: &Rules, problem: &Problem) -> Result<Blob> {
    /// A random case is one to read and to reason about.
    const RANDOM_SIZE: u64 = 10;
    let format = match &rules.format {
        Some(format) => format.clone(),
        None => inferred(problem)?.into(),
    };
    let size = if aim == Aim::Max { format.largest_size() } else { RANDOM_SIZE };
    Ok(format
        .generate(Recipe { seed: seed.unwrap_or_else(|| fastrand::u64(..)), size, aim })?
        .into_bytes()
        .into())
}

/// The input, and the answer if one is given.
fn read_case(args: &Add, problem: &Problem) -> Result<(Blob, Option<Blob>)> {
    let input = take(
        args.input.as_deref(),
        "Paste the input, then press Ctrl-D on an empty line:",
        problem,
    )?;
    if input.is_empty() && args.input.is_none() {
        let remedy =
            "pipe it in, paste it, or name it with --input FILE (/dev/null for an empty one)";
        return Err(Error::usage("the input is empty").remedy(remedy));
    }
    let is_pasting =
        args.input.is_none() && args.answer_from.is_none() && std::io::stdin().is_terminal();
    if args.answer.is_none() && !(is_pasting && problem.rules.needs_answers()) {
        return Ok((input, None));
    }

    let answer = take(args.answer.as_deref(), ANSWER_PROMPT, problem)?;
    let is_known = args.answer.is_some() || !answer.is_empty();
    Ok((input, is_known.then_some(answer)))
}

/// At a terminal, takes a pasted sample for a source that has no case yet.
pub fn offer_first_case(global: &Global, asked: &Problems) -> Attempt<()> {
    let is_attended =
        std::io::stdin().is_terminal() && std::io::stdout().is_terminal() && !global.json;
    let [typed] = asked.names.as_slice() else { return Ok(()) };
    if !is_attended || !Path::new(typed).is_file() {
        return Ok(());
    }
    // What is wrong with the files is for the run to report.
    let load = || {
        select::one_problem(
            &Context::open(global, Personal::Applied)?.catalog()?,
            asked,
            &Solutions::default(),
        )
    };
    let Some(problem) =
        load().ok().filter(|problem| problem.origin.is_bare && problem.cases.is_empty())
    else {
        return Ok(());
    };
    eprintln!("{} has no cases yet.", problem.handle());
    let input =
        take(None, "Paste a sample's input, then press Ctrl-D on an empty line:", &problem)?;
    if !input.is_empty() {
        let answer = Some(take(None, ANSWER_PROMPT, &problem)?).filter(|answer| !answer.is_empty());
        let _lock = FileSet::lock(&problem.origin.dir)?;
        let mut files = FileSet::default();
        files.add_case(&problem.origin.dir, &free_name(&problem, ""), &input, answer.as_ref());
        global.list_written(&files.write(Overwrite::Never)?);
    }
    Ok(())
}
