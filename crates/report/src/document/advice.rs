//! What the times say about a problem's time limit.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_core::model::{Limits, Severity, Verdict, words};

use super::results::{CaseResult, Finding, SolutionResult};
use crate::wording::summary;

/// A limit should be this many times what an accepted solution takes.
const MARGIN: f64 = 2.0;

/// How long a solution needs for its slowest case, in milliseconds, without its language's factor.
#[derive(Clone, Copy)]
struct Need {
    ms: f64,
    /// It was stopped, so it needs more than that.
    is_lower_bound: bool,
}

/// What the slowest accepted solution, and the quickest slow one, need in each language.
#[derive(Default)]
struct Needs<'a> {
    accepted: BTreeMap<&'a str, Need>,
    slow: BTreeMap<&'a str, Need>,
    /// The longest that an accepted solution took by the clock, in milliseconds.
    longest_wait: f64,
}

/// `results` are those of one problem.
pub fn on_times(results: &[SolutionResult]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut needs = Needs::default();
    for result in results {
        let Some(case) = result.slowest() else { continue };
        let share = case.cpu_ms / result.time_limit_ms;
        let need = Need::of(result, case);
        let language = result.language.as_deref().unwrap_or("other");
        let mut advise = |what: &str| {
            let [spent, allowed] = [case.cpu_ms, result.time_limit_ms].map(words::time);
            let took = format!("{spent} of {allowed} on {}", case.name);
            let message = format!("{} is {what}: {took}", summary::short_name(result));
            findings
                .push(Finding { file: Some(result.solution.clone()), ..advice(result, message) });
        };
        if result.expected == [Verdict::Ac] && result.verdict == Verdict::Ac {
            let slowest = needs.accepted.entry(language).or_insert(need);
            slowest.ms = slowest.ms.max(need.ms);
            needs.longest_wait = result
                .cases
                .iter()
                .map(|case| case.wall_ms / result.time_factor.max(0.01))
                .fold(needs.longest_wait, f64::max);
            if share * MARGIN >= 1.0 {
                advise("close to the time limit");
            }
        } else if result.expected == [Verdict::Ac] && result.verdict == Verdict::Tle {
            // How long it needs is not known, so no limit can be proposed.
            return Vec::new();
        } else if result.expected == [Verdict::Tle]
            && result.verdict == Verdict::Tle
            && share >= 1.0
        {
            // One that passes, or that only waits, says nothing of how fast slow code is.
            let quickest = needs.slow.entry(language).or_insert(need);
            if (need.is_lower_bound, need.ms) < (quickest.is_lower_bound, quickest.ms) {
                *quickest = need;
            }
            if !need.is_lower_bound && (1.0..Limits::CLEARLY_SLOW).contains(&share) {
                advise("barely over the time limit");
            }
        }
    }
    if let Some(first) = results.first().filter(|_| !needs.slow.is_empty() || !findings.is_empty())
    {
        findings.extend(needs.proposal(first));
    }
    findings
}

fn advice(result: &SolutionResult, message: String) -> Finding {
    Finding {
        problem: result.problem.clone(),
        severity: Severity::Advice,
        file: None,
        message,
        proposed_time_limit_ms: None,
        private_case: None,
    }
}

impl Need {
    fn of(result: &SolutionResult, slowest: &CaseResult) -> Self {
        let is_lower_bound = result.cases.iter().any(|case| case.stopped);
        let ms =
            if is_lower_bound { slowest.cpu_ms.max(result.time_limit_ms) } else { slowest.cpu_ms };
        Self { ms: (ms / result.time_factor.max(0.01)).max(0.1), is_lower_bound }
    }
}

/// The limits that people choose, in milliseconds, from the smallest.
fn round_limits() -> impl Iterator<Item = f64> {
    let seconds = (3..=10).chain((15..=60).step_by(5)).chain((2..).map(|minutes| minutes * 60));
    [100, 200, 300, 500, 1000, 1500, 2000, 2500]
        .into_iter()
        .chain(seconds.map(|whole| whole * 1000))
        .map(f64::from)
}

impl Needs<'_> {
    fn proposal(&self, any: &SolutionResult) -> Option<Finding> {
        let accepted = self.accepted.values().map(|need| need.ms).reduce(f64::max)?;
        let measured = self.slow.values().filter(|need| !need.is_lower_bound);
        let slow = measured.map(|need| need.ms).fold(f64::INFINITY, f64::min);
        let current = any.time_limit_ms / any.time_factor.max(0.01);
        // The limit on the clock follows from that on CPU time.
        let leaves_time_to_wait = |limit: &f64| {
            Limits::new(Duration::from_secs_f64(limit / 1000.0), 0, 0).wall.as_secs_f64() * 1000.0
                >= self.longest_wait * 1.1
        };
        let higher = |chosen: f64| {
            [chosen]
                .into_iter()
                .chain(round_limits().skip_while(move |limit| *limit <= chosen))
                .take_while(|limit| *limit < slow)
                .find(leaves_time_to_wait)
        };
        let Some(limit) = choose(accepted, slow, current).and_then(higher) else {
            let [from, to] = [accepted, slow].map(words::time);
            let sides =
                format!("the accepted solutions (up to {from}) from the slow ones (from {to})");
            return Some(advice(any, format!("no time limit separates {sides}")));
        };
        let change = if (limit - current).abs() < 0.5 {
            "which it has now".into()
        } else {
            format!("in place of {}", words::time(current))
        };
        let mut lines =
            vec![format!("a time limit of {} is proposed, {change}", words::time(limit))];
        for (language, need) in &self.accepted {
            let (time, margin) = (words::time(need.ms), limit / need.ms);
            lines.push(format!("accepted {language} takes {time}: a margin of {margin:.1}×"));
        }
        for (language, need) in &self.slow {
            let [time, margin] = [words::time(need.ms), format!("{:.1}×", need.ms / limit)];
            lines.push(match need.is_lower_bound {
                false => format!("slow {language} takes {time}: a margin of {margin}"),
                true if need.ms >= limit => format!(
                    "slow {language} was stopped after {time}: a margin of at least {margin}"
                ),
                true => format!(
                    "slow {language} was stopped after {time}; pass a higher -t to learn its margin"
                ),
            });
        }
        Some(Finding {
            proposed_time_limit_ms: Some(limit.round() as u64),
            ..advice(any, lines.join("\n"))
        })
    }
}

/// The current limit if it leaves both margins, else the nearest round one that does, else one midway.
fn choose(accepted: f64, slow: f64, current: f64) -> Option<f64> {
    let comfortable = accepted * MARGIN..=slow / Limits::CLEARLY_SLOW;
    if comfortable.contains(&current) {
        return Some(current);
    }
    let mut round = round_limits()
        .skip_while(|limit| limit < comfortable.start())
        .take_while(|limit| limit <= comfortable.end());
    let nearest = if current < *comfortable.start() { round.next() } else { round.last() };
    let midway = (accepted * slow).sqrt().round();
    nearest.or((accepted < midway && midway < slow).then_some(midway))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_keeps_both_margins_where_it_can() {
        assert_eq!(choose(300.0, 9000.0, 2000.0), Some(2000.0));
        assert_eq!(choose(1300.0, f64::INFINITY, 2000.0), Some(3000.0));
        assert_eq!(choose(100.0, 1700.0, 2000.0), Some(1000.0));
        assert_eq!(choose(400.0, 900.0, 2000.0), Some(600.0));
        assert_eq!(choose(900.0, 400.0, 2000.0), None);
    }

    fn solution(language: &str, verdict: Verdict, cpu_ms: f64, stopped: bool) -> SolutionResult {
        SolutionResult {
            language: Some(language.into()),
            verdict,
            expected: vec![verdict],
            time_limit_ms: 1000.0,
            time_factor: 1.0,
            cases: vec![CaseResult {
                verdict,
                cpu_ms,
                stopped,
                ran: true,
                ..CaseResult::default()
            }],
            ..SolutionResult::default()
        }
    }

    #[test]
    fn a_run_that_was_killed_sets_no_ceiling() {
        let accepted = [
            solution("cpp", Verdict::Ac, 100.0, false),
            solution("python", Verdict::Ac, 900.0, false),
        ];
        let advice = |stopped| {
            on_times(
                &[accepted.as_slice(), &[solution("cpp", Verdict::Tle, 1220.0, stopped)]].concat(),
            )
        };
        let [_, proposal] = advice(true).try_into().unwrap();
        assert_eq!(proposal.proposed_time_limit_ms, Some(2000));
        for text in [
            "cpp takes 100 ms: a margin of 20.0×",
            "python takes 900 ms: a margin of 2.2×",
            "stopped after 1.22 s",
        ] {
            assert!(proposal.message.contains(text), "{}", proposal.message);
        }
        let [_, barely, proposal] = advice(false).try_into().unwrap();
        assert!(barely.message.contains("barely over"));
        assert_eq!(proposal.proposed_time_limit_ms, Some(1048));
    }
}
