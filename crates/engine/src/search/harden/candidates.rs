//! What the cases have, and the new inputs that might become cases.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use judge_core::cancel::Cancel;
use judge_core::error::Error;
use judge_core::files::{Blob, hash_blob};
use judge_core::model::{Attempt, Reason, Verdict};
use judge_input::{Bound, Latitude};
use judge_sandbox::Worker;

use super::budget::{Budget, Stage};
use super::checker::{self, CheckerFlaw};
use super::examiner::{Candidate, Dispute};
use super::gap::AnswerKind;
use super::hardening::{Hardening, INPUTS, SMALL_BYTES};
use super::suspects::KnownCases;
use crate::evaluate::decide;

/// The checker, the references and the debug build are tried on this many cases.
const PROBED_CASES: usize = 5;
/// A reference gets this long for each of them.
const REFERENCE_PATIENCE: Duration = Duration::from_millis(500);

/// The bounds that some inputs reach, and the kinds of their answers.
#[derive(Default)]
pub struct Traits {
    pub bounds: BTreeSet<Bound>,
    pub answers: BTreeSet<AnswerKind>,
}

impl<'a> Hardening<'a> {
    /// Holds the main solution to the cases, and notes what they have.
    pub(super) fn run_cases(
        &mut self,
        flaws: &mut Vec<CheckerFlaw>,
        cancel: Cancel<'_>,
    ) -> Attempt<(KnownCases<'a>, Traits)> {
        let main = &self.examiner.main;
        let worker = &mut *self.session.pool.first();
        let mut times = Vec::new();
        let mut known = Traits::default();
        for (index, case) in
            self.prepared.cases.iter().enumerate().filter(|(_, case)| !case.case.is_absent())
        {
            let trial = self.prepared.open_ready(index)?;
            let execution = main.contestant.execute(&trial, worker, cancel)?;
            let outcome = decide(&execution);
            if let Some(Reason::Fault(fault)) = outcome.reason.as_deref() {
                return Err(fault.clone().into());
            }
            if outcome.verdict.is_failure() {
                let message = format!(
                    "{} gets {} on {}, so its answers cannot be trusted",
                    main.name,
                    outcome.verdict,
                    case.name()
                );
                return Err(Error::usage(message)
                    .remedy("correct it, or name an accepted solution with -s")
                    .into());
            }
            if times.len() < PROBED_CASES {
                checker::probe(
                    &main.contestant,
                    (case.name(), &trial),
                    &execution.last.output,
                    flaws,
                    worker,
                    cancel,
                )?;
            }
            let is_sound = |debug: &crate::evaluate::Contestant<'_>, worker: &mut Worker| {
                Attempt::Ok(!matches!(
                    decide(&debug.execute(&trial, worker, cancel)?).verdict,
                    Verdict::Wa | Verdict::Re
                ))
            };
            if let Some(sanitized) = &self.examiner.sanitized
                && times.len() < PROBED_CASES
                && !is_sound(sanitized, worker)?
            {
                self.examiner.sanitized = None;
            }
            if times.len() < PROBED_CASES {
                for reference in std::mem::take(&mut self.examiner.references) {
                    let execution = reference
                        .contestant
                        .hurried(REFERENCE_PATIENCE)
                        .execute(&trial, worker, cancel)?;
                    if decide(&execution).verdict == Verdict::Wa {
                        tracing::warn!(
                            "the reference {} gets WA on {}, and is left out",
                            reference.name,
                            case.name()
                        );
                    } else {
                        self.examiner.references.push(reference);
                    }
                }
            }
            known.bounds.extend(self.bounds_reached(&trial.input.blob)?);
            known.answers.extend(AnswerKind::of(&execution.last.output));
            times.push((index, trial.input.blob.len(), outcome.cpu()));
        }
        self.examiner.slowest = times.iter().map(|(.., time)| *time).max().unwrap_or_default();
        times.sort_unstable_by_key(|(index, bytes, _)| (*bytes, *index));
        let times = times.into_iter().map(|(index, _, time)| (index, time)).collect();
        Ok((KnownCases { session: self.session, prepared: self.prepared, times }, known))
    }

    /// New inputs with their answers, the small ones first. Keeps each solution's first dispute.
    pub(super) fn candidates(
        &self,
        known: &Traits,
        disputes: &mut Vec<Dispute>,
        budget: &Budget<'_>,
    ) -> Attempt<Vec<Candidate>> {
        let format = self.format();
        let unreached =
            Vec::from_iter(format.iter().flat_map(|format| &format.bounds() - &known.bounds));
        let schedule = self.schedule();
        let seen = parking_lot::Mutex::new(HashSet::new());
        let examined = self.session.pool.map(
            &Vec::from_iter(0..self.leads.len() + unreached.len() + INPUTS as usize),
            |index, worker| {
                budget.within(Stage::Inputs, |cancel| {
                    let lead = self.leads.get(*index).filter(|_| self.may_alter_inputs());
                    let index = index.saturating_sub(self.leads.len());
                    let input = match (unreached.get(index), &format) {
                        _ if lead.is_some() => lead.cloned(),
                        (Some(bound), Some(format)) => {
                            format.reaching(bound, self.seed).map(|text| text.into_bytes().into())
                        }
                        _ => self
                            .inputs
                            .make(
                                &schedule,
                                (index - unreached.len()) as u64,
                                Latitude::Widest,
                                worker,
                                cancel,
                            )?
                            .map(|made| made.input),
                    };
                    let Some(input) = input else { return Ok(None) };
                    let is_new = seen.lock().insert(hash_blob(&input)?);
                    if is_new {
                        self.examiner.examine(input, worker, cancel).map(Some)
                    } else {
                        Ok(None)
                    }
                })
            },
        );
        let mut candidates = Vec::new();
        let mut all_disputes = Vec::new();
        for examined in examined {
            let Some(examined) = examined?.flatten() else { continue };
            candidates.extend(examined.candidate);
            all_disputes.extend(examined.disputes);
        }
        // Workers race for an input that is made twice, so its place in the list must not depend on who won.
        candidates.sort_by_cached_key(|candidate| self.rank(&candidate.input));
        all_disputes.sort_by_cached_key(|dispute| self.rank(&dispute.input));
        let mut disputed = HashSet::new();
        disputes.extend(
            all_disputes.into_iter().filter(|dispute| disputed.insert(dispute.solution.clone())),
        );
        Ok(candidates)
    }

    /// Small inputs come first; of those, the ones that are likeliest to be valid; and else in no order.
    fn rank(&self, input: &Blob) -> impl Ord + use<> {
        let latitude = input.to_text().ok().and_then(|text| self.inputs.latitude_of(&text));
        (input.len().max(SMALL_BYTES), latitude.max(Some(Latitude::Rounded)), hash_blob(input).ok())
    }
}
