//! The runner that starts real processes.

use std::path::PathBuf;

use super::client::Supervisor;
use super::dialogue::PipedDialogue;
use super::isolation::Isolation;
use super::protocol::{Job, Setup};
use super::runner::{Dialogue, Finished, Runner};
use crate::cancel::Cancel;
use crate::files::Blob;
use crate::model::Attempt;

pub struct Processes {
    main: Supervisors,
    /// For an interactor, which runs beside the solution.
    second: Supervisors,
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
    /// Large outputs go to the two `spills`.
    pub fn new(isolation: Isolation, spills: [PathBuf; 2]) -> Self {
        let [main, second] =
            spills.map(|spill| Supervisors { isolation, spill, started: Vec::new() });
        Self { main, second }
    }

    /// Starts the usual supervisor now, so that it gets ready while the judge does other things.
    pub fn warm_up(&mut self) {
        self.main.with(self.main.isolation, false).warm_up();
    }
}

impl Runner for Processes {
    fn run(&mut self, job: &Job, stdin: &Blob, cancel: Cancel<'_>) -> Attempt<Finished> {
        self.main.for_job(job).run(job, stdin, cancel)
    }

    fn connect(&mut self, solution: &Job, interactor: &Job) -> Attempt<Box<dyn Dialogue + '_>> {
        let solution = (self.main.for_job(solution), solution);
        let interactor = (self.second.for_job(interactor), interactor);
        Ok(Box::new(PipedDialogue::start(solution, interactor)?))
    }
}
