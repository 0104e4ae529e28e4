//! The table that ends a run of several problems: each one's time, and the total.

use judge_core::model::{Mode, words};

use super::table::Table;
use crate::document::results::{Report, SolutionResult};
use crate::terminal::console::Paint;

/// The sum of each problem's slowest case, if the report is of one solution to each of several problems.
pub fn total_ms(report: &Report) -> Option<f64> {
    let is_one_each = report.by_problem().all(|results| results.len() == 1);
    let times = report.results.iter().filter_map(SolutionResult::slowest).map(|case| case.cpu_ms);
    (report.command == Mode::Run && report.results.len() > 1 && is_one_each).then(|| times.sum())
}

pub fn draw(report: &Report) -> Vec<String> {
    let Some(total) = total_ms(report) else { return Vec::new() };
    let row = |result: &SolutionResult| {
        let slowest = result.slowest();
        vec![
            Paint::PLAIN.on(&result.problem),
            Paint::verdict(result.verdict).on(result.verdict),
            slowest.map(|case| words::time(case.cpu_ms)).unwrap_or_default(),
            Paint::DIM.on(slowest.map_or("", |case| &case.name)),
        ]
    };
    let mut rows = Vec::from_iter(report.results.iter().map(row));
    let sum = format!("{:>8}", words::time(total));
    rows.push(["total", "", &sum].map(|text| Paint::BOLD.on(text)).into());
    let table = Table { aligned_right: 2..3, ..Table::around(&rows) };
    let lines = rows.iter().map(|row| table.line(row).replacen("  ", "", 1));
    [String::new()].into_iter().chain(lines).collect()
}
