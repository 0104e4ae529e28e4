//! Keeps every worker busy, and reports in a fixed order.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError, RwLock};

use super::advice::CLEARLY_SLOW;
use super::entry::{Entry, Progress};
use super::memo::{Memo, Times};
use super::session::lock;
use super::{Event, Session, Sink, keep};
use crate::build::BuildFailure;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::evaluate::{Contestant, Outcome, Trial, Worker};
use crate::model::{CaseResult, Detail, Mode, SolutionResult, Verdict, words};

/// The failures of one solution that keep their explanation and their output.
const EXPLAINED: usize = 100;

enum Task {
    Build(usize),
    Case(usize, usize),
}

struct Board<'a> {
    /// `None` until the entry is built.
    progress: Vec<Option<Progress>>,
    next_build: usize,
    building: usize,
    idle: usize,
    /// The entry being reported is the one after these.
    finished: Vec<SolutionResult>,
    current: Option<SolutionResult>,
    sink: &'a mut dyn Sink,
}

struct Scheduler<'a> {
    session: &'a Session<'a>,
    entries: &'a [Entry<'a>],
    contestants: Vec<OnceLock<Contestant<'a>>>,
    /// For each entry: how many failures were explained, and the earliest slot among them.
    explained: Vec<[AtomicUsize; 2]>,
    observed: Vec<Mutex<crate::sandbox::Observed>>,
    board: Mutex<Board<'a>>,
    changed: Condvar,
    /// Shared by all ordinary work, and held exclusively to run a case alone.
    machine: RwLock<()>,
}

/// Returns the results that are complete, which is all of them unless it was cancelled.
pub fn run<'a>(
    session: &'a Session<'a>,
    entries: &'a [Entry<'a>],
    sink: &'a mut dyn Sink,
) -> Vec<SolutionResult> {
    let cases = entries.iter().map(|entry| entry.cases.len()).sum();
    sink.event(Event::Planned { cases });
    let progress = entries.iter().map(|_| None).collect();
    let scheduler = Scheduler {
        session,
        entries,
        contestants: entries.iter().map(|_| OnceLock::new()).collect(),
        explained: entries
            .iter()
            .map(|_| [AtomicUsize::new(0), AtomicUsize::new(usize::MAX)])
            .collect(),
        observed: entries.iter().map(|_| Mutex::default()).collect(),
        board: Mutex::new(Board {
            progress,
            next_build: 0,
            building: 0,
            idle: 0,
            finished: Vec::new(),
            current: None,
            sink,
        }),
        changed: Condvar::new(),
        machine: RwLock::new(()),
    };
    session.pool.together(cases.max(entries.len()), |worker| scheduler.work(worker));
    scheduler.board.into_inner().unwrap_or_else(PoisonError::into_inner).finished
}

impl<'a> Scheduler<'a> {
    fn work(&self, worker: &mut Worker) {
        let mut board = lock(&self.board);
        while board.finished.len() < self.entries.len() && !(self.session.cancel)() {
            let Some(task) = self.pick(&mut board) else {
                board.idle += 1;
                board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
                board.idle -= 1;
                continue;
            };
            drop(board);
            board = match task {
                Task::Build(at) => {
                    let progress = self.build(at, worker);
                    let mut board = lock(&self.board);
                    board.building -= 1;
                    board.progress[at] = Some(progress);
                    board
                }
                Task::Case(at, slot) => {
                    let result = self.judge(at, slot, worker);
                    let mut board = lock(&self.board);
                    result
                        .iter()
                        .for_each(|result| board.sink.event(Event::Progress(result.verdict)));
                    if let Some(progress) = &mut board.progress[at] {
                        progress.running -= 1;
                        result
                            .into_iter()
                            .for_each(|result| self.entries[at].record(progress, slot, result));
                        self.entries[at].release(progress);
                    }
                    board
                }
            };
            if !(self.session.cancel)() {
                self.report(&mut board);
            }
            if board.idle > 0 {
                self.changed.notify_all();
            }
        }
        self.changed.notify_all();
    }

    /// One worker builds ahead while the others judge; with nothing to judge, they build too.
    fn pick(&self, board: &mut Board<'_>) -> Option<Task> {
        let can_build = board.next_build < self.entries.len();
        if !(can_build && board.building == 0 && self.session.pool.size() > 1) {
            for (at, progress) in board
                .progress
                .iter_mut()
                .enumerate()
                .take(board.next_build)
                .skip(board.finished.len())
            {
                if let Some(progress) = progress
                    && let Some(slot) = progress.queue.pop_front()
                {
                    progress.running += 1;
                    return Some(Task::Case(at, slot));
                }
            }
        }
        let at = can_build.then_some(board.next_build)?;
        board.next_build += 1;
        board.building += 1;
        board.sink.event(Event::Working(&format!("building {}", self.entries[at].solution.name)));
        Some(Task::Build(at))
    }

    fn build(&self, at: usize, worker: &mut Worker) -> Progress {
        let (entry, session, mut progress) = (&self.entries[at], self.session, Progress::default());
        let contestant = match self.contestant(entry, worker) {
            Ok(contestant) => self.contestants[at].get_or_init(|| contestant),
            Err(ruin) => {
                progress.ruin = Some(ruin);
                return progress;
            }
        };
        progress.memo = entry.options.remembers.then(|| Memo::open(session, contestant)).flatten();
        progress.times = (entry.cases.len() > 1)
            .then(|| Times::open(session.store, &entry.problem.name, &entry.solution.name));
        let memo = progress.memo.as_ref().filter(|_| !entry.options.fresh);
        progress.results =
            entry.cases.iter().map(|index| memo?.recall(&entry.problem.cases[*index])).collect();
        entry.start(&mut progress, session.pool.size() > 1);
        progress
    }

    fn contestant(
        &self,
        entry: &Entry<'a>,
        worker: &mut Worker,
    ) -> Result<Contestant<'a>, (Verdict, String)> {
        let skipped = |why: &String| (Verdict::Skipped, why.clone());
        entry.problem.unsupported.as_ref().map_or(Ok(()), |why| Err(skipped(why)))?;
        let source = entry.solution.source.as_ref().map_err(skipped)?;
        if entry.cases.is_empty() {
            return Err((Verdict::Skipped, "there are no cases".into()));
        }
        let jury = entry.jury.as_ref().map_err(|error| (Verdict::Je, error.to_string()))?;
        let _shared = self.machine.read();
        let program =
            self.session.builder.build(source, worker, self.session.cancel).map_err(|failure| {
                match failure {
                    BuildFailure::Compile(log) => (Verdict::Ce, log),
                    BuildFailure::Judge(error) | BuildFailure::NoToolchain(error) => {
                        (Verdict::Je, error.to_string())
                    }
                }
            })?;
        let mut contestant = Contestant::new(entry.problem, jury, source, program);
        contestant.explains_passes = entry.options.explains_passes;
        if entry.options.mode == Mode::Check
            && entry.solution.expectation.verdicts().iter().eq([Verdict::Tle])
        {
            contestant.overrun = CLEARLY_SLOW;
        }
        Ok(contestant)
    }

    /// `None` if the result stopped being wanted.
    fn judge(&self, at: usize, slot: usize, worker: &mut Worker) -> Option<CaseResult> {
        let (entry, contestant) = (&self.entries[at], self.contestants[at].get()?);
        let case = &entry.problem.cases[entry.cases[slot]];
        let cancel = || (self.session.cancel)() || entry.is_moot(slot);
        let outcome = Trial::open(case, entry.problem.raw).and_then(|trial| {
            let judge = |worker: &mut Worker| {
                self.repeated(contestant, &trial, entry.options.repeat, worker, &cancel)
            };
            if !entry.options.remembers {
                return judge(worker);
            }
            let (outcome, observed) = worker.observe(judge);
            lock(&self.observed[at]).add(observed);
            outcome
        });
        let Outcome { mut result, output, .. } = match outcome {
            Ok(outcome) => outcome,
            Err(error) if error.is_interrupt() => return None,
            Err(error) => return Some(CaseResult::unrun(Verdict::Je, error.to_string())),
        };
        if result.verdict != Verdict::Ac {
            let [count, earliest] = &self.explained[at];
            let is_explained =
                count.fetch_add(1, Relaxed) < EXPLAINED || slot < earliest.load(Relaxed);
            earliest.fetch_min(slot, Relaxed);
            result.detail = result.detail.filter(|_| is_explained);
            if let Some(Detail { output_file, transcript: None, .. }) = result.detail.as_deref_mut()
            {
                *output_file = keep::output(
                    self.session.store,
                    entry.problem,
                    entry.solution,
                    &case.name,
                    &output,
                );
            }
        }
        Some(result)
    }

    /// The first failing run, or else the slowest.
    fn repeated(
        &self,
        contestant: &Contestant<'_>,
        trial: &Trial<'_>,
        times: usize,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Result<Outcome> {
        let mut worst = self.stable(contestant, trial, worker, cancel)?;
        let (mut cpu, mut failures) =
            (vec![worst.result.cpu_ms], usize::from(worst.result.verdict.is_failure()));
        while cpu.len() < times && !cancel() {
            let next = self.stable(contestant, trial, worker, cancel)?;
            cpu.push(next.result.cpu_ms);
            failures += usize::from(next.result.verdict.is_failure());
            if !worst.result.verdict.is_failure()
                && (next.result.verdict.is_failure() || next.result.cpu_ms > worst.result.cpu_ms)
            {
                worst = next;
            }
        }
        if times > 1 {
            cpu.sort_by(f64::total_cmp);
            let [least, median, most] =
                [0, cpu.len() / 2, cpu.len() - 1].map(|at| words::time(cpu[at]));
            let tally = if failures > 0 {
                format!("failed {failures} of {times} runs")
            } else {
                format!("{times} runs")
            };
            let spread = format!("{tally}: {least} to {most}, median {median}");
            worst.result.message = Some(
                worst
                    .result
                    .message
                    .map_or(spread.clone(), |message| format!("{message} ({spread})")),
            );
        }
        Ok(worst)
    }

    /// One run; and if its time is in doubt, a second while nothing else runs, which stands.
    fn stable(
        &self,
        contestant: &Contestant<'_>,
        trial: &Trial<'_>,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Result<Outcome> {
        let first = {
            let _shared = self.machine.read();
            contestant.judge(trial, worker, cancel)?
        };
        if !first.time_in_doubt {
            return Ok(first);
        }
        let _alone = self.machine.write();
        let mut second = contestant.judge(trial, worker, cancel)?;
        second.result.borderline = true;
        second
            .result
            .notes
            .push("close to the time limit, or short of CPU, so it was run again alone".into());
        Ok(second)
    }

    /// Sends everything that has become final.
    fn report(&self, board: &mut Board<'_>) {
        while let Some(entry) = self.entries.get(board.finished.len()) {
            let Some(progress) = &mut board.progress[board.finished.len()] else { return };
            let result = board.current.get_or_insert_with(|| {
                let result = entry.header();
                let rivals = self
                    .entries
                    .iter()
                    .filter(|other| std::ptr::eq(other.problem, entry.problem))
                    .count();
                let name_width = entry
                    .problem
                    .cases
                    .iter()
                    .map(|case| case.name.chars().count())
                    .max()
                    .unwrap_or(0);
                board.sink.event(Event::Begin { result: &result, rivals, name_width });
                result
            });
            while let Some(case) = entry.settle_next(progress) {
                if !case.ran() || case.cached {
                    board.sink.event(Event::Progress(case.verdict));
                }
                board.sink.event(Event::Case(&case));
                result.cases.push(case);
            }
            if !entry.is_complete(progress) {
                return;
            }
            if let Some(memo) = progress.memo.take() {
                memo.save(
                    &self.session.cache,
                    &lock(&self.observed[board.finished.len()]),
                    &entry.problem.cases,
                    &result.cases,
                );
            }
            progress
                .times
                .take()
                .into_iter()
                .for_each(|times| times.save(self.session.store, &result.cases));
            entry.conclude(result, progress.ruin.take());
            board.sink.event(Event::End(result));
            board.progress[board.finished.len()] = None;
            board.finished.extend(board.current.take());
        }
    }
}
