//! The terminal's lines that sum up a solution, or a whole run.

use judge_core::files::visible;
use judge_core::model::{Verdict, words};

use super::console::{Paint, pad};
use super::table::Table;
use super::tone::Tone;
use crate::document::failures;
use crate::document::results::{GroupResult, Report, SolutionResult};
use crate::wording::summary;

/// The list at the end has at most this many failures, so that it fits a screen.
const FAILURES_LISTED: usize = 20;

/// Whether `result` is as expected, and what it got.
pub fn standing_line(result: &SolutionResult) -> String {
    let paint = match result.verdict {
        _ if !result.ok => Paint::BAD,
        Verdict::Skipped => Paint::DIM,
        _ => Paint::GOOD,
    };
    let expected = if result.expectation == "AC" {
        String::new()
    } else {
        format!("; expected {}", result.expectation)
    };
    let slowest = result
        .slowest()
        .map(|case| format!(", slowest {}", summary::time(case)))
        .unwrap_or_default();
    let aside = match &result.message {
        Some(why) if result.verdict == Verdict::Skipped => why.clone(),
        _ if result.cases.is_empty() => expected.trim_start_matches("; ").into(),
        _ => format!("{}{slowest}{expected}", summary::tally(result)),
    };
    let standing = paint.bold().on(pad(summary::standing(result), 4));
    let verdict = Tone::of(result.verdict, !result.ok).paint().on(pad(result.verdict.name(), 3));
    let name = Paint::PLAIN.on(summary::short_name(result));
    format!("  {standing} {verdict} {name}  {}", Paint::DIM.on(aside))
}

pub fn groups(result: &SolutionResult) -> Vec<String> {
    let row = |group: &GroupResult| {
        let verdict = Paint::verdict(group.verdict).on(pad(group.verdict.name(), 3));
        let name = format!("{} {}", Paint::DIM.on("group"), Paint::PLAIN.on(&group.name));
        vec![name, format!("{verdict} {}", group.score_text())]
    };
    Table::draw(&Vec::from_iter(result.groups.iter().map(row)))
}

pub fn failure_list(report: &Report) -> Vec<String> {
    let failures = failures::of(report);
    let line = |failure: &failures::Failure<'_>| {
        let headline = visible::clip(&failure.headline(), 200);
        let problem = Paint::BOLD.on(failure.problem);
        format!("  {} {problem}: {}", Paint::BAD.on("✗"), Paint::PLAIN.on(headline))
    };
    let mut lines: Vec<_> = failures.iter().take(FAILURES_LISTED).map(line).collect();
    if failures.len() > FAILURES_LISTED {
        lines.push(Paint::DIM.on(format!(
            "  and {}",
            words::count(failures.len() - FAILURES_LISTED, "more failure")
        )));
    }
    lines
}
