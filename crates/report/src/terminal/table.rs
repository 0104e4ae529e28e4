//! Lines up painted text in columns.

use std::ops::Range;

use textwrap::core::display_width;

use super::console::Console;

/// A wide table is cut into several that each fit the terminal, and are this wide at most.
const WIDEST: usize = 110;
const GAP: &str = "  ";

pub struct Table {
    pub widths: Vec<usize>,
    /// The columns that hold numbers.
    pub aligned_right: Range<usize>,
}

impl Table {
    /// The narrowest that holds `rows`.
    pub fn around(rows: &[Vec<String>]) -> Self {
        let width = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell| display_width(cell)).max()
        };
        Self { widths: (0..).map_while(width).collect(), aligned_right: 0..0 }
    }

    /// `rows`, indented.
    pub fn draw(rows: &[Vec<String>]) -> Vec<String> {
        let table = Self::around(rows);
        rows.iter().map(|row| table.line(row)).collect()
    }

    /// One row, indented.
    pub fn line(&self, cells: &[String]) -> String {
        self.part_of_line(&(1..cells.len()), |column| cells.get(column).cloned())
    }

    /// Of a row, the first cell and those of `part`. `cell` is asked for no others.
    pub fn part_of_line(
        &self,
        part: &Range<usize>,
        cell: impl Fn(usize) -> Option<String>,
    ) -> String {
        let aligned = |column: usize| {
            let cell = cell(column)?;
            let padding = " ".repeat(self.widths[column].saturating_sub(display_width(&cell)));
            Some(if self.aligned_right.contains(&column) {
                format!("{GAP}{padding}{cell}")
            } else {
                format!("{GAP}{cell}{padding}")
            })
        };
        let line: String = [0].into_iter().chain(part.clone()).filter_map(aligned).collect();
        line.trim_end_matches(' ').into()
    }

    /// The columns after the first, in parts that each fit the terminal beside it.
    pub fn parts(&self) -> Vec<Range<usize>> {
        let room = Console::size().map_or(WIDEST, |(columns, _)| WIDEST.min(columns - 4));
        let (mut parts, mut used) = (Vec::<Range<usize>>::new(), 0);
        for (column, width) in self.widths.iter().enumerate().skip(1) {
            used += width + GAP.len();
            match parts.last_mut() {
                Some(part) if self.widths[0] + used <= room => part.end += 1,
                _ => {
                    parts.push(column..column + 1);
                    used = width + GAP.len();
                }
            }
        }
        parts
    }
}
