//! Markdown, short enough for a CI job's summary.

use judge_core::error::Result;
use judge_core::files::visible;
use judge_core::model::words;

use crate::document::failures::{self, Failure};
use crate::document::results::{Report, SolutionResult};
use crate::terminal::console::label;
use crate::terminal::matrix::Matrix;
use crate::terminal::totals;
use crate::wording::summary;

/// The most failures that are shown with their evidence.
const SHOWN: usize = 50;

/// Text that Markdown and HTML both leave alone.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '|' | '@' | '\\' | '`' | '[' | ']' | '$' | '~' | '*' | '#' => {
            format!("&#{};", c as u32)
        }
        _ => c.into(),
    };
    let mut escaped: String = visible::line(text).chars().map(escape).collect();
    // An underscore inside a word is plain, and file names are full of them.
    if text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word.starts_with('_')) {
        escaped = escaped.replace('_', "&#95;");
    }
    escaped.replace("://", "&#58;//")
}

fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", visible::block(text))
}

pub fn render(report: &Report) -> Result<String> {
    Ok(within(report, usize::MAX))
}

/// As much of it as fits in `bytes`. What is unexpected comes first, and so is the last to go.
pub fn within(report: &Report, bytes: usize) -> String {
    const CUT: &str = "\nThe rest does not fit here; `--report FILE.html` has it all.\n";
    let mut page = String::new();
    for block in blocks(report) {
        if page.len() + block.len() + 1 + CUT.len() > bytes {
            return if CUT.len() <= bytes { page + CUT } else { page };
        }
        page += &block;
        page.push('\n');
    }
    page
}

/// The page can be cut after any of these.
fn blocks(report: &Report) -> Vec<String> {
    let mut blocks = vec![format!("## judge: {}\n", escaped(&summary::headline(report)))];
    let failures = failures::of(report);
    let item = |failure: &Failure<'_>| {
        format!("- ✗ **{}**: {}", escaped(failure.problem), escaped(&failure.headline()))
    };
    blocks.extend(failures.iter().map(item));
    for failure in failures
        .iter()
        .filter(|failure| !failure.results.is_empty() || failure.message.contains('\n'))
        .take(SHOWN)
    {
        let heading = failure.results.first().map_or("", |result| summary::short_name(result));
        let title = format!("{} {}", escaped(failure.problem), escaped(heading));
        blocks.push(format!("\n### {title}\n\n{}", fenced(&failure.evidence())));
    }
    if !report.results.is_empty() {
        blocks.push("\n### Solutions\n\n| | Problem | Solution | Verdict | Expected | Cases | Slowest | Heaviest |\n|---|---|---|---|---|---|---:|---:|".into());
        let (expected, unexpected): (Vec<_>, Vec<_>) =
            report.results.iter().partition(|result| result.ok);
        blocks.extend(unexpected.into_iter().chain(expected).map(row));
        blocks.extend(
            totals::total_ms(report)
                .map(|total| format!("| | **Total** | | | | | **{}** | |", words::time(total))),
        );
    }
    for results in report.by_problem() {
        blocks.extend(Matrix::of(results).map(|matrix| {
            format!("\n### Scores of {}\n\n{}", escaped(&results[0].problem), table(&matrix))
        }));
    }
    blocks.push(String::new());
    for finding in report.findings.iter().filter(|finding| !finding.severity.fails()) {
        let message = escaped(&finding.message.replace('\n', "; "));
        let (severity, problem) = (label(finding.severity), escaped(&finding.problem));
        blocks.push(format!("- **{severity}** in {problem}: {message}"));
    }
    blocks
}

fn table_row<'a>(cells: impl IntoIterator<Item = &'a str>) -> String {
    format!("| {} |", cells.into_iter().map(escaped).collect::<Vec<_>>().join(" | "))
}

fn table(matrix: &Matrix) -> String {
    let mut lines =
        vec![table_row(["Solution"].into_iter().chain(matrix.columns.iter().map(String::as_str)))];
    lines.push("|---".repeat(matrix.columns.len() + 1) + "|");
    for (name, cells) in &matrix.rows {
        lines.push(table_row(
            [name.as_str()].into_iter().chain(cells.iter().map(|cell| cell.text.as_str())),
        ));
    }
    lines.join("\n")
}

fn row(result: &SolutionResult) -> String {
    let first_line =
        result.message.as_ref().and_then(|message| message.lines().next()).unwrap_or_default();
    table_row([
        summary::standing(result),
        &result.problem,
        summary::short_name(result),
        result.verdict.name(),
        &result.expectation,
        &if result.cases.is_empty() { first_line.into() } else { summary::tally(result) },
        &result.slowest().map(summary::time).unwrap_or_default(),
        &result.heaviest().map(|case| words::memory(case.memory_kib)).unwrap_or_default(),
    ])
}
