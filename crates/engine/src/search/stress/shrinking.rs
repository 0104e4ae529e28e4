//! Makes a failing input small, by a format that is written or else inferred.

use std::sync::Arc;
use std::time::{Duration, Instant};

use judge_core::cancel::Cancel;
use judge_core::model::{Breach, CaseOutcome, Reason};
use judge_input::{Format, Guess, Latitude};
use judge_packages::Rules;
use judge_sandbox::Worker;

use super::inputs::Inputs;
use super::schedule::Schedule;
use super::tester::{Counterexample, Tester, Tried};

/// The inputs of a generator that its format is inferred from, besides the one that failed.
const EXAMPLES: [u64; 8] = [0, 1, 4, 5, 9, 14, 22, 34];

pub struct Shrunk {
    pub best: Counterexample,
    /// No single step keeps it failing. Otherwise the shrinking was cut short.
    pub is_minimal: bool,
}

/// The smallest failure of the same kind that is found within `patience`. `cases` are the texts of the
/// problem's inputs. `tick` is called with each improvement.
pub fn shrink(
    tester: &Tester<'_>,
    (inputs, schedule): (&Inputs, &Schedule),
    cases: &[String],
    mut best: Counterexample,
    patience: Duration,
    tick: &dyn Fn(&Counterexample),
) -> Shrunk {
    let worker = &mut *tester.session.pool.first();
    let started = Instant::now();
    let cancel = || (tester.session.cancel)() || started.elapsed() > patience;
    let text = best.input.to_vec().ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let readable = text.and_then(|text| {
        let format = format_to_shrink(
            &text,
            tester.solution.rules,
            (inputs, schedule),
            cases,
            worker,
            tester.session.cancel,
        )?;
        Some((format.read(&text).ok()?, format))
    });
    let Some((document, format)) = readable else { return Shrunk { best, is_minimal: false } };
    let is_minimal = judge_input::shrink(&format, document, &mut |candidate| {
        let input = candidate.into();
        let is_valid = !cancel() && matches!(tester.is_valid(&input, worker, &cancel), Ok(true));
        match is_valid.then(|| tester.try_input(&input, worker, &cancel)) {
            // A case that only just fails would not fail every time.
            Some(Ok(Tried::Failed(found)))
                if fails_alike(&found.outcome, &best.outcome) && !found.outcome.is_borderline =>
            {
                tick(&found);
                best = *found;
                Some(true)
            }
            _ if cancel() => None,
            _ => Some(false),
        }
    });
    Shrunk { best, is_minimal }
}

/// The written format if `failing` keeps it, and else the narrowest that can be inferred.
pub fn format_to_shrink(
    failing: &str,
    rules: &Rules,
    (inputs, schedule): (&Inputs, &Schedule),
    cases: &[String],
    worker: &mut Worker,
    cancel: Cancel<'_>,
) -> Option<Arc<Format>> {
    if let Some(written) = rules.format.as_ref().filter(|format| format.validate(failing).is_ok()) {
        return Some(written.clone());
    }
    let cases = cases.iter().map(String::as_str);
    let narrowest = if rules.validators.is_empty() { Latitude::Fewer } else { Latitude::Lowest };
    if let Some(inferred) = inputs.format_for(failing).filter(|_| rules.validators.is_empty()) {
        return Some(inferred);
    }
    let indices = EXAMPLES.iter().filter(|_| matches!(inputs, Inputs::Generator(..)));
    let endless = Schedule { iterations: u64::MAX, ..*schedule };
    let made = indices.filter_map(|index| {
        inputs.make(&endless, *index, Latitude::Widest, worker, cancel).ok()?
    });
    let made: Vec<_> = made.filter_map(|made| made.input.to_text().ok()).collect();
    let own = made.iter().map(String::as_str).chain([failing]);
    let with_cases = Guess::new(own.clone().chain(cases));
    if with_cases.has_structure() { with_cases } else { Guess::new(own) }
        .format(narrowest)
        .map(Arc::new)
}

/// Whether they have one verdict and, if they crashed, crashed in one way.
fn fails_alike(first: &CaseOutcome, second: &CaseOutcome) -> bool {
    let crash = |outcome: &CaseOutcome| match outcome.reason.as_deref() {
        Some(Reason::Breach(Breach::Crash(exit))) => Some(*exit),
        _ => None,
    };
    first.verdict == second.verdict && crash(first) == crash(second)
}
