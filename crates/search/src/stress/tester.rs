//! Tries a solution on one input.

use std::sync::OnceLock;

use judge_core::files::Blob;
use judge_core::model::{Abort, Attempt, CaseOutcome, Fault, Reason, ToolName, Verdict};
use judge_engine::evaluate::{Contestant, Trial};
use judge_packages::Case;
use judge_sandbox::Worker;
use judge_toolchain::build::Source;

use super::oracle::{Consulted, Oracle};
use crate::Search;

/// Sanitizers are too slow for longer inputs.
const LONGEST_SANITIZED: u64 = 64 * 1024;

/// An input that the solution fails on.
#[derive(Clone)]
pub struct Counterexample {
    pub input: Blob,
    pub answer: Option<Blob>,
    pub outcome: CaseOutcome,
    /// Only a debug build fails on it.
    pub needs_debug_build: bool,
}

/// An input on which `second` fails by the answer of `first`.
pub struct Disagreement {
    pub input: Blob,
    pub first: ToolName,
    pub second: ToolName,
    pub outcome: CaseOutcome,
}

pub enum Tried {
    Passed,
    /// It kept the limits, but no reference could say whether its answer is right.
    Uncompared,
    Failed(Box<Counterexample>),
    Disputed(Box<Disagreement>),
    /// The input is probably invalid, so it shows nothing.
    Doubtful,
}

pub struct Tester<'a> {
    pub search: &'a Search<'a>,
    /// The solution's debug build, where no answer could show a mistake.
    pub sanitized: Option<Contestant<'a>>,
    pub oracle: Oracle<'a>,

    /// The first reference's source, and the cases that it passed.
    pub reference: Option<(&'a Source, Vec<&'a Case>)>,
    /// That reference's debug build, once it is needed, if it passes those cases too.
    pub sanitized_reference: OnceLock<Option<Contestant<'a>>>,
}

impl<'a> Tester<'a> {
    pub fn try_input(&self, input: &Blob, worker: &mut Worker) -> Attempt<Tried> {
        let mut trial = self.search.trial(input, None);
        let is_guessed = self.search.is_guessing() && !self.oracle.references.is_empty();
        let answer = match self.oracle.consult(&trial, worker) {
            Err(Abort::Fault(fault))
                if is_guessed && matches!(&*fault, Fault::ToolFailed { .. }) =>
            {
                return Ok(Tried::Doubtful);
            }
            Err(abort) => return Err(abort),
            Ok(Consulted::Unknown) if is_guessed => return Ok(Tried::Doubtful),
            Ok(Consulted::Unknown) => None,
            Ok(Consulted::Answer(answer))
                if is_guessed
                    && self.oracle.always_answers
                    && answer.head(16)?.trim_ascii().is_empty() =>
            {
                return Ok(Tried::Doubtful);
            }
            Ok(Consulted::Answer(answer)) => Some(answer),
            Ok(Consulted::Dissent(second, outcome)) => {
                let first = self.oracle.references[0].name.clone();
                return Ok(Tried::Disputed(
                    Disagreement { input: input.clone(), first, second, outcome: *outcome }.into(),
                ));
            }
        };
        trial.answer = answer.clone().map(Into::into);
        // With no answer, a checker's word counts only if it was never meant to have one.
        let trusts_checker = answer.is_some() || self.oracle.references.is_empty();
        let sanitized = self.sanitized.as_ref().filter(|_| input.len() <= LONGEST_SANITIZED);
        for (contestant, is_debug_build) in
            [(&self.search.solution, false)].into_iter().chain(sanitized.map(|build| (build, true)))
        {
            let tryout = contestant.try_on(&trial, worker)?;
            let outcome = &tryout.outcome;
            let counts = match outcome.reason.as_deref() {
                Some(Reason::Fault(Fault::WithoutAnswer(_))) if !trusts_checker => false,
                // A checker may rely on a rule that the guess breaks.
                Some(Reason::Fault(Fault::ToolFailed { .. })) if self.search.is_guessing() => {
                    return Ok(Tried::Doubtful);
                }
                Some(Reason::Fault(fault)) => return Err(fault.clone().into()),
                _ if is_debug_build => outcome.verdict == Verdict::Re,
                _ => {
                    outcome.verdict.is_failure()
                        && (trusts_checker || outcome.verdict != Verdict::Wa)
                }
            };
            if !counts {
                continue;
            }
            if is_guessed && !self.reference_is_sound_on(&trial, worker)? {
                return Ok(Tried::Doubtful);
            }
            let outcome = tryout.explained(contestant, &trial)?;
            let found = Counterexample {
                input: input.clone(),
                answer,
                outcome,
                needs_debug_build: is_debug_build,
            };
            return Ok(Tried::Failed(found.into()));
        }
        Ok(if trusts_checker { Tried::Passed } else { Tried::Uncompared })
    }

    /// An input that breaks a rule often has the reference overflow or leave an array, and still answer.
    fn reference_is_sound_on(&self, trial: &Trial<'_>, worker: &mut Worker) -> Attempt<bool> {
        let Some(sanitized) =
            self.sanitized_reference.get_or_init(|| self.sanitize_reference(worker))
        else {
            return Ok(true);
        };
        Ok(!sanitized.try_on(trial, worker)?.is_wrong())
    }

    fn sanitize_reference(&self, worker: &mut Worker) -> Option<Contestant<'a>> {
        let session = self.search.session;
        // The result is kept for every input, so the end of this one's turn must not cut it short.
        let worker = &mut worker.with_cancel(session.pool.cancel);
        let (source, cases) = self.reference.as_ref()?;
        let sanitized =
            session.sanitized(&self.oracle.references.first()?.contestant, source, worker)?;
        let passes = |case: &&Case| {
            let trial = Trial::of_case(case, sanitized.rules);
            trial.is_ok_and(|trial| {
                sanitized.try_on(&trial, worker).is_ok_and(|run| !run.is_wrong())
            })
        };
        cases.iter().take(3).all(passes).then_some(sanitized)
    }
}
