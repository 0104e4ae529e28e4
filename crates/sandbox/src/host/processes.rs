//! The runner that starts real processes.

use std::path::PathBuf;

use judge_core::cancel::Cancel;
use judge_core::files::{Blob, Hash};
use judge_core::model::Attempt;

use super::client::Supervisor;
use super::dialogue::PipedDialogue;
use super::runner::{Dialogue, Finished, FinishedTeam, Link, Player, Runner};
use super::team;
use crate::isolation::Isolation;
use crate::protocol::{Job, Setup};

/// Enough for a generator, a validator, a reference, a solution and a checker to take turns.
const MOST_HOSTS: usize = 6;

pub struct Processes {
    isolation: Isolation,
    spill: PathBuf,
    /// One for each program that runs at the same time.
    seats: Vec<Supervisors>,
    /// One for each host, by its key. The one that was used last is last.
    hosts: Vec<(Hash, Supervisors)>,
}

/// A supervisor's filter lasts for its life, so each kind of job has its own. Each starts when it is
/// first needed.
struct Supervisors {
    isolation: Isolation,
    spill: PathBuf,
    started: Vec<Supervisor>,
}

impl Supervisors {
    fn with(&mut self, isolation: Isolation, observes: bool) -> &mut Supervisor {
        let setup = Setup { isolation, observes, spill: self.spill.clone().into() };
        let index = self.started.iter().position(|supervisor| supervisor.setup == setup);
        let index = index.unwrap_or_else(|| {
            self.started.push(Supervisor::new(setup));
            self.started.len() - 1
        });
        &mut self.started[index]
    }

    fn for_job(&mut self, job: &Job) -> &mut Supervisor {
        let isolation = if job.is_trusted { Isolation::off() } else { self.isolation };
        self.with(isolation, job.is_observed)
    }
}

impl Processes {
    /// Large outputs go to files whose paths start with `spill`.
    pub fn new(isolation: Isolation, spill: PathBuf) -> Self {
        Self { isolation, spill, seats: Vec::new(), hosts: Vec::new() }
    }

    /// Starts the usual supervisor now, so that it gets ready while the judge does other things.
    pub fn warm_up(&mut self) {
        let isolation = self.isolation;
        self.seats(1).0.with(isolation, false).warm_up();
    }

    /// The first seat and the others, of at least `count`.
    fn seats(&mut self, count: usize) -> (&mut Supervisors, &mut [Supervisors]) {
        for number in self.seats.len()..count {
            let spill = self.spill.with_extension(number.to_string());
            self.seats.push(Supervisors { isolation: self.isolation, spill, started: Vec::new() });
        }
        let (first, others) = self.seats.split_at_mut(1);
        (&mut first[0], others)
    }
}

impl Runner for Processes {
    fn run(&mut self, job: &Job, stdin: &Blob, cancel: Cancel<'_>) -> Attempt<Finished> {
        let Some(key) = job.host else {
            return self.seats(1).0.for_job(job).run(job, stdin, cancel);
        };
        let mut seat = match self.hosts.iter().position(|(known, _)| *known == key) {
            Some(place) => self.hosts.remove(place).1,
            None => Supervisors {
                isolation: self.isolation,
                spill: self.spill.clone(),
                started: Vec::new(),
            },
        };
        let finished = seat.for_job(job).run(job, stdin, cancel);
        self.hosts.drain(..self.hosts.len().saturating_sub(MOST_HOSTS - 1));
        // After a failure, nothing is known of what the supervisor still has running.
        self.hosts.extend(finished.is_ok().then_some((key, seat)));
        finished
    }

    fn connect(
        &mut self,
        solution: &Job,
        interactor: &Job,
        link: Link,
    ) -> Attempt<Box<dyn Dialogue + '_>> {
        let (first, others) = self.seats(2);
        let solution = (first.for_job(solution), solution);
        let interactor = (others[0].for_job(interactor), interactor);
        Ok(Box::new(PipedDialogue::start(solution, interactor, link)?))
    }

    fn run_team(
        &mut self,
        manager: &Job,
        input: &Blob,
        players: &[Player],
        cancel: Cancel<'_>,
    ) -> Attempt<FinishedTeam> {
        let (first, others) = self.seats(1 + players.len());
        let players = others
            .iter_mut()
            .zip(players)
            .map(|(seat, player)| (seat.for_job(&player.job), player));
        team::run((first.for_job(manager), manager), input, players.collect(), cancel)
    }
}
