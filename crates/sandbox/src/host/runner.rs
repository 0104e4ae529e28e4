//! What the layers above need from whatever runs programs.

use std::path::PathBuf;
use std::time::Duration;

use judge_core::cancel::Cancel;
use judge_core::files::Blob;
use judge_core::model::{Attempt, Measurement, Side, Stop, Transcript};

use crate::protocol::{Job, Reads};
use crate::supervisor::platform::Activity;

pub trait Runner: Send {
    /// Runs `job` to its end.
    fn run(&mut self, job: &Job, stdin: &Blob, cancel: Cancel<'_>) -> Attempt<Finished>;

    /// Starts two programs, each reading what the other writes.
    fn connect(
        &mut self,
        solution: &Job,
        interactor: &Job,
        link: Link,
    ) -> Attempt<Box<dyn Dialogue + '_>>;

    /// Runs a manager, which reads `input`, and the solution's processes, until all have ended.
    fn run_team(
        &mut self,
        manager: &Job,
        input: &Blob,
        players: &[Player],
        cancel: Cancel<'_>,
    ) -> Attempt<FinishedTeam>;
}

/// How the two sides of a dialogue are joined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    /// Through the judge, which counts and writes down all that they say.
    Relayed,
    /// The same, unless they take so many turns that the detour would cost the solution time.
    RelayedIfShort,
    /// By plain pipes, unless the solution writes so much that it must be counted exactly.
    Direct,
}

/// One process of a solution, and the FIFOs that join it to a manager.
pub struct Player {
    pub job: Job,
    pub from_manager: PathBuf,
    pub to_manager: PathBuf,
    /// The FIFOs are its standard streams. Otherwise it opens them itself.
    pub uses_streams: bool,
}

/// `None` is for one that was ended because a process of the solution had failed.
pub struct FinishedTeam {
    pub manager: Option<Finished>,
    pub processes: Vec<Option<Finished>>,
}

#[derive(Debug)]
pub struct Finished {
    pub run: Measurement,
    pub stdout: Blob,
    /// The start and the end.
    pub stderr: Vec<u8>,
    pub reads: Reads,
    /// It is known not to have read its standard input.
    pub ignored_stdin: bool,
}

impl Finished {
    /// Gives the reason for a run that was asked to stop.
    pub fn stopped_for(mut self, why: Stop) -> Self {
        if self.run.stop == Some(Stop::Asked) {
            self.run.stop = Some(why);
        }
        self
    }
}

/// A solution and an interactor that are running. Neither sees the end of its input until it is
/// closed here, and neither dies of writing to one that has gone. Dropping it ends both.
pub trait Dialogue {
    /// Waits a moment, or until `side` ends, and says how things stand.
    fn wait(&mut self, side: Side) -> Attempt<Moment>;

    /// How `side` ended, if it has.
    fn ending(&self, side: Side) -> Option<&Finished>;

    fn close_input(&mut self, side: Side);

    /// Kills `side` for this reason, unless it has ended.
    fn stop(&mut self, side: Side, why: Stop) -> Attempt<()>;

    /// Kills what still runs.
    fn finish(self: Box<Self>) -> Attempt<FinishedDialogue>;
}

#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// The time since the last moment.
    pub elapsed: Duration,
    /// The pieces that either side wrote in that time.
    pub messages: u64,
    /// All that the solution has written so far.
    pub solution_bytes: u64,
    /// The solution is gone, and all that it wrote is with the interactor.
    pub is_delivered: bool,
    /// The dialogue should start again, with this link.
    pub better_link: Option<Link>,
    pub solution: Activity,
    pub interactor: Activity,
}

pub struct FinishedDialogue {
    pub solution: Finished,
    pub interactor: Finished,
    pub transcript: Transcript,
}
