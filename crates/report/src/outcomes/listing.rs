//! `list`.

use std::sync::Arc;

use judge_core::error::{Result, exit, shown};
use judge_core::files::name_of;
use judge_core::model::{Attempt, FindingKind, Mode, Severity, words};
use judge_engine::run::audit;
use judge_packages::{
    Availability, Case, CaseExtras, Format, Loaded, Problem, Rules, Selection, Solution,
};
use judge_report::{Console, Finding, Paint, Verbosity, label, pad, wording};
use judge_toolchain::build::Source;
use judge_toolchain::config::Workspace;
use serde_json::{Value, json};

use crate::context::Context;
use crate::flags::args::{List, Solutions};
use crate::select;

pub fn list(context: &Context<'_>, args: &List) -> Attempt<u8> {
    let workspace = &context.workspace;
    let catalog = context.catalog()?;
    let is_all = select::is_whole_workspace(&catalog, &args.problems, &Solutions::default());
    let loaded = if is_all && catalog.names.is_empty() && workspace.exists() {
        Loaded::default()
    } else {
        select::problems(&catalog, &args.problems, &Solutions::default())?
    };
    let select = |problem: &Arc<Problem>| {
        select::selection(&catalog, problem, &args.overrides, problem.solutions.clone())
    };
    let selections: Vec<_> = loaded.problems.iter().map(select).collect::<Result<_>>()?;
    let strays = if is_all { catalog.solutions.all_strays(workspace) } else { Vec::new() };
    let mut code = exit::OK;
    for failure in &loaded.failures {
        Console::warn(Severity::Error, format!("{}: {}", failure.name, failure.error));
        code = code.max(failure.error.kind.exit_code());
    }

    if context.global.json {
        let unused = strays.iter().map(|stray| json!({ "path": workspace.name(&stray.path), "reason": wording::stray(&stray.why) }));
        let problems: Vec<_> =
            selections.iter().map(|selection| describe(selection, workspace)).collect();
        return context
            .global
            .conclude(code, json!({ "problems": problems, "unused": unused.collect::<Vec<_>>() }));
    }
    let cases = if context.global.verbose || !is_all { Cases::OneToALine } else { Cases::FirstFew };
    let mut lines: Vec<_> = selections
        .iter()
        .flat_map(|selection| show(selection, workspace, cases, context.global.verbosity()))
        .collect();
    if catalog.names.is_empty() && is_all {
        lines.push("there are no problems yet; make one with `judge new NAME`".into());
    }
    for stray in &strays {
        let text = format!("{}: {}", workspace.name(&stray.path), wording::stray(&stray.why));
        lines.push(format!("{} {}", Paint::CALM.on("not judged:"), Paint::PLAIN.on(text)));
    }
    Console::default().say(lines.join("\n").trim_end());
    Ok(code)
}

#[derive(Clone, Copy)]
enum Cases {
    OneToALine,
    FirstFew,
}

const READY: &str = "ready";

fn state(case: &Case, rules: &Rules) -> &'static str {
    match case.availability {
        Availability::Absent => "private input is absent",
        Availability::Broken(_) => "broken",
        Availability::Present if case.is_generated() => "generated",
        Availability::Present
            if case.answer.is_none() && !case.is_made() && rules.needs_answers() =>
        {
            "no answer"
        }
        Availability::Present => READY,
    }
}

/// Files that are not judged have a list of their own.
fn findings(selection: &Selection, workspace: &Workspace) -> Vec<Finding> {
    let mut findings = audit(selection, workspace);
    findings.retain(|finding| !matches!(finding.kind, FindingKind::NotJudged { .. }));
    findings.iter().map(|finding| Finding::new(finding, Mode::Run)).collect()
}

fn summarise_rules(selection: &Selection) -> String {
    let rules = &selection.rules;
    let time =
        rules.limits.time.given().map_or_else(|| "derived time limit".into(), words::duration);
    let mut parts = vec![time, words::size(rules.limits.memory)];
    if let Some(comparison) = rules.comparison(CaseExtras::none()) {
        parts.push(format!("compare {comparison}"));
    }
    let interactor = rules
        .interactor()
        .map(|tool| (if rules.wiring().is_some() { "manager" } else { "interactor" }, tool));
    let checkers = rules.checkers().iter().map(|tool| ("checker", tool));
    let validators = rules.validators.iter().map(|tool| ("validator", tool));
    for (role, tool) in interactor.into_iter().chain(checkers).chain(validators) {
        parts.push(format!("{role} {}", name_of(&tool.call.source.path)));
    }
    parts.extend(rules.format.as_ref().map(|format| format!("format {}", format.name)));
    if let Some(count) = rules.parts() {
        parts.push(words::count(count, "part"));
    }
    if let Some(io) = rules.named_files() {
        parts.extend(io.input.iter().chain(&io.output).map(|file| format!("file {file}")));
    }
    if let Some(root) = &selection.problem.groups {
        parts.push(
            root.max
                .map_or_else(|| "scored".into(), |max| format!("{} points", words::points(max))),
        );
    }
    let format = selection.problem.origin.format;
    if format != Format::Native {
        let name = format!("{format:?}");
        parts.push(format!(
            "{} package",
            if matches!(format, Format::Cms | Format::Tps) { name.to_uppercase() } else { name }
        ));
    }
    parts.join(", ")
}

fn show(
    selection: &Selection,
    workspace: &Workspace,
    cases: Cases,
    verbosity: Verbosity,
) -> Vec<String> {
    let problem = &selection.problem;
    let title = Paint::PLAIN.on(problem.title.as_deref().unwrap_or_default());
    let mut lines = vec![format!("{}  {title}", Paint::BOLD.on(&problem.name))];
    lines.push(format!("  {}", Paint::DIM.on(summarise_rules(selection))));
    let name = |case: &Case| match state(case, &selection.rules) {
        READY => case.name.clone(),
        state => format!("{} ({state})", case.name),
    };
    let names: Vec<_> = selection.cases().map(name).collect();
    let count = words::count(names.len(), "case");
    match cases {
        Cases::FirstFew if !names.is_empty() => {
            lines.push(format!("  {count}: {}", Paint::PLAIN.on(words::some_of(&names))))
        }
        _ => {
            lines.push(format!("  {count}"));
            lines.extend(names.iter().map(|name| format!("    {}", Paint::PLAIN.on(name))));
        }
    }
    if !problem.unconfirmed.is_empty() {
        let names: Vec<_> = problem.unconfirmed.iter().map(|case| &case.name).collect();
        lines.push(format!("  not counted: {}", Paint::PLAIN.on(words::some_of(&names))));
    }
    let width = problem.solutions.iter().map(|solution| solution.name.len()).max().unwrap_or(0);
    for solution in &problem.solutions {
        let role = if solution.is_main { "main, " } else { "" };
        let about = match &solution.source {
            Ok(source) => {
                format!("{}, {role}expect {}", source.language_name(), solution.expectation.text)
            }
            Err(why) => format!("skipped: {why}"),
        };
        lines.push(format!(
            "  {}  {}",
            Paint::PLAIN.on(pad(&solution.name, width)),
            Paint::DIM.on(about)
        ));
        if let (Ok(source), Verbosity::Verbose) = (&solution.source, verbosity) {
            for (step, command) in commands(source) {
                lines.push(format!(
                    "    {}{}",
                    Paint::DIM.on(pad(step, 8)),
                    Paint::PLAIN.on(command)
                ));
            }
        }
    }
    for finding in findings(selection, workspace) {
        let severity =
            Paint::severity(finding.severity).on(format!("{}:", label(finding.severity)));
        lines.push(format!("  {severity} {}", Paint::PLAIN.on(&finding.message)));
    }
    lines.push(String::new());
    lines
}

/// How `source` is built, built under `--debug`, and run. Only paths and limits are left to fill in.
fn commands(source: &Source) -> Vec<(&'static str, String)> {
    let path = shown(source.main_file().unwrap_or(&source.path));
    let word = |word: &String| match word.as_str() {
        "{source}" | "{sources}" => words::shell_word(&path),
        _ if word.chars().all(|c| c.is_alphanumeric() || "-+=,.:/_{}".contains(c)) => word.clone(),
        _ => words::shell_word(word),
    };
    let steps = source.commands().into_iter().filter(|(_, command)| !command.is_empty());
    steps
        .map(|(step, command)| (step, command.iter().map(word).collect::<Vec<_>>().join(" ")))
        .collect()
}

fn describe(selection: &Selection, workspace: &Workspace) -> Value {
    let Selection { problem, rules, .. } = selection;
    let case = |case: &Case| {
        json!({
            "name": case.name,
            "state": state(case, rules),
            "input": Some(workspace.name(&case.input)).filter(|input| !input.is_empty()),
            "answer": case.answer.as_ref().map(|path| workspace.name(path)),
        })
    };
    let solution = |solution: &Solution| {
        json!({
            "solution": solution.name,
            "main": solution.is_main,
            "language": solution.source.as_ref().ok().map(|source| source.language_name()),
            "skipped": solution.source.as_ref().err().map(ToString::to_string),
            "expected": solution.expectation.verdicts().iter().collect::<Vec<_>>(),
            "expectation": solution.expectation.text,
        })
    };
    json!({
        "name": problem.name,
        "title": problem.title,
        "format": problem.origin.format,
        "time_limit_ms": rules.limits.time.given().map(|time| time.as_micros() as f64 / 1000.0),
        "memory_limit_kib": rules.limits.memory / 1024,
        "compare": rules.comparison(CaseExtras::none()).unwrap_or_default().spacing,
        "cases": selection.cases().map(case).collect::<Vec<_>>(),
        "unconfirmed": problem.unconfirmed.iter().map(case).collect::<Vec<_>>(),
        "solutions": problem.solutions.iter().map(solution).collect::<Vec<_>>(),
        "findings": findings(selection, workspace),
    })
}
