//! One solution's progress through a problem's cases.
//!
//! Cases finish in any order, but everything that depends on order (stopping early, required
//! groups) is decided by the cases' own order, so the result is the same for any number of workers.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Options;
use super::memo::{Memo, Times};
use crate::error::Result;
use crate::evaluate::Jury;
use crate::model::{Aggregate, CaseResult, Group, Mode, Scoring, SolutionResult, Verdict, words};
use crate::problem::{Format, Problem, Solution, State};

/// What does not change while a solution is judged.
pub struct Entry<'a> {
    pub index: usize,
    pub problem: &'a Problem,
    pub jury: &'a Result<Jury>,
    pub solution: &'a Solution,
    /// Indices into the problem's cases; a *slot* is an index into this.
    pub cases: Vec<usize>,
    /// No slot after this one matters.
    pub last_slot: AtomicUsize,
    pub options: &'a Options,
}

/// What does.
#[derive(Default)]
pub struct Progress {
    pub results: Vec<Option<CaseResult>>,
    pub queue: VecDeque<usize>,
    /// Slots whose groups require others that are still open.
    waiting: Vec<usize>,
    pub running: usize,
    /// The slots before this one are final.
    settled: usize,
    pub memo: Option<Memo>,
    pub times: Option<Times>,
    /// Set when no case can be run at all.
    pub ruin: Option<(Verdict, String)>,
}

impl Entry<'_> {
    pub fn header(&self) -> SolutionResult {
        let (problem, solution) = (self.problem, self.solution);
        let time_factor =
            solution.source.as_ref().map_or(1.0, |source| problem.time_factor(source));
        SolutionResult {
            index: self.index,
            problem: problem.name.clone(),
            solution: solution.name.clone(),
            expected: solution.expectation.verdicts().iter().collect(),
            expectation: solution.expectation.text.clone(),
            time_limit_ms: problem.time_limit.as_micros() as f64 / 1000.0 * time_factor,
            time_factor,
            memory_limit_kib: problem.memory_limit / 1024,
            ..SolutionResult::default()
        }
    }

    pub fn is_moot(&self, slot: usize) -> bool {
        slot > self.last_slot.load(Relaxed)
    }

    fn may_stop_early(&self) -> bool {
        self.options.fail_fast
            || (self.options.mode == Mode::Check
                && self.problem.groups.is_none()
                && !self.solution.expectation.is_accepted())
    }

    /// Begins, with the results that need no run already in `progress`.
    pub fn start(&self, progress: &mut Progress, parallel: bool) {
        progress.waiting = (0..self.cases.len()).collect();
        let known = std::mem::replace(&mut progress.results, vec![None; self.cases.len()]);
        let gated = self.problem.groups.as_ref().map(Scoring::new);
        for (slot, result) in known.into_iter().enumerate() {
            let case = &self.problem.cases[self.cases[slot]];
            let is_free = gated
                .as_ref()
                .is_none_or(|scoring| scoring.needs(&case.name).iter().all(Vec::is_empty));
            match (&case.state, result) {
                (State::Absent, _) => self.record(
                    progress,
                    slot,
                    CaseResult::unrun(Verdict::Skipped, "its private input is not here"),
                ),
                (State::Broken(why), _) => {
                    self.record(progress, slot, CaseResult::unrun(Verdict::Je, why))
                }
                (State::Ready, Some(result)) if is_free => self.record(progress, slot, result),
                _ => {}
            }
        }
        self.release(progress);
        if let Some(times) = progress
            .times
            .as_ref()
            .filter(|_| parallel && !self.may_stop_early() && self.options.first.is_empty())
        {
            progress
                .queue
                .make_contiguous()
                .sort_by_key(|slot| times.urgency(&self.problem.cases[self.cases[*slot]]));
        }
    }

    pub fn record(&self, progress: &mut Progress, slot: usize, mut result: CaseResult) {
        result.index = self.cases[slot];
        result.name.clone_from(&self.problem.cases[result.index].name);
        let is_enough = self.options.fail_fast
            || self.solution.expectation.is_met_by(&result.name, result.verdict);
        if result.verdict.is_failure() && self.may_stop_early() && is_enough {
            self.last_slot.fetch_min(slot, Relaxed);
            progress.queue.retain(|slot| !self.is_moot(*slot));
        }
        if slot >= progress.settled {
            progress.results[slot] = Some(result);
        }
    }

    /// Queues the waiting slots whose required groups have passed, and skips those whose have failed.
    pub fn release(&self, progress: &mut Progress) {
        while progress.queue.is_empty() && progress.running == 0 && !progress.waiting.is_empty() {
            let mut waiting = std::mem::take(&mut progress.waiting);
            waiting.retain(|slot| progress.results[*slot].is_none() && !self.is_moot(*slot));
            let Some(scoring) = self.problem.groups.as_ref().map(Scoring::new) else {
                return progress.queue.extend(waiting);
            };
            let name = |slot: usize| self.problem.cases[self.cases[slot]].name.as_str();
            let verdicts: HashMap<_, _> = (0..self.cases.len())
                .map(|slot| {
                    (name(slot), progress.results[slot].as_ref().map(|result| result.verdict))
                })
                .collect();
            let mut states = HashMap::new();
            // `Some(true)` once a group has passed, `Some(false)` once it cannot.
            let mut state = |group| {
                *states.entry(group).or_insert_with(|| {
                    let judged: Vec<_> = scoring
                        .cases_of(group)
                        .into_iter()
                        .filter_map(|case| verdicts.get(case).copied())
                        .collect();
                    if judged.iter().flatten().any(|verdict| *verdict != Verdict::Ac) {
                        Some(false)
                    } else {
                        judged.iter().all(Option::is_some).then_some(true)
                    }
                })
            };
            for &slot in &waiting {
                let ways = scoring.needs(name(slot));
                let blockers: Option<Vec<_>> = ways
                    .iter()
                    .map(|way| way.iter().copied().find(|group| state(*group) == Some(false)))
                    .collect();
                if ways.is_empty()
                    || ways.iter().any(|way| way.iter().all(|group| state(*group) == Some(true)))
                {
                    self.enqueue(progress, slot);
                } else if let Some(groups) = blockers {
                    self.record(
                        progress,
                        slot,
                        CaseResult::unrun(
                            Verdict::Skipped,
                            format!("it requires the group {}, which did not pass", groups[0]),
                        ),
                    );
                } else {
                    progress.waiting.push(slot);
                }
            }
            // Groups that share cases can wait for each other; then nothing is gained by waiting.
            if progress.waiting.len() == waiting.len() {
                std::mem::take(&mut progress.waiting)
                    .into_iter()
                    .for_each(|slot| self.enqueue(progress, slot));
            }
        }
    }

    fn enqueue(&self, progress: &mut Progress, slot: usize) {
        let case = &self.problem.cases[self.cases[slot]];
        match progress
            .memo
            .as_ref()
            .filter(|_| !self.options.fresh)
            .and_then(|memo| memo.recall(case))
        {
            Some(result) => self.record(progress, slot, result),
            None => progress.queue.push_back(slot),
        }
    }

    /// The next slot's result, once it is final.
    pub fn settle_next(&self, progress: &mut Progress) -> Option<CaseResult> {
        let slot = progress.settled;
        if progress.ruin.is_some() || slot == progress.results.len() {
            return None;
        }
        if self.is_moot(slot) {
            self.record(
                progress,
                slot,
                CaseResult::unrun(Verdict::Skipped, "an earlier case settled the verdict"),
            );
        }
        let mut result = progress.results[slot].take()?;
        // Required groups still need to know the verdict.
        progress.results[slot] =
            Some(CaseResult { verdict: result.verdict, ..CaseResult::default() });
        progress.settled += 1;
        if result.verdict.is_failure() {
            result.detail.get_or_insert_default().rerun =
                Some(self.options.rerun.command(self.problem, self.solution, Some(&result.name)));
        }
        Some(result)
    }

    pub fn is_complete(&self, progress: &Progress) -> bool {
        progress.ruin.is_some() || progress.settled == self.cases.len()
    }

    /// Fills in the verdict, the score, and whether the expectation holds.
    pub fn conclude(&self, result: &mut SolutionResult, ruin: Option<(Verdict, String)>) {
        let whole = !self.problem.is_filtered && self.cases.len() == self.problem.cases.len();
        result.verdict = ruin.as_ref().map_or_else(
            || Verdict::overall(result.cases.iter().map(|case| case.verdict)),
            |(verdict, _)| *verdict,
        );
        if whole && !matches!(result.verdict, Verdict::Skipped | Verdict::Je) {
            self.score(result);
        }
        let is_check = self.options.mode == Mode::Check;
        let unchecked =
            result.cases.iter().find(|case| is_check && case.verdict == Verdict::Unchecked);
        let unchecked = unchecked.map(|case| format!("{} is UNCHECKED: it has no full answer; write one, or record it with `judge accept`", case.name));
        let is_short =
            result.score.zip(result.max_score).is_some_and(|(score, max)| score < max - 1e-6)
                && result.count(Verdict::Ac) == result.cases.len();
        let short = (is_short
            && self.problem.format == Format::Native
            && self.solution.expectation.is_accepted())
        .then(|| {
            format!(
                "expected AC, but it scored only {}",
                words::points(result.score.unwrap_or(0.0))
            )
        });
        let unreadable = self
            .solution
            .bad_expectation
            .as_ref()
            .filter(|_| is_check)
            .map(|(line, why)| format!("the expectation on line {line} cannot be read: {why}"));
        let objection = unreadable
            .or_else(|| self.solution.expectation.objection(result, whole))
            .or(unchecked)
            .or(short);
        result.ok = objection.is_none();
        result.message = ruin.map(|(_, why)| why).or(objection);
    }

    fn score(&self, result: &mut SolutionResult) {
        let implicit;
        let root = match &self.problem.groups {
            Some(root) => root,
            // With no groups, each case that a checker scored is worth a point.
            None if self.problem.format == Format::Native
                && result.cases.iter().any(|case| case.credit.is_some()) =>
            {
                let names: Vec<_> = result.cases.iter().map(|case| case.name.clone()).collect();
                implicit = Group {
                    capped: false,
                    max: None,
                    ..Group::worth("", names.len() as f64, Aggregate::Sum, names)
                };
                &implicit
            }
            None => return,
        };
        let (score, groups) = Scoring::new(root).score(&result.cases);
        (result.score, result.groups, result.max_score) = (Some(score), groups, root.max);
    }
}
