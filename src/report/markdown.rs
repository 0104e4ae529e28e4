//! Markdown, short enough for a CI job's summary.

use super::console::label;
use super::json::{Report, SolutionResult};
use super::{explain, summary, totals};
use crate::error::Result;
use crate::files::visible;
use crate::model::words;

/// The most failures and findings that are spelled out.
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
    let mut lines = vec![format!("## judge: {}\n", escaped(&summary::headline(report)))];
    if !report.results.is_empty() {
        lines.push("| | Problem | Solution | Verdict | Expected | Cases | Slowest | Heaviest |\n|---|---|---|---|---|---|---:|---:|".into());
        lines.extend(report.results.iter().map(row));
        lines.extend(
            totals::total_ms(report)
                .map(|total| format!("| | **Total** | | | | | **{}** | |", words::time(total))),
        );
        lines.push(String::new());
    }
    for finding in report.findings.iter().take(SHOWN) {
        lines.push(format!(
            "- **{}** in {}: {}",
            label(finding.severity),
            escaped(&finding.problem),
            escaped(&finding.message.replace('\n', " "))
        ));
    }
    for result in report.results.iter().filter(|result| !result.ok).take(SHOWN) {
        lines.push(format!("\n### {}\n", escaped(&result.solution)));
        let case = summary::culprit(result)
            .map(|case| format!("{} {}: {}", case.verdict, case.name, explain::plain(case)));
        lines.push(fenced(
            &result.message.iter().cloned().chain(case).collect::<Vec<_>>().join("\n"),
        ));
    }
    Ok(lines.join("\n") + "\n")
}

fn row(result: &SolutionResult) -> String {
    let groups =
        result.groups.iter().map(|group| format!("; {} {}", group.name, group.score_text()));
    let first_line =
        result.message.as_ref().and_then(|message| message.lines().next()).unwrap_or_default();
    let cells = [
        summary::standing(result).into(),
        result.problem.clone(),
        result.solution.clone(),
        result.verdict.to_string(),
        result.expectation.clone(),
        if result.cases.is_empty() {
            first_line.into()
        } else {
            summary::tally(result) + &groups.collect::<String>()
        },
        result.slowest().map(|case| words::time(case.cpu_ms)).unwrap_or_default(),
        result.heaviest().map(|case| words::memory(case.memory_kib)).unwrap_or_default(),
    ];
    format!("| {} |", cells.map(|cell| escaped(&cell)).join(" | "))
}
