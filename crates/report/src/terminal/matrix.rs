//! The solutions × groups table of a scored problem.

use judge_core::model::{Verdict, words};
use unicode_width::UnicodeWidthStr;

use super::console::{Paint, pad};
use super::grid;
use super::tone::Tone;
use crate::document::results::{GroupResult, SolutionResult};

pub struct Matrix {
    /// Each group's name, and then the total; with the points at stake.
    pub columns: Vec<String>,
    /// Each solution's name, and its cells.
    pub rows: Vec<(String, Vec<Cell>)>,
}

pub struct Cell {
    pub text: String,
    pub tone: Tone,
}

impl Cell {
    /// The mark tells what is unexpected where there is no colour.
    fn new(score: f64, verdict: Option<Verdict>, tone: Tone) -> Self {
        let verdict = match verdict {
            None | Some(Verdict::Ac) => String::new(),
            Some(Verdict::Skipped) => " skipped".into(),
            Some(verdict) => format!(" {verdict}"),
        };
        let mark = if tone == Tone::Unexpected { " ✗" } else { "" };
        Self { text: format!("{}{verdict}{mark}", words::points(score)), tone }
    }

    fn of_group(group: &GroupResult) -> Self {
        Self::new(group.score, Some(group.verdict), Tone::of(group.verdict, group.unexpected))
    }
}

impl Matrix {
    /// `None` if the problem of `results` has no groups.
    pub fn of(results: &[SolutionResult]) -> Option<Self> {
        let scored = results
            .iter()
            .zip(grid::headings(results))
            .filter(|(result, _)| !result.groups.is_empty());
        let scored: Vec<_> = scored.collect();
        let (first, _) = scored.first()?;
        let column = |name: &str, max: Option<f64>| {
            let name = name.strip_prefix("secret/").unwrap_or(name);
            max.map_or(name.into(), |max| format!("{name} ({})", words::points(max)))
        };
        let groups = first.groups.iter().map(|group| column(&group.name, group.max_score));
        let columns = groups.chain([column("total", first.max_score)]).collect();
        let row = |(result, name): (&SolutionResult, String)| {
            let total = Cell::new(
                result.score.unwrap_or_default(),
                None,
                Tone::of(result.verdict, !result.ok),
            );
            (name, result.groups.iter().map(Cell::of_group).chain([total]).collect())
        };
        Some(Self { columns, rows: scored.into_iter().map(row).collect() })
    }

    pub fn draw(&self) -> Vec<String> {
        let name_width = self.rows.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
        let width_of = |at: usize| {
            let cells = self.rows.iter().filter_map(|(_, cells)| cells.get(at));
            cells.map(|cell| cell.text.width()).fold(self.columns[at].width(), usize::max) + 2
        };
        let widths: Vec<_> = (0..self.columns.len()).map(width_of).collect();

        let mut lines = Vec::new();
        for part in grid::side_by_side(&widths, name_width) {
            let head: String =
                part.clone().map(|at| Paint::BOLD.on(pad(&self.columns[at], widths[at]))).collect();
            lines.extend([String::new(), format!("  {}  {head}", pad("", name_width))]);
            for (name, cells) in &self.rows {
                let cells = part.clone().filter_map(|at| Some((cells.get(at)?, widths[at])));
                let cells: String = cells
                    .map(|(cell, width)| cell.tone.paint().on(pad(&cell.text, width)))
                    .collect();
                lines.push(format!("  {}  {cells}", Paint::PLAIN.on(pad(name, name_width))));
            }
        }
        lines.push(String::new());
        lines
    }
}
