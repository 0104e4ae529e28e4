//! JUnit XML: a suite for each solution, in which what was expected is a pass.

use judge_core::files::visible::{block, line};
use judge_core::model::{Severity, Verdict};
use maud::{Markup, PreEscaped, html};

use crate::document::results::{Report, SolutionResult};
use crate::terminal::explain;
use crate::wording::summary;

#[derive(Default)]
struct Suite {
    name: String,
    properties: Vec<(String, String)>,
    tests: Vec<Test>,
}

struct Test {
    name: String,
    seconds: f64,
    status: Status,
}

enum Status {
    /// With a remark, if it failed as expected.
    Passed(Option<String>),
    Skipped(String),
    /// Its kind, and the whole text.
    Failed(&'static str, String),
}

pub fn render(report: &Report) -> String {
    let mut suites: Vec<_> = report.results.iter().map(suite).collect();
    let test = |name: &str, kind, text: &String| Test {
        name: name.into(),
        seconds: 0.0,
        status: Status::Failed(kind, text.clone()),
    };
    let mut tests = Vec::new();
    for finding in report.findings.iter().filter(|finding| finding.severity.fails()) {
        let kind =
            if finding.severity == Severity::JudgeError { Verdict::Je.name() } else { "problem" };
        tests.push(test(finding.file.as_ref().unwrap_or(&finding.problem), kind, &finding.message));
    }
    tests.extend(report.error.iter().map(|error| test("judge", Verdict::Je.name(), error)));
    if !tests.is_empty() {
        suites.push(Suite { name: "problems".into(), tests, ..Suite::default() });
    }
    let [tests, failures, errors, _] = counts(suites.iter().flat_map(|suite| &suite.tests));
    let document = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="judge" tests=(tests) failures=(failures) errors=(errors) {
            @for suite in &suites { "\n" (suite.markup()) }
        }
        "\n"
    };
    // XML has no way to write these two.
    document.into_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// The tests, and of those the failures, the errors and the skipped ones.
fn counts<'a>(tests: impl Iterator<Item = &'a Test>) -> [usize; 4] {
    let mut counts = [0; 4];
    for test in tests {
        counts[0] += 1;
        match test.status {
            Status::Failed(kind, _) if kind == Verdict::Je.name() => counts[2] += 1,
            Status::Failed(..) => counts[1] += 1,
            Status::Skipped(_) => counts[3] += 1,
            Status::Passed(_) => {}
        }
    }
    counts
}

impl Suite {
    fn markup(&self) -> Markup {
        let [tests, failures, errors, skipped] = counts(self.tests.iter());
        html! {
            testsuite name=(line(&self.name)) tests=(tests) failures=(failures) errors=(errors) skipped=(skipped) {
                properties { @for (name, value) in &self.properties { property name=(line(name)) value=(line(value)) {} } }
                @for test in &self.tests {
                    "\n"
                    testcase name=(line(&test.name)) classname=(line(&self.name)) time=(format!("{:.3}", test.seconds)) {
                        @match &test.status {
                            Status::Passed(remark) => @if let Some(remark) = remark { system-out { (block(remark)) } },
                            Status::Skipped(why) => skipped message=(line(why)) {},
                            Status::Failed(kind, text) => {
                                @let message = line(text.lines().next().unwrap_or(kind));
                                @if *kind == Verdict::Je.name() {
                                    error message=(message) type=(kind) { (block(text)) }
                                } @else {
                                    failure message=(message) type=(kind) { (block(text)) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn suite(result: &SolutionResult) -> Suite {
    let mut properties = vec![
        ("verdict".into(), result.verdict.to_string()),
        ("expected".into(), result.expectation.clone()),
    ];
    properties.extend(result.score_text().map(|score| ("score".into(), score)));
    properties.extend(
        result.groups.iter().map(|group| (format!("group {}", group.name), group.score_text())),
    );
    let culprit = summary::culprit(result).map(|case| case.index);
    let mut tests = Vec::new();
    for case in &result.cases {
        let is_culprit = Some(case.index) == culprit && case.verdict.is_failure();
        let is_unexpected = !result.ok && (!result.expected.contains(&case.verdict) || is_culprit);
        let skipped = || Status::Skipped(case.message.clone().unwrap_or_default());
        let status = match case.verdict {
            Verdict::Ac => Status::Passed(None),
            Verdict::Skipped => skipped(),
            verdict if is_unexpected => {
                Status::Failed(verdict.name(), format!("{verdict}: {}", explain::plain(case)))
            }
            Verdict::Unchecked => skipped(),
            verdict => {
                Status::Passed(Some(format!("{verdict}, as expected: {}", summary::remark(case))))
            }
        };
        tests.push(Test { name: case.name.clone(), seconds: case.cpu_ms / 1000.0, status });
    }
    // What no single case shows: a failed build, a wrong solution that passes, a skipped solution.
    if tests.is_empty()
        || (!result.ok && !tests.iter().any(|test| matches!(test.status, Status::Failed(..))))
    {
        let message = result.message.clone().unwrap_or_default();
        let status = match result.verdict {
            verdict if !result.ok => Status::Failed(verdict.name(), message),
            Verdict::Skipped => Status::Skipped(message),
            _ => Status::Passed(None),
        };
        tests.push(Test { name: "expectation".into(), seconds: 0.0, status });
    }
    Suite { name: format!("{}: {}", result.problem, result.solution), properties, tests }
}
