//! One self-contained page. It has no script: links and `:target` open the details.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::console::label;
use super::grid::{self, Row};
use super::json::{CaseResult, Change, DiffLine, Report, SolutionResult};
use super::{explain, plot, summary};
use crate::error::Result;
use crate::files::visible::{block, line};
use crate::model::{Verdict, words};

/// A longer grid is cut into folded pages of this many cases, which a browser lays out only when opened.
const PAGE: usize = 500;

pub fn render(report: &Report) -> Result<String> {
    let headline = line(summary::headline(report));
    let problems: Vec<_> = report.by_problem().collect();
    let body = html! {
    h1 class=(if report.ok { "ok" } else { "FAIL" }) { (if report.ok { "✓ " } else { "✗ " }) (headline) }
                    p.faint { "Sandbox: " (format!("{:?}", report.sandbox).to_lowercase()) ". Follow a verdict to its input, diff and stderr." }
                    nav aria-label="Problems" {
                        @for (number, results) in problems.iter().enumerate() {
                            a href={ "#p" (number) } { (if results.iter().all(|result| result.ok) { "✓ " } else { "✗ " }) (line(&results[0].problem)) } " "
                        }
                    }
                    @if let Some(error) = &report.error { pre { (block(error)) } }
                    ul {
                        @for finding in &report.findings {
                            li { b class=(label(finding.severity)) { (label(finding.severity)) } " in " (line(&finding.problem)) ": " (block(&finding.message)) }
                        }
                    }
                    @for (number, results) in problems.iter().enumerate() { (problem(number, results)) }
        };
    Ok(document(&headline, body))
}

pub(super) fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "judge: " (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main { (body) } }
        }
    };
    page.into_string()
}

fn problem(number: usize, results: &[SolutionResult]) -> Markup {
    let rows = grid::rows(results);
    let headings = grid::headings(results);
    let id = |column: usize, row: usize| format!("{number}-{column}-{row}");
    let is_clean = |row: &Row<'_>| row.1.iter().flatten().all(|case| case.verdict == Verdict::Ac);
    let table = |page: &[Row<'_>], first: usize| {
        html! {
            .scroll tabindex="0" role="region" aria-label="Verdicts by case and solution" { table {
                thead { tr { th scope="col" { "Case" } @for heading in &headings { th scope="col" { (line(heading)) } } } }
                tbody { @for (offset, row) in page.iter().enumerate() {
                    tr class=[is_clean(row).then_some("clean")] {
                        th scope="row" { (line(row.0)) }
                        @for (column, case) in row.1.iter().enumerate() { (cell(*case, &id(column, first + offset))) }
                    }
                } }
            } }
        }
    };
    html! {
        section {
            h2 id={ "p" (number) } { (line(&results[0].problem)) }
            (solutions(results))
            @if !rows.is_empty() {
                .plots {
                    (plot::strip("CPU time as a share of the limit (● passed, × failed)", results, |result, case| (case.cpu_ms / result.time_limit_ms, words::time(case.cpu_ms))))
                    (plot::strip("Memory as a share of the limit", results, |result, case| (case.memory_kib as f64 / result.memory_limit_kib as f64, words::memory(case.memory_kib))))
                }
                input.filter type="checkbox" id={ "f" (number) };
                label for={ "f" (number) } { " Hide the cases that every solution passes" }
                .cases {
                    @if rows.len() <= PAGE { (table(&rows, 0)) } @else {
                        @for (index, page) in rows.chunks(PAGE).enumerate() {
                            @let failing = page.iter().filter(|row| !is_clean(row)).count();
                            details class=[(failing == 0).then_some("clean")] {
                                summary { (line(page[0].0)) " to " (line(page[page.len() - 1].0)) ": " @if failing == 0 { "all pass" } @else { b.FAIL { (failing) " not passed" } } }
                                (table(page, index * PAGE))
                            }
                        }
                    }
                }
                @for (index, (_, cells)) in rows.iter().enumerate() { @for (column, case) in cells.iter().enumerate() {
                    @if let Some(case) = case.filter(|case| has_more(case)) { (detail(&results[column], case, &id(column, index))) }
                } }
            }
        }
    }
}

fn solutions(results: &[SolutionResult]) -> Markup {
    html! {
        .scroll { table {
            thead { tr { @for heading in ["Check", "Solution", "Verdict", "Expected", "Limits", "Cases"] { th scope="col" { (heading) } } } }
            tbody { @for result in results { tr {
                td class=(summary::standing(result)) { (summary::standing(result)) }
                th scope="row" { (line(&result.solution)) }
                td class=(result.verdict) { (result.verdict) }
                td { (line(&result.expectation)) }
                td { (summary::limits(result)) }
                td.wrap {
                    (summary::tally(result))
                    @for group in &result.groups { br; small { (line(&group.name)) ": " (group.verdict) " " (group.score_text()) } }
                }
            } } }
        } }
        @for result in results { @if let Some(message) = &result.message { h4 { (line(&result.solution)) } pre { (block(message)) } } }
    }
}

fn has_more(case: &CaseResult) -> bool {
    case.detail.is_some() || case.message.is_some()
}

fn cell(case: Option<&CaseResult>, id: &str) -> Markup {
    let Some(case) = case else { return html! { td {} } };
    let [time, memory] = summary::usage(case);
    let content = html! { (case.verdict) " " small { (time) } };
    html! { td class=(case.verdict) title=(memory) { @if has_more(case) { a id={ "c" (id) } href={ "#d" (id) } { (content) } } @else { (content) } } }
}

fn detail(result: &SolutionResult, case: &CaseResult, id: &str) -> Markup {
    html! {
        article.detail id={ "d" (id) } tabindex="-1" {
            a.close href={ "#c" (id) } { "Close" }
            h3 { span class=(case.verdict) { (case.verdict) } " " (line(&case.name)) " " small { (line(&result.solution)) } }
            p { @if case.ran { (summary::usage(case).join(", ")) ". " } (line(summary::remark(case))) }
            @if let Some((_, rest)) = case.message.as_ref().and_then(|message| message.split_once('\n')) { pre { (block(rest)) } }
            @if let Some(detail) = &case.detail {
                @for hint in detail.hints.iter().chain(&case.notes) { p { b { "Hint: " } (line(hint)) } }
                @if !detail.diff.is_empty() { h4 { "diff (- answer, + output)" } pre { @for row in &detail.diff { (diff_line(row)) } } }
                @for (heading, text) in explain::excerpts(detail).chain(detail.rerun.iter().map(|command| ("rerun", command.clone()))) { h4 { (heading) } pre { (block(text)) } }
            }
        }
    }
}

fn diff_line(row: &DiffLine) -> Markup {
    let content = html! {
        (format!("{:>4} {} ", row.line, row.change.sign()))
        @for span in &row.spans { @if span.changed { mark { (line(&span.text)) } } @else { (line(&span.text)) } }
    };
    match row.change {
        Change::Same => html! { (content) "\n" },
        Change::Answer => html! { del { (content) } },
        Change::Output => html! { ins { (content) } },
        Change::Gap => html! { "   …\n" },
    }
}
