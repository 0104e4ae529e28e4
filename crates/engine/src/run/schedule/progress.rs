//! One solution's progress through a problem's cases.
//!
//! Cases finish in any order, but everything that depends on order (stopping early, required
//! groups) is decided by the cases' own order, so the result is the same for any number of workers.

use std::collections::{HashMap, VecDeque};

use judge_core::model::{
    Award, CaseOutcome, CaseSkip, Credit, PointsAre, Scoring, Verdict, lets_through,
};

use super::entry::Entry;
use super::lost_groups::LostGroups;
use crate::run::prepare::prepared::CaseState;

/// The failures of one solution that get an explanation, and keep their output.
const EXPLAINED: usize = 100;

/// What is known of an entry once its solution is built.
#[derive(Debug, Default)]
pub struct Readiness {
    /// For each slot, its cached outcome if there is one. It is empty if there are none.
    pub cached: Vec<Option<CaseOutcome>>,
    /// For each slot, how early to start it; the highest goes first. It is empty if any order will do.
    pub urgency: Vec<u64>,
    /// What the compiler warned of.
    pub warnings: Option<String>,
}

pub struct Progress<'a> {
    entry: &'a Entry<'a>,
    pub warnings: Option<String>,
    outcomes: Vec<Option<CaseOutcome>>,
    /// What the cache has for the slots that are still waiting.
    cached: Vec<Option<CaseOutcome>>,
    queue: VecDeque<usize>,
    /// Slots whose groups require others that are not finished.
    waiting: Vec<usize>,
    running: usize,
    /// No slot after this one is needed.
    last_needed: usize,
    /// The slots before this one have been announced.
    announced: usize,
    failures: usize,
    first_failure: usize,
    /// How the checker's numbers are read, once every case is in.
    guessed_points: Option<PointsAre>,
    lost_groups: Option<LostGroups<'a>>,
}

/// How far a group that others require has got.
#[derive(Clone, Copy, PartialEq)]
enum GroupState {
    Pending,
    Passed,
    Failed,
}

impl<'a> Progress<'a> {
    pub fn start(entry: &'a Entry<'a>, readiness: Readiness) -> Self {
        let mut progress = Self {
            entry,
            outcomes: vec![None; entry.cases.len()],
            cached: readiness.cached,
            warnings: readiness.warnings,
            queue: VecDeque::new(),
            waiting: Vec::new(),
            running: 0,
            last_needed: usize::MAX,
            announced: 0,
            failures: 0,
            first_failure: usize::MAX,
            guessed_points: None,
            lost_groups: LostGroups::of(entry),
        };
        for slot in 0..entry.cases.len() {
            match &entry.case(slot).state {
                CaseState::Ready => progress.waiting.push(slot),
                CaseState::Absent => {
                    progress.record(slot, CaseOutcome::skipped(CaseSkip::PrivateInputAbsent))
                }
                CaseState::Broken(fault) => {
                    progress.record(slot, CaseOutcome::faulted(*fault.clone()))
                }
            }
        }
        progress.release();
        progress.skip_needless();
        if !readiness.urgency.is_empty() {
            progress
                .queue
                .make_contiguous()
                .sort_by_key(|slot| std::cmp::Reverse(readiness.urgency[*slot]));
        }
        progress
    }

    pub fn last_needed(&self) -> usize {
        self.last_needed
    }

    pub fn has_work(&self) -> bool {
        !self.queue.is_empty()
    }

    /// The next slot to run. It counts as running until [`Self::finish`].
    pub fn take_work(&mut self) -> Option<usize> {
        let slot = self.queue.pop_front()?;
        self.running += 1;
        self.skip_needless();
        Some(slot)
    }

    /// Whether a failure in `slot` would be among those that are explained.
    pub fn would_explain(&self, slot: usize) -> bool {
        self.failures < EXPLAINED || slot < self.first_failure
    }

    /// `outcome` is `None` if the run was given up.
    pub fn finish(&mut self, slot: usize, outcome: Option<CaseOutcome>) {
        self.running -= 1;
        if let Some(outcome) = outcome
            && slot <= self.last_needed
        {
            self.record(slot, outcome);
        }
        self.release();
        self.skip_needless();
    }

    fn is_needless(&self, slot: usize) -> bool {
        self.lost_groups.as_ref().is_some_and(|lost| lost.is_needless(slot))
    }

    fn skip_needless(&mut self) {
        while let Some(&slot) = self.queue.front().filter(|slot| self.is_needless(**slot)) {
            self.queue.pop_front();
            self.record(slot, CaseOutcome::skipped(CaseSkip::LostGroups));
        }
    }

    fn record(&mut self, slot: usize, outcome: CaseOutcome) {
        let entry = self.entry;
        if !matches!(outcome.verdict, Verdict::Ac | Verdict::Skipped) {
            self.failures += 1;
            self.first_failure = self.first_failure.min(slot);
        }
        let is_enough = entry.options.fail_fast
            || entry.solution.expectation.is_met_by(entry.case(slot).name(), outcome.verdict);
        if outcome.verdict.is_failure()
            && entry.may_stop_early()
            && is_enough
            && slot < self.last_needed
        {
            self.last_needed = slot;
            self.queue.retain(|queued| *queued < slot);
        }
        if let Some(lost) = &mut self.lost_groups {
            lost.note(slot, &outcome);
        }
        self.outcomes[slot] = Some(outcome);
    }

    /// Queues the waiting slots whose required groups have passed, and skips those whose have failed.
    fn release(&mut self) {
        while self.queue.is_empty() && self.running == 0 && !self.waiting.is_empty() {
            let waiting = std::mem::take(&mut self.waiting);
            let count = waiting.len();
            match &self.entry.prepared.scoring {
                Some(scoring) => self.release_by_groups(scoring, waiting),
                None => waiting.into_iter().for_each(|slot| self.enqueue(slot)),
            }
            // Groups that share cases can wait for each other; then nothing is gained by waiting.
            if self.waiting.len() == count {
                for slot in std::mem::take(&mut self.waiting) {
                    self.enqueue(slot);
                }
            }
        }
    }

    fn release_by_groups(&mut self, scoring: &Scoring<'a>, waiting: Vec<usize>) {
        let entry = self.entry;
        let state_of_slot = |slot: usize| match &self.outcomes[slot] {
            None => GroupState::Pending,
            Some(outcome) if lets_through(outcome) => GroupState::Passed,
            Some(_) => GroupState::Failed,
        };
        let cases: HashMap<_, _> = (0..entry.cases.len())
            .map(|slot| (entry.case(slot).name(), state_of_slot(slot)))
            .collect();
        let mut groups = HashMap::new();
        let mut state = |group: &'a str| {
            *groups.entry(group).or_insert_with(|| {
                let states: Vec<_> = scoring
                    .cases_of(group)
                    .into_iter()
                    .filter_map(|case| cases.get(case))
                    .collect();
                let worst = [GroupState::Failed, GroupState::Pending]
                    .into_iter()
                    .find(|state| states.contains(&state));
                worst.unwrap_or(GroupState::Passed)
            })
        };
        for slot in waiting {
            let ways = scoring.needs(entry.case(slot).name());
            let can_start = ways.is_empty()
                || ways
                    .iter()
                    .any(|way| way.iter().all(|group| state(group) == GroupState::Passed));
            let blockers: Option<Vec<_>> = ways
                .iter()
                .map(|way| way.iter().find(|group| state(group) == GroupState::Failed))
                .collect();
            if can_start {
                self.enqueue(slot);
            } else if let Some(groups) = blockers {
                let why = CaseSkip::RequiredGroup(groups[0].to_string());
                self.record(slot, CaseOutcome::skipped(why));
            } else {
                self.waiting.push(slot);
            }
        }
    }

    fn enqueue(&mut self, slot: usize) {
        if slot > self.last_needed {
            return;
        }
        match self.cached.get_mut(slot).and_then(Option::take) {
            Some(outcome) => self.record(slot, outcome),
            None => self.queue.push_back(slot),
        }
    }

    /// The next slot and its outcome, once that is final.
    pub fn announce_next(&mut self) -> Option<(usize, CaseOutcome)> {
        let slot = self.announced;
        if slot == self.outcomes.len() {
            return None;
        }
        if slot > self.last_needed {
            self.outcomes[slot] = Some(CaseOutcome::skipped(CaseSkip::Settled));
        }
        // It may have been started before it was known to be needless.
        if self.outcomes[slot].as_ref().is_some_and(|outcome| outcome.verdict != Verdict::Je)
            && self.is_needless(slot)
        {
            self.outcomes[slot] = Some(CaseOutcome::skipped(CaseSkip::LostGroups));
        }
        if self.unlabelled_number(slot).is_some() && self.guessed_points.is_none() {
            if self.running > 0 || self.has_work() {
                return None;
            }
            self.guess_points();
        }
        let outcome = self.outcomes[slot].clone()?;
        self.announced += 1;
        Some((slot, self.regraded(slot, outcome)))
    }

    /// The checker's number for `slot`, if it is not zero and the problem does not say what it means.
    fn unlabelled_number(&self, slot: usize) -> Option<f64> {
        let is_labelled = self.entry.prepared.selection.rules.credit.points_are.is_some();
        match self.outcomes[slot].as_ref()?.award? {
            Award::Number(number) if number > 0.0 && !is_labelled => Some(number),
            _ => None,
        }
    }

    /// All of a solution's numbers are read in one way, so that a larger one never earns less.
    fn guess_points(&mut self) {
        let slots = 0..self.outcomes.len().min(self.last_needed.saturating_add(1));
        let largest = slots.filter_map(|slot| self.unlabelled_number(slot)).fold(0.0, f64::max);
        self.guessed_points = Some(PointsAre::guess(largest));
    }

    /// `outcome`, with a small number read as points if a larger one showed that it must be.
    fn regraded(&self, slot: usize, mut outcome: CaseOutcome) -> CaseOutcome {
        if let (Some(PointsAre::Points), Some(Award::Number(number))) =
            (self.guessed_points, outcome.award)
        {
            let prepared = self.entry.prepared;
            let credit = Credit::Points(number);
            outcome.credit = Some(credit);
            if outcome.verdict == Verdict::Ac {
                outcome.verdict = prepared
                    .selection
                    .rules
                    .credit
                    .verdict(credit, prepared.worth(self.entry.case(slot).case));
            }
        }
        outcome
    }

    pub fn is_complete(&self) -> bool {
        self.announced == self.outcomes.len() && self.running == 0
    }

    /// Ends it, once it is complete.
    pub fn into_outcomes(mut self) -> Outcomes {
        let as_judged: Vec<_> = std::mem::take(&mut self.outcomes).into_iter().flatten().collect();
        let regraded = self.guessed_points.map(|_| {
            as_judged
                .iter()
                .enumerate()
                .map(|(slot, outcome)| self.regraded(slot, outcome.clone()))
                .collect()
        });
        Outcomes { as_judged, regraded, guessed_points: self.guessed_points }
    }
}

/// One for each slot.
pub struct Outcomes {
    /// As each case was judged on its own, which is how it is cached.
    pub as_judged: Vec<CaseOutcome>,
    regraded: Option<Vec<CaseOutcome>>,
    pub guessed_points: Option<PointsAre>,
}

impl Outcomes {
    pub fn as_announced(&self) -> &[CaseOutcome] {
        self.regraded.as_ref().unwrap_or(&self.as_judged)
    }
}
