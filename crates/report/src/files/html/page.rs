//! The page of `run` and `check`: what is unexpected, and then each problem.

use std::collections::{BTreeMap, HashMap};

use judge_core::error::Result;
use judge_core::files::visible::{block, line};
use judge_core::model::words;
use maud::{Markup, html};

use super::document::{document, table_of};
use super::{cases, plot};
use crate::document::failures::{self, Failure};
use crate::document::results::{Finding, Report, SolutionResult};
use crate::terminal::console::label;
use crate::terminal::matrix::Matrix;
use crate::terminal::tone::Tone;
use crate::wording::summary;

#[derive(Default)]
struct Section<'a> {
    /// Its place in the report, which its links are named after.
    number: usize,
    name: &'a str,
    results: &'a [SolutionResult],
    findings: Vec<&'a Finding>,
}

impl Section<'_> {
    fn is_ok(&self) -> bool {
        self.results.iter().all(|result| result.ok)
            && !self.findings.iter().any(|finding| finding.severity.fails())
    }
}

/// Those with something unexpected come first.
fn sections(report: &Report) -> Vec<Section<'_>> {
    let mut sections: Vec<_> = (report.by_problem().enumerate())
        .map(|(number, results)| Section {
            number,
            name: &results[0].problem,
            results,
            findings: Vec::new(),
        })
        .collect();
    let mut numbers: HashMap<_, _> =
        sections.iter().map(|section| (section.name, section.number)).collect();
    for finding in &report.findings {
        let number = *numbers.entry(&finding.problem).or_insert(sections.len());
        if number == sections.len() {
            sections.push(Section { number, name: &finding.problem, ..Section::default() });
        }
        sections[number].findings.push(finding);
    }
    sections.sort_by_cached_key(Section::is_ok);
    sections
}

fn mark(is_ok: bool) -> &'static str {
    if is_ok { "✓ " } else { "✗ " }
}

fn standing(is_ok: bool) -> &'static str {
    if is_ok { "ok" } else { "FAIL" }
}

pub fn render(report: &Report) -> Result<String> {
    let headline = line(summary::headline(report));
    let sections = sections(report);
    let by_name: HashMap<_, _> = sections.iter().map(|section| (section.name, section)).collect();
    let body = html! {
        h1 class=(standing(report.ok)) { (mark(report.ok)) (headline) }
        @if let Some(error) = &report.error { pre { (block(error)) } }
        ul.failures { @for failure in failures::of(report) {
            li { a href={ "#" (target(&failure, by_name[failure.problem])) } { (line(failure.problem)) } ": " (line(failure.headline())) }
        } }
        nav aria-label="Problems" { @for section in &sections {
            a class=(standing(section.is_ok())) href={ "#p" (section.number) } { (mark(section.is_ok())) (line(section.name)) } " "
        } }
        p.faint {
            "Red is what goes against an expectation. Follow a verdict to its input, diff and stderr. Sandbox: "
            (format!("{:?}", report.sandbox).to_lowercase()) "."
        }
        @for section in &sections { (problem(section)) }
    };
    Ok(document(&headline, body))
}

/// The id of the case that shows `failure`, or else of its problem.
fn target(failure: &Failure<'_>, section: &Section<'_>) -> String {
    let of_case = failure.results.first().and_then(|result| {
        let column = section
            .results
            .iter()
            .position(|other| other.index == result.index && other.solution == result.solution)?;
        let case = summary::culprit(result)?;
        Some(cases::detail_id(section.number, column, case.index))
    });
    of_case.unwrap_or_else(|| format!("p{}", section.number))
}

fn problem(section: &Section<'_>) -> Markup {
    let results = section.results;
    let mut notes = BTreeMap::new();
    for case in results.iter().flat_map(|result| &result.cases) {
        case.notes.iter().for_each(|note| _ = notes.entry(note).or_insert(&case.name));
    }
    html! {
        section {
            h2 id={ "p" (section.number) } { span class=(standing(section.is_ok())) { (mark(section.is_ok())) } (line(section.name)) }
            ul.findings {
                @for finding in &section.findings { li { b class=(label(finding.severity)) { (label(finding.severity)) } ": " (block(&finding.message)) } }
                @for (note, case) in notes { li { b { "note" } ": " (line(case)) ": " (line(note)) } }
            }
            @if !results.is_empty() { (solutions(results)) }
            @if let Some(matrix) = Matrix::of(results) { (table_of(&matrix, "Score")) }
            @if results.iter().any(|result| !result.cases.is_empty()) {
                .plots {
                    (plot::strip("CPU time as a share of the limit (● passed, × failed)", results, |result, case| (case.cpu_ms / result.time_limit_ms, summary::time(case))))
                    (plot::strip("Memory as a share of the limit", results, |result, case| (case.memory_kib as f64 / result.memory_limit_kib as f64, words::memory(case.memory_kib))))
                }
                (cases::render(section.number, results))
            }
        }
    }
}

fn solutions(results: &[SolutionResult]) -> Markup {
    let mut sorted: Vec<_> = results.iter().collect();
    sorted.sort_by_key(|result| result.ok);
    let mut messages = BTreeMap::<_, Vec<_>>::new();
    for result in results {
        result.message.iter().for_each(|message| {
            messages.entry((result.ok, message)).or_default().push(summary::short_name(result))
        });
    }
    html! {
        .scroll { table {
            thead { tr { @for heading in ["Check", "Solution", "Verdict", "Expected", "Limits", "Cases"] { th scope="col" { (heading) } } } }
            tbody { @for result in sorted { tr {
                td class=(summary::standing(result)) { (summary::standing(result)) }
                th scope="row" { (line(summary::short_name(result))) }
                td class=(Tone::of(result.verdict, !result.ok).class().unwrap_or("ok")) { (result.verdict) }
                td { (line(&result.expectation)) }
                td { (summary::limits(result)) }
                td.wrap { (summary::tally(result)) }
            } } }
        } }
        @for ((_, message), names) in messages { h4 { (line(names.join(", "))) } pre { (block(message)) } }
    }
}
