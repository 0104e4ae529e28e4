//! Which candidates close which gaps.

use std::collections::{BTreeMap, BTreeSet};

use judge_core::model::Attempt;

use super::budget::{Budget, Stage};
use super::candidates::Traits;
use super::examiner::Candidate;
use super::gap::{AnswerKind, Gap};
use super::hardening::Hardening;
use super::suspects::{Fate, Suspect};

/// Each suspect is tried on this many before the next one has its turn.
const ROUND: usize = 25;
/// Answers that start with more words than this are free text.
const MOST_WORDS: usize = 6;

/// The gaps, with the suspects' first and in their order, and for each candidate those that it closes.
pub struct Findings {
    pub gaps: Vec<Gap>,
    pub closes: Vec<BTreeSet<usize>>,
}

impl Hardening<'_> {
    /// For each suspect, the first candidate that catches it.
    pub(super) fn witnesses(
        &self,
        suspects: &[Suspect<'_>],
        candidates: &[Candidate],
        budget: &Budget<'_>,
    ) -> Attempt<Vec<Option<usize>>> {
        let mut witnesses = vec![None; suspects.len()];
        let mut open = Vec::from_iter(0..suspects.len());
        for start in (0..candidates.len()).step_by(ROUND) {
            let fates = budget.map(Stage::Witnesses, &open, |suspect, worker| {
                for (index, candidate) in candidates.iter().enumerate().skip(start).take(ROUND) {
                    match self.fate(&suspects[*suspect], candidate, worker)? {
                        Fate::Passed => {}
                        fate => return Ok((fate, index)),
                    }
                }
                Ok((Fate::Passed, start))
            })?;
            for (suspect, fate) in std::mem::take(&mut open).into_iter().zip(fates) {
                match fate {
                    Some((Fate::Caught, index)) => witnesses[suspect] = Some(index),
                    Some((Fate::Passed, _)) => open.push(suspect),
                    Some((Fate::GivenUp, _)) | None => {}
                }
            }
        }
        Ok(witnesses)
    }

    /// Adds the bounds and the kinds of answer that some candidate has, and no case.
    pub(super) fn add_traits(
        &self,
        findings: &mut Findings,
        candidates: &[Candidate],
        known: &Traits,
        budget: &Budget<'_>,
    ) -> Attempt<()> {
        let mut bounds = BTreeMap::<_, Vec<_>>::new();
        let mut answers = BTreeMap::<_, Vec<_>>::new();
        for (index, candidate) in candidates.iter().enumerate() {
            for bound in &self.bounds_reached(&candidate.input)? - &known.bounds {
                bounds.entry(bound).or_default().push(index);
            }
            if let Some(kind) =
                AnswerKind::of(&candidate.answer).filter(|kind| !known.answers.contains(kind))
            {
                answers.entry(kind).or_default().push(index);
            }
        }
        let is_word = |kind: &AnswerKind| matches!(kind, AnswerKind::Word(_));
        let is_free_text = answers.keys().filter(|kind| is_word(kind)).count() > MOST_WORDS;
        answers.retain(|kind, _| {
            self.prepared.selection.rules.interactor().is_none() && !(is_free_text && is_word(kind))
        });
        let bounds = bounds.into_iter().map(|(bound, having)| (Gap::Bound(bound), having));
        let answers = answers.into_iter().map(|(kind, having)| (Gap::Answer(kind), having));

        for (gap, having) in bounds.chain(answers) {
            // Each may cost a run of a debug build, so only the first few are offered.
            for index in having.into_iter().take(4) {
                let is_sound = budget.within(Stage::Choosing, |worker| {
                    self.examiner.is_sound(&candidates[index], worker)
                })?;
                if is_sound == Some(true) {
                    findings.closes[index].insert(findings.gaps.len());
                }
            }
            findings.gaps.push(gap);
        }
        Ok(())
    }

    /// Tries each suspect that has a witness on the others' witnesses, so that one input can serve several.
    pub(super) fn add_catches(
        &self,
        findings: &mut Findings,
        suspects: &[Suspect<'_>],
        witnesses: &[Option<usize>],
        candidates: &[Candidate],
        budget: &Budget<'_>,
    ) -> Attempt<()> {
        let with_witness =
            |(suspect, witness): (usize, &Option<usize>)| Some((suspect, (*witness)?));
        let caught = Vec::from_iter(witnesses.iter().enumerate().filter_map(with_witness));
        for (suspect, witness) in &caught {
            findings.closes[*witness].insert(*suspect);
        }
        let useful = (0..candidates.len()).filter(|index| !findings.closes[*index].is_empty());
        // A suspect has passed all the candidates before its witness.
        let pairs = Vec::from_iter(useful.flat_map(|index| {
            caught
                .iter()
                .filter(move |(_, witness)| index > *witness)
                .map(move |(suspect, _)| (*suspect, index))
        }));
        let fates = budget.map(Stage::Choosing, &pairs, |(suspect, index), worker| {
            self.fate(&suspects[*suspect], &candidates[*index], worker)
        })?;
        for ((suspect, index), fate) in pairs.into_iter().zip(fates) {
            if fate == Some(Fate::Caught) {
                findings.closes[index].insert(suspect);
            }
        }
        Ok(())
    }
}
