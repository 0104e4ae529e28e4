//! Under GitHub Actions: annotations on the failing files, and the step's summary.

use std::io::Write;
use std::path::{Path, PathBuf};

use judge_core::files::{relative, visible};
use judge_core::model::{Severity, words};

use super::markdown;
use crate::document::failures;
use crate::document::results::Report;
use crate::terminal::console::Console;

/// GitHub drops a step's annotations of one level past this many, and cuts each to this length.
const MOST_ANNOTATIONS: usize = 10;
const LONGEST_MESSAGE: usize = 4096;
/// It refuses a longer summary whole.
const LONGEST_SUMMARY: u64 = 1 << 20;

struct Annotation<'a> {
    file: Option<&'a str>,
    title: String,
    /// On one line, for when there is no room for it.
    headline: String,
    message: String,
}

/// With `stdout_is_taken`, annotations go to standard error, which the runner reads too.
pub fn publish(report: &Report, root: &Path, stdout_is_taken: bool) {
    if std::env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return;
    }
    let text =
        commands("error", errors(report), root) + &commands("warning", warnings(report), root);
    if stdout_is_taken {
        let _ = std::io::stderr().write_all(text.as_bytes());
    } else {
        Console::emit(text.as_bytes());
    }
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY")
        && let Err(error) = add_summary(report, path.as_ref())
    {
        Console::warn(
            Severity::Warning,
            format!("cannot write the step summary {}: {error}", path.display()),
        );
    }
}

fn add_summary(report: &Report, path: &Path) -> std::io::Result<()> {
    let mut file = std::fs::File::options().append(true).create(true).open(path)?;
    let room = LONGEST_SUMMARY.saturating_sub(file.metadata()?.len());
    file.write_all(markdown::within(report, room as usize).as_bytes())
}

fn errors(report: &Report) -> Vec<Annotation<'_>> {
    let of_error = |error: &String| Annotation {
        file: None,
        title: "judge".into(),
        headline: error.clone(),
        message: error.clone(),
    };
    let failures = failures::of(report).into_iter().map(|failure| Annotation {
        file: failure.file,
        title: failure.results.first().map_or(failure.problem.into(), |result| {
            format!("{}: {}", result.problem, result.verdict)
        }),
        headline: format!("{}: {}", failure.problem, failure.headline()),
        message: failure.evidence(),
    });
    report.error.iter().map(of_error).chain(failures).collect()
}

fn warnings(report: &Report) -> Vec<Annotation<'_>> {
    let findings = report.findings.iter().filter(|finding| finding.severity == Severity::Warning);
    let annotations = findings.map(|finding| Annotation {
        file: finding.file.as_deref(),
        title: finding.problem.clone(),
        headline: format!("{}: {}", finding.problem, finding.message),
        message: finding.message.clone(),
    });
    annotations.collect()
}

/// If there are too many, the last one lists the rest.
fn commands(level: &str, mut annotations: Vec<Annotation<'_>>, root: &Path) -> String {
    if annotations.len() > MOST_ANNOTATIONS {
        let rest: Vec<_> = annotations
            .drain(MOST_ANNOTATIONS - 1..)
            .map(|annotation| annotation.headline)
            .collect();
        let title = words::count(rest.len(), &format!("more {level}"));
        annotations.push(Annotation {
            file: None,
            title,
            headline: String::new(),
            message: rest.join("\n"),
        });
    }
    let checkout = std::env::var_os("GITHUB_WORKSPACE")
        .map(PathBuf::from)
        .filter(|checkout| root.starts_with(checkout));
    let command = |annotation: &Annotation<'_>| {
        let file = annotation
            .file
            .map(|file| relative(&root.join(file), checkout.as_deref().unwrap_or(root)));
        let file = file.map(|file| format!("file={},", property(&file))).unwrap_or_default();
        let (title, message) = (property(&annotation.title), data(&annotation.message));
        format!("::{level} {file}title={title}::{message}\n")
    };
    annotations.iter().map(command).collect()
}

/// Escaped, and short enough whether GitHub counts it before or after reading the escapes.
fn data(text: &str) -> String {
    let mut escaped = String::new();
    for letter in visible::block(text).replace("##[", "## [").chars() {
        if escaped.len() + "…".len() + char::MAX.len_utf8() > LONGEST_MESSAGE {
            return escaped + "…";
        }
        match letter {
            '%' => escaped += "%25",
            '\n' => escaped += "%0A",
            _ => escaped.push(letter),
        }
    }
    escaped
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
