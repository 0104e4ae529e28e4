//! The text that explains one case.

use judge_core::model::{Change, Crash, DiffLine};

use super::console::{Console, Paint, pad};
use super::wrap;
use crate::document::results::{CaseResult, Detail};
use crate::wording::summary;

const LABEL: usize = 8;

/// The texts of `detail` that are shown as they are, with their headings.
pub(crate) fn excerpts(detail: &Detail) -> impl Iterator<Item = (&'static str, String)> {
    let test = detail.subtest.as_ref();
    let place = test.map(|test| {
        format!("{} of {}, from line {} of the input", test.number, test.count, test.line)
    });
    let all = [
        ("test", place),
        ("input", test.map_or(&detail.input, |test| &test.input).clone()),
        ("answer", test.and_then(|test| test.answer.clone())),
        ("output", test.and_then(|test| test.output.clone()).or(detail.output.clone())),
        ("dialog", detail.transcript.clone()),
        ("crash", detail.crash.as_ref().map(crash)),
        ("stderr", detail.stderr.clone()),
    ];
    all.into_iter().filter_map(|(heading, text)| Some((heading, text?)))
}

fn crash(crash: &Crash) -> String {
    let Crash { file, line, column, source, cause, from_rerun } = crash;
    let origin = if *from_rerun { "\n(found by running a debug build on this case)" } else { "" };
    format!("{file}:{line}:{column}: {cause}\n    {source}{origin}")
}

fn labelled(label: &str, lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    lines.into_iter().enumerate().map(move |(index, line)| {
        format!("    {}{line}", Paint::DIM.on(pad(if index == 0 { label } else { "" }, LABEL)))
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

/// Whether a case's input, diff and hints are shown, or only how to see them.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    Shown,
    Omitted,
}

/// The painted lines that follow a case's row.
pub fn explain(case: &CaseResult, evidence: Evidence) -> Vec<String> {
    // A table of solutions indents these lines further.
    let room = Console::size().map(|(columns, _)| columns.saturating_sub(LABEL + 9).max(20));
    explain_within(case, evidence, room.unwrap_or(usize::MAX))
}

/// `room` is the columns after a label.
fn explain_within(case: &CaseResult, evidence: Evidence, room: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let rest = case.message.as_ref().and_then(|message| message.split_once('\n'));
    if let (Some((_, rest)), Evidence::Shown) = (rest, evidence) {
        lines.extend(labelled("", quoted(rest)));
    }
    let Some(detail) = &case.detail else { return lines };
    if evidence == Evidence::Shown {
        for (heading, text) in excerpts(detail).filter(|(heading, _)| *heading != "stderr") {
            lines.extend(labelled(
                heading,
                if heading == "test" { vec![Paint::BOLD.on(text)] } else { quoted(&text) },
            ));
        }
        // A test's one line says all that the diff would.
        let is_evident = detail
            .subtest
            .as_ref()
            .and_then(|test| test.output.as_ref())
            .is_some_and(|output| output.len() < 20 && !output.contains('\n'));
        if !detail.diff.is_empty() && !is_evident {
            let width =
                detail.diff.iter().map(|line| line.line.to_string().len()).max().unwrap_or(1);
            let mut diff =
                vec![format!("{} {}", Paint::BAD.on("- answer"), Paint::GOOD.on("+ output"))];
            diff.extend(detail.diff.iter().map(|line| diff_line(line, width)));
            lines.extend(labelled("diff", diff));
        }
        lines.extend(stderr(detail));
        for hint in &detail.hints {
            lines.extend(labelled(
                "hint",
                wrap::fit(hint, room, Some(0)).lines().map(|line| Paint::CALM.on(line)),
            ));
        }
    }
    let rerun = detail.rerun.iter().flat_map(|command| wrap::continued(command, room));
    lines.extend(labelled("rerun", rerun.map(|line| Paint::PLAIN.on(line))));
    lines
        .extend(labelled("kept in", detail.output_file.as_ref().map(|path| Paint::PLAIN.on(path))));
    lines
}

pub fn warnings(text: &str) -> impl Iterator<Item = String> {
    labelled("build", quoted(text))
}

pub fn stderr(detail: &Detail) -> impl Iterator<Item = String> {
    labelled("stderr", detail.stderr.as_deref().map(quoted).unwrap_or_default())
}

/// A case's row, and then its evidence in full, as one text.
pub fn with_row(case: &CaseResult) -> String {
    [vec![row(case, 0)], explain(case, Evidence::Shown)].concat().join("\n")
}

/// The same, unpainted.
pub fn plain_row(case: &CaseResult) -> String {
    anstream::adapter::strip_str(&with_row(case)).to_string()
}

/// The line that a case gets in the terminal.
pub fn row(case: &CaseResult, name_width: usize) -> String {
    let [time, memory] = summary::usage(case);
    let usage = if case.ran { format!("{time:>8} {memory:>9}  ") } else { String::new() };
    let paint = if case.verdict.is_failure() {
        Paint::PLAIN
    } else if case.borderline {
        Paint::WARY
    } else {
        Paint::DIM
    };
    let verdict = Paint::verdict(case.verdict).bold().on(pad(case.verdict.name(), 3));
    let name = Paint::PLAIN.on(pad(&case.name, name_width));
    format!("  {verdict} {name} {}{}", Paint::DIM.on(usage), paint.on(summary::remark(case)))
}

/// A case's message and explanation, unpainted.
pub(crate) fn plain(case: &CaseResult) -> String {
    let first = case
        .message
        .iter()
        .filter_map(|message| message.lines().next())
        .map(|line| Paint::PLAIN.on(line));
    let lines = Vec::from_iter(first.chain(explain_within(case, Evidence::Shown, usize::MAX)));
    anstream::adapter::strip_str(&lines.join("\n")).to_string()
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
    let number = Paint::DIM.on(format!("{:>width$}", line.line));
    format!("{number} {} {text}", paint.on(line.change.sign()))
}
