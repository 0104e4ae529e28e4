//! The table that ends a run of several problems: each one's time, and the total.

use judge_core::model::{Mode, words};
use unicode_width::UnicodeWidthStr;

use crate::document::results::{Report, SolutionResult};
use crate::terminal::console::{Paint, pad};

/// The sum of each problem's slowest case, if the report is of one solution to each of several problems.
pub fn total_ms(report: &Report) -> Option<f64> {
    let is_one_each = report.by_problem().all(|results| results.len() == 1);
    let times = report.results.iter().filter_map(SolutionResult::slowest).map(|case| case.cpu_ms);
    (report.command == Mode::Run && report.results.len() > 1 && is_one_each).then(|| times.sum())
}

pub fn draw(report: &Report) -> Vec<String> {
    let Some(total) = total_ms(report) else { return Vec::new() };
    let width =
        report.results.iter().map(|result| result.problem.width()).fold("total".len(), usize::max);
    let verdict_width =
        report.results.iter().map(|result| result.verdict.name().len()).max().unwrap_or(0);
    let mut lines = vec![String::new()];
    for result in &report.results {
        let slowest = result.slowest();
        lines.push(format!(
            "{}  {}  {:>8}  {}",
            Paint::PLAIN.on(pad(&result.problem, width)),
            Paint::verdict(result.verdict).on(pad(result.verdict.name(), verdict_width)),
            slowest.map(|case| words::time(case.cpu_ms)).unwrap_or_default(),
            Paint::DIM.on(slowest.map_or("", |case| &case.name)),
        ));
    }
    let label = pad("total", width + 2 + verdict_width);
    lines.push(Paint::BOLD.on(format!("{label}  {:>8}", words::time(total))));
    lines
}
