//! What every step of `harden` works with.

use std::collections::BTreeSet;
use std::sync::Arc;

use judge_core::cancel::Cancel;
use judge_core::files::Blob;
use judge_core::model::Attempt;
use judge_input::{Bound, Format};
use judge_sandbox::Worker;
use judge_toolchain::build::Source;

use super::examiner::{Candidate, Examiner};
use super::suspects::{Fate, Suspect, WrongSolution};
use crate::run::{Prepared, Session};
use crate::search::stress::{Inputs, Schedule};

/// How many inputs are made, besides those for the bounds.
pub const INPUTS: u64 = 500;
/// Longer inputs are tried last.
pub const SMALL_BYTES: u64 = 4096;

pub struct Hardening<'a> {
    pub session: &'a Session<'a>,
    pub prepared: &'a Prepared<'a>,
    pub examiner: Examiner<'a>,
    /// The main solution's.
    pub source: &'a Source,
    pub wrong: Vec<WrongSolution<'a>>,
    pub inputs: &'a Inputs,
    pub case_texts: &'a [String],
    /// Earlier finds, which are tried first.
    pub leads: Vec<Blob>,
    pub seed: u64,
    pub max_cases: usize,
}

impl Hardening<'_> {
    pub(super) fn schedule(&self) -> Schedule {
        let max_size = self.prepared.selection.problem.stress.max_size.map(Into::into);
        Schedule {
            seed: self.seed,
            iterations: INPUTS,
            duration: None,
            max_size: max_size.filter(|_| matches!(self.inputs, Inputs::Generator(..))),
        }
    }

    /// The format whose bounds the cases should reach.
    pub(super) fn format(&self) -> Option<Arc<Format>> {
        let written =
            self.prepared.selection.rules.format.clone().filter(|_| self.may_alter_inputs());
        written.or_else(|| self.inputs.inferred_format())
    }

    /// A generator's inputs are valid as they are. With nothing to validate it, any other one is a guess.
    pub(super) fn may_alter_inputs(&self) -> bool {
        !matches!(self.inputs, Inputs::Generator(..))
            || self.prepared.selection.input_rules().confirm()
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
        cancel: Cancel<'_>,
    ) -> Attempt<Fate> {
        match suspect.fate(&self.examiner.trial(candidate), candidate.time, worker, cancel)? {
            Fate::Caught if !self.examiner.is_sound(candidate, worker, cancel)? => Ok(Fate::Passed),
            fate => Ok(fate),
        }
    }
}
