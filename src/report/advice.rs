//! What the times say about a problem's time limit.

use super::json::{Finding, SolutionResult};
use crate::model::{Limits, Severity, Verdict, words};

/// An accepted solution that takes this share of the limit is close to it.
const CLOSE: f64 = 0.5;

/// `results` are those of one problem.
pub fn on_times(results: &[SolutionResult]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut lowest = None::<f64>;
    let mut highest = None::<f64>;
    for result in results {
        let Some(case) = result.slowest() else { continue };
        let share = case.cpu_ms / result.time_limit_ms;
        let unscaled = case.cpu_ms / result.time_factor.max(0.01);
        let mut advise = |what: &str| {
            let took = format!(
                "{} of {} on {}",
                words::time(case.cpu_ms),
                words::time(result.time_limit_ms),
                case.name
            );
            let message = format!("{} is {what}: {took}", result.solution);
            findings
                .push(Finding { file: Some(result.solution.clone()), ..advice(result, message) });
        };
        if result.verdict == Verdict::Ac && result.expected == [Verdict::Ac] {
            lowest = Some(lowest.unwrap_or(0.0).max(unscaled));
            if share >= CLOSE {
                advise("close to the time limit");
            }
        } else if result.expected == [Verdict::Tle]
            && (share > 1.0 || result.verdict == Verdict::Ac)
        {
            highest = Some(highest.unwrap_or(f64::MAX).min(unscaled));
            if (1.0..Limits::CLEARLY_SLOW).contains(&share) {
                advise("barely over the time limit");
            }
        }
    }
    if let (Some(low), Some(high), Some(first)) = (lowest, highest, results.first()) {
        let message = match (words::time(low), words::time(high)) {
            (from, to) if low < high => format!(
                "accepted solutions take at most {from}, and slow ones at least {to}: a time limit well inside that range separates them"
            ),
            (from, to) => format!(
                "no time limit separates the accepted solutions (up to {from}) from the slow ones (from {to})"
            ),
        };
        findings.push(advice(first, message));
    }
    findings
}

fn advice(result: &SolutionResult, message: String) -> Finding {
    Finding { problem: result.problem.clone(), severity: Severity::Advice, file: None, message }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::json::CaseResult;

    #[test]
    fn names_the_close_the_barely_slow_and_the_range_between() {
        let result = |solution: &str, verdict, cpu_ms, time_factor: f64| SolutionResult {
            solution: solution.into(),
            verdict,
            expected: vec![verdict],
            time_limit_ms: 1000.0 * time_factor,
            time_factor,
            cases: vec![CaseResult {
                name: "big".into(),
                verdict,
                cpu_ms,
                ran: true,
                ..CaseResult::default()
            }],
            ..SolutionResult::default()
        };
        let results = [
            result("a", Verdict::Ac, 100.0, 1.0),
            result("b", Verdict::Ac, 1400.0, 2.0),
            result("c", Verdict::Tle, 1200.0, 1.0),
            result("d", Verdict::Tle, 1520.0, 1.0),
        ];
        let messages: Vec<_> =
            on_times(&results).into_iter().map(|finding| finding.message).collect();
        assert_eq!(
            messages,
            [
                "b is close to the time limit: 1.4 s of 2 s on big",
                "c is barely over the time limit: 1.2 s of 1 s on big",
                "accepted solutions take at most 700 ms, and slow ones at least 1.2 s: a time limit well inside that range separates them",
            ]
        );
    }
}
