//! `stress`.

use std::path::PathBuf;

use serde_json::json;

use super::args::{Problems, Stress};
use super::common::{contestant, source_of};
use super::context::Context;
use super::select::{self, Variants};
use super::signals::interrupted;
use crate::author::{FileSet, Overwrite, case_files, free_name};
use crate::error::{Error, Result, exit, shown};
use crate::evaluate::{BuiltGenerator, Jury, Reference, Validators};
use crate::files::{Blob, Part};
use crate::model::Attempt;
use crate::model::words::{self, shell_word};
use crate::problem::{CaseExtras, Invocation, Problem, Rules, Selection, Solution};
use crate::report::{CaseResult, Console, Paint, with_row, wording};
use crate::run::Session;
use crate::stress::{Counterexample, Plan, Searched, Shrunk, StressSearch};

const PREFIX: &str = "stress-";

pub fn stress(context: &Context<'_>, args: &Stress) -> Attempt<u8> {
    let global = context.global;
    let selection = select(context, args)?;
    let Selection { problem, rules, solutions, .. } = &selection;
    let solution = &solutions[0];
    let plan = plan(context, args, problem, solution)?;
    let session = context.session(std::slice::from_ref(problem), args.solutions.profile())?;
    let mut console =
        if global.json || global.quiet { Console::default() } else { Console::with_progress() };
    console.set_status("building");
    build_in_parallel(&session, rules, &plan, solution)?;
    let jury = Jury::build(rules, &session.builder, &mut session.pool.first(), &interrupted)?;
    let search = search(&session, &selection, &jury, &plan)?;

    console.set_counter(format!("inputs tried, from seed {}", plan.seed));
    let Searched { passed, found } = search.search(&|| console.advance())?;
    let mut fields = json!({
        "problem": problem.name,
        "solution": solution.name,
        "sandbox": session.pool.isolation.protection(),
        "seed": plan.seed,
        "passed": passed,
        "failure": null,
    });
    let Some(original) = found else {
        console.end_progress();
        let inputs = words::count(passed as usize, "input");
        global.say(format!(
            "{}: no failure in {inputs}, from seed {}",
            Paint::GOOD.bold().on(&solution.name),
            plan.seed
        ));
        return global.conclude(if interrupted() { exit::INTERRUPTED } else { exit::OK }, fields);
    };
    let show_progress = |best: &Counterexample| {
        let size = words::size(best.input.len());
        console.set_status(format!(
            "inputs passed, then {}; shrinking it, now {size}",
            best.outcome.verdict
        ));
    };
    show_progress(&original);
    let Shrunk { best, is_minimal } =
        search.shrink(original.clone(), args.shrink_time.0, &show_progress);
    console.end_progress();

    let keeps_original =
        rules.validators.is_empty() && best.input.to_vec()? != original.input.to_vec()?;
    let (name, written) = save(context, problem, &best, keeps_original.then_some(&original))?;
    let case = CaseResult::new(0, name, best.outcome);
    let again = reproduction(plan.seed);
    let arguments = plan.call(passed).args.join(" ");
    let good = words::count(passed as usize, "good input");
    let ending = if is_minimal {
        "no single further step keeps it failing"
    } else {
        "shrinking was cut short"
    };
    let mut lines = vec![
        format!(
            "{} fails after {good}; the generator's arguments were {}",
            Paint::BOLD.on(&solution.name),
            Paint::PLAIN.on(&arguments)
        ),
        with_row(&case),
        format!(
            "shrunk from {} to {}; {ending}",
            words::size(original.input.len()),
            words::size(best.input.len())
        ),
    ];
    if rules.validators.is_empty() {
        let kept = if keeps_original { "; the original is kept too" } else { "" };
        lines.push(Paint::WARY.on(format!(
            "there is no validator, so shrinking kept to the input's evident shape and ranges{kept}"
        )));
    }
    let written: Vec<_> = written.iter().map(|file| shown(file)).collect();
    lines.extend(
        written.iter().map(|file| format!("{} {}", Paint::GOOD.on("wrote"), Paint::PLAIN.on(file))),
    );
    if written.is_empty() {
        lines.push(Paint::PLAIN.on(format!("it is the case {} already", case.name)));
    }
    lines.push(format!("seed {} finds it again: {}", plan.seed, Paint::PLAIN.on(&again)));
    if !global.json {
        console.say(lines.join("\n"));
    }
    fields["failure"] = json!({
        "case": case,
        "generator_args": arguments,
        "minimal": is_minimal,
        "written": written,
        "reproduce": again,
    });
    global.conclude(if interrupted() { exit::INTERRUPTED } else { exit::FAILED }, fields)
}

/// One problem, with at least one solution, of which the first is meant.
fn select(context: &Context<'_>, args: &Stress) -> Result<Selection> {
    let catalog = context.catalog()?;
    let asked = Problems { names: args.problem.iter().cloned().collect(), dir: args.dir.clone() };
    let problem = select::one_problem(&catalog, &asked, &args.solutions)?;
    if let Some(why) = problem.rules.unsupported() {
        return Err(Error::usage(format!(
            "{} cannot be judged: {}",
            problem.name,
            wording::unsupported(why)
        )));
    }
    let solutions = select::solutions(&catalog, &problem, &args.solutions, Variants::OnlyIfNoMain)?;
    if solutions.is_empty() {
        return Err(select::no_solution(&catalog, &problem));
    }
    if args.solutions.solutions.len() + usize::from(args.solutions.command.is_some()) > 1 {
        return Err(Error::usage("stress takes one solution at a time")
            .remedy("give -s once, and the one you trust as --reference"));
    }
    select::selection(&catalog, &problem, &args.overrides, solutions)
}

/// Failures are met again later, where it is known what they mean.
fn build_in_parallel(
    session: &Session<'_>,
    rules: &Rules,
    plan: &Plan,
    solution: &Solution,
) -> Result<()> {
    let tools = rules.validators.iter().chain(rules.checkers()).map(|tool| &tool.call);
    let calls = [&plan.generator].into_iter().chain(&plan.reference).chain(tools);
    let sources: Vec<_> =
        [source_of(solution)?].into_iter().chain(calls.map(|call| &call.source)).collect();
    session.pool.map(&sources, |source, worker| {
        session.builder.build_shared(source, worker, &interrupted).is_ok()
    });
    Ok(())
}

fn search<'a>(
    session: &'a Session<'a>,
    selection: &'a Selection,
    jury: &'a Jury,
    plan: &'a Plan,
) -> Attempt<StressSearch<'a>> {
    let rules = &selection.rules;
    let builder = &session.builder;
    let worker = &mut *session.pool.first();
    // A package sets its comparison and its checker's flags by case.
    let model = selection.cases().last().map_or(CaseExtras::none(), |case| case.extras());
    let extras = CaseExtras {
        comparison: model.comparison,
        checker_args: model.checker_args.clone(),
        ..CaseExtras::default()
    };
    let reference = plan
        .reference
        .as_ref()
        .map(|call| Reference::build(call, rules, jury, builder, worker, &interrupted));
    Ok(StressSearch {
        session,
        plan,
        validators: Validators::build(rules, builder, worker, &interrupted)?,
        solution: contestant(session, rules, jury, &selection.solutions[0], worker)?,
        generator: BuiltGenerator::build(
            &plan.generator.source,
            rules,
            builder,
            worker,
            &interrupted,
        )?,
        reference: reference.transpose()?,
        extras,
    })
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
        Invocation::parse(text, &workspace.here, &workspace.languages).or_else(|error| {
            Invocation::parse(text, &problem.origin.dir, &workspace.languages).map_err(|_| error)
        })
    };
    let missing = |what: &str, flag: &str| {
        let remedy = format!(
            "pass --{what} {flag}, or set `{what}` under [stress] in {}",
            shown(&problem.origin.dir.join("problem.toml"))
        );
        Error::usage(format!("{} has no {what}", problem.name)).remedy(remedy)
    };
    let mut generator = args
        .generator
        .as_ref()
        .map(typed)
        .transpose()?
        .or(problem.stress.generator.clone())
        .ok_or_else(|| missing("generator", "'gen.py {seed} {size}'"))?;
    if !generator.args.iter().any(|arg| arg.contains("{seed}")) {
        generator.args.push("{seed}".into());
    }
    let main = problem
        .solutions
        .iter()
        .find(|other| other.is_main && other.name != solution.name)
        .and_then(|other| other.source.clone().ok())
        .map(Invocation::of);
    let reference = args
        .reference
        .as_ref()
        .map(typed)
        .transpose()?
        .or(problem.stress.reference.clone())
        .or(main);
    if reference.is_none() && problem.rules.needs_answers() {
        return Err(missing("reference", "brute.py"));
    }
    let uses_answers = problem.rules.interactor().is_none() || problem.rules.needs_answers();
    Ok(Plan {
        generator,
        reference: if uses_answers { reference } else { None },
        seed: args.seed.unwrap_or_else(|| fastrand::u64(1..1_000_000)),
        iterations: args
            .iterations
            .map_or(if args.duration.is_some() { u64::MAX } else { 1000 }, |n| n.get().into()),
        duration: args.duration.map(|duration| duration.0),
        max_size: args.max_size.map(u32::from).or(problem.stress.max_size).unwrap_or(100).into(),
    })
}

/// Returns the case's name, and the files written. A package is not written into, so its finds go to the cache.
fn save(
    context: &Context<'_>,
    problem: &Problem,
    best: &Counterexample,
    original: Option<&Counterexample>,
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
    let nearest = problem.origin.dir.ancestors().find(|folder| folder.exists());
    let is_writable = nearest
        .is_some_and(|folder| rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok());
    let is_own = is_writable && !problem.origin.is_read_only;
    let dir = if is_own {
        problem.origin.dir.clone()
    } else {
        context.store.folder(Part::Stress)?.join(&problem.name)
    };
    let name = free_name(problem, PREFIX);
    let mut file_set = FileSet::default();
    case_files(&mut file_set, &dir, &name, &best.input, best.answer.as_ref());
    if let Some(original) = original {
        case_files(
            &mut file_set,
            &dir,
            &format!("{name}-original"),
            &original.input,
            original.answer.as_ref(),
        );
    }
    Ok((name, file_set.write(if is_own { Overwrite::Never } else { Overwrite::Always })?))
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
