//! `list`.

use serde_json::{Value, json};

use super::args::{List, Solutions};
use super::context::Context;
use super::select;
use crate::config::Workspace;
use crate::error::{Result, exit};
use crate::files::name_of;
use crate::model::{Mode, words};
use crate::problem::{Case, Catalog, Format, Problem, Solution, State};
use crate::report::{Console, Paint, pad};
use crate::run::audit;

pub fn list(context: &Context<'_>, args: &List) -> Result<u8> {
    let (workspace, flags) = (&context.workspace, args.overrides.settings());
    let catalog = Catalog::open(workspace, &context.store, &flags)?;
    let is_all = args.problems.names.is_empty()
        && args.problems.dir.is_none()
        && catalog.current().is_none();
    let problems = match is_all && catalog.names.is_empty() && workspace.exists() {
        true => Vec::new(),
        false => select::problems(&catalog, workspace, &args.problems, &Solutions::default())?,
    };
    let used: Vec<_> = problems
        .iter()
        .flat_map(|problem| &problem.solutions)
        .map(|solution| solution.path.as_path())
        .collect();
    let strays = if is_all {
        catalog.solutions.strays(&used, &catalog.names, &workspace.languages)
    } else {
        Vec::new()
    };
    if !context.global.json {
        let mut lines: Vec<_> = problems
            .iter()
            .flat_map(|problem| show(problem, workspace, context.global.verbose || !is_all))
            .collect();
        lines.extend(
            problems
                .is_empty()
                .then(|| "there are no problems yet; make one with `judge new NAME`".into()),
        );
        lines.extend(strays.iter().map(|(path, why)| {
            format!(
                "{} {}",
                Paint::CALM.on("not judged:"),
                Paint::PLAIN.on(format!("{}: {why}", workspace.name(path)))
            )
        }));
        Console::default().say(lines.join("\n").trim_end());
    }
    let strays: Vec<_> = strays
        .iter()
        .map(|(path, why)| json!({ "path": workspace.name(path), "reason": why }))
        .collect();
    let problems: Vec<_> = problems
        .iter()
        .filter(|_| context.global.json)
        .map(|problem| describe(problem, workspace))
        .collect();
    context.global.conclude(exit::OK, json!({ "problems": problems, "unused": strays }))
}

fn state(case: &Case, problem: &Problem) -> &'static str {
    let recipe = &case.extras().recipe;
    match case.state {
        State::Absent => "private input is absent",
        State::Broken(_) => "broken",
        State::Ready if recipe.generator.is_some() => "generated",
        State::Ready
            if case.answer.is_none()
                && recipe.answer_from.is_none()
                && !problem.needs_no_answers() =>
        {
            "no answer"
        }
        State::Ready => "ready",
    }
}

fn rules(problem: &Problem) -> Vec<String> {
    let time = problem.derivation.map_or_else(
        || words::time(problem.time_limit.as_secs_f64() * 1000.0),
        |_| "derived time limit".into(),
    );
    let mut rules = vec![time, words::size(problem.memory_limit)];
    let tools = [
        ("interactor", problem.interactor.as_slice()),
        ("checker", &problem.checkers),
        ("validator", &problem.validators),
    ];
    rules.extend((!problem.needs_no_answers()).then(|| format!("compare {}", problem.comparison)));
    rules.extend(tools.iter().flat_map(|(role, tools)| {
        tools.iter().map(move |tool| format!("{role} {}", name_of(&tool.call.source.path)))
    }));
    rules.extend(problem.parts.map(|parts| words::count(parts, "part")));
    rules.extend(
        problem.io.input.iter().chain(&problem.io.output).map(|file| format!("file {file}")),
    );
    rules.extend(problem.groups.as_ref().map(|root| {
        root.max.map_or_else(|| "scored".into(), |max| format!("{} points", words::points(max)))
    }));
    rules.extend(
        (problem.format != Format::Native).then(|| format!("{:?} package", problem.format)),
    );
    rules
}

fn show(problem: &Problem, workspace: &Workspace, each_case: bool) -> Vec<String> {
    let mut lines = vec![format!(
        "{}  {}",
        Paint::BOLD.on(&problem.name),
        Paint::PLAIN.on(problem.title.as_deref().unwrap_or_default())
    )];
    lines.push(format!("  {}", Paint::DIM.on(rules(problem).join(", "))));
    let names: Vec<_> = problem
        .cases
        .iter()
        .map(|case| match state(case, problem) {
            "ready" => case.name.clone(),
            state => format!("{} ({state})", case.name),
        })
        .collect();
    let count = words::count(names.len(), "case");
    if each_case {
        lines.push(format!("  {count}"));
        lines.extend(names.iter().map(|name| format!("    {}", Paint::PLAIN.on(name))));
    } else {
        lines.push(format!(
            "  {count}{}",
            Paint::PLAIN.on(if names.is_empty() {
                String::new()
            } else {
                format!(": {}", words::some_of(&names))
            })
        ));
    }
    let width = problem.solutions.iter().map(|solution| solution.name.len()).max().unwrap_or(0);
    for solution in &problem.solutions {
        let about = match &solution.source {
            Ok(source) => format!(
                "{}, {}expect {}",
                source.language_name(),
                if solution.is_main { "main, " } else { "" },
                solution.expectation.text
            ),
            Err(why) => format!("skipped: {why}"),
        };
        lines.push(format!(
            "  {}  {}",
            Paint::PLAIN.on(pad(&solution.name, width)),
            Paint::DIM.on(about)
        ));
    }
    for finding in audit(problem, workspace, Mode::Run) {
        lines.push(format!(
            "  {} {}",
            Paint::severity(finding.severity).on(format!("{}:", finding.severity.label())),
            Paint::PLAIN.on(&finding.message)
        ));
    }
    lines.push(String::new());
    lines
}

fn describe(problem: &Problem, workspace: &Workspace) -> Value {
    let case = |case: &Case| {
        let input = Some(workspace.name(&case.input)).filter(|input| !input.is_empty());
        json!({ "name": case.name, "state": state(case, problem), "input": input, "answer": case.answer.as_ref().map(|path| workspace.name(path)) })
    };
    let solution = |solution: &Solution| {
        let (language, skipped) = (
            solution.source.as_ref().ok().map(|source| source.language_name()),
            solution.source.as_ref().err(),
        );
        let expected: Vec<_> = solution.expectation.verdicts().iter().collect();
        json!({ "solution": solution.name, "main": solution.is_main, "language": language, "skipped": skipped, "expected": expected, "expectation": solution.expectation.text })
    };
    json!({
        "name": problem.name,
        "title": problem.title,
        "format": problem.format,
        "time_limit_ms": problem.derivation.is_none().then_some(problem.time_limit.as_micros() as f64 / 1000.0),
        "memory_limit_kib": problem.memory_limit / 1024,
        "compare": problem.comparison.spacing,
        "cases": problem.cases.iter().map(case).collect::<Vec<_>>(),
        "solutions": problem.solutions.iter().map(solution).collect::<Vec<_>>(),
        "findings": audit(problem, workspace, Mode::Run),
    })
}
