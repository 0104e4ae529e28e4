//! What `list` shows.

use judge_core::compare::Spacing;
use judge_core::error::shown;
use judge_core::files::name_of;
use judge_core::model::{FindingKind, Mode, Verdict, words};
use judge_engine::run::audit;
use judge_packages::{Availability, Case, CaseExtras, PackageKind, Rules, Selection, Solution};
use judge_toolchain::build::Source;
use judge_toolchain::config::Workspace;
use serde::Serialize;

use crate::document::results::Finding;
use crate::publish::Outcome;
use crate::terminal::console::{Paint, Verbosity, label, pad};
use crate::terminal::table::Table;

#[derive(Serialize)]
pub struct Listing<'a> {
    problems: Vec<ProblemFields<'a>>,
    unused: Vec<Unused>,
}

/// A file among the solutions that is not judged.
#[derive(Serialize)]
pub struct Unused {
    pub path: String,
    pub reason: String,
}

#[derive(Serialize)]
struct ProblemFields<'a> {
    name: &'a str,
    title: Option<&'a str>,
    format: PackageKind,
    time_limit_ms: Option<f64>,
    memory_limit_kib: u64,
    compare: Spacing,
    cases: Vec<CaseFields<'a>>,
    unconfirmed: Vec<CaseFields<'a>>,
    solutions: Vec<SolutionFields<'a>>,
    findings: Vec<Finding>,
}

#[derive(Serialize)]
struct CaseFields<'a> {
    name: &'a str,
    state: &'static str,
    input: Option<String>,
    answer: Option<String>,
}

#[derive(Serialize)]
struct SolutionFields<'a> {
    solution: &'a str,
    main: bool,
    language: Option<&'a str>,
    skipped: Option<String>,
    expected: Vec<Verdict>,
    expectation: &'a str,
}

/// `is_all` if no problem was named.
pub fn listed<'a>(
    selections: &'a [Selection],
    unused: Vec<Unused>,
    is_all: bool,
    workspace: &Workspace,
    verbosity: Verbosity,
) -> Outcome<'a, Listing<'a>> {
    let cases = if verbosity == Verbosity::Verbose || !is_all {
        Cases::OneToALine
    } else {
        Cases::FirstFew
    };
    let problems: Vec<_> =
        selections.iter().map(|selection| describe(selection, workspace)).collect();
    let mut lines: Vec<_> = selections
        .iter()
        .zip(&problems)
        .flat_map(|(selection, fields)| show(selection, &fields.findings, cases, verbosity))
        .collect();
    if selections.is_empty() && is_all {
        lines.push("there are no problems yet; make one with `judge new NAME`".into());
    }
    for Unused { path, reason } in &unused {
        let why = Paint::PLAIN.on(format!("{path}: {reason}"));
        lines.push(format!("{} {why}", Paint::CALM.on("not judged:")));
    }
    Outcome::new(Listing { problems, unused })
        .lines(Verbosity::Quiet, [lines.join("\n").trim_end().into()])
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
    if format != PackageKind::Native {
        let name = format!("{format:?}");
        let is_initials = matches!(format, PackageKind::Cms | PackageKind::Tps);
        parts.push(format!("{} package", if is_initials { name.to_uppercase() } else { name }));
    }
    parts.join(", ")
}

fn show(
    selection: &Selection,
    findings: &[Finding],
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
    let row = |solution: &Solution| {
        let role = if solution.is_main { "main, " } else { "" };
        let about = match &solution.source {
            Ok(source) => {
                format!("{}, {role}expect {}", source.language_name(), solution.expectation.text)
            }
            Err(why) => format!("skipped: {why}"),
        };
        vec![Paint::PLAIN.on(&solution.name), Paint::DIM.on(about)]
    };
    let rows = Vec::from_iter(problem.solutions.iter().map(row));
    for (solution, line) in problem.solutions.iter().zip(Table::draw(&rows)) {
        lines.push(line);
        if let (Ok(source), Verbosity::Verbose) = (&solution.source, verbosity) {
            for (step, command) in commands(source) {
                let step = Paint::DIM.on(pad(step, 8));
                lines.push(format!("    {step}{}", Paint::PLAIN.on(command)));
            }
        }
    }
    for finding in findings {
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

fn describe<'a>(selection: &'a Selection, workspace: &Workspace) -> ProblemFields<'a> {
    let Selection { problem, rules, .. } = selection;
    let case = |case: &'a Case| CaseFields {
        name: &case.name,
        state: state(case, rules),
        input: Some(workspace.name(&case.input)).filter(|input| !input.is_empty()),
        answer: case.answer.as_ref().map(|path| workspace.name(path)),
    };
    let solution = |solution: &'a Solution| SolutionFields {
        solution: &solution.name,
        main: solution.is_main,
        language: solution.source.as_ref().ok().map(|source| source.language_name()),
        skipped: solution.source.as_ref().err().map(ToString::to_string),
        expected: solution.expectation.verdicts().iter().collect(),
        expectation: &solution.expectation.text,
    };
    ProblemFields {
        name: &problem.name,
        title: problem.title.as_deref(),
        format: problem.origin.format,
        time_limit_ms: rules.limits.time.given().map(|time| time.as_micros() as f64 / 1000.0),
        memory_limit_kib: rules.limits.memory / 1024,
        compare: rules.comparison(CaseExtras::none()).unwrap_or_default().spacing,
        cases: selection.cases().map(case).collect(),
        unconfirmed: problem.unconfirmed.iter().map(case).collect(),
        solutions: problem.solutions.iter().map(solution).collect(),
        findings: findings(selection, workspace),
    }
}
