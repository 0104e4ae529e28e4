//! A runner that starts no process, for unit tests.

use std::sync::Arc;
use std::time::Duration;

use judge_core::cancel::Cancel;
use judge_core::files::Blob;
use judge_core::model::{Attempt, Exit, Measurement, Side, Stop, Transcript};
use judge_sandbox::{
    Activity, Dialogue, Finished, FinishedDialogue, FinishedTeam, Job, Link, Moment, Player, Reads,
    Runner,
};

/// A dialogue's clock moves by this much at each wait.
pub const TICK: Duration = Duration::from_millis(5);

type Behaviour = dyn Fn(&Job, &str) -> Finished + Send + Sync;

#[derive(Clone)]
pub struct FakeRunner {
    /// What a job does with its input.
    behaviour: Arc<Behaviour>,
    scripts: [Vec<Act>; 2],
}

/// One thing that a side of a dialogue does.
#[derive(Clone, Copy, Debug)]
pub enum Act {
    /// Stays in this state for this many ticks.
    Spend(Activity, u32),
    /// Writes a line.
    Say,
    /// Waits for a line. At the end of its input, it exits with this code.
    Hear {
        at_end: i32,
    },
    Exit(i32),
}

/// A quick run that printed `stdout` and exited with `code`.
pub fn exited(code: i32, stdout: &str) -> Finished {
    let run = Measurement { exit: Exit::Code(code), ..Measurement::example() };
    Finished {
        run,
        stdout: stdout.into(),
        stderr: Vec::new(),
        reads: Reads::Seen(Vec::new()),
        ignored_stdin: false,
    }
}

impl FakeRunner {
    pub fn new(behaviour: impl Fn(&Job, &str) -> Finished + Send + Sync + 'static) -> Self {
        Self { behaviour: Arc::new(behaviour), scripts: Default::default() }
    }

    pub fn conversing(solution: Vec<Act>, interactor: Vec<Act>) -> Self {
        Self { scripts: [solution, interactor], ..Self::new(|_, _| exited(0, "")) }
    }
}

impl Runner for FakeRunner {
    fn run(&mut self, job: &Job, stdin: &Blob, _: Cancel<'_>) -> Attempt<Finished> {
        Ok((self.behaviour)(job, &String::from_utf8_lossy(&stdin.to_vec()?)))
    }

    fn run_team(
        &mut self,
        manager: &Job,
        input: &Blob,
        players: &[Player],
        cancel: Cancel<'_>,
    ) -> Attempt<FinishedTeam> {
        let processes =
            players.iter().map(|player| Some((self.behaviour)(&player.job, ""))).collect();
        Ok(FinishedTeam { manager: Some(self.run(manager, input, cancel)?), processes })
    }

    fn connect(&mut self, _: &Job, _: &Job, _: Link) -> Attempt<Box<dyn Dialogue + '_>> {
        let actor = |script: &Vec<Act>| Actor {
            script: script.iter().rev().copied().collect(),
            activity: Activity::Running,
            unread: 0,
            is_input_closed: false,
            finished: None,
        };
        Ok(Box::new(ScriptedDialogue(self.scripts.each_ref().map(actor))))
    }
}

struct Actor {
    /// What is left to do, with the next act last.
    script: Vec<Act>,
    activity: Activity,
    unread: u32,
    is_input_closed: bool,
    finished: Option<Finished>,
}

impl Actor {
    /// Does a tick's work, and returns how many lines it wrote.
    fn act(&mut self) -> u32 {
        if self.finished.is_some() {
            return 0;
        }
        self.activity = Activity::Running;
        match self.script.pop().unwrap_or(Act::Exit(0)) {
            Act::Spend(_, 0) => {}
            Act::Spend(activity, ticks) => {
                self.activity = activity;
                self.script.push(Act::Spend(activity, ticks - 1));
            }
            Act::Say => return 1,
            Act::Hear { .. } if self.unread > 0 => self.unread -= 1,
            Act::Hear { at_end } if self.is_input_closed => {
                self.finished = Some(exited(at_end, ""))
            }
            hear @ Act::Hear { .. } => {
                self.activity = Activity::Reading;
                self.script.push(hear);
            }
            Act::Exit(code) => self.finished = Some(exited(code, "")),
        }
        0
    }

    fn hear(&mut self, lines: u32) {
        self.unread += lines;
        if lines > 0 && self.activity == Activity::Reading {
            self.activity = Activity::Running;
        }
    }

    fn take_ending(&mut self) -> Finished {
        self.finished.take().unwrap_or_else(|| {
            let mut killed = exited(0, "");
            killed.run.exit = Exit::Signal(libc::SIGKILL);
            killed.run.stop = Some(Stop::Asked);
            killed
        })
    }
}

struct ScriptedDialogue([Actor; 2]);

impl Dialogue for ScriptedDialogue {
    fn wait(&mut self, _: Side) -> Attempt<Moment> {
        let [solution, interactor] = &mut self.0;
        let said = solution.act();
        interactor.hear(said);
        let answered = interactor.act();
        solution.hear(answered);
        Ok(Moment {
            elapsed: TICK,
            messages: (said + answered).into(),
            solution_bytes: 0,
            better_link: None,
            is_delivered: solution.finished.is_some(),
            solution: solution.activity,
            interactor: interactor.activity,
        })
    }

    fn ending(&self, side: Side) -> Option<&Finished> {
        self.0[side as usize].finished.as_ref()
    }

    fn close_input(&mut self, side: Side) {
        self.0[side as usize].is_input_closed = true;
    }

    fn stop(&mut self, side: Side, why: Stop) -> Attempt<()> {
        let actor = &mut self.0[side as usize];
        actor.finished = Some(actor.take_ending().stopped_for(why));
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Attempt<FinishedDialogue> {
        let [solution, interactor] = self.0.each_mut().map(Actor::take_ending);
        Ok(FinishedDialogue { solution, interactor, transcript: Transcript::default() })
    }
}
