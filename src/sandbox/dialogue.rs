//! Two real processes, joined through the judge.

use std::io::{PipeWriter, pipe};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::client::Supervisor;
use super::os::widen_pipe;
use super::platform::Activity;
use super::protocol::Job;
use super::relay::Relay;
use super::runner::{Dialogue, Finished, FinishedDialogue, Moment};
use crate::model::{Attempt, Side, Stop, Transcript};

const STEP: Duration = Duration::from_millis(5);

pub struct PipedDialogue<'a> {
    solution: Speaker<'a>,
    interactor: Speaker<'a>,
    transcript: Arc<Mutex<Transcript>>,
    relays: Vec<JoinHandle<()>>,
    last_moment: Instant,
    messages: u64,
}

struct Speaker<'a> {
    supervisor: &'a mut Supervisor,
    pid: i32,
    /// Its standard input stays open while this is held.
    input: Option<Arc<PipeWriter>>,
    /// Carries what it writes.
    relay: Arc<Relay>,
    finished: Option<Finished>,
    is_running: bool,
}

impl<'a> Speaker<'a> {
    /// Also returns the pipe that it writes to.
    fn start(
        (supervisor, job): (&'a mut Supervisor, &Job),
    ) -> Attempt<(Self, std::io::PipeReader)> {
        let (stdin, input) = pipe()?;
        let (output, stdout) = pipe()?;
        widen_pipe(&stdin);
        let pid = supervisor.start(job, stdin.into(), stdout.into())?;
        let input = Some(Arc::new(input));
        let relay = Arc::default();
        Ok((Self { supervisor, pid, input, relay, finished: None, is_running: true }, output))
    }

    fn poll(&mut self, patience: Duration) -> Attempt<()> {
        if self.is_running && self.supervisor.has_reply(patience)? {
            self.collect()?;
        }
        Ok(())
    }

    fn collect(&mut self) -> Attempt<()> {
        self.is_running = false;
        self.finished = Some(self.supervisor.finish()?);
        Ok(())
    }

    /// Kills it unless it has ended, and returns how it ended.
    fn take_ending(&mut self) -> Attempt<Finished> {
        if let Some(finished) = self.finished.take() {
            return Ok(finished);
        }
        self.supervisor.stop()?;
        self.is_running = false;
        self.supervisor.finish()
    }

    fn activity(&self) -> Activity {
        if self.is_running { self.supervisor.activity(self.pid) } else { Activity::Sleeping }
    }
}

impl Drop for Speaker<'_> {
    fn drop(&mut self) {
        if self.is_running {
            self.supervisor.reset();
        }
    }
}

impl<'a> PipedDialogue<'a> {
    pub fn start(
        solution: (&'a mut Supervisor, &Job),
        interactor: (&'a mut Supervisor, &Job),
    ) -> Attempt<Self> {
        let (interactor, from_interactor) = Speaker::start(interactor)?;
        let (solution, from_solution) = Speaker::start(solution)?;
        let transcript = Arc::<Mutex<Transcript>>::default();
        let carry = |side, speaker: &Speaker<'_>, from, listener: &Speaker<'_>| {
            let relay = speaker.relay.clone();
            let to = listener.input.clone();
            let transcript = transcript.clone();
            std::thread::Builder::new().spawn(move || relay.carry(side, from, to, &transcript))
        };
        let relays = vec![
            carry(Side::Solution, &solution, from_solution, &interactor)?,
            carry(Side::Interactor, &interactor, from_interactor, &solution)?,
        ];
        let last_moment = Instant::now();
        Ok(Self { solution, interactor, transcript, relays, last_moment, messages: 0 })
    }

    fn speaker(&mut self, side: Side) -> &mut Speaker<'a> {
        match side {
            Side::Solution => &mut self.solution,
            Side::Interactor => &mut self.interactor,
        }
    }
}

impl Dialogue for PipedDialogue<'_> {
    fn wait(&mut self, side: Side) -> Attempt<Moment> {
        self.speaker(side).poll(STEP)?;
        // Asked before the interactor is looked at, so that it has had the chance to wake.
        let is_delivered = self.solution.relay.is_drained.load(SeqCst);
        let activities = [self.solution.activity(), self.interactor.activity()];
        self.solution.poll(Duration::ZERO)?;
        self.interactor.poll(Duration::ZERO)?;
        let messages =
            self.solution.relay.messages.load(SeqCst) + self.interactor.relay.messages.load(SeqCst);
        Ok(Moment {
            elapsed: std::mem::replace(&mut self.last_moment, Instant::now()).elapsed(),
            messages: messages - std::mem::replace(&mut self.messages, messages),
            solution_bytes: self.solution.relay.bytes.load(SeqCst),
            is_delivered,
            solution: activities[0],
            interactor: activities[1],
        })
    }

    fn ending(&self, side: Side) -> Option<&Finished> {
        match side {
            Side::Solution => self.solution.finished.as_ref(),
            Side::Interactor => self.interactor.finished.as_ref(),
        }
    }

    fn close_input(&mut self, side: Side) {
        self.speaker(side).input = None;
    }

    fn stop(&mut self, side: Side, why: Stop) -> Attempt<()> {
        let speaker = self.speaker(side);
        speaker.finished = Some(speaker.take_ending()?.stopped_for(why));
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Attempt<FinishedDialogue> {
        let mut solution = self.solution.take_ending()?;
        let interactor = self.interactor.take_ending()?;
        for relay in self.relays.drain(..) {
            // With both writers gone it ends at once, and it cannot fail.
            let _ = relay.join();
        }
        solution.run.output = self.solution.relay.bytes.load(SeqCst);
        let transcript = std::mem::take(&mut *self.transcript.lock());
        Ok(FinishedDialogue { solution, interactor, transcript })
    }
}
