//! What the cases have, and the new inputs that might become cases.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use judge_core::error::Error;
use judge_core::files::{Blob, hash_blob};
use judge_core::model::naming::is_private;
use judge_core::model::{Attempt, Verdict};
use judge_engine::evaluate::Tryout;
use judge_input::{Arrangement, Bound, Extreme, Latitude};
use judge_packages::Case;
use judge_sandbox::Worker;

use super::budget::{Budget, Stage};
use super::checker::{self, CheckerFlaw};
use super::examiner::{Candidate, Dispute};
use super::gap::AnswerKind;
use super::hardening::{Hardening, INPUTS, SMALL_BYTES};
use super::suspects::KnownCases;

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

/// Where a new input comes from.
enum Origin<'a> {
    Lead(&'a Blob),
    /// It is made to reach this.
    Bound(&'a Bound),
    /// The largest input of one shape.
    Extreme(&'a Extreme),
    Schedule(u64),
}

impl<'a> Hardening<'a> {
    /// Holds the main solution to the cases, and notes what they have.
    pub(super) fn run_cases(
        &mut self,
        flaws: &mut Vec<CheckerFlaw>,
        worker: &mut Worker,
    ) -> Attempt<(KnownCases<'a>, Traits)> {
        let main = &self.examiner.main;

        let mut times = Vec::new();
        let mut known = Traits::default();
        for (index, case) in
            self.prepared.cases.iter().enumerate().filter(|(_, case)| !case.case.is_absent())
        {
            let trial = self.prepared.open_ready(index)?;
            let Tryout { execution, outcome } =
                main.contestant.try_on(&trial, worker)?.unless_fault()?;
            if outcome.verdict.is_failure() {
                let failure = format!("{} gets {} on {}", main.name, outcome.verdict, case.name());
                let message = format!("{failure}, so its answers cannot be trusted");
                return Err(Error::usage(message)
                    .remedy("correct it, or name an accepted solution with -s")
                    .into());
            }
            if times.len() < PROBED_CASES {
                let (on, output) = ((case.name(), &trial), &execution.last.output);
                checker::probe(self.session, &main.contestant, on, output, flaws, worker)?;
                if let Some(sanitized) = &self.examiner.sanitized
                    && sanitized.try_on(&trial, worker)?.is_wrong()
                {
                    self.examiner.sanitized = None;
                }
                for reference in std::mem::take(&mut self.examiner.references) {
                    let hurried = reference.contestant.hurried(REFERENCE_PATIENCE);
                    if hurried.try_on(&trial, worker)?.outcome.verdict == Verdict::Wa {
                        let (name, case) = (&reference.name, case.name());
                        tracing::warn!("the reference {name} gets WA on {case}, and is left out");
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
        let (search, schedule) = (self.search, self.schedule());
        let seen = parking_lot::Mutex::new(HashSet::new());
        let is_usable = |case: &Case| {
            self.may_alter_inputs() && (search.examples.is_private || !is_private(&case.name))
        };
        let mut origins: Vec<_> = search
            .leads
            .iter()
            .filter(|(case, _)| is_usable(case))
            .map(|(_, input)| Origin::Lead(input))
            .collect();
        let written = format
            .as_ref()
            .filter(|_| !search.is_guessing() && search.solution.rules.format.is_some());
        let mut extremes = written.map_or(Vec::new(), |format| {
            format.up_to(schedule.max_size.unwrap_or(u64::MAX)).extremes()
        });
        extremes.retain(|extreme| {
            matches!(
                extreme.arrangement,
                Arrangement::Highest | Arrangement::Sorted | Arrangement::Path
            )
        });
        origins.extend(
            unreached.iter().map(Origin::Bound).chain(extremes.iter().map(Origin::Extreme)),
        );
        origins.extend((0..INPUTS).map(Origin::Schedule));
        let examined = budget.map(Stage::Inputs, &origins, |origin, worker| {
            let input = match *origin {
                Origin::Lead(input) => Some(input.clone()),
                Origin::Bound(bound) => format
                    .as_ref()
                    .and_then(|format| format.reaching(bound, schedule.seed))
                    .map(|text| text.into_bytes().into()),
                Origin::Extreme(extreme) => {
                    extreme.generate(&[], schedule.seed).map(|text| text.into_bytes().into())
                }
                Origin::Schedule(index) => search
                    .inputs
                    .make(&schedule, index, Latitude::Widest, worker)?
                    .map(|made| made.input),
            };
            let Some(input) = input else { return Ok(None) };
            let is_new = seen.lock().insert(hash_blob(&input)?);
            if !is_new || !search.is_valid(&input, worker)? {
                return Ok(None);
            }
            let examine = |worker: &mut Worker| self.examiner.examine(input.clone(), worker);
            worker.searching(examine, |examined| !examined.disputes.is_empty()).map(Some)
        })?;
        let mut candidates = Vec::new();
        let mut all_disputes = Vec::new();
        for examined in examined.into_iter().flatten().flatten() {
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
        let latitude = input.to_text().ok().and_then(|text| self.search.inputs.latitude_of(&text));
        (input.len().max(SMALL_BYTES), latitude.max(Some(Latitude::Rounded)), hash_blob(input).ok())
    }
}
