//! Derives a time limit from the times of a package's submissions.

use std::time::Duration;

use judge_core::model::{Attempt, Verdict};
use judge_packages::Derivation;

use super::prepared::Prepared;
use super::problems::prepare;
use crate::run::event::Event;
use crate::run::options::Options;
use crate::run::schedule::crew::judge_entries;
use crate::run::schedule::entry::Entry;
use crate::run::session::Session;

/// The time that submissions get while the limit is being derived from them.
const GENEROUS: Duration = Duration::from_secs(60);

/// The runs behind it are cached like those of `check`, so it is derived once. They cover all the
/// problem's cases, so that `--case` does not change the limit.
pub fn derive(
    session: &Session<'_>,
    prepared: &Prepared<'_>,
    derivation: Derivation,
) -> Attempt<Option<Duration>> {
    let slowest = if prepared.selection.is_filtered() {
        let whole = [prepared.selection.with_every_case()];
        slowest_case(session, &prepare(session, &whole, None, &mut ())?[0])?
    } else {
        slowest_case(session, prepared)?
    };
    Ok(slowest.map(|slowest| {
        let steps =
            slowest.mul_f64(derivation.multiplier).div_duration_f64(derivation.resolution).ceil();
        derivation.resolution.mul_f64(steps.max(1.0))
    }))
}

fn slowest_case(session: &Session<'_>, prepared: &Prepared<'_>) -> Attempt<Option<Duration>> {
    let options =
        Options { caches_results: true, time_limit: Some(GENEROUS), ..Options::default() };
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
