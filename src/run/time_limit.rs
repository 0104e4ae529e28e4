//! Derives a time limit from the times of a package's submissions.

use std::time::Duration;

use super::crew::judge_entries;
use super::entry::Entry;
use super::event::Event;
use super::options::Options;
use super::prepared::Prepared;
use super::session::Session;
use crate::model::{Attempt, Finding, FindingKind, Verdict};
use crate::problem::{Derivation, TimeLimit};

/// The time that submissions get while the limit is being derived from them.
const GENEROUS: Duration = Duration::from_secs(60);

/// The runs behind it are cached like those of `check`, so it is derived once.
pub fn derive(
    session: &Session<'_>,
    prepared: &mut Prepared<'_>,
    derivation: Derivation,
) -> Attempt<()> {
    prepared.time_limit = GENEROUS;
    let kind = match slowest_case(session, prepared)? {
        Some(slowest) => {
            let steps = slowest
                .mul_f64(derivation.multiplier)
                .div_duration_f64(derivation.resolution)
                .ceil();
            prepared.time_limit = derivation.resolution.mul_f64(steps.max(1.0));
            FindingKind::DerivedTimeLimit(prepared.time_limit)
        }
        None => {
            prepared.time_limit = TimeLimit::USUAL;
            FindingKind::AssumedTimeLimit(prepared.time_limit)
        }
    };
    prepared.findings.push(Finding::new(prepared.name(), kind));
    Ok(())
}

fn slowest_case(session: &Session<'_>, prepared: &Prepared<'_>) -> Attempt<Option<Duration>> {
    let options = Options { caches_results: true, ..Options::default() };
    let entry = |solution| Entry {
        index: 0,
        prepared,
        solution,
        cases: (0..prepared.cases.len()).collect(),
        solutions_of_problem: 1,
        options: &options,
    };
    let solutions = prepared.selection.problem.solutions.iter();
    let entries: Vec<_> =
        solutions.filter(|solution| solution.sets_time_limit).map(entry).collect();
    let mut events = Vec::new();
    judge_entries(session, &entries, &mut events)?;
    let times = events.into_iter().filter_map(|event| match event {
        Event::Case { outcome, .. } if outcome.verdict != Verdict::Tle => Some(outcome.usage?.cpu),
        _ => None,
    });
    Ok(times.max())
}
