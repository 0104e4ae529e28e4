//! A solution in conversation with an interactor.
//!
//! The verdict must not depend on which of them happens to exit first. So neither sees the end of
//! its input until the other's fate is known, and when the solution ends, the interactor is first
//! left to digest all it was sent. If it rejects that, the answer is wrong, whatever the solution
//! did next. If it only waits for more, the solution's own failure stands.

use std::io::{PipeWriter, pipe};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::case::Pass;
use super::jury::{Official, hand_over};
use super::relay::{Relay, Transcript};
use super::ruling::{self, Ruling};
use super::{Contestant, Trial, Worker, batch};
use crate::config::Protocol;
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::model::{Breach, Exit, Limits, Stop, Verdict, decide};
use crate::sandbox::{Cancel, Finished, Supervisor, is_asleep, widen_pipe};

const STEP: Duration = Duration::from_millis(5);
/// With more messages than this in a step, both sides may be asleep only because one is in transit.
const FEW_MESSAGES: u64 = 8;
/// How long an interactor must have slept, with the solution gone, to count as waiting for it. The
/// second figure is for systems that cannot tell sleep from work.
const SETTLING: (Duration, Duration) = (Duration::from_millis(100), Duration::from_millis(500));

struct Side<'a> {
    supervisor: &'a mut Supervisor,
    program: PathBuf,
    pid: i32,
    /// Its standard input stays open while this is held.
    input: Option<Arc<PipeWriter>>,
    finished: Option<Finished>,
}

impl Side<'_> {
    /// Whether it has ended, after waiting up to `patience` for that.
    fn has_ended(&mut self, patience: Duration) -> Result<bool> {
        if self.finished.is_none() && self.supervisor.has_reply(patience)? {
            self.finished = Some(self.supervisor.finish(&self.program)?);
        }
        Ok(self.finished.is_some())
    }

    fn stop(&mut self) -> Result<()> {
        if self.finished.is_none() {
            self.supervisor.stop()?;
            self.finished = Some(self.supervisor.finish(&self.program)?);
        }
        Ok(())
    }
}

struct Conversation<'a> {
    solution: Side<'a>,
    interactor: Side<'a>,
    /// What the solution says, and what it is told.
    relays: &'a [Relay; 2],
    limits: Limits,
    cancel: Cancel<'a>,
}

pub fn run(
    contestant: &Contestant<'_>,
    official: &Official,
    trial: &Trial<'_>,
    input: &Blob,
    limits: Limits,
    worker: &mut Worker,
    cancel: Cancel<'_>,
) -> Result<Pass> {
    let folder = worker.tool_folder.0.clone();
    let [input, answer, feedback] = hand_over(&folder, input, &trial.answer_or_empty())?;
    let record = folder.join("record");
    let files = if official.tool.protocol == Protocol::Kattis {
        vec![input, answer, feedback]
    } else {
        vec![input, record.clone().into(), answer]
    };
    // Each side's waiting for the other is timed here, so the supervisors' wall limits are only a backstop.
    let own = contestant.problem.tool_limits();
    let backstop = (limits.wall + own.wall) * 2;
    let tool_limits = Limits { wall: backstop + own.wall, ..own };
    let jobs = [
        batch::job(contestant, trial, Limits { wall: backstop, ..limits }, worker)?,
        official.job(files, &trial.case.extras().checker_args, &folder, tool_limits),
    ];

    let (relays, transcript) = (<[Relay; 2]>::default(), Mutex::new(Transcript::default()));
    let rule = |finished: &Finished| {
        ruling::read(&official.who, official.tool.protocol, finished, &own, &folder)
    };
    let outcome = std::thread::scope(|scope| {
        let ((solution_in, to_solution), (from_solution, solution_out)) = (pipe()?, pipe()?);
        let ((interactor_in, to_interactor), (from_interactor, interactor_out)) =
            (pipe()?, pipe()?);
        [&solution_in, &interactor_in].into_iter().for_each(widen_pipe);
        let (to_solution, to_interactor) = (Arc::new(to_solution), Arc::new(to_interactor));
        let ends = [
            ("solution:  ", from_solution, to_interactor.clone()),
            ("interactor:", from_interactor, to_solution.clone()),
        ];
        for (relay, (speaker, from, to)) in relays.iter().zip(ends) {
            let transcript = &transcript;
            scope.spawn(move || relay.carry(speaker, from, to, transcript));
        }
        let [solution_job, interactor_job] = jobs;
        let converse = || {
            let start = |supervisor: &mut Supervisor,
                         job: crate::sandbox::Job,
                         stdin: std::io::PipeReader,
                         stdout: PipeWriter| {
                Ok::<_, Error>((
                    PathBuf::from(&job.argv[0]),
                    supervisor.start(job, stdin.into(), stdout.into())?,
                ))
            };
            let (program, pid) =
                start(&mut worker.second, interactor_job, interactor_in, interactor_out)?;
            let interactor = Side {
                supervisor: &mut worker.second,
                program,
                pid,
                input: Some(to_interactor),
                finished: None,
            };
            let (program, pid) =
                start(&mut worker.supervisor, solution_job, solution_in, solution_out)?;
            let solution = Side {
                supervisor: &mut worker.supervisor,
                program,
                pid,
                input: Some(to_solution),
                finished: None,
            };
            Conversation { solution, interactor, relays: &relays, limits, cancel }
                .hold(&rule, own.wall)
        };
        let outcome = converse();
        if outcome.is_err() {
            // This ends whatever still runs, and with it the relays.
            worker.supervisor.reset();
            worker.second.reset();
        }
        outcome
    });
    let (solution, ruling) = outcome?;
    let transcript = transcript.into_inner().unwrap_or_else(PoisonError::into_inner).render();
    let is_stuck = decide(&solution.run, &limits) == Some(Breach::Idle);
    let hint = is_stuck.then(|| "both sides were waiting; flush standard output after every line that the interactor must see".into());
    let output = read_record(&record);
    Ok(Pass {
        output,
        run: solution.run,
        stderr: solution.stderr,
        ruling: Some(ruling),
        transcript: Some(transcript),
        hint,
        note: None,
    })
}

fn read_record(path: &Path) -> Blob {
    Blob::open(path).unwrap_or_default()
}

impl Conversation<'_> {
    /// Returns how the solution ended and what the interactor ruled. Where the ruling comes first,
    /// the solution's run is made to look clean.
    fn hold(
        mut self,
        rule: &dyn Fn(&Finished) -> Result<Ruling>,
        patience: Duration,
    ) -> Result<(Finished, Ruling)> {
        let judged = |finished: &Finished| {
            rule(finished).unwrap_or_else(|error| Ruling {
                verdict: Verdict::Je,
                message: Some(error.to_string()),
                credit: None,
            })
        };
        let cut_short =
            self.until_solution_ends(&|finished| judged(finished).verdict != Verdict::Ac)?;
        let unprompted = self.interactor_ends_unprompted()?;
        let (Some(mut solution), limits) = (self.solution.finished.take(), self.limits) else {
            return Err(Error::interrupted());
        };
        solution.run.output = self.relays[0].bytes.load(SeqCst);
        if solution.run.stop == Some(Stop::Asked) {
            solution.run.stop = cut_short;
        }
        let failed = decide(&solution.run, &limits).is_some();

        self.interactor.input = None;
        let deadline = Instant::now() + if failed { Duration::ZERO } else { patience };
        while !self.interactor.has_ended(STEP)? && Instant::now() < deadline {
            self.heed_cancel()?;
        }
        self.interactor.stop()?;
        let Some(mut interactor) = self.interactor.finished.take() else {
            return Err(Error::interrupted());
        };
        interactor.run.stop =
            interactor.run.stop.map(|stop| if stop == Stop::Asked { Stop::Wall } else { stop });
        if failed && !unprompted {
            return Ok((solution, Ruling::default()));
        }
        let ruling = judged(&interactor);
        if ruling.verdict != Verdict::Ac {
            let run = &mut solution.run;
            (run.exit, run.stop, run.cpu, run.memory, run.output) =
                (Exit::Code(0), None, run.cpu.min(limits.cpu), run.memory.min(limits.memory), 0);
        }
        Ok((solution, ruling))
    }

    fn heed_cancel(&self) -> Result<()> {
        if (self.cancel)() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// Returns the limit for which the solution was stopped here, if it was.
    fn until_solution_ends(&mut self, rejects: &dyn Fn(&Finished) -> bool) -> Result<Option<Stop>> {
        let (mut silence, mut traffic, mut last) = (Duration::ZERO, 0, Instant::now());
        while !self.solution.has_ended(STEP)? {
            self.heed_cancel()?;
            let said = self.relays[0].bytes.load(SeqCst);
            let messages = self.relays.iter().map(|relay| relay.messages.load(SeqCst)).sum::<u64>();
            let is_alone = self.interactor.has_ended(Duration::ZERO)?;
            let asleep = |side: &Side<'_>| is_asleep(side.pid) != Some(false);
            let is_silent = messages - std::mem::replace(&mut traffic, messages) <= FEW_MESSAGES
                && asleep(&self.solution)
                && (is_alone || asleep(&self.interactor));
            let passed = std::mem::replace(&mut last, Instant::now()).elapsed();
            silence += if is_silent { passed } else { Duration::ZERO };

            let is_rejected = self.solution.input.is_some()
                && self.interactor.finished.as_ref().is_some_and(rejects);
            if is_rejected || said > self.limits.output || silence > self.limits.wall {
                self.solution.stop()?;
                return Ok((silence > self.limits.wall).then_some(Stop::Wall));
            }
            if is_alone {
                self.solution.input = None;
            }
        }
        Ok(None)
    }

    /// With the solution gone, whether the interactor ends on what it has been sent.
    fn interactor_ends_unprompted(&mut self) -> Result<bool> {
        let is_clean = self
            .solution
            .finished
            .as_ref()
            .is_some_and(|finished| decide(&finished.run, &self.limits).is_none());
        let mut busy_at = Instant::now();
        // After a clean run the interactor's ruling stands either way, so there is no need to wait.
        while !self.interactor.has_ended(if is_clean { Duration::ZERO } else { STEP })? {
            self.heed_cancel()?;
            let asleep = is_asleep(self.interactor.pid);
            if asleep == Some(false) {
                busy_at = Instant::now();
            }
            let settling = if asleep.is_some() && self.relays[0].drained.load(SeqCst) {
                SETTLING.0
            } else {
                SETTLING.1
            };
            if is_clean || busy_at.elapsed() > settling {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
