//! What a worker does for an entry: builds its solution, judges its cases, and saves the outcomes.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use judge_core::cancel::{Cancelled, stop_if};
use judge_core::model::{
    Attempt, Award, Breach, CaseOutcome, Crash, Hint, Limits, MachineFault, Mode, Note, Obstacle,
    Reason, Spread, Unusable, Verdict,
};
use judge_sandbox::{Observed, Worker};
use judge_toolchain::build::{BuildFailure, Profile};
use parking_lot::{Mutex, RwLock};

use super::kept_output;
use super::result_cache::ResultCache;
use crate::evaluate::{
    Clues, Contestant, Death, Execution, Trial, decide, explain, failing_subtest,
};
use crate::run::schedule::entry::Entry;
use crate::run::schedule::progress::Readiness;
use crate::run::schedule::times::Times;
use crate::run::session::Session;

/// The failures of one solution that are run again, to find their line or their test.
const MOST_RERUNS: usize = 4;

/// An entry whose solution is built.
pub struct Built<'a> {
    session: &'a Session<'a>,
    entry: &'a Entry<'a>,
    contestant: Contestant<'a>,
    results: Option<ResultCache>,
    times: Option<Times>,
    /// What all its runs have read.
    observed: Mutex<Observed>,
    /// Whether watching its first failure showed a cause.
    first_had_cause: OnceLock<bool>,
    /// How many of its crashes have been run again.
    reruns: AtomicUsize,
    /// How many of its failures have been looked at more closely.
    closer_looks: AtomicUsize,
    is_proved_wrong: AtomicBool,
}

/// A run, and its verdict.
struct Decided {
    execution: Execution,
    outcome: CaseOutcome,
}

impl<'a> Built<'a> {
    pub fn new(
        session: &'a Session<'a>,
        entry: &'a Entry<'a>,
        worker: &mut Worker,
    ) -> Result<Result<(Self, Readiness), Obstacle>, Cancelled> {
        let contestant = match contestant(session, entry, worker)? {
            Ok(contestant) => contestant,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let mut readiness =
            Readiness { warnings: contestant.program.warnings(), ..Readiness::default() };
        let mut results = ResultCache::open(session, entry, &contestant);
        if let Some(results) = &mut results {
            readiness.cached = results.recall(&session.cache, entry);
            for (slot, known) in
                readiness.cached.iter_mut().enumerate().filter(|(_, known)| known.is_none())
            {
                *known = entry.timed(slot).filter(|outcome| outcome.is_cached).cloned();
            }
        }
        let has_runs = readiness.cached.is_empty() || readiness.cached.iter().any(Option::is_none);
        let times =
            (entry.cases.len() > 1 && has_runs).then(|| Times::open(&session.cache.store, entry));
        let may_reorder = session.pool.size() > 1
            && !entry.may_stop_early()
            && !entry.skips_lost_groups()
            && entry.options.first.is_empty();
        if let Some(times) = &times
            && may_reorder
        {
            readiness.urgency =
                (0..entry.cases.len()).map(|slot| times.urgency(entry.case(slot).name())).collect();
        }
        let built = Self {
            session,
            entry,
            contestant,
            results,
            times,
            observed: Mutex::default(),
            first_had_cause: OnceLock::new(),
            reruns: AtomicUsize::new(0),
            closer_looks: AtomicUsize::new(0),
            is_proved_wrong: AtomicBool::new(false),
        };
        Ok(Ok((built, readiness)))
    }

    /// `machine` is held exclusively while a case is run alone.
    pub fn judge(
        &self,
        slot: usize,
        explains: bool,
        machine: &RwLock<()>,
        worker: &mut Worker,
    ) -> Result<CaseOutcome, Cancelled> {
        if let Some(outcome) = self.entry.timed(slot) {
            return Ok(outcome.clone());
        }
        let mut attempt = || -> Attempt<CaseOutcome> {
            stop_if(worker.cancel)?;
            let trial = self.entry.prepared.open(self.entry.cases[slot])?;
            let Decided { execution, mut outcome } = self.repeated(&trial, machine, worker)?;
            // A number that passes now may yet be read as points, and fail.
            let may_fail =
                outcome.verdict != Verdict::Ac || matches!(outcome.award, Some(Award::Number(_)));
            if (explains && may_fail) || (!may_fail && self.entry.options.explains_accepted) {
                let _shared = machine.read();
                let causes = self.causes(&trial, &execution, &outcome, worker)?;
                let mut explanation =
                    explain(&self.contestant, &trial, &execution, &outcome, &causes)?;
                if explanation.crash.is_none() && causes.is_empty() {
                    explanation.crash = self.locate_crash(&trial, &outcome, worker)?;
                }
                let lacks_the_end = explanation
                    .transcript
                    .as_ref()
                    .is_some_and(|transcript| transcript.is_only_opening);
                if lacks_the_end && self.is_worth_rerunning(&outcome) {
                    let whole = self.contestant.whole_transcript(&trial, outcome.verdict, worker);
                    explanation.transcript = whole.ok().flatten().or(explanation.transcript);
                    stop_if(worker.cancel)?;
                } else if causes.is_empty() && self.is_worth_rerunning(&outcome) {
                    explanation.subtest =
                        failing_subtest(&self.contestant, &trial, &execution, worker)
                            .ok()
                            .flatten();
                    stop_if(worker.cancel)?;
                }
                if outcome.verdict != Verdict::Ac && explanation.transcript.is_none() {
                    let store = &self.session.cache.store;
                    explanation.output_file =
                        kept_output::save(store, self.entry, slot, &execution.last.output);
                }
                outcome.explanation = Some(explanation.into());
            }
            Ok(outcome)
        };
        attempt().or_else(|abort| abort.into_fault().map(CaseOutcome::faulted))
    }

    fn causes(
        &self,
        trial: &Trial<'_>,
        execution: &Execution,
        outcome: &CaseOutcome,
        worker: &mut Worker,
    ) -> Attempt<Vec<Hint>> {
        if !outcome.verdict.is_failure() || outcome.verdict == Verdict::Je {
            return Ok(Vec::new());
        }
        let clues = Clues {
            contestant: &self.contestant,
            trial,
            execution,
            dir: &self.entry.prepared.selection.problem.origin.dir,
            main_file: self
                .entry
                .solution
                .source
                .as_ref()
                .ok()
                .and_then(|source| source.main_file()),
        };
        // Looking costs a run, so it is done once for a solution, and again only if that found a
        // cause or this run complains of a file.
        if self.first_had_cause.get() == Some(&false) && !clues.complains_of_a_file() {
            return Ok(Vec::new());
        }
        let causes = clues.investigate(worker)?;
        self.first_had_cause.get_or_init(|| !causes.is_empty());
        Ok(causes)
    }

    /// More runs are made only for failures that someone will read.
    fn is_worth_rerunning(&self, outcome: &CaseOutcome) -> bool {
        let is_news =
            self.entry.options.mode == Mode::Run || self.entry.solution.expectation.is_accepted();
        is_news
            && outcome.verdict.is_failure()
            && self.closer_looks.fetch_add(1, Relaxed) < MOST_RERUNS
    }

    /// The verdict is settled, so a second run that goes wrong only goes unreported.
    fn locate_crash(
        &self,
        trial: &Trial<'_>,
        outcome: &CaseOutcome,
        worker: &mut Worker,
    ) -> Result<Option<Crash>, Cancelled> {
        let (Some(death), Ok(source)) = (Death::of(outcome), &self.entry.solution.source) else {
            return Ok(None);
        };
        let would_differ = self.session.profile == Profile::Release || death == Death::FullStack;
        let has_checks = source.code().is_none_or(|code| !code.language.debug_build.is_empty());
        let may_tell = death != Death::WrongAnswer
            || (has_checks && self.entry.solution.expectation.is_accepted());
        let is_wanted =
            self.entry.options.locates_crashes && source.takes_flags() && would_differ && may_tell;
        if !is_wanted || self.reruns.fetch_add(1, Relaxed) >= MOST_RERUNS {
            return Ok(None);
        }
        // Other cases share this build, so it goes on when this one is no longer needed.
        let builder = self.session.debug_builder();
        let built = builder.build_shared(source, &mut worker.with_cancel(self.session.pool.cancel));
        let located =
            built.ok().map(|program| death.locate(&self.contestant, program, trial, worker));
        stop_if(worker.cancel)?;
        Ok(located.and_then(Result::ok).flatten())
    }

    /// The first failing run, or else the slowest.
    fn repeated(
        &self,
        trial: &Trial<'_>,
        machine: &RwLock<()>,
        worker: &mut Worker,
    ) -> Attempt<Decided> {
        let mut worst = self.stable(trial, machine, worker)?;
        let runs = self.entry.options.repeat;
        if runs <= 1 {
            return Ok(worst);
        }
        let mut times = vec![worst.outcome.cpu()];
        let mut failures = usize::from(worst.outcome.verdict.is_failure());
        while times.len() < runs {
            stop_if(worker.cancel)?;
            let next = self.stable(trial, machine, worker)?;
            times.push(next.outcome.cpu());
            let is_worse =
                next.outcome.verdict.is_failure() || next.outcome.cpu() > worst.outcome.cpu();
            failures += usize::from(next.outcome.verdict.is_failure());
            if is_worse && !worst.outcome.verdict.is_failure() {
                worst = next;
            }
        }
        times.sort();
        let spread = Spread {
            runs,
            failures,
            least: times[0],
            median: times[runs / 2],
            most: times[runs - 1],
        };
        worst.outcome.spread = Some(spread.into());
        Ok(worst)
    }

    /// One run; and if its time is in doubt, a second while nothing else runs, which stands.
    fn stable(
        &self,
        trial: &Trial<'_>,
        machine: &RwLock<()>,
        worker: &mut Worker,
    ) -> Attempt<Decided> {
        let shared = machine.read();
        let first = self.once(trial, worker)?;
        drop(shared);
        if !first.execution.is_time_in_doubt() {
            return Ok(first);
        }
        let _alone = machine.write();
        let mut second = self.once(trial, worker)?;
        if matches!(second.outcome.reason.as_deref(), Some(Reason::Breach(Breach::Wall { .. }))) {
            return Err(MachineFault::Overloaded.into());
        }
        second.outcome.is_borderline = true;
        second.outcome.notes.push(Note::RunAgainAlone);
        Ok(second)
    }

    fn once(&self, trial: &Trial<'_>, worker: &mut Worker) -> Attempt<Decided> {
        let contestant = Contestant {
            is_proved_wrong: self.is_proved_wrong.load(Relaxed),
            ..self.contestant.clone()
        };
        let execute = |worker: &mut Worker| contestant.execute(trial, worker);
        let execution = if self.results.is_some() || self.entry.options.observes {
            let (execution, observed) = worker.observe(execute);
            self.observed.lock().add(observed);
            execution?
        } else {
            execute(worker)?
        };
        let outcome = decide(&execution);
        // In a scored problem, each further failure still costs points.
        let is_as_declared = self.entry.prepared.scoring.is_none()
            && self.entry.solution.expectation.verdicts().iter().eq([Verdict::Wa]);
        if outcome.verdict == Verdict::Wa && is_as_declared {
            self.is_proved_wrong.store(true, Relaxed);
        }
        Ok(Decided { outcome, execution })
    }

    /// `outcomes` has one for each slot.
    pub fn save(&self, outcomes: Vec<CaseOutcome>) {
        let cache = &self.session.cache;
        if let Some(times) = &self.times {
            times.save(&cache.store, self.entry, &outcomes);
        }
        let observed = std::mem::take(&mut *self.observed.lock());
        match &self.results {
            Some(results) => results.save(cache, self.entry, outcomes, observed),
            None => cache.note(&observed),
        }
    }
}

fn contestant<'a>(
    session: &Session<'_>,
    entry: &Entry<'a>,
    worker: &mut Worker,
) -> Result<Result<Contestant<'a>, Obstacle>, Cancelled> {
    stop_if(session.pool.cancel)?;
    let rules = &entry.prepared.selection.rules;
    let (source, jury) = match (rules.unsupported(), &entry.solution.source, &entry.prepared.jury) {
        (Some(why), ..) => return Ok(Err(Obstacle::Unsupported(why.clone()))),
        (_, Err(why), _) => return Ok(Err(Obstacle::Unusable(why.clone()))),
        _ if entry.cases.is_empty() => return Ok(Err(Obstacle::NoCases)),
        (.., Err(fault)) => return Ok(Err(Obstacle::Fault(fault.clone()))),
        (None, Ok(source), Ok(jury)) => (source, jury),
    };
    let program = match session.builder.build(source, worker) {
        Ok(program) => program,
        Err(BuildFailure::NoToolchain(name, _)) if entry.solution.is_submission => {
            return Ok(Err(Obstacle::Unusable(Unusable::NotInstalled(name))));
        }
        Err(failure) => {
            return Ok(Err(match failure.into_compile_error() {
                Ok(error) => Obstacle::DoesNotBuild(error),
                Err(abort) => Obstacle::Fault(abort.into_fault()?),
            }));
        }
    };
    let mut contestant = Contestant::new(rules, jury, program, entry.limits());
    if entry.options.mode == Mode::Check
        && entry.solution.expectation.verdicts().iter().eq([Verdict::Tle])
    {
        contestant.overrun = Limits::CLEARLY_SLOW;
    }
    Ok(Ok(contestant))
}
