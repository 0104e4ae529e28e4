//! A problem's solutions × cases grid, and a panel for each case with what the solutions did on it.
//!
//! A large grid has to stay small in bytes: a case's input, and an explanation that several solutions
//! share, are there once.

use judge_core::files::visible::{block, line};
use judge_core::model::{Change, DiffLine, Verdict};
use maud::{Markup, html};

use crate::document::results::{CaseResult, SolutionResult};
use crate::terminal::explain;
use crate::terminal::grid::{self, Row};
use crate::terminal::tone::Tone;
use crate::wording::summary;

/// A grid with more cells is cut into folded pages, which a browser lays out only when they are
/// opened, and leaves out what accepted runs printed.
const PAGE_CELLS: usize = 1000;

/// `case` is the case's index.
pub fn detail_id(problem: usize, column: usize, case: usize) -> String {
    format!("d{problem}-{column}-{case}")
}

struct Grid<'a> {
    problem: usize,
    results: &'a [SolutionResult],
    headings: Vec<String>,
    is_small: bool,
}

fn cases<'a>(row: &Row<'a>) -> impl Iterator<Item = (usize, &'a CaseResult)> {
    row.1.iter().enumerate().filter_map(|(column, case)| Some((column, (*case)?)))
}

fn index_of(row: &Row<'_>) -> usize {
    cases(row).next().map_or(0, |(_, case)| case.index)
}

fn is_unexpected(row: &Row<'_>) -> bool {
    cases(row).any(|(_, case)| case.unexpected)
}

pub fn render(problem: usize, results: &[SolutionResult]) -> Markup {
    let mut rows = grid::rows(results);
    rows.sort_by_key(|row| !is_unexpected(row));
    let per_page = (PAGE_CELLS / results.len()).clamp(20, 500);
    let grid = Grid {
        problem,
        results,
        headings: grid::headings(results),
        is_small: rows.len() <= per_page,
    };
    html! {
        .cases {
            @if grid.is_small { (grid.table(&rows)) } @else {
                @for (number, page) in rows.chunks(per_page).enumerate() {
                    @let unexpected = page.iter().filter(|row| is_unexpected(row)).count();
                    details open[number == 0 && unexpected > 0] {
                        summary {
                            (line(page[0].0)) " to " (line(page[page.len() - 1].0)) ": "
                            @if unexpected == 0 { "as expected" } @else { b.FAIL { (unexpected) " unexpected" } }
                        }
                        (grid.table(page))
                    }
                }
            }
        }
        @if !grid.is_small { (grid.reruns()) }
        @for row in &rows { (grid.panel(row)) }
    }
}

impl Grid<'_> {
    fn has_entry(&self, case: &CaseResult) -> bool {
        match case.verdict {
            Verdict::Ac | Verdict::Skipped => {
                case.unexpected
                    || (self.is_small && (case.detail.is_some() || case.message.is_some()))
            }
            _ => true,
        }
    }

    fn has_panel(&self, row: &Row<'_>) -> bool {
        cases(row).any(|(_, case)| self.has_entry(case))
    }

    fn table(&self, rows: &[Row<'_>]) -> Markup {
        html! {
            .scroll.verdicts tabindex="0" role="region" aria-label="Verdicts by case and solution" { table {
                thead { tr { th scope="col" { "Case" } @for heading in &self.headings { th scope="col" { (line(heading)) } } } }
                tbody { @for row in rows {
                    tr id=[self.has_panel(row).then(|| format!("c{}-{}", self.problem, index_of(row)))] {
                        th scope="row" { (line(row.0)) }
                        @for (column, case) in row.1.iter().enumerate() {
                            @if let Some(case) = case { (self.cell(column, case)) } @else { td {} }
                        }
                    }
                } }
            } }
        }
    }

    fn cell(&self, column: usize, case: &CaseResult) -> Markup {
        let [time, memory] = summary::usage(case);
        let link = self.has_entry(case).then(|| detail_id(self.problem, column, case.index));
        html! {
            td class=[Tone::of(case.verdict, case.unexpected).class()] title=[self.is_small.then_some(memory)] {
                @if let Some(id) = &link { a href={ "#" (id) } { (case.verdict) } } @else { (case.verdict) }
                @if self.is_small || link.is_none() { " " (time) }
            }
        }
    }

    /// One command for each solution, in place of one for each failure.
    fn reruns(&self) -> Markup {
        let first_of = |result: &SolutionResult| {
            result.cases.iter().find_map(|case| case.detail.as_ref()?.rerun.clone())
        };
        let commands: Vec<_> = self.results.iter().filter_map(first_of).collect();
        html! { @if !commands.is_empty() {
            details { summary { "To judge a case again, put its name after --case" } pre { (block(commands.join("\n"))) } }
        } }
    }

    fn panel(&self, row: &Row<'_>) -> Markup {
        let input = cases(row).find_map(|(_, case)| case.detail.as_ref()?.input.as_deref());
        let mut entries: Vec<(Markup, Vec<_>)> = Vec::new();
        for (column, case) in cases(row).filter(|(_, case)| self.has_entry(case)) {
            let evidence = self.evidence(case, input);
            match entries.iter_mut().find(|(other, _)| other.0 == evidence.0) {
                Some((_, runs)) => runs.push((column, case)),
                None => entries.push((evidence, vec![(column, case)])),
            }
        }
        html! { @if !entries.is_empty() {
            article.detail {
                a.close href={ "#c" (self.problem) "-" (index_of(row)) } { "Close" }
                h3 { (line(row.0)) }
                @if let Some(input) = input { h4 { "input" } pre { (block(input)) } }
                @for (evidence, runs) in entries { div {
                    @for (column, case) in runs {
                        h5 id=(detail_id(self.problem, column, case.index)) class=[case.unexpected.then_some("FAIL")] {
                            (case.verdict) " " (line(&self.headings[column])) @if case.ran { ", " (summary::usage(case).join(", ")) }
                        }
                    }
                    (evidence)
                } }
            }
        } }
    }

    /// Without the `input` that the panel shows already.
    fn evidence(&self, case: &CaseResult, input: Option<&str>) -> Markup {
        html! {
            (line(summary::remark(&CaseResult { cached: false, ..case.clone() })))
            @if let Some((_, rest)) = case.message.as_ref().and_then(|message| message.split_once('\n')) { pre { (block(rest)) } }
            @if let Some(detail) = &case.detail {
                @for hint in &detail.hints { p { b { "Hint: " } (line(hint)) } }
                @if !detail.diff.is_empty() { pre.diff { @for row in &detail.diff { (diff_line(row)) } } }
                @for (heading, text) in explain::excerpts(detail) {
                    @if heading != "input" || Some(text.as_str()) != input { h4 { (heading) } pre { (block(text)) } }
                }
                @if let Some(command) = detail.rerun.as_ref().filter(|_| self.is_small) { h4 { "rerun" } pre { (block(command)) } }
            }
        }
    }
}

fn diff_line(row: &DiffLine) -> Markup {
    let content = html! {
        (format!("{} {} ", row.line, row.change.sign()))
        @for span in &row.spans { @if span.changed { mark { (line(&span.text)) } } @else { (line(&span.text)) } }
    };
    match row.change {
        Change::Same => html! { (content) "\n" },
        Change::Answer => html! { del { (content) } },
        Change::Output => html! { ins { (content) } },
        Change::Gap => html! { "   …\n" },
    }
}
