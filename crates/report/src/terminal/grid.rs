//! The solutions × cases table of one problem.

use std::collections::BTreeMap;

use judge_core::files::name_of;
use judge_core::model::{Verdict, words};
use unicode_width::UnicodeWidthStr;

use super::console::Paint;
use super::table::Table;
use super::tone::Tone;
use crate::document::results::{CaseResult, SolutionResult};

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

pub fn draw(results: &[SolutionResult], unfold: bool) -> Vec<String> {
    let rows = rows(results);
    let headings = headings(results);
    let name_width = rows.iter().map(|(name, _)| name.width()).max().unwrap_or(0).min(40);
    let widths = headings.iter().map(|heading| heading.width().max(10));
    let table =
        Table { widths: [name_width].into_iter().chain(widths).collect(), aligned_right: 0..0 };
    let head =
        Vec::from_iter([String::new()].iter().chain(&headings).map(|text| Paint::BOLD.on(text)));
    let mut lines = Vec::new();
    for part in table.parts().into_iter().filter(|_| !rows.is_empty()) {
        lines.push(table.part_of_line(&part, |column| head.get(column).cloned()));
        let verdicts = |row: &Row<'_>| -> Vec<_> {
            part.clone().map(|column| row.1[column - 1].map(|case| case.verdict)).collect()
        };
        for run in
            rows.chunk_by(|a, b| !unfold && rows.len() > UNFOLDED && verdicts(a) == verdicts(b))
        {
            let shown = if run.len() > 2 { 1 } else { run.len() };
            for (name, cases) in &run[..shown] {
                lines.push(table.part_of_line(&part, |column| match column {
                    0 => Some(Paint::PLAIN.on(name)),
                    _ => Some(cell(cases[column - 1], &results[column - 1])),
                }));
            }
            if shown < run.len() {
                let more = words::count(run.len() - 1, "more case");
                lines.push(Paint::DIM.on(format!("  … {more} with the same verdicts")));
            }
        }
        lines.push(String::new());
    }
    lines
}

fn cell(case: Option<&CaseResult>, result: &SolutionResult) -> String {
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
    tone.paint().on(verdict) + &Paint::DIM.on(time)
}
