//! What is unexpected in a report, the most important first. Every kind of report lists these.

use judge_core::model::{Severity, Verdict, words};

use super::results::{Report, SolutionResult};
use crate::terminal::explain;
use crate::wording::summary;

pub struct Failure<'a> {
    pub problem: &'a str,
    pub file: Option<&'a str>,
    /// The solutions that fail in this way. There are none if it is about the problem itself.
    pub results: Vec<&'a SolutionResult>,
    pub message: &'a str,
    weight: Weight,
}

/// A fault early in this list can cause the later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Jury,
    Problem,
    AcceptedSolution,
    WrongSolution,
}

pub fn of(report: &Report) -> Vec<Failure<'_>> {
    let findings = report.findings.iter().filter(|finding| finding.severity.fails());
    let mut failures: Vec<_> = findings
        .map(|finding| Failure {
            problem: &finding.problem,
            file: finding.file.as_deref(),
            results: Vec::new(),
            message: &finding.message,
            weight: if finding.severity == Severity::JudgeError {
                Weight::Jury
            } else {
                Weight::Problem
            },
        })
        .collect();
    for results in report.by_problem() {
        let first = failures.len();
        for result in results.iter().filter(|result| !result.ok) {
            let failure = Failure::of(result);
            // A broken jury fails every solution for one reason.
            let is_same = |other: &&mut Failure<'_>| {
                failure.weight == Weight::Jury && other.message == failure.message
            };
            match failures[first..].iter_mut().find(is_same) {
                Some(same) => same.results.push(result),
                None => failures.push(failure),
            }
        }
    }
    failures.sort_by_key(|failure| failure.weight);
    failures
}

impl<'a> Failure<'a> {
    fn of(result: &'a SolutionResult) -> Self {
        let broken_case = result.cases.iter().find(|case| case.verdict == Verdict::Je);
        let weight = match result.verdict {
            verdict if verdict == Verdict::Je || broken_case.is_some() => Weight::Jury,
            _ if result.expected == [Verdict::Ac] => Weight::AcceptedSolution,
            _ => Weight::WrongSolution,
        };
        let message = broken_case
            .map_or(&result.message, |case| &case.message)
            .as_deref()
            .unwrap_or_default();
        Self {
            problem: &result.problem,
            file: Some(&result.solution),
            results: vec![result],
            message,
            weight,
        }
    }

    /// On one line, and without the problem's name.
    pub fn headline(&self) -> String {
        let why = self.message.lines().next().unwrap_or_default().trim_end_matches(':');
        let Some(first) = self.results.first() else { return why.into() };
        let who = match self.results.len() {
            1 => summary::short_name(first).into(),
            count => words::count(count, "solution"),
        };
        match first.verdict {
            _ if self.weight == Weight::Jury => format!("{who}: JE, {why}"),
            Verdict::Ce => format!("{who}: it does not build"),
            _ => format!("{who}: {why}"),
        }
    }

    /// The whole message, and the case that shows it best.
    pub fn evidence(&self) -> String {
        let Some(result) = self.results.first() else { return self.message.into() };
        let case = summary::culprit(result)
            .map(|case| format!("{} {}: {}", case.verdict, case.name, explain::plain(case)));
        result.message.iter().cloned().chain(case).collect::<Vec<_>>().join("\n")
    }
}
