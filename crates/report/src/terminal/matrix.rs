//! The solutions × groups table of a scored problem.

use judge_core::model::{Verdict, words};

use super::console::Paint;
use super::grid;
use super::table::Table;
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
            let tone = Tone::of(result.verdict, !result.ok);
            let total = Cell::new(result.score.unwrap_or_default(), None, tone);
            (name, result.groups.iter().map(Cell::of_group).chain([total]).collect())
        };
        Some(Self { columns, rows: scored.into_iter().map(row).collect() })
    }

    pub fn draw(&self) -> Vec<String> {
        let head =
            [String::new()].into_iter().chain(self.columns.iter().map(|text| Paint::BOLD.on(text)));
        let mut rows = vec![head.collect()];
        for (name, cells) in &self.rows {
            let cells = cells.iter().map(|cell| cell.tone.paint().on(&cell.text));
            rows.push([Paint::PLAIN.on(name)].into_iter().chain(cells).collect());
        }
        let table = Table::around(&rows);
        let mut lines = Vec::new();
        for part in table.parts() {
            lines.push(String::new());
            for row in &rows {
                lines.push(table.part_of_line(&part, |column| row.get(column).cloned()));
            }
        }
        lines.push(String::new());
        lines
    }
}
