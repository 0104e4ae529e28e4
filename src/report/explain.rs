//! The text that explains one case.

use super::Paint;
use crate::model::{CaseResult, Change, Detail, DiffLine};

const LABEL: usize = 8;

/// The texts of `detail` that are shown as they are, with their headings.
pub(super) fn excerpts(detail: &Detail) -> impl Iterator<Item = (&'static str, &String)> {
    let all = [
        ("input", &detail.input),
        ("output", &detail.output),
        ("dialog", &detail.transcript),
        ("stderr", &detail.stderr),
    ];
    all.into_iter().filter_map(|(heading, text)| Some((heading, text.as_ref()?)))
}

fn labelled(label: &str, lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    lines.into_iter().enumerate().map(move |(index, line)| {
        format!(
            "    {}{line}",
            Paint::DIM.on(super::pad(if index == 0 { label } else { "" }, LABEL))
        )
    })
}

fn quoted(text: &str) -> Vec<String> {
    let bar = Paint::DIM.on("│");
    if text.is_empty() {
        vec![Paint::DIM.on("(empty)")]
    } else {
        text.split('\n').map(|line| format!("{bar} {}", Paint::PLAIN.on(line))).collect()
    }
}

/// Painted lines: the evidence if `in_full`, then the hints and how to see it again.
pub fn explain(case: &CaseResult, in_full: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some((_, rest)) =
        case.message.as_ref().and_then(|message| message.split_once('\n')).filter(|_| in_full)
    {
        lines.extend(labelled("", quoted(rest)));
    }
    let Some(detail) = &case.detail else { return lines };
    if in_full {
        let (errors, others): (Vec<_>, Vec<_>) =
            excerpts(detail).partition(|(heading, _)| *heading == "stderr");
        lines
            .extend(others.into_iter().flat_map(|(heading, text)| labelled(heading, quoted(text))));
        if !detail.diff.is_empty() {
            let legend = format!("{} {}", Paint::BAD.on("- answer"), Paint::GOOD.on("+ output"));
            let width =
                detail.diff.iter().map(|line| line.line.to_string().len()).max().unwrap_or(1);
            lines.extend(labelled(
                "diff",
                [legend].into_iter().chain(detail.diff.iter().map(|line| diff_line(line, width))),
            ));
        }
        lines
            .extend(errors.into_iter().flat_map(|(heading, text)| labelled(heading, quoted(text))));
        lines.extend(detail.hints.iter().flat_map(|hint| labelled("hint", [Paint::CALM.on(hint)])));
    }
    lines.extend(labelled("rerun", detail.rerun.iter().map(|command| Paint::PLAIN.on(command))));
    lines.extend(labelled("kept in", detail.output_file.iter().map(|path| Paint::PLAIN.on(path))));
    lines
}

/// A case's message and explanation, unpainted.
pub(super) fn plain(case: &CaseResult) -> String {
    let first = case
        .message
        .iter()
        .filter_map(|message| message.lines().next())
        .map(|line| Paint::PLAIN.on(line));
    anstream::adapter::strip_str(&first.chain(explain(case, true)).collect::<Vec<_>>().join("\n"))
        .to_string()
}

fn diff_line(line: &DiffLine, width: usize) -> String {
    let paint = match line.change {
        Change::Gap => return Paint::DIM.on(format!("{:>width$}", "…")),
        Change::Same => Paint::PLAIN,
        Change::Answer => Paint::BAD,
        Change::Output => Paint::GOOD,
    };
    let text: String = line
        .spans
        .iter()
        .map(|span| if span.changed { paint.inverted() } else { paint }.on(&span.text))
        .collect();
    format!(
        "{} {} {text}",
        Paint::DIM.on(format!("{:>width$}", line.line)),
        paint.on(line.change.sign())
    )
}
