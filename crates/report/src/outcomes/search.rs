//! What the outcomes of all searches share.

use judge_core::error::shown;
use judge_core::model::CaseOutcome;
use judge_core::model::words::shell_word;
use judge_packages::InputRules;
use judge_sandbox::Protection;
use judge_search::{Kept, Summary};
use serde::Serialize;

use super::changes::{file_lines, names};
use crate::document::results::CaseResult;
use crate::terminal::console::Paint;
use crate::terminal::explain::with_row;
use crate::wording::is_log_public;

/// More unread sentences than this are only counted.
const MOST_UNREAD: usize = 6;

/// The fields of every search, and then its `own`.
#[derive(Serialize)]
pub struct SearchFields<'a, T> {
    problem: &'a str,
    solution: &'a str,
    sandbox: Protection,
    seed: u64,
    rules: InputRules,
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    unread: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    confirmed: Option<bool>,
    written: Vec<String>,
    #[serde(flatten)]
    own: T,
}

impl<'a, T> SearchFields<'a, T> {
    pub fn new(summary: &'a Summary, own: T) -> Self {
        let Summary { problem, solution, kept, .. } = summary;
        Self {
            problem: &problem.name,
            solution,
            sandbox: summary.sandbox,
            seed: summary.seed,
            rules: summary.rules,
            unread: if summary.rules.confirm() { &[] } else { &summary.unread },
            confirmed: (!kept.is_empty()).then(|| kept.iter().any(|kept| kept.is_confirmed)),
            written: kept.iter().flat_map(|kept| names(&kept.written)).collect(),
            own,
        }
    }
}

/// How a program did on the find `kept`: for the terminal, and for JSON.
pub fn shown_case(name: &str, outcome: &CaseOutcome, kept: &Kept) -> (String, CaseResult) {
    let mut case = CaseResult::new(0, name.into(), outcome.clone());
    let whole = with_row(&case);
    if kept.is_private {
        case.withhold();
    }
    (if is_log_public() { with_row(&case) } else { whole }, case)
}

/// What the user should hold against the statement before they believe in a find.
pub fn doubts(summary: &Summary, kept: &Kept) -> Vec<String> {
    if kept.is_confirmed {
        return Vec::new();
    }
    let why = if summary.unread.is_empty() {
        "the input's rules were guessed"
    } else {
        "a part of the statement was not understood"
    };
    let mut lines =
        vec![Paint::WARY.on(format!("{why}, so check that the statement allows this input:"))];
    lines.extend(unread_lines(&summary.unread));
    let beyond = kept
        .beyond
        .iter()
        .filter(|_| summary.unread.is_empty() || summary.unread.len() > MOST_UNREAD);
    lines.extend(beyond.map(|phrase| Paint::WARY.on(format!("  it {phrase}"))));
    if lines.len() == 1 {
        lines.push(Paint::WARY.on("  it may break a rule that the samples did not show"));
    }
    let case = format!("{} {}", summary.target, shell_word(&kept.name));
    if kept.input.exists() && !summary.problem.origin.is_read_only {
        lines.push(Paint::PLAIN.on(format!("if it does:     judge confirm {case}")));
    }
    if kept.input.exists() {
        lines.push(Paint::PLAIN.on(format!("if it does not: judge remove {case}")));
    }
    lines.push(Paint::DIM.on(format!("for finds that are sure, {}", summary.remedy_for_guess)));
    lines
}

pub fn whereabouts(kept: &Kept) -> Vec<String> {
    if kept.was_known {
        vec![Paint::PLAIN.on(format!("it is the case {} already", kept.name))]
    } else {
        file_lines("wrote", &kept.written)
    }
}

/// Where an input is that programs disagree on, and a line that says so.
pub fn disputed_place(kept: &Kept) -> (Option<String>, Option<String>) {
    let path = kept.input.exists().then(|| shown(&kept.input));
    let line = path.as_ref().map(|path| {
        Paint::PLAIN.on(format!("the input is not saved as a case; it is kept in {path}"))
    });
    (path, line)
}

fn unread_lines(unread: &[String]) -> impl Iterator<Item = String> {
    let more = unread.len().checked_sub(MOST_UNREAD).filter(|more| *more > 0);
    let quoted = unread.iter().take(MOST_UNREAD).map(|sentence| format!("  unread: {sentence}"));
    quoted
        .chain(more.map(|more| format!("  and {more} more, which `judge format` lists")))
        .map(|line| Paint::WARY.on(line))
}

/// What to do about a statement that allows several answers.
pub fn checker_advice(target: &str) -> String {
    format!(
        "the statement allows any valid answer, so an output that differs is not called wrong; `judge new {target} --checker` writes a checker to fill in"
    )
}
