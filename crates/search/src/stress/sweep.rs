//! Tries one input after another, on every worker, until the solution fails.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use judge_core::cancel::Cancel;
use judge_core::files::{Blob, Hash, hash_blob};
use judge_core::model::{Abort, Attempt, Fault, Verdict};
use judge_input::Latitude;
use judge_sandbox::{Pace, Worker};
use parking_lot::Mutex;

use super::tester::{Counterexample, Disagreement, Tester, Tried};
use crate::Search;
use crate::inputs::{Inputs, Made};
use crate::schedule::Schedule;

/// Validating every input of a generator would cost a fourth run each time, so only these first
/// ones, and those that fail, are validated.
const VALIDATED_FIRST: u64 = 16;
/// After a find under a wide format, a narrower one gets this many more inputs.
const SECOND_LOOK: u64 = 400;

pub struct Sweep<'a, 't> {
    pub tester: &'a Tester<'t>,

    pub schedule: Schedule,
    /// Called for each input.
    pub tick: &'a (dyn Fn() + Sync),
}

#[derive(Default)]
pub struct Swept {
    /// How many inputs passed before the search ended.
    pub passed: u64,
    /// The tests in those, where an input holds several.
    pub tests: u64,
    /// How many of those no reference could answer.
    pub uncompared: u64,
    /// How many were set aside as invalid.
    pub set_aside: u64,
    pub largest_size: u64,
    pub largest_bytes: u64,
    pub found: Option<Counterexample>,
    /// The generator's, for what was found.
    pub arguments: Vec<String>,
    pub disagreement: Option<Disagreement>,
}

/// How one input went. It is counted once all those before it are known not to end the search.
struct Turn {
    tried: Attempt<Tried>,
    size: u64,
    bytes: u64,
    tests: u64,
    /// Of the input, unless a generator made it.
    hash: Option<Hash>,
    arguments: Vec<String>,
}

impl Sweep<'_, '_> {
    /// Whatever the number of workers, it finds the first failure in the inputs' order.
    pub fn run(&self) -> Attempt<Swept> {
        let started = Instant::now();
        let (mut swept, mut next) = self.first_pass(started)?;
        // The narrower the format, the likelier it is that the input is one that the problem allows.
        while let Some(found) = &swept.found
            && let Some(latitude) = self.tester.search.inputs.latitude_of(&found.input.to_text()?)
            && let Some(narrower) = Latitude::STEPS.into_iter().rfind(|step| *step < latitude)
        {
            let mut second = Swept::default();
            next =
                self.pass(next..next + SECOND_LOOK, narrower, started, &|| false, &mut second)?;
            let Some(better) = second.found else { break };
            swept.found = Some(better);
        }
        Ok(swept)
    }

    /// When a program loses its shortcut, the inputs that passed by it prove nothing, so the pass starts again.
    fn first_pass(&self, started: Instant) -> Attempt<(Swept, u64)> {
        let shortcuts = &self.tester.search.session.pool.shortcuts;
        let mut earlier_find = None;
        loop {
            let (dropped, mut swept) = (shortcuts.dropped(), Swept::default());
            let is_in_doubt = || shortcuts.dropped() > dropped;
            let all = 0..self.schedule.iterations;
            let next = self.pass(all, Latitude::Furthest, started, &is_in_doubt, &mut swept)?;
            if !is_in_doubt() {
                // A program that fails at random may not fail again.
                return Ok(earlier_find.filter(|_| swept.found.is_none()).unwrap_or((swept, next)));
            }
            if swept.found.is_some() {
                earlier_find = Some((swept, next));
            }
        }
    }

    /// Returns the first index that it did not get to.
    fn pass(
        &self,
        indices: Range<u64>,
        widest: Latitude,
        started: Instant,
        is_called_off: Cancel<'_>,
        swept: &mut Swept,
    ) -> Attempt<u64> {
        let Search { session, request, inputs, .. } = self.tester.search;
        let next = AtomicU64::new(indices.start);
        let end = AtomicU64::new(indices.end);
        let passed = Mutex::default();
        let tally = Mutex::new(Tally {
            counted: HashSet::new(),
            swept,
            next: indices.start,
            early: Default::default(),
            end: None,
        });
        session.pool.together(usize::MAX, |worker| {
            while request.duration.is_none_or(|duration| started.elapsed() < duration) {
                let index = next.fetch_add(1, Relaxed);
                let is_unneeded =
                    || index >= end.load(Relaxed) || (session.pool.cancel)() || is_called_off();
                if is_unneeded() {
                    break;
                }
                let turn = self.turn(index, widest, &passed, &mut worker.with_cancel(&is_unneeded));
                match &turn.tried {
                    Err(Abort::Cancelled) => break,
                    Err(_) | Ok(Tried::Failed(_)) => _ = end.fetch_min(index + 1, Relaxed),
                    Ok(Tried::Disputed(_)) if !inputs.are_guessed() => {
                        _ = end.fetch_min(index + 1, Relaxed)
                    }
                    Ok(_) => {}
                }
                tally.lock().add(index, turn, end.load(Relaxed));
                (self.tick)();
            }
        });
        tally.into_inner().finish(end.into_inner())
    }

    /// A format with few inputs makes the same ones again and again, so those that have `passed` are not run.
    fn turn(
        &self,
        index: u64,
        widest: Latitude,
        passed: &Mutex<HashSet<Hash>>,
        worker: &mut Worker,
    ) -> Turn {
        let inputs = &self.tester.search.inputs;
        match worker
            .at_pace(Pace::Shortcuts, |worker| inputs.make(&self.schedule, index, widest, worker))
        {
            Ok(Some(Made { input, size, arguments })) => {
                let hash = hash_blob(&input).ok().filter(|_| arguments.is_empty());
                let is_known = hash.is_some_and(|hash| passed.lock().contains(&hash));
                let tried = if is_known {
                    Ok(Tried::Passed)
                } else {
                    let is_a_find =
                        |tried: &Tried| matches!(tried, Tried::Failed(_) | Tried::Disputed(_));
                    worker.searching(|worker| self.try_made(&input, index, worker), is_a_find)
                };
                passed.lock().extend(hash.filter(|_| matches!(tried, Ok(Tried::Passed))));
                let blame = |abort: Abort| {
                    if arguments.is_empty() {
                        abort
                    } else {
                        abort.map_fault(|fault| Fault::OnGeneratedInput(arguments.clone(), fault))
                    }
                };
                Turn {
                    tried: tried.map_err(blame),
                    tests: inputs.tests_in(&input),
                    size,
                    bytes: input.len(),
                    hash,
                    arguments,
                }
            }
            nothing => Turn {
                tried: nothing.map(|_| Tried::Doubtful),
                size: 0,
                tests: 0,
                bytes: 0,
                hash: None,
                arguments: Vec::new(),
            },
        }
    }

    fn try_made(&self, input: &Blob, index: u64, worker: &mut Worker) -> Attempt<Tried> {
        let (tester, search) = (self.tester, self.tester.search);
        let is_generators = matches!(search.inputs, Inputs::Generator(..));
        // A format may allow more than the problem's validator does.
        if !is_generators
            && !search.solution.rules.validators.is_empty()
            && !search.is_valid(input, worker)?
        {
            return Ok(Tried::Doubtful);
        }
        let mut tried = tester.try_input(input, worker);
        if matches!(&tried, Ok(Tried::Failed(found)) if found.outcome.is_borderline && found.outcome.verdict == Verdict::Tle)
        {
            tried = tester.try_input(input, worker);
        }
        if is_generators
            && (index < VALIDATED_FIRST || !matches!(tried, Ok(Tried::Passed | Tried::Uncompared)))
            && let Some(rejection) =
                search.validators.first_rejection(input, &search.extras, worker)?
        {
            return Err(Fault::InvalidInput { case: None, rejection }.into());
        }
        tried
    }
}

/// Counts turns in the inputs' order.
struct Tally<'a> {
    swept: &'a mut Swept,
    next: u64,
    /// Those that finished before one ahead of them.
    early: BTreeMap<u64, Turn>,
    /// The inputs so far, each of which counts once.
    counted: HashSet<Hash>,
    end: Option<Abort>,
}

impl Tally<'_> {
    /// No turn from `end` on counts.
    fn add(&mut self, index: u64, turn: Turn, end: u64) {
        self.early.insert(index, turn);
        while self.next < end
            && let Some(turn) = self.early.remove(&self.next)
        {
            self.next += 1;
            self.count(turn);
        }
    }

    fn count(&mut self, Turn { tried, size, bytes, tests, hash, arguments }: Turn) {
        let swept = &mut *self.swept;
        if matches!(tried, Ok(Tried::Passed | Tried::Uncompared | Tried::Failed(_))) {
            swept.largest_size = swept.largest_size.max(size);
            swept.largest_bytes = swept.largest_bytes.max(bytes);
        }
        let is_repeat = hash.is_some_and(|hash| !self.counted.insert(hash));
        match tried {
            Ok(Tried::Passed | Tried::Uncompared | Tried::Doubtful) if is_repeat => {}
            Ok(Tried::Uncompared) => {
                swept.passed += 1;
                swept.uncompared += 1;
                swept.tests += tests;
            }
            Ok(Tried::Passed) => {
                swept.passed += 1;
                swept.tests += tests;
            }
            Ok(Tried::Doubtful) => swept.set_aside += 1,
            Ok(Tried::Disputed(disagreement)) => {
                swept.set_aside += 1;
                swept.disagreement.get_or_insert(*disagreement);
            }
            Ok(Tried::Failed(found)) => (swept.found, swept.arguments) = (Some(*found), arguments),
            Err(abort) => self.end = Some(abort),
        }
    }

    /// An interrupt can leave gaps, after which a failure is still worth having.
    fn finish(mut self, end: u64) -> Attempt<u64> {
        for (_, turn) in
            std::mem::take(&mut self.early).into_iter().filter(|(index, _)| *index < end)
        {
            self.count(turn);
        }
        self.end.map_or(Ok(self.next), Err)
    }
}
