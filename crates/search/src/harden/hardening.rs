//! What every step of `harden` works with.

use std::collections::BTreeSet;
use std::sync::Arc;

use judge_core::files::Blob;
use judge_core::model::{Attempt, Verdict};
use judge_engine::run::{Prepared, Session};
use judge_input::{Bound, Format};
use judge_packages::Solution;
use judge_sandbox::Worker;

use super::examiner::{Candidate, Examiner, Named};
use super::suspects::{Fate, Suspect, WrongSolution};
use crate::Search;
use crate::schedule::Schedule;

/// How many inputs are made, besides those for the bounds.
pub const INPUTS: u64 = 500;
/// Longer inputs are tried last.
pub const SMALL_BYTES: u64 = 4096;

pub struct Hardening<'a> {
    pub search: &'a Search<'a>,
    pub session: &'a Session<'a>,
    pub prepared: &'a Prepared<'a>,
    pub examiner: Examiner<'a>,

    pub wrong: Vec<WrongSolution<'a>>,

    pub max_cases: usize,
}

impl<'a> Hardening<'a> {
    /// Also returns the declared-wrong solutions that should build, and do not.
    pub fn new(
        search: &'a Search<'a>,
        prepared: &'a Prepared<'a>,
        max_cases: usize,
    ) -> Attempt<(Self, Vec<String>)> {
        let is_wrong = |other: &&Solution| {
            other.source.is_ok() && !other.expectation.verdicts().contains(Verdict::Ac)
        };
        let declared = Vec::from_iter(search.problem.solutions.iter().filter(is_wrong));
        let (mut wrong, mut unbuilt) = (Vec::new(), Vec::new());
        for (other, built) in declared.iter().zip(Named::build_all(search, &declared)?) {
            let expected = other.expectation.verdicts();
            match built {
                Some(solution) => wrong.push(WrongSolution { solution, expected }),
                None if expected.contains(Verdict::Ce) => {}
                None => unbuilt.push(other.name.clone()),
            }
        }
        let examiner = Examiner::new(search)?;
        let session = search.session;
        Ok((Self { search, session, prepared, examiner, wrong, max_cases }, unbuilt))
    }

    pub(super) fn schedule(&self) -> Schedule {
        let request = self.search.request;
        let schedule = Schedule::of(request, INPUTS);
        // The problem's own `max_size` is meant for its generator, and must not keep a format from its bounds.
        if request.generator.is_some() {
            schedule
        } else {
            Schedule { max_size: request.max_size, ..schedule }
        }
    }

    /// The format whose bounds the cases should reach.
    pub(super) fn format(&self) -> Option<Arc<Format>> {
        let written =
            self.prepared.selection.rules.format.clone().filter(|_| self.may_alter_inputs());
        written.or_else(|| self.search.inputs.inferred_format())
    }

    /// A generator's inputs are valid as they are. With nothing to validate it, any other one is a guess.
    pub(super) fn may_alter_inputs(&self) -> bool {
        self.search.request.generator.is_none() || self.prepared.selection.input_rules().confirm()
    }

    pub(super) fn bounds_reached(&self, input: &Blob) -> Attempt<BTreeSet<Bound>> {
        let Some(format) = self.format() else { return Ok(BTreeSet::new()) };
        Ok(format.bounds_reached(&input.to_text()?))
    }

    pub(super) fn fate(
        &self,
        suspect: &Suspect<'_>,
        candidate: &Candidate,
        worker: &mut Worker,
    ) -> Attempt<Fate> {
        match suspect.fate(&self.examiner.trial(candidate), candidate.time, worker)? {
            Fate::Caught if !self.examiner.is_sound(candidate, worker)? => Ok(Fate::Passed),
            fate => Ok(fate),
        }
    }
}
