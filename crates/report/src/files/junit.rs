//! JUnit XML: a suite for each solution, in which what was expected is a pass.

use std::time::Duration;

use judge_core::error::{Error, Result};
use judge_core::files::visible::{block, line};
use judge_core::model::{Severity, Verdict};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::document::results::{Report, SolutionResult};
use crate::terminal::explain;
use crate::wording::summary;

pub fn render(report: &Report) -> Result<String> {
    let mut document = quick_junit::Report::new("judge");
    document.add_test_suites(report.results.iter().map(suite));
    let failed = report.findings.iter().filter(|finding| finding.severity.fails());
    let failed = failed.map(|finding| {
        (
            finding.file.as_ref().unwrap_or(&finding.problem).as_str(),
            finding.severity == Severity::JudgeError,
            &finding.message,
        )
    });
    let mut problems = TestSuite::new("problems");
    for (name, is_error, message) in
        failed.chain(report.error.iter().map(|error| ("judge", true, error)))
    {
        problems.add_test_case(test(
            "problems",
            name,
            failure(if is_error { Verdict::Je.name() } else { "problem" }, message),
        ));
    }
    if problems.tests > 0 {
        document.add_test_suite(problems);
    }
    document.to_string().map_err(|error| Error::judge(format!("cannot write JUnit XML: {error}")))
}

fn test(class: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(line(name), status);
    test.set_classname(line(class));
    test
}

fn failure(kind: &str, text: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(if kind == Verdict::Je.name() {
        NonSuccessKind::Error
    } else {
        NonSuccessKind::Failure
    });
    status
        .set_type(kind)
        .set_message(line(text.lines().next().unwrap_or(kind)))
        .set_description(block(text));
    status
}

fn skipped(why: Option<&String>) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(line(why.map_or("", String::as_str)));
    status
}

fn suite(result: &SolutionResult) -> TestSuite {
    let class = format!("{}: {}", result.problem, result.solution);
    let mut suite = TestSuite::new(line(&class));
    let mut properties = vec![
        ("verdict".into(), result.verdict.to_string()),
        ("expected".into(), result.expectation.clone()),
    ];
    properties.extend(result.score_text().map(|score| ("score".into(), score)));
    properties.extend(
        result.groups.iter().map(|group| (format!("group {}", group.name), group.score_text())),
    );
    suite.add_properties(properties.iter().map(|(name, value): &(String, String)| {
        quick_junit::Property::new(line(name), line(value))
    }));

    let culprit = summary::culprit(result).map(|case| case.index);
    for case in &result.cases {
        let is_unexpected = !result.ok
            && (!result.expected.contains(&case.verdict)
                || (Some(case.index) == culprit && case.verdict.is_failure()));
        let status = match case.verdict {
            Verdict::Ac => TestCaseStatus::success(),
            Verdict::Skipped => skipped(case.message.as_ref()),
            verdict if is_unexpected => {
                failure(verdict.name(), &format!("{verdict}: {}", explain::plain(case)))
            }
            Verdict::Unchecked => skipped(case.message.as_ref()),
            _ => TestCaseStatus::success(),
        };
        let mut test = test(&class, &case.name, status);
        test.set_time(Duration::try_from_secs_f64(case.cpu_ms / 1000.0).unwrap_or_default());
        if case.verdict.is_failure() && !is_unexpected {
            test.set_system_out(block(format!(
                "{}, as expected: {}",
                case.verdict,
                summary::remark(case)
            )));
        }
        suite.add_test_case(test);
    }
    // What no single case shows: a failed build, a wrong solution that passes, a skipped solution.
    if result.cases.is_empty() || (!result.ok && suite.failures + suite.errors == 0) {
        let status = match result.verdict {
            verdict if !result.ok => {
                failure(verdict.name(), result.message.as_deref().unwrap_or_default())
            }
            Verdict::Skipped => skipped(result.message.as_ref()),
            _ => TestCaseStatus::success(),
        };
        suite.add_test_case(test(&class, "expectation", status));
    }
    suite
}
