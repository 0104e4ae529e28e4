//! The one context in which programs are run: a thread's desk, and what calls its work off.

use std::ops::{Deref, DerefMut};
use std::path::Path;

use judge_core::cancel::Cancel;
use judge_core::files::{Blob, Sighting};
use judge_core::model::{Abort, Attempt, Fault, MachineFault};

use super::blame::{rule_out_lost_files, rule_out_machine};
use super::desk::{Desk, Observation};
use super::observed::Observed;
use super::runner::{Dialogue, Finished, FinishedDialogue, FinishedTeam, Link, Player};
use super::warm::warming::Pace;
use crate::protocol::{Job, Reads};

/// How often work is tried under observation before it is done without.
const OBSERVED_TRIES: usize = 2;

pub struct Worker<'a> {
    desk: Box<dyn DerefMut<Target = Desk> + 'a>,
    /// Ends each run that is no longer wanted.
    pub cancel: Cancel<'a>,
}

impl Deref for Worker<'_> {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        &self.desk
    }
}

impl DerefMut for Worker<'_> {
    fn deref_mut(&mut self) -> &mut Desk {
        &mut self.desk
    }
}

impl<'a> Worker<'a> {
    /// `desk` is borrowed or locked for as long as the worker lives.
    pub fn at(desk: impl DerefMut<Target = Desk> + 'a, cancel: Cancel<'a>) -> Self {
        Self { desk: Box::new(desk), cancel }
    }

    /// The same worker, for work that `cancel` alone calls off.
    pub fn with_cancel<'b>(&'b mut self, cancel: Cancel<'b>) -> Worker<'b> {
        Worker::at(&mut **self, cancel)
    }

    /// Does `work`, and returns what the programs that it ran asked about. If observing disturbs one
    /// of them, all of `work` is done again.
    pub fn observe<T>(&mut self, mut work: impl FnMut(&mut Self) -> T) -> (T, Observed) {
        let outer = self.observation.take();
        let mut tries = 0;
        loop {
            let is_active = tries < OBSERVED_TRIES;
            let observed = Observed::default();
            self.observation = Some(Observation { observed, is_active, is_disturbed: false });
            let value = work(self);
            if let Some(observation) = self.observation.take().filter(|done| !done.is_disturbed) {
                self.observation = outer;
                return (value, observation.observed);
            }
            tracing::debug!("observing disturbed a run, so it is repeated");
            tries += 1;
        }
    }

    /// Does `work`. Where nothing shows who sent a fatal signal, it is done again, and the same signal
    /// a second time is the program's own.
    pub fn confirming_signals<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Attempt<T>,
    ) -> Attempt<T> {
        let first = work(self);
        if let Err(Abort::Fault(fault)) = &first
            && let Fault::Machine(MachineFault::OutsideSignal(signal)) = **fault
            && !self.isolation.has_broker()
        {
            self.own_signal = Some(signal);
            let second = work(self);
            self.own_signal = None;
            return second;
        }
        first
    }

    /// Does `work`, whose runs may start warm. If one did, the result must be one that `stands`, and no
    /// warm run may have come near a limit. Otherwise all of it is done again cold.
    pub fn warmly<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Attempt<T>,
        stands: impl FnOnce(&T) -> bool,
    ) -> Attempt<T> {
        self.coldly(|worker| {
            worker.warming.begin();
            let first = work(worker);
            let Some(attempt) = worker.warming.end() else { return first };
            if matches!(first, Err(Abort::Cancelled)) {
                return first;
            }
            let stands = !attempt.is_doubtful && first.as_ref().is_ok_and(stands);
            let result = if stands && !attempt.is_check_due {
                first
            } else {
                let why = if stands {
                    "a shortcut is due to be checked"
                } else {
                    "a warm run does not stand"
                };
                tracing::debug!("{why}, so the work is repeated cold");
                worker.warming.begin_repeat(&attempt);
                work(worker)
            };
            worker.warming.settle(&attempt, stands);
            result
        })
    }

    /// Does `work` with runs that start as `pace` allows. All that is part of cold work stays cold.
    pub fn at_pace<T>(&mut self, pace: Pace, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.warming.pace;
        if outer != Pace::Cold {
            self.warming.pace = pace;
        }
        let value = work(self);
        self.warming.pace = outer;
        value
    }

    /// Does `work` with shortcuts. If it took one, and the result `is_a_find`, all of it is done again cold.
    pub fn searching<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Attempt<T>,
        is_a_find: impl FnOnce(&T) -> bool,
    ) -> Attempt<T> {
        let taken = self.warming.shortcuts_taken;
        let first = self.at_pace(Pace::Shortcuts, &mut work);
        let needs_proof = match &first {
            Ok(value) => is_a_find(value),
            Err(abort) => !matches!(abort, Abort::Cancelled),
        };
        if needs_proof && self.warming.shortcuts_taken > taken {
            self.at_pace(Pace::Cold, work)
        } else {
            first
        }
    }

    /// Does `work` with cold runs, apart from any warm work that is in hand.
    pub fn coldly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.warming.suspend();
        let value = work(self);
        self.warming.resume(outer);
        value
    }

    /// Runs `job` to its end.
    pub fn run(&mut self, mut job: Job, stdin: &Blob) -> Attempt<Finished> {
        job.is_observed = self.is_observing() || !job.redirects.is_empty();
        job.turn = self.turn.clone().map(Into::into);
        let program = self.warming.choose(&mut job, stdin);
        let finished = self.desk.runner.run(&job, stdin, self.cancel);
        if let Ok(finished) = &finished {
            self.warming.note(program, &job, finished);
        }
        // A program that could not even be started may have lost its files too.
        if matches!(finished, Err(Abort::Fault(_))) {
            rule_out_lost_files(&job.needs, Path::new(&job.folder))?;
        }
        let finished = finished?;
        self.account_for(&job, &finished)?;
        Ok(finished)
    }

    /// Starts the two jobs in a dialogue, and ends both when `follow` returns.
    pub fn converse<T>(
        &mut self,
        mut solution: Job,
        mut interactor: Job,
        link: Link,
        follow: impl FnOnce(&mut dyn Dialogue) -> Attempt<T>,
    ) -> Attempt<(T, FinishedDialogue)> {
        solution.is_observed = self.is_observing();
        interactor.is_observed = self.is_observing();
        let mut dialogue = self.runner.connect(&solution, &interactor, link)?;
        let value = follow(dialogue.as_mut())?;
        let finished = dialogue.finish()?;
        self.account_for(&solution, &finished.solution)?;
        self.account_for(&interactor, &finished.interactor)?;
        Ok((value, finished))
    }

    /// Runs a manager, which reads `input`, and the solution's processes, until all have ended.
    pub fn run_team(
        &mut self,
        mut manager: Job,
        input: &Blob,
        mut players: Vec<Player>,
    ) -> Attempt<FinishedTeam> {
        for job in players.iter_mut().map(|player| &mut player.job).chain([&mut manager]) {
            job.is_observed = self.is_observing();
        }
        let team = self.desk.runner.run_team(&manager, input, &players, self.cancel)?;
        let jobs = players.iter().map(|player| &player.job).chain([&manager]);
        for (job, finished) in jobs.zip(team.processes.iter().chain([&team.manager])) {
            if let Some(finished) = finished {
                self.account_for(job, finished)?;
            }
        }
        Ok(team)
    }

    fn is_observing(&self) -> bool {
        self.observation.as_ref().is_some_and(|observation| observation.is_active)
    }

    fn account_for(&mut self, job: &Job, finished: &Finished) -> Attempt<()> {
        tracing::debug!("ran {:?}: {:?}", job.argv, finished.run);
        self.note_reads(job, finished);
        match rule_out_machine(job, finished) {
            Err(MachineFault::OutsideSignal(signal)) if self.own_signal == Some(signal) => Ok(()),
            verdict => Ok(verdict?),
        }
    }

    fn note_reads(&mut self, job: &Job, finished: &Finished) {
        let Desk { observation: Some(observation), tool_folder, isolation, .. } = &mut **self
        else {
            return;
        };
        let observed = &mut observation.observed;
        match &finished.reads {
            Reads::Seen(sightings) => {
                observed.sightings.extend(sightings.iter().cloned());
                observed.sightings.extend(
                    sightings.iter().filter_map(|seen| through_link(seen, tool_folder.path())),
                );
            }
            Reads::Disturbed => observation.is_disturbed = true,
            Reads::Unobserved => {
                observed.add_unobserved(job.policy.clone());
                observed.is_unbounded |= job.is_trusted || !isolation.restricts_files();
            }
        }
    }
}

/// What was seen in `folder` is forgotten with it, so a path through a link there is noted by where it leads.
fn through_link(seen: &Sighting, folder: &Path) -> Option<Sighting> {
    let mut inside = seen.path().strip_prefix(folder).ok()?.iter();
    let mut target = std::fs::read_link(folder.join(inside.next()?)).ok()?;
    target.extend(inside);
    Some(Sighting::new(target, seen.access))
}
