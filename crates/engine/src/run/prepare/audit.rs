//! What is wrong with a problem itself, before any solution is run.

use std::collections::HashMap;

use judge_core::model::{Duplicate, Finding, FindingKind, Scoring};
use judge_packages::{CaseExtras, Selection};
use judge_toolchain::cache::Cache;
use judge_toolchain::config::Workspace;

use super::prepared::Prepared;

/// No answer is so loose that this much error is meant.
const HUGE_TOLERANCE: f64 = 1000.0;

/// What can be told without running or reading anything more.
pub fn audit(selection: &Selection, workspace: &Workspace) -> Vec<Finding> {
    let problem = &selection.problem;
    let finding = |kind| Finding::new(&problem.name, kind);
    let mut findings = problem.findings.clone();
    if let Some(why) = selection.rules.unsupported() {
        findings.push(finding(FindingKind::Unsupported(why.clone())));
        return findings;
    }
    if selection.is_empty() {
        findings.push(finding(FindingKind::NoCases).on(workspace.name(&problem.origin.dir)));
    }
    if selection.solutions.is_empty() {
        findings.push(finding(FindingKind::NoSolutions).on(workspace.name(&problem.origin.dir)));
    }
    if !selection.ignored_flags.is_empty() {
        findings.push(finding(FindingKind::IgnoredSettings(selection.ignored_flags.clone())));
    }
    let tolerance =
        selection.rules.comparison(CaseExtras::none()).and_then(|rules| rules.tolerance);
    if let Some(tolerance) = tolerance.filter(|tolerance| tolerance.relative >= HUGE_TOLERANCE) {
        findings.push(finding(FindingKind::HugeTolerance(tolerance.relative)));
    }
    for solution in &selection.solutions {
        let mut kinds =
            Vec::from_iter(solution.bad_expectation.clone().map(FindingKind::BadExpectation));
        if let Err(why) = &solution.source
            && !why.is_excusable()
        {
            kinds.push(FindingKind::SubmissionSkipped(why.clone()));
        }
        for pattern in solution.expectation.patterns() {
            if !problem.cases.iter().any(|case| pattern.matches(&case.name)) {
                kinds.push(FindingKind::IdlePattern(pattern.text.clone()));
            }
        }
        findings.extend(kinds.into_iter().map(|kind| finding(kind).on(solution.name.clone())));
    }
    findings.extend(ungrouped(selection).map(finding));
    findings
}

/// What only `check` looks for.
pub fn audit_for_check(prepared: &Prepared<'_>, cache: &Cache) -> Vec<Finding> {
    let mut kinds = Vec::from_iter(duplicates(prepared, cache));
    if prepared.selection.is_filtered() {
        kinds.push(FindingKind::Filtered);
    }
    kinds.into_iter().map(|kind| Finding::new(prepared.name(), kind)).collect()
}

fn ungrouped(selection: &Selection) -> Option<FindingKind> {
    let scoring = Scoring::new(selection.problem.groups.as_ref()?);
    let names = selection.cases().map(|case| &case.name);
    let left_out: Vec<_> = names
        .filter(|name| scoring.needs(name).is_empty() && !name.contains("sample"))
        .cloned()
        .collect();
    if left_out.is_empty() { None } else { Some(FindingKind::Ungrouped(left_out)) }
}

fn duplicates(prepared: &Prepared<'_>, cache: &Cache) -> Option<FindingKind> {
    if prepared.jury.is_err() || prepared.selection.rules.unsupported().is_some() {
        return None;
    }
    let mut first = HashMap::new();
    let mut duplicates = Vec::new();
    for case in prepared.cases.iter().filter(|case| case.is_ready()) {
        let original = *first.entry(case.input_key(cache)).or_insert(case);
        // Packages share one file between groups on purpose, through links.
        if original.name() != case.name()
            && ![case, original]
                .iter()
                .any(|case| case.input().is_symlink() || case.case.extras().is_copy)
        {
            duplicates
                .push(Duplicate { case: case.name().into(), original: original.name().into() });
        }
    }
    if duplicates.is_empty() { None } else { Some(FindingKind::Duplicates(duplicates)) }
}
