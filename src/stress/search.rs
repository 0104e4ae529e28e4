//! Runs a generator, a reference and a solution until the solution fails.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::shrink::shrink;
use crate::build::{Program, Source};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::evaluate::{Contestant, Jury, Trial, Validity, Worker, build_trusted, generate};
use crate::files::Blob;
use crate::model::{CaseResult, Verdict};
use crate::problem::{Case, Generator, Invocation, Problem};
use crate::run::Session;

/// `{size}` grows by one after this many inputs.
const INPUTS_PER_SIZE: u64 = 4;
/// Validating every input would cost a fourth run each time, so only these first ones, and those
/// that fail, are validated.
const VALIDATED_FIRST: u64 = 16;

pub struct Plan {
    pub generator: Invocation,
    pub reference: Option<Source>,
    /// Input number i, from 0, gets `seed + i`.
    pub seed: u64,
    pub iterations: u64,
    pub duration: Option<Duration>,
    pub max_size: u64,
}

#[derive(Clone)]
pub struct Failure {
    pub input: Blob,
    pub answer: Option<Blob>,
    pub result: CaseResult,
}

pub struct Hunt<'a> {
    session: &'a Session<'a>,
    plan: &'a Plan,
    generator: Arc<Program>,
    reference: Option<Contestant<'a>>,
    solution: Contestant<'a>,
    case: Case,
}

impl Plan {
    /// The generator's call for input number `index`.
    pub fn call(&self, index: u64) -> Invocation {
        self.generator
            .with("seed", self.seed.wrapping_add(index))
            .with("size", 1 + index / INPUTS_PER_SIZE % self.max_size)
    }
}

impl<'a> Hunt<'a> {
    pub fn new(
        session: &'a Session<'a>,
        problem: &'a Problem,
        jury: &'a Jury,
        plan: &'a Plan,
        solution: Contestant<'a>,
    ) -> Result<Self> {
        let build = |role, source| {
            build_trusted(&session.builder, role, source, &mut session.pool.first(), session.cancel)
        };
        let reference = plan.reference.as_ref().map(|source| {
            build("reference", source)
                .map(|program| Contestant::trusted(problem, jury, source, program))
        });
        let mut case = Case::default();
        // A package sets its comparison and its checker's flags by case.
        if let Some(model) = problem.cases.last().map(Case::extras) {
            (case.extras_mut().comparison, case.extras_mut().checker_args) =
                (model.comparison, model.checker_args.clone());
        }
        Ok(Self {
            session,
            plan,
            generator: build("generator", &plan.generator.source)?,
            reference: reference.transpose()?,
            solution,
            case,
        })
    }

    /// Returns how many inputs passed, and the next one's failure. Whatever the number of workers,
    /// that is the first failure in the generator's order. `tick` is called for each input.
    pub fn search(&self, tick: &(dyn Fn() + Sync)) -> Result<(u64, Option<Failure>)> {
        let (next, passed, earliest) =
            (AtomicU64::new(0), AtomicU64::new(0), AtomicU64::new(self.plan.iterations));
        let (found, started) = (Mutex::new(Vec::new()), Instant::now());
        self.session.pool.together(usize::MAX, |worker| {
            while !(self.session.cancel)()
                && self.plan.duration.is_none_or(|duration| started.elapsed() < duration)
            {
                let index = next.fetch_add(1, Relaxed);
                let is_moot = || index >= earliest.load(Relaxed) || (self.session.cancel)();
                if is_moot() {
                    break;
                }
                match self.try_generated(index, worker, &is_moot).transpose() {
                    None => _ = passed.fetch_add(1, Relaxed),
                    Some(Err(error)) if error.is_interrupt() => break,
                    Some(outcome) => {
                        earliest.fetch_min(index, Relaxed);
                        found.lock().unwrap_or_else(PoisonError::into_inner).push((index, outcome));
                    }
                }
                tick();
            }
        });
        match found
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .into_iter()
            .min_by_key(|(index, _)| *index)
        {
            Some((index, outcome)) => Ok((index, Some(outcome?))),
            None => Ok((passed.into_inner(), None)),
        }
    }

    fn try_generated(
        &self,
        index: u64,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Result<Option<Failure>> {
        let generator = Generator { call: self.plan.call(index), file: None };
        let input = generate(&self.generator, &generator, self.solution.problem, worker, cancel)?;
        let mut outcome = self.try_input(input.clone(), worker, cancel);
        if matches!(&outcome, Ok(Some(failure)) if failure.result.borderline && failure.result.verdict == Verdict::Tle)
        {
            outcome = self.try_input(input.clone(), worker, cancel);
        }
        if (index < VALIDATED_FIRST || !matches!(outcome, Ok(None)))
            && let Validity::Invalid(said) = self.validate(&input, worker, cancel)?
        {
            outcome = Err(Error::judge(format!("the generator made an invalid input: {said}")));
        }
        let arguments = generator.call.args.join(" ");
        outcome.map_err(|error| {
            error.about(format!("on the input from the generator's arguments: {arguments}"))
        })
    }

    fn validate(&self, input: &Blob, worker: &mut Worker, cancel: Cancel<'_>) -> Result<Validity> {
        self.solution.jury.validate(self.solution.problem, &self.case, input, worker, cancel)
    }

    fn try_input(
        &self,
        input: Blob,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Result<Option<Failure>> {
        let mut trial = Trial { case: &self.case, input: input.clone().into(), answer: None };
        let answer = self
            .reference
            .as_ref()
            .map(|reference| reference.answer(&trial, worker, cancel))
            .transpose()?;
        trial.answer = answer.clone().map(Into::into);
        let result = self.solution.judge(&trial, worker, cancel)?.result;
        if result.verdict == Verdict::Je {
            return Err(Error::judge(result.message.unwrap_or_default()));
        }
        Ok(result.verdict.is_failure().then_some(Failure { input, answer, result }))
    }

    /// Returns the smallest failure of the same kind found within `patience`, and whether it is a
    /// local minimum. `tick` is called with each improvement.
    pub fn shrink(
        &self,
        mut best: Failure,
        patience: Duration,
        tick: &dyn Fn(&Failure),
    ) -> (Failure, bool) {
        let Some(text) = best.input.to_vec().ok().and_then(|bytes| String::from_utf8(bytes).ok())
        else {
            return (best, false);
        };
        let (worker, started) = (&mut *self.session.pool.first(), Instant::now());
        let cancel = || (self.session.cancel)() || started.elapsed() > patience;
        let kind = |result: &CaseResult| {
            (result.verdict, result.message.clone().filter(|_| result.verdict == Verdict::Re))
        };
        let is_minimal =
            shrink(&text, self.solution.jury.validators_identity().is_some(), &mut |candidate| {
                let input = Blob::from(candidate);
                let is_valid =
                    matches!(self.validate(&input, worker, &cancel), Ok(Validity::Valid));
                let failure = is_valid
                    .then(|| self.try_input(input, worker, &cancel).ok().flatten())
                    .flatten();
                // A case that only just fails would not fail every time.
                let Some(failure) = failure.filter(|failure| {
                    kind(&failure.result) == kind(&best.result) && !failure.result.borderline
                }) else {
                    return (!cancel()).then_some(false);
                };
                tick(&failure);
                best = failure;
                Some(true)
            });
        (best, is_minimal)
    }
}
