//! `add`, `accept`, `confirm`, `remove` and `gen`.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use judge_author::cases::{self, NewAnswers, NewCase, Page};
use judge_core::cancel::stop_if;
use judge_core::error::{Error, OnFile, Result};
use judge_core::files::{Blob, FileSet, Overwrite, decode, visible};
use judge_core::model::naming::{is_private, is_private_file};
use judge_core::model::{Attempt, words};
use judge_packages::{Invocation, Problem, Selection, free_name};
use judge_report::outcomes::{self, Removed, Written};
use judge_report::wording::is_log_public;
use judge_report::{Outcome, Paint, with_row};
use judge_toolchain::config::{Personal, Settings};

use crate::context::Context;
use crate::flags::args::{Accept, Add, Cases, Generate, Global, Problems, Solutions};
use crate::prompt::agrees;
use crate::select::{self, Variants};
use crate::signals::interrupted;

const INPUT_PROMPT: &str = "Paste the input, then press Ctrl-D on an empty line:";
const ANSWER_PROMPT: &str = "Paste the answer, or nothing if it is not known, then press Ctrl-D:";
const OWN_PROBLEM: &str = "keep your own cases in a problem made by `judge new`";

pub fn add(context: &Context<'_>, args: &Add) -> Attempt<Outcome<'static, Written>> {
    let (catalog, overwrite) = (context.catalog()?, context.global.overwrite());
    let (problem, rest) =
        select::problem_and_rest(&catalog, None, args.problem.iter().chain(&args.name))?;
    problem.require_writable(OWN_PROBLEM)?;
    let page = args.rules.page()?;
    if args.generate.is_none() && !args.rules.requires.is_empty() {
        return Err(Error::usage("--require is for inputs that judge makes")
            .remedy("add --generate")
            .into());
    }
    if let Some(page) = page.as_ref().filter(|_| args.generate.is_none()) {
        if args.input.is_some()
            || args.answer.is_some()
            || args.answer_from.is_some()
            || !rest.is_empty()
        {
            return Err(Error::usage("--statement adds the page's own samples")
                .remedy("add your own case with another command")
                .into());
        }
        return add_page(context, &problem, page, args);
    }
    let name = match (&rest[..], problem.cases.iter().find(|case| case.is_absent())) {
        ([], Some(awaited)) if args.generate.is_none() => {
            let remedy = format!(
                "name the case: {} for the input that must stay out of git, or anything else for an example",
                awaited.name
            );
            let message =
                format!("{} is waiting for a private input, and this may be it", problem.name);
            return Err(Error::usage(message).remedy(remedy).into());
        }
        ([], _) => None,
        ([name], _) => Some(cases::case_name(&problem, name, overwrite)?),
        ([first, ..], _) => {
            return Err(catalog
                .find(first)
                .err()
                .unwrap_or_else(|| Error::usage("too many names"))
                .into());
        }
    };
    let is_private_copy =
        args.input.as_deref().is_some_and(|file| is_private_file(file, &context.workspace.root));
    let mut new = NewCase {
        name,
        is_generated: args.generate.is_some(),
        is_private_copy,
        ..NewCase::default()
    };
    if let Some(path) = &args.answer_from {
        let source = select::solution(&catalog, &problem, path)?.runnable()?.clone();
        new.reference = Some(
            problem.as_reference(Invocation::of(source.with_code(|code| code.overlay = None))),
        );
    }
    let mut selection = Selection::new(problem.clone(), &Settings::default(), Vec::new());
    if let Some(path) = &args.format {
        selection.rules.read_format(path)?;
    }
    if args.generate.is_some() {
        args.rules.apply(&mut selection, page.as_ref(), Settings::default())?;
        context.global.list_written(
            &page.map(|page| page.keep(&problem, overwrite)).transpose()?.unwrap_or_default(),
        );
    }
    let rules = selection.rules;
    new.input = match args.generate {
        Some(aim) => {
            let seed = args.seed.unwrap_or_else(|| fastrand::u64(..));
            cases::generated_input(&problem, &rules, aim, seed)?
        }
        None => take(args.input.as_deref(), INPUT_PROMPT, &problem)?,
    };
    let is_from_stdin = args.input.is_none() && args.generate.is_none();
    if is_from_stdin && new.input.is_empty() {
        let remedy =
            "pipe it in, paste it, or name it with --input FILE (/dev/null for an empty one)";
        return Err(Error::usage("the input is empty").remedy(remedy).into());
    }
    let is_pasting = is_from_stdin && args.answer_from.is_none() && std::io::stdin().is_terminal();
    if args.answer.is_some() || (is_pasting && rules.needs_answers()) {
        new.answer = Some(take(args.answer.as_deref(), ANSWER_PROMPT, &problem)?)
            .filter(|answer| args.answer.is_some() || !answer.is_empty());
    }
    let added = cases::add(&context.session_for(&problem)?, &problem, &rules, new, overwrite)?;
    if let (Some(answer), Some(_)) = (&added.answer, &args.answer_from) {
        context.global.say(quoted("answer", answer)?);
    }
    Ok(Written::files(&added.written, &added.next))
}

fn add_page(
    context: &Context<'_>,
    problem: &Arc<Problem>,
    page: &Page,
    args: &Add,
) -> Attempt<Outcome<'static, Written>> {
    let mut selection = Selection::new(problem.clone(), &Settings::default(), Vec::new());
    args.rules.apply(&mut selection, Some(page), Settings::default())?;
    let added = page.add_to(problem, context.global.overwrite())?;
    let (target, unread) = (problem.target(&context.workspace), selection.rules.unread().len());
    let mut next = vec![format!("the page has {}", words::count(added.samples, "sample"))];
    next.extend(selection.rules.unread.is_some().then(|| match unread {
        0 => format!("every rule of its input was read: `judge format {target}` shows them"),
        _ => format!(
            "{} could not be read, so finds will be unconfirmed: see `judge format {target}`",
            words::count(unread, "sentence")
        ),
    }));
    next.extend(selection.rules.has_many_answers.then(|| outcomes::checker_advice(&target)));
    Ok(Written::files(&added.written, &next.join("\n")))
}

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

fn quoted(label: &str, text: &Blob) -> Result<String> {
    let lines = Paint::PLAIN.lines(visible::head(text, 20)?, "  │ ");
    Ok(format!("{}\n  │ {lines}", Paint::BOLD.on(label)))
}

/// At a terminal, takes a pasted sample for a source that has no case yet.
pub fn offer_first_case(global: &Global, asked: &Problems) -> Attempt<()> {
    let is_attended =
        std::io::stdin().is_terminal() && std::io::stdout().is_terminal() && !global.json;
    if !is_attended || !matches!(&asked.names[..], [typed] if Path::new(typed).is_file()) {
        return Ok(());
    }
    // What is wrong with the files is for the run to report.
    let load = || {
        let context = Context::open(global, Personal::Applied)?;
        select::one_problem(&context.catalog()?, asked, &Solutions::default())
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

pub fn accept(context: &Context<'_>, args: &Accept) -> Attempt<Outcome<'static, Written>> {
    let (global, catalog) = (context.global, context.catalog()?);
    let load = || select::problem_and_rest(&catalog, None, args.problem.iter().chain(&args.cases));
    let (problem, globs) = load()?;
    problem.require_writable(OWN_PROBLEM)?;
    crate::judgement::require_cases(&problem)?;
    let asked =
        Solutions { solutions: args.solution.iter().cloned().collect(), ..Solutions::default() };
    let solutions = select::solutions(&catalog, &problem, &asked, Variants::OnlyIfNoMain)?;
    let solution = solutions.first().ok_or_else(|| select::no_solution(&catalog, &problem))?;
    let whole = select::selection(&catalog, &problem, &args.overrides, Vec::new())?;
    let selection = select::cases(vec![whole], &globs)?.remove(0);

    let (session, wanted) = (context.session_for(&problem)?, (&globs[..], global.force));
    let answers = NewAnswers::make(&session, &selection, solution, wanted, |case, answer| {
        let is_withheld = is_private(&case.name) && is_log_public();
        global.say(match answer {
            _ if is_withheld => format!("{}: {}", case.name, words::WITHHELD),
            Ok(answer) => quoted(&case.name, answer)?,
            Err(failure) => with_row(failure),
        });
        Ok(())
    })?;
    drop(session);
    let asks = answers.count() > 0 && !args.yes && context.is_attended();
    let is_declined =
        asks && !agrees(&format!("Record {}?", words::count(answers.count(), "answer")));
    stop_if(&interrupted)?;
    let written = if is_declined { Vec::new() } else { answers.record(&load()?.0)? };
    if answers.failed > 0 {
        global.list_written(&written);
        let failed = words::count(answers.failed, "case");
        return Err(Error::failed(format!("{failed} failed, and got no answer")).into());
    }
    let unanswered =
        selection.cases().filter(|case| case.is_generated() && case.extras().answer_from.is_none());
    let closing = match Vec::from_iter(unanswered.map(|case| &case.name)).as_slice() {
        [] if answers.count() == 0 && !answers.is_incomplete => "every case has its answer".into(),
        [] if written.is_empty() => "nothing was recorded".into(),
        [] => String::new(),
        names => format!(
            "{}: a generated case gets its answer only from `answer_from` in problem.toml",
            words::some_of(names)
        ),
    };
    Ok(Written::files(&written, &closing))
}

fn named_cases(context: &Context<'_>, args: &Cases) -> Result<(Arc<Problem>, Vec<String>)> {
    let words = args.problem.iter().chain(&args.names);
    select::problem_and_rest(&context.catalog()?, args.dir.clone(), words)
}

pub fn confirm(context: &Context<'_>, args: &Cases) -> Attempt<Outcome<'static, Written>> {
    let (problem, names) = named_cases(context, args)?;
    let (count, written) = cases::confirm(&context.session_for(&problem)?, &problem, &names)?;
    Ok(Written::files(&written, &format!("confirmed {}", words::count(count, "case"))))
}

pub fn remove(
    context: &Context<'_>,
    args: &Cases,
) -> Attempt<Outcome<'static, Removed<Vec<String>>>> {
    let (problem, names) = named_cases(context, args)?;
    Ok(outcomes::removed(&cases::remove(&problem, &names)?))
}

pub fn generate(context: &Context<'_>, args: &Generate) -> Attempt<Outcome<'static, Written>> {
    let loaded = select::problems(&context.catalog()?, &args.problems, &Solutions::default())?;
    let session = context.session(&loaded.problems, Default::default())?;
    let (overwrite, exit_code) = (context.global.overwrite(), select::report_failures(&loaded));
    cases::generate(&session, &loaded.problems, args.output.as_deref(), overwrite, exit_code)
}
