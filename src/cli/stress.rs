//! `stress`.

use std::path::PathBuf;

use serde_json::json;

use super::args::{Problems, Stress};
use super::common::{contestant, source_of};
use super::context::{Context, interrupted};
use super::select;
use crate::author::{Batch, case_files, free_name};
use crate::error::{Error, Result, exit, shown};
use crate::evaluate::Jury;
use crate::files::Blob;
use crate::model::words::{self, shell_word};
use crate::problem::{Catalog, Format, Problem, Solution, invocation};
use crate::report::{Console, Paint, explain, row};
use crate::stress::{Failure, Hunt, Plan};

const PREFIX: &str = "stress-";

pub fn stress(context: &Context<'_>, args: &Stress) -> Result<u8> {
    let (workspace, global, flags) =
        (&context.workspace, context.global, args.overrides.settings());
    let catalog = Catalog::open(workspace, &context.store, &flags)?;
    let asked = Problems { names: args.problem.iter().cloned().collect(), dir: args.dir.clone() };
    let problem = select::one_problem(&catalog, workspace, &asked, &args.solutions)?;
    if let Some(why) = &problem.unsupported {
        return Err(Error::usage(format!("{} cannot be judged: {why}", problem.name)));
    }
    let solutions = select::solutions(&catalog, workspace, &problem, &args.solutions, false)?;
    let solution =
        solutions.first().ok_or_else(|| select::no_solution(&catalog, workspace, &problem))?;
    if args.solutions.solutions.len() + usize::from(args.solutions.command.is_some()) > 1 {
        return Err(Error::usage("stress takes one solution at a time")
            .remedy("give -s once, and the one you trust as --reference"));
    }
    let plan = plan(context, args, &problem, solution)?;

    let session = context.session(std::slice::from_ref(&problem), args.solutions.debug)?;
    let mut console =
        if global.json || global.quiet { Console::default() } else { Console::with_progress() };
    console.set_status("building");
    let tools = problem.validators.iter().chain(&problem.checkers).map(|tool| &tool.call.source);
    let sources: Vec<_> = [source_of(solution)?, &plan.generator.source]
        .into_iter()
        .chain(&plan.reference)
        .chain(tools)
        .collect();
    session.pool.map(&sources, |source, worker| {
        session.builder.build_shared(source, worker, &interrupted).is_ok()
    });
    let jury =
        Jury::assemble(&problem, true, &session.builder, &mut session.pool.first(), &interrupted)?;
    let hunt = Hunt::new(
        &session,
        &problem,
        &jury,
        &plan,
        contestant(&session, &problem, &jury, solution)?,
    )?;

    console.set_counter(format!("inputs tried, from seed {}", plan.seed));
    let (passed, found) = hunt.search(&|| console.advance())?;
    let mut fields = json!({ "problem": problem.name, "solution": solution.name, "sandbox": session.pool.isolation.protection(), "seed": plan.seed, "passed": passed, "failure": null });
    let Some(original) = found else {
        console.end_progress();
        global.say(format!(
            "{}: no failure in {}, from seed {}",
            Paint::GOOD.bold().on(&solution.name),
            words::count(passed as usize, "input"),
            plan.seed
        ));
        return global.conclude(if interrupted() { exit::INTERRUPTED } else { exit::OK }, fields);
    };
    let shrinking = |best: &Failure| {
        console.set_status(format!(
            "inputs passed, then {}; shrinking it, now {}",
            best.result.verdict,
            words::size(best.input.len())
        ))
    };
    shrinking(&original);
    let (mut best, is_minimal) = hunt.shrink(original.clone(), args.shrink_time.0, &shrinking);
    console.end_progress();

    let is_guessed =
        problem.validators.is_empty() && best.input.to_vec()? != original.input.to_vec()?;
    let (name, written) = save(context, &problem, &best, is_guessed.then_some(&original))?;
    best.result.name.clone_from(&name);
    let again = reproduction(plan.seed);
    let arguments = plan.call(passed).args.join(" ");
    let mut lines = vec![format!(
        "{} fails after {}; the generator's arguments were {}",
        Paint::BOLD.on(&solution.name),
        words::count(passed as usize, "good input"),
        Paint::PLAIN.on(&arguments)
    )];
    lines.extend([row(&best.result, 0)].into_iter().chain(explain(&best.result, true)));
    let ending = if is_minimal {
        "no single further step keeps it failing"
    } else {
        "shrinking was cut short"
    };
    lines.push(format!(
        "shrunk from {} to {}; {ending}",
        words::size(original.input.len()),
        words::size(best.input.len())
    ));
    if problem.validators.is_empty() {
        let kept = if is_guessed { "; the original is kept too" } else { "" };
        lines.push(Paint::WARY.on(format!(
            "there is no validator, so shrinking kept to the input's evident shape and ranges{kept}"
        )));
    }
    lines.extend(
        written
            .iter()
            .map(|file| format!("{} {}", Paint::GOOD.on("wrote"), Paint::PLAIN.on(shown(file)))),
    );
    lines.extend(
        written.is_empty().then(|| Paint::PLAIN.on(format!("it is the case {name} already"))),
    );
    lines.push(format!("seed {} finds it again: {}", plan.seed, Paint::PLAIN.on(&again)));
    if !global.json {
        console.say(lines.join("\n"));
    }
    let written: Vec<_> = written.iter().map(|file| shown(file)).collect();
    fields["failure"] = json!({ "case": best.result, "generator_args": arguments, "minimal": is_minimal, "written": written, "reproduce": again });
    global.conclude(if interrupted() { exit::INTERRUPTED } else { exit::FAILED }, fields)
}

fn plan(
    context: &Context<'_>,
    args: &Stress,
    problem: &Problem,
    solution: &Solution,
) -> Result<Plan> {
    let workspace = &context.workspace;
    // A path on the command line starts from here; one that is not there may mean the problem's folder.
    let typed = |text: &String| {
        invocation(text, &workspace.here, &workspace.languages).or_else(|error| {
            invocation(text, &problem.dir, &workspace.languages).map_err(|_| error)
        })
    };
    let missing = |what: &str, flag: &str| {
        let remedy = format!(
            "pass --{what} {flag}, or set `{what}` under [stress] in {}",
            shown(&problem.dir.join("problem.toml"))
        );
        Error::usage(format!("{} has no {what}", problem.name)).remedy(remedy)
    };
    let mut generator = args
        .generator
        .as_ref()
        .map(typed)
        .transpose()?
        .or(problem.generator.clone())
        .ok_or_else(|| missing("generator", "'gen.py {seed} {size}'"))?;
    if !generator.args.iter().any(|arg| arg.contains("{seed}")) {
        generator.args.push("{seed}".into());
    }
    let main = problem
        .solutions
        .iter()
        .find(|other| other.is_main && other.name != solution.name)
        .and_then(|other| other.source.clone().ok());
    let reference = args
        .reference
        .as_ref()
        .map(typed)
        .transpose()?
        .map(|call| call.source)
        .or(problem.reference.clone())
        .or(main);
    if reference.is_none() && !problem.needs_no_answers() {
        return Err(missing("reference", "brute.py"));
    }
    Ok(Plan {
        generator,
        reference: reference
            .filter(|_| problem.interactor.is_none() || problem.compares_interaction),
        seed: args.seed.unwrap_or_else(|| fastrand::u64(1..1_000_000)),
        iterations: args
            .iterations
            .map_or(if args.duration.is_some() { u64::MAX } else { 1000 }, |n| n.get().into()),
        duration: args.duration.map(|duration| duration.0),
        max_size: args.max_size.map(u32::from).or(problem.max_size).unwrap_or(100).into(),
    })
}

/// Returns the case's name, and the files written. A package is not written into, so its finds go to the cache.
fn save(
    context: &Context<'_>,
    problem: &Problem,
    best: &Failure,
    original: Option<&Failure>,
) -> Result<(String, Vec<PathBuf>)> {
    let input = best.input.to_vec()?;
    let is_same = |path: &PathBuf| {
        Blob::open(path).is_ok_and(|old| {
            old.len() == best.input.len() && old.to_vec().is_ok_and(|old| old == input)
        })
    };
    if let Some(case) =
        problem.cases.iter().find(|case| case.name.starts_with(PREFIX) && is_same(&case.input))
    {
        return Ok((case.name.clone(), Vec::new()));
    }
    let is_own = problem.format == Format::Native
        && rustix::fs::access(&problem.dir, rustix::fs::Access::WRITE_OK).is_ok();
    let dir = if is_own {
        problem.dir.clone()
    } else {
        context.store.folder(crate::files::Part::Stress)?.join(&problem.name)
    };
    let (name, mut batch) = (free_name(problem, PREFIX), Batch::default());
    case_files(&mut batch, &dir, &name, &best.input, best.answer.as_ref());
    if let Some(original) = original {
        case_files(
            &mut batch,
            &dir,
            &format!("{name}-original"),
            &original.input,
            original.answer.as_ref(),
        );
    }
    Ok((name, batch.write(!is_own)?))
}

/// This command again, with its seed.
fn reproduction(seed: u64) -> String {
    let mut words: Vec<_> =
        std::env::args_os().skip(1).map(|word| shell_word(&word.to_string_lossy())).collect();
    if !words.iter().any(|word| word.starts_with("--seed")) {
        words.push(format!("--seed {seed}"));
    }
    format!("judge {}", words.join(" "))
}
