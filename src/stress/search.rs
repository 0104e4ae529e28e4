//! Runs a generator, a reference and a solution until the solution fails.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::shrink::shrink;
use crate::cancel::Cancel;
use crate::evaluate::{BuiltGenerator, Contestant, Reference, Trial, Validators, decide, explain};
use crate::files::Blob;
use crate::model::{Abort, Attempt, Breach, CaseOutcome, Fault, Reason, Verdict};
use crate::problem::{CaseExtras, Generator, Invocation};
use crate::run::Session;
use crate::sandbox::Worker;

/// `{size}` grows by one after this many inputs.
const INPUTS_PER_SIZE: u64 = 4;
/// Validating every input would cost a fourth run each time, so only these first ones, and those
/// that fail, are validated.
const VALIDATED_FIRST: u64 = 16;

pub struct Plan {
    pub generator: Invocation,
    pub reference: Option<Invocation>,
    /// Input number i, from 0, gets `seed + i`.
    pub seed: u64,
    pub iterations: u64,
    pub duration: Option<Duration>,
    pub max_size: u64,
}

/// An input that the solution fails on.
#[derive(Clone)]
pub struct Counterexample {
    pub input: Blob,
    pub answer: Option<Blob>,
    pub outcome: CaseOutcome,
}

pub struct StressSearch<'a> {
    pub session: &'a Session<'a>,
    pub plan: &'a Plan,
    pub generator: BuiltGenerator,
    pub reference: Option<Reference<'a>>,
    pub solution: Contestant<'a>,
    pub validators: Validators,
    /// What every input is judged with.
    pub extras: CaseExtras,
}

pub struct Searched {
    /// How many inputs passed before the search ended.
    pub passed: u64,
    pub found: Option<Counterexample>,
}

pub struct Shrunk {
    pub best: Counterexample,
    /// No single step keeps it failing. Otherwise the shrinking was cut short.
    pub is_minimal: bool,
}

impl Plan {
    /// The generator's call for input number `index`.
    pub fn call(&self, index: u64) -> Invocation {
        self.generator
            .with("seed", self.seed.wrapping_add(index))
            .with("size", 1 + index / INPUTS_PER_SIZE % self.max_size)
    }
}

impl StressSearch<'_> {
    /// Whatever the number of workers, it finds the first failure in the generator's order. `tick` is
    /// called for each input.
    pub fn search(&self, tick: &(dyn Fn() + Sync)) -> Attempt<Searched> {
        let next = AtomicU64::new(0);
        let passed = AtomicU64::new(0);
        let earliest = AtomicU64::new(self.plan.iterations);
        let found = Mutex::new(Vec::new());
        let started = Instant::now();
        self.session.pool.together(usize::MAX, |worker| {
            while self.plan.duration.is_none_or(|duration| started.elapsed() < duration) {
                let index = next.fetch_add(1, Relaxed);
                let is_unneeded = || index >= earliest.load(Relaxed) || (self.session.cancel)();
                if is_unneeded() {
                    break;
                }
                match self.try_generated(index, worker, &is_unneeded).transpose() {
                    None => _ = passed.fetch_add(1, Relaxed),
                    Some(Err(Abort::Cancelled)) => break,
                    Some(ending) => {
                        earliest.fetch_min(index, Relaxed);
                        found.lock().push((index, ending));
                    }
                }
                tick();
            }
        });
        match found.into_inner().into_iter().min_by_key(|(index, _)| *index) {
            Some((index, ending)) => Ok(Searched { passed: index, found: Some(ending?) }),
            None => Ok(Searched { passed: passed.into_inner(), found: None }),
        }
    }

    fn try_generated(
        &self,
        index: u64,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Option<Counterexample>> {
        let generator = Generator { call: self.plan.call(index), file: None };
        let input = self.generator.generate(&generator, worker, cancel)?;
        let mut ending = self.try_input(input.clone(), worker, cancel);
        if matches!(&ending, Ok(Some(found)) if found.outcome.is_borderline && found.outcome.verdict == Verdict::Tle)
        {
            ending = self.try_input(input.clone(), worker, cancel);
        }
        if (index < VALIDATED_FIRST || !matches!(ending, Ok(None)))
            && let Some(rejection) =
                self.validators.first_rejection(&input, &self.extras, worker, cancel)?
        {
            ending = Err(Fault::InvalidInput { case: None, rejection }.into());
        }
        ending.map_err(|abort| {
            abort.map_fault(|fault| Fault::OnGeneratedInput(generator.call.args, fault))
        })
    }

    fn try_input(
        &self,
        input: Blob,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Option<Counterexample>> {
        let mut trial = Trial::of(&self.extras, input.clone());
        let answer = self
            .reference
            .as_ref()
            .map(|reference| reference.answer(&trial, worker, cancel))
            .transpose()?;
        trial.answer = answer.clone().map(Into::into);
        let execution = self.solution.execute(&trial, worker, cancel)?;
        let mut outcome = decide(&execution);
        if let Some(Reason::Fault(fault)) = outcome.reason.as_deref() {
            return Err(fault.clone().into());
        }
        if !outcome.verdict.is_failure() {
            return Ok(None);
        }
        outcome.explanation =
            Some(explain(&self.solution, &trial, &execution, &outcome, &[])?.into());
        Ok(Some(Counterexample { input, answer, outcome }))
    }

    /// The smallest failure of the same kind that is found within `patience`. `tick` is called with
    /// each improvement.
    pub fn shrink(
        &self,
        mut best: Counterexample,
        patience: Duration,
        tick: &dyn Fn(&Counterexample),
    ) -> Shrunk {
        let Some(text) = best.input.to_vec().ok().and_then(|bytes| String::from_utf8(bytes).ok())
        else {
            return Shrunk { best, is_minimal: false };
        };
        let worker = &mut *self.session.pool.first();
        let started = Instant::now();
        let cancel = || (self.session.cancel)() || started.elapsed() > patience;
        let is_minimal = shrink(&text, !self.validators.is_empty(), &mut |candidate| {
            let input = Blob::from(candidate);
            let is_valid = matches!(
                self.validators.first_rejection(&input, &self.extras, worker, &cancel),
                Ok(None)
            );
            let found =
                if is_valid { self.try_input(input, worker, &cancel).ok().flatten() } else { None };
            match found {
                // A case that only just fails would not fail every time.
                Some(found)
                    if fails_alike(&found.outcome, &best.outcome)
                        && !found.outcome.is_borderline =>
                {
                    tick(&found);
                    best = found;
                    Some(true)
                }
                _ if cancel() => None,
                _ => Some(false),
            }
        });
        Shrunk { best, is_minimal }
    }
}

/// Whether they have one verdict and, if they crashed, crashed in one way.
fn fails_alike(first: &CaseOutcome, second: &CaseOutcome) -> bool {
    let crash = |outcome: &CaseOutcome| match outcome.reason.as_deref() {
        Some(Reason::Breach(Breach::Crash(exit))) => Some(*exit),
        _ => None,
    };
    first.verdict == second.verdict && crash(first) == crash(second)
}
