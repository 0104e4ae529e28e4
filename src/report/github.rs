//! Under GitHub Actions: annotations on the failing files, and the step's summary.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::json::Report;
use super::{explain, markdown, summary};
use crate::files::{relative, visible};
use crate::model::Severity;

/// With `stdout_is_taken`, annotations go to standard error, which the runner reads too.
pub fn publish(report: &Report, root: &Path, stdout_is_taken: bool) {
    if std::env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return;
    }
    let checkout = std::env::var_os("GITHUB_WORKSPACE")
        .map(PathBuf::from)
        .filter(|checkout| root.starts_with(checkout));
    let annotation = |level: &str, file: Option<&String>, title: &str, message: &str| {
        let file = file.map(|file| {
            format!(
                "file={},",
                property(&relative(&root.join(file), checkout.as_deref().unwrap_or(root)))
            )
        });
        format!(
            "::{level} {}title={}::{}\n",
            file.unwrap_or_default(),
            property(title),
            data(message)
        )
    };
    let mut text = String::new();
    for result in report.results.iter().filter(|result| !result.ok) {
        let case = summary::culprit(result).map(explain::plain);
        let message = result.message.iter().cloned().chain(case).collect::<Vec<_>>().join("\n");
        text += &annotation(
            "error",
            Some(&result.solution),
            &format!("{}: {}", result.problem, result.verdict),
            &message,
        );
    }
    for finding in report.findings.iter().filter(|finding| finding.severity <= Severity::Warning) {
        text += &annotation(
            if finding.severity.fails() { "error" } else { "warning" },
            finding.file.as_ref(),
            &finding.problem,
            &finding.message,
        );
    }
    text.extend(report.error.iter().map(|error| annotation("error", None, "judge", error)));
    if stdout_is_taken {
        let _ = std::io::stderr().write_all(text.as_bytes());
    } else {
        Console::emit(text.as_bytes());
    }

    if let (Some(path), Ok(page)) =
        (std::env::var_os("GITHUB_STEP_SUMMARY"), markdown::render(report))
        && let Err(error) = std::fs::File::options()
            .append(true)
            .create(true)
            .open(&path)
            .and_then(|mut file| file.write_all(page.as_bytes()))
    {
        Console::warn(
            Severity::Warning,
            format!("cannot write the step summary {}: {error}", path.display()),
        );
    }
}

fn data(text: &str) -> String {
    visible::block(text).replace('%', "%25").replace('\n', "%0A").replace("##[", "## [")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
