//! The solutions × cases table of one problem.

use std::collections::BTreeMap;
use std::ops::Range;

use judge_core::files::name_of;
use judge_core::model::{Verdict, words};
use unicode_width::UnicodeWidthStr;

use super::console::{Console, Paint, pad};
use super::tone::Tone;
use crate::document::results::{CaseResult, SolutionResult};

/// A table is cut into several that each fit the terminal, and are this wide at most.
const WIDTH: usize = 110;
/// With more cases than this, rows that repeat the one above are folded.
const UNFOLDED: usize = 30;

/// A case's name, and what each solution got on it.
pub type Row<'a> = (&'a str, Vec<Option<&'a CaseResult>>);

pub fn rows(results: &[SolutionResult]) -> Vec<Row<'_>> {
    let mut rows = BTreeMap::new();
    for (column, result) in results.iter().enumerate() {
        for case in &result.cases {
            rows.entry((case.index, case.name.as_str()))
                .or_insert_with(|| vec![None; results.len()])[column] = Some(case);
        }
    }
    rows.into_iter().map(|((_, name), cells)| (name, cells)).collect()
}

/// Each solution's file name, or its whole path where that would be ambiguous.
pub fn headings(results: &[SolutionResult]) -> Vec<String> {
    let short: Vec<_> = results.iter().map(|result| name_of(result.solution.as_ref())).collect();
    let heading = |(result, name): (&SolutionResult, &String)| {
        let tail: Vec<_> = result.solution.rsplitn(3, '/').take(2).collect();
        if short.iter().filter(|other| *other == name).count() == 1 {
            name.clone()
        } else {
            tail.into_iter().rev().collect::<Vec<_>>().join("/")
        }
    };
    results.iter().zip(&short).map(heading).collect()
}

/// The columns of each table, given their `widths` and that of the names before them.
pub fn side_by_side(widths: &[usize], name_width: usize) -> Vec<Range<usize>> {
    let room = Console::size().map_or(WIDTH, |(columns, _)| WIDTH.min(columns - 4));
    let mut tables = Vec::new();
    let mut start = 0;
    while start < widths.len() {
        let fits = |end: &usize| name_width + widths[start..*end].iter().sum::<usize>() <= room;
        let end = (start + 1..=widths.len()).take_while(fits).last().unwrap_or(start + 1);
        tables.push(start..end);
        start = end;
    }
    tables
}

pub fn draw(results: &[SolutionResult], unfold: bool) -> Vec<String> {
    let rows = rows(results);
    let headings = headings(results);
    let name_width = rows.iter().map(|(name, _)| name.width()).max().unwrap_or(0).min(40);
    let widths: Vec<_> = headings.iter().map(|heading| heading.width().max(10) + 2).collect();
    let mut lines = Vec::new();
    for Range { start, end } in
        side_by_side(&widths, name_width).into_iter().filter(|_| !rows.is_empty())
    {
        let head: String =
            (start..end).map(|at| Paint::BOLD.on(pad(&headings[at], widths[at]))).collect();
        lines.push(format!("  {}  {head}", pad("", name_width)));
        let verdicts = |row: &Row<'_>| -> Vec<_> {
            row.1[start..end].iter().map(|cell| cell.map(|case| case.verdict)).collect()
        };
        for run in
            rows.chunk_by(|a, b| !unfold && rows.len() > UNFOLDED && verdicts(a) == verdicts(b))
        {
            let shown = if run.len() > 2 { 1 } else { run.len() };
            for (name, cells) in &run[..shown] {
                let cells: String =
                    (start..end).map(|at| cell(cells[at], &results[at], widths[at])).collect();
                lines.push(format!("  {}  {cells}", Paint::PLAIN.on(pad(name, name_width))));
            }
            lines.extend((shown < run.len()).then(|| {
                Paint::DIM.on(format!(
                    "  … {} with the same verdicts",
                    words::count(run.len() - 1, "more case")
                ))
            }));
        }
        lines.push(String::new());
    }
    lines
}

fn cell(case: Option<&CaseResult>, result: &SolutionResult, width: usize) -> String {
    let verdict = case
        .map_or(if result.cases.is_empty() { result.verdict } else { Verdict::Skipped }, |case| {
            case.verdict
        });
    let time = case
        .filter(|case| case.verdict == Verdict::Ac)
        .map(|case| format!("{:>8}", words::time(case.cpu_ms)))
        .unwrap_or_default();
    let tone = Tone::of(
        verdict,
        case.map_or(!result.ok && result.cases.is_empty(), |case| case.unexpected),
    );
    tone.paint().on(verdict) + &Paint::DIM.on(pad(&time, width - verdict.name().len()))
}
