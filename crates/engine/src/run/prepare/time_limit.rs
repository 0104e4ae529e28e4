//! Derives a time limit from the times of a package's submissions.

use std::collections::HashMap;
use std::time::Duration;

use judge_core::model::{Attempt, Verdict};
use judge_packages::Derivation;

use super::prepared::{Prepared, Timed};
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
    prepared: &mut Prepared<'_>,
    derivation: Derivation,
) -> Attempt<Option<Duration>> {
    let slowest = if prepared.selection.is_filtered() {
        let whole = [prepared.selection.with_every_case()];
        slowest_case(&time_submissions(session, &prepare(session, &whole, None, &mut ())?[0])?)
    } else {
        prepared.timed = time_submissions(session, prepared)?;
        slowest_case(&prepared.timed)
    };
    Ok(slowest.map(|slowest| {
        let steps =
            slowest.mul_f64(derivation.multiplier).div_duration_f64(derivation.resolution).ceil();
        derivation.resolution.mul_f64(steps.max(1.0))
    }))
}

fn slowest_case(timed: &Timed) -> Option<Duration> {
    let ended =
        timed.values().flat_map(HashMap::values).filter(|outcome| outcome.verdict != Verdict::Tle);
    ended.filter_map(|outcome| Some(outcome.usage?.cpu)).max()
}

fn time_submissions(session: &Session<'_>, prepared: &Prepared<'_>) -> Attempt<Timed> {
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
    let (mut timed, mut solution) = (Timed::new(), String::new());
    for event in events {
        match event {
            Event::Begin(header) => solution = header.solution.name,
            Event::Case { index, outcome, .. } => {
                _ = timed.entry(solution.clone()).or_default().insert(index, outcome)
            }
            _ => {}
        }
    }
    Ok(timed)
}
