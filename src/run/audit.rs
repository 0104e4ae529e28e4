//! What is wrong with a problem itself, before any solution is run.

use std::collections::HashMap;

use crate::config::Workspace;
use crate::model::{Finding, Mode, Scoring, Severity, words};
use crate::problem::{Problem, State};

/// What fails `check` is a warning in `run`.
pub fn audit(problem: &Problem, workspace: &Workspace, mode: Mode) -> Vec<Finding> {
    let severity = if mode == Mode::Check { Severity::Error } else { Severity::Warning };
    let finding = |message: String, file| {
        Finding::new(&problem.name, severity, message).on(workspace.name(file))
    };
    let mut findings = problem.findings.clone();
    if let Some(why) = &problem.unsupported {
        findings.push(Finding::new(
            &problem.name,
            Severity::Warning,
            format!("it is skipped: {why}"),
        ));
        return findings;
    }
    for orphan in &problem.orphans {
        findings.push(finding(
            format!(
                "{} is an answer without an input; add the input, or remove it",
                workspace.name(orphan)
            ),
            orphan,
        ));
    }
    if problem.cases.is_empty() {
        findings.push(finding(
            format!(
                "there are no cases; put NAME.in and NAME.out in {}",
                workspace.name(&problem.dir)
            ),
            &problem.dir,
        ));
    }
    if problem.solutions.is_empty() {
        findings.push(finding(
            format!(
                "there are no solutions; write solutions/{}.EXT, or name one with -s",
                problem.name
            ),
            &problem.dir,
        ));
    }
    for solution in &problem.solutions {
        if let Some((line, why)) = &solution.bad_expectation {
            findings.push(finding(
                format!("{}:{line}: cannot read the expectation: {why}", solution.name),
                &solution.path,
            ));
        }
        for pattern in solution.expectation.patterns().filter(|_| !problem.is_filtered) {
            if !problem.cases.iter().any(|case| pattern.matches(&case.name)) {
                findings.push(finding(
                    format!(
                        "{}: the expectation names `{}`, which matches no case",
                        solution.name, pattern.text
                    ),
                    &solution.path,
                ));
            }
        }
    }
    if mode == Mode::Check {
        findings.extend(duplicates(problem));
        let weakened =
            "only some cases are judged, so no failure or score that is expected is insisted on";
        findings.extend(
            problem.is_filtered.then(|| Finding::new(&problem.name, Severity::Warning, weakened)),
        );
    }
    findings.extend(ungrouped(problem));
    findings
}

fn ungrouped(problem: &Problem) -> Option<Finding> {
    let scoring = Scoring::new(problem.groups.as_ref()?);
    let names = problem.cases.iter().map(|case| &case.name);
    let left_out: Vec<_> =
        names.filter(|name| scoring.needs(name).is_empty() && !name.contains("sample")).collect();
    let message = format!(
        "these cases are in no group, and cannot affect a score: {}",
        words::some_of(&left_out)
    );
    (!left_out.is_empty()).then(|| Finding::new(&problem.name, Severity::Advice, message))
}

fn duplicates(problem: &Problem) -> Option<Finding> {
    let mut first = HashMap::new();
    let mut repeats = Vec::new();
    // Packages share one file between groups on purpose, through links.
    for case in problem.cases.iter().filter(|case| case.state == State::Ready) {
        let key = (&case.digests()[0], &case.extras().args);
        let original = *first.entry(key).or_insert(case);
        if original.name != case.name && !case.input.is_symlink() && !original.input.is_symlink() {
            repeats.push(format!("{} = {}", case.name, original.name));
        }
    }
    (!repeats.is_empty()).then(|| {
        Finding::new(
            &problem.name,
            Severity::Advice,
            format!("duplicate inputs: {}", words::some_of(&repeats)),
        )
    })
}
