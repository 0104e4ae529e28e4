//! Two real processes, joined through the judge or by plain pipes.

use std::io::{self, PipeReader, PipeWriter, Read, pipe};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use judge_core::model::{Attempt, Side, Stop, Transcript};
use parking_lot::Mutex;

use super::client::Supervisor;
use super::relay::Relay;
use super::runner::{Dialogue, Finished, FinishedDialogue, Link, Moment};
use crate::os::widen_pipe;
use crate::protocol::Job;
use crate::supervisor::platform::{Activity, Traffic};

const STEP: Duration = Duration::from_millis(5);
/// Looking at two programs that are busy talking only takes time from them.
const BUSY_STEP: Duration = Duration::from_millis(25);
const BUSY_MESSAGES: u64 = 64;
/// A relay costs the solution a few microseconds a turn, which begins to show after this many.
const MOST_RELAYED_TURNS: u64 = 2000;

pub struct PipedDialogue<'a> {
    solution: Speaker<'a>,
    interactor: Speaker<'a>,
    link: Link,
    output_limit: u64,
    transcript: Arc<Mutex<Transcript>>,
    relays: Vec<JoinHandle<()>>,
    last_moment: Instant,
    is_busy: bool,
}

struct Speaker<'a> {
    supervisor: &'a mut Supervisor,
    pid: i32,
    /// Its standard input stays open while this is held.
    input: Option<Arc<PipeWriter>>,
    /// Carries what it writes, unless the link is direct.
    relay: Arc<Relay>,
    /// With a direct link, the end that it reads from. The other side can then never die of a broken pipe.
    unread: Option<PipeReader>,
    /// As it was at the last moment.
    written: Traffic,
    finished: Option<Finished>,
    is_running: bool,
}

fn wide_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    pipe().inspect(|(reader, _)| widen_pipe(reader))
}

impl<'a> Speaker<'a> {
    /// It reads from the pipe `input`, and writes to `stdout`.
    fn start(
        (supervisor, job): (&'a mut Supervisor, &Job),
        (stdin, input): (PipeReader, PipeWriter),
        stdout: PipeWriter,
        link: Link,
    ) -> Attempt<Self> {
        let unread = (link == Link::Direct).then(|| stdin.try_clone()).transpose()?;
        let pid = supervisor.start(job, stdin.into(), stdout.into())?;
        let input = Some(Arc::new(input));
        Ok(Self {
            supervisor,
            pid,
            input,
            relay: Arc::default(),
            unread,
            written: Traffic::default(),
            finished: None,
            is_running: true,
        })
    }

    fn kernels_count(&self) -> Option<Traffic> {
        self.is_running.then(|| self.supervisor.setup.isolation.backend.traffic(self.pid))?
    }

    /// Brings `written` up to date, and returns how many writes that added.
    fn count_writes(&mut self) -> u64 {
        let now = match self.unread {
            Some(_) => self.kernels_count().unwrap_or(self.written),
            None => Traffic {
                writes: self.relay.messages.load(SeqCst),
                bytes: self.relay.bytes.load(SeqCst),
            },
        };
        now.writes.saturating_sub(std::mem::replace(&mut self.written, now).writes)
    }

    /// Once it has ended, drops what is still being sent to it.
    fn discard_input(&mut self) -> io::Result<()> {
        if let Some(unread) = self.unread.as_ref().filter(|_| !self.is_running) {
            let waiting = rustix::io::ioctl_fionread(unread)?;
            io::copy(&mut unread.take(waiting), &mut io::sink())?;
        }
        Ok(())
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
        link: Link,
    ) -> Attempt<Self> {
        let output_limit = solution.1.limits.output;
        let (to_solution, to_interactor) = (wide_pipe()?, wide_pipe()?);
        // Where a side's output goes, and the end from which a relay is to take it.
        let outlet = |listener: &PipeWriter| match link {
            Link::Direct => listener.try_clone().map(|stdout| (None, stdout)),
            _ => pipe().map(|(from, stdout)| (Some(from), stdout)),
        };
        let (from_solution, solutions_stdout) = outlet(&to_interactor.1)?;
        let (from_interactor, interactors_stdout) = outlet(&to_solution.1)?;
        let interactor = Speaker::start(interactor, to_interactor, interactors_stdout, link)?;
        let solution = Speaker::start(solution, to_solution, solutions_stdout, link)?;

        let transcript = Arc::<Mutex<Transcript>>::default();
        let mut relays = Vec::new();
        for (side, speaker, from, listener) in [
            (Side::Solution, &solution, from_solution, &interactor),
            (Side::Interactor, &interactor, from_interactor, &solution),
        ] {
            let Some(from) = from else { continue };
            let (relay, to, transcript) =
                (speaker.relay.clone(), listener.input.clone(), transcript.clone());
            relays.push(
                std::thread::Builder::new()
                    .spawn(move || relay.carry(side, from, to, &transcript))?,
            );
        }
        Ok(Self {
            solution,
            interactor,
            link,
            output_limit,
            transcript,
            relays,
            last_moment: Instant::now(),
            is_busy: false,
        })
    }

    fn better_link(&self) -> Option<Link> {
        let speakers = [&self.solution, &self.interactor];
        match self.link {
            Link::RelayedIfShort
                if speakers.iter().all(|speaker| speaker.written.writes > MOST_RELAYED_TURNS) =>
            {
                speakers
                    .iter()
                    .all(|speaker| speaker.kernels_count().is_some())
                    .then_some(Link::Direct)
            }
            // The kernel's count has its stderr and its files too, and can only be sampled.
            Link::Direct if self.solution.written.bytes > self.output_limit / 2 => {
                Some(Link::Relayed)
            }
            _ => None,
        }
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
        let step = if self.is_busy { BUSY_STEP } else { STEP };
        self.speaker(side).poll(step)?;
        let is_direct = self.link == Link::Direct;
        let writes = [self.solution.count_writes(), self.interactor.count_writes()];
        // The kernel also counts writes that are no messages, but those do not come from both sides.
        let messages = if is_direct { 2 * writes[0].min(writes[1]) } else { writes[0] + writes[1] };
        self.is_busy = is_direct && messages > BUSY_MESSAGES;
        // Asked before the interactor is looked at, so that it has had the chance to wake.
        let is_delivered = if is_direct {
            !self.solution.is_running
        } else {
            self.solution.relay.is_drained.load(SeqCst)
        };
        let activities = [&self.solution, &self.interactor]
            .map(|speaker| if self.is_busy { Activity::Running } else { speaker.activity() });
        for speaker in [&mut self.solution, &mut self.interactor] {
            speaker.poll(Duration::ZERO)?;
            speaker.discard_input()?;
        }
        Ok(Moment {
            elapsed: std::mem::replace(&mut self.last_moment, Instant::now()).elapsed(),
            messages,
            solution_bytes: self.solution.written.bytes,
            is_delivered,
            better_link: self.better_link(),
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
        self.solution.count_writes();
        solution.run.output = self.solution.written.bytes;
        let transcript = std::mem::take(&mut *self.transcript.lock());
        Ok(FinishedDialogue { solution, interactor, transcript })
    }
}
