//! Follows one run from its start until nothing of it is left.

use std::fs::File;
use std::io::Read;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use judge_core::model::{Exit, Measurement, Stop};
use rustix::event::{PollFd, PollFlags};
use walkdir::os::unix::MetadataExt;

use super::capture::Capture;
use super::platform::{Evidence, Platform, ProcessTree, Spawned};
use super::program_host::Host;
use super::spawn::{SetupFailure, Step};
use crate::os;
use crate::protocol::{
    Job, MAX_FILES, OUTSIDE_SIGNALS, Reads, Reply, Request, folder_limit, receive,
};

/// How often usage is sampled. Most tiny runs end before the first sample, at the cost of one wake-up.
const TICK: Duration = Duration::from_millis(5);
/// The run's folder is measured on every this many ticks.
const TICKS_PER_DISK_CHECK: u32 = 10;
/// After a small read the pipes are left alone for this long, so that a program which flushes every
/// line does not pay for waking the supervisor each time.
const PIPE_REST: Duration = Duration::from_micros(250);
const SMALL_READ: usize = 64 * 1024;
/// Time spent waiting for a CPU extends the wall limit, up to this many times its length.
const PATIENCE: u32 = 4;
/// A sample that is this late means that the whole machine, or container, was paused.
const PAUSE: Duration = Duration::from_secs(1);
/// More than it costs a program to have one call observed.
const OBSERVED_CALL: Duration = Duration::from_micros(50);

pub struct Monitor<'a, P: Platform> {
    platform: &'a P,
    job: &'a Job,
    pid: i32,
    started: Instant,
    capture: Capture<'a>,
    buffer: &'a mut [u8],
    tree: P::Tree,
    exit: Option<Exit>,
    /// The CPU time of the processes that were reaped here.
    reaped_cpu: Duration,
    peak: u64,
    starved: bool,
    /// In a warm run, `pid` is this, and the run is its child or takes place in it.
    host: Option<&'a Host>,
    is_reported: bool,
    /// Its host does not vouch that it did what a cold run does.
    is_inexact: bool,
    /// Another run may start once this is closed.
    turn: Option<File>,
}

impl<'a, P: Platform> Monitor<'a, P> {
    pub fn new(
        platform: &'a P,
        job: &'a Job,
        spawned: &Spawned,
        capture: Capture<'a>,
        buffer: &'a mut [u8],
    ) -> Self {
        Self {
            platform,
            job,
            pid: spawned.pid,
            started: spawned.at,
            capture,
            buffer,
            tree: platform.tree(spawned.pid),
            exit: None,
            reaped_cpu: Duration::ZERO,
            peak: 0,
            starved: false,
            host: None,
            is_reported: false,
            is_inexact: false,
            turn: None,
        }
    }

    pub fn holding(self, turn: Option<File>) -> Self {
        Self { turn, ..self }
    }

    /// For a run that `host` has started. Unless the run ends tidily it gets a `stop`, and the host is killed too.
    pub fn hosted(mut self, host: &'a Host) -> Self {
        self.host = Some(host);
        if !host.is_resident() {
            self.tree.leave_out_main();
        }
        self
    }

    /// The CPU time so far, of which `sampled` is that of the living processes.
    fn cpu(&self, sampled: Duration) -> Duration {
        match self.host {
            // Its own clock has all its earlier runs too.
            Some(host) if host.is_resident() && self.is_reported => self.reaped_cpu,
            Some(host) if host.is_resident() => self.started.elapsed(),
            _ => (sampled + self.reaped_cpu).max(self.tree.cpu_seen()),
        }
    }

    /// Whether a warm run has exited by itself, and left nothing but its host.
    fn is_tidy(&self) -> bool {
        self.is_reported
            && matches!(self.exit, Some(Exit::Code(_)))
            && self.tree.orphans() == [self.pid]
    }

    pub fn until_end(
        mut self,
        socket: &UnixStream,
        wake: &UnixStream,
    ) -> Result<Reply, SetupFailure> {
        let stop = self.follow(socket, wake);
        let wall = self.started.elapsed();
        let evidence = self.platform.take_evidence();
        let outside_signal = if evidence.sent_signal { None } else { self.ending_signal() };
        let is_tidy = self.is_tidy();
        let cpu_in_host =
            self.host.filter(|host| host.is_resident()).map(|_| self.cpu(Duration::ZERO));
        // A program can end a JVM in ways that its host does not catch.
        self.is_inexact |= cpu_in_host.is_some() && !is_tidy;
        if !is_tidy || self.is_inexact {
            self.kill_all();
        }
        self.turn = None;
        let mut stop = stop?
            .or((self.host.is_some() && cpu_in_host.is_none() && !is_tidy).then_some(Stop::Tasks))
            .or(self.is_inexact.then_some(Stop::Inexact));
        self.capture.drain(self.buffer).step("saving its output")?;
        let exit = self.exit.unwrap_or(Exit::Signal(libc::SIGKILL));
        if exit == Exit::Signal(libc::SIGXFSZ) {
            stop = stop.or(Some(Stop::Files));
        }
        let run = Measurement {
            exit,
            stop,
            cpu: cpu_in_host.unwrap_or(self.cpu(Duration::ZERO)),
            wall,
            memory: self.peak,
            output: self.capture.output_size(self.job),
            starved: self.starved,
            outside_signal,
            out_of_memory: false,
            is_warm: self.host.is_some(),
        };
        let reads =
            if self.was_slowed(&run, &evidence) { Reads::Disturbed } else { evidence.reads };
        let (stdout, stderr) = self.capture.into_streams();
        Ok(Reply::Finished { run, stdout, stderr, reads })
    }

    /// The signal that ended or stopped the main process, if no fault in a program raises it.
    fn ending_signal(&self) -> Option<i32> {
        match self.exit {
            Some(Exit::Signal(signal)) if OUTSIDE_SIGNALS.contains(&signal) => Some(signal),
            // This is how a shell ends when its child was killed.
            Some(Exit::Code(code))
                if code == 128 + libc::SIGKILL && self.tree.has_had_children() =>
            {
                Some(libc::SIGKILL)
            }
            None if self.tree.is_stopped() => Some(libc::SIGSTOP),
            _ => None,
        }
    }

    /// Whether the run is out of time, and being observed may have cost it a tenth of its limit.
    fn was_slowed(&self, run: &Measurement, evidence: &Evidence) -> bool {
        let limit = self.job.limits.cpu;
        let is_out_of_time = run.cpu > limit || run.stop == Some(Stop::Wall);
        is_out_of_time && OBSERVED_CALL * evidence.observed_calls > limit / 10
    }

    /// Returns when the main process has ended, or with the reason to end it.
    fn follow(
        &mut self,
        socket: &UnixStream,
        mut wake: &UnixStream,
    ) -> Result<Option<Stop>, SetupFailure> {
        let mut next_tick = self.started + TICK;
        let mut next_drain = next_tick;
        let mut ticks = 0;
        loop {
            let now = Instant::now();
            let draining = now >= next_drain;
            let mut fds =
                vec![PollFd::new(socket, PollFlags::IN), PollFd::new(wake, PollFlags::IN)];
            fds.extend(self.host.map(|host| PollFd::new(&host.channel, PollFlags::IN)));
            let first_request = fds.len();
            fds.extend(
                self.platform.requests().map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)),
            );
            let first_pipe = fds.len();
            let pipes = self.capture.open_pipes().filter(|_| draining);
            fds.extend(pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
            let deadline = if draining { next_tick } else { next_tick.min(next_drain) };
            os::poll(&mut fds, deadline.saturating_duration_since(now)).step("waiting for it")?;
            let ready = |fds: &[PollFd<'_>]| fds.iter().any(|fd| !fd.revents().is_empty());
            let [asked, woken, reported, requested, wrote] =
                [0..1, 1..2, 2..first_request, first_request..first_pipe, first_pipe..fds.len()]
                    .map(|at| ready(&fds[at]));

            if woken {
                let _ = wake.read(&mut [0; 512]);
                self.reap();
                if self.exit.is_some() {
                    return Ok(None);
                }
            }
            if reported {
                if let Some(report) = self.host.and_then(Host::report) {
                    self.is_reported = true;
                    self.is_inexact = !report.is_exact;
                    self.exit = Some(report.exit);
                    self.reaped_cpu += report.cpu;
                    self.peak = self.peak.max(report.memory);
                }
                return Ok(None);
            }
            if asked {
                // A request to stop and a closed socket mean the same.
                let _ = receive::<Request<'_>>(socket);
                return Ok(Some(Stop::Asked));
            }
            if requested {
                self.platform.answer_request();
            }
            if wrote {
                self.capture.widen();
                if self.capture.drain(self.buffer).step("saving its output")? < SMALL_READ {
                    next_drain = Instant::now() + PIPE_REST;
                }
                if self.capture.output_size(self.job) > self.job.limits.output {
                    return Ok(Some(Stop::Output));
                }
            }
            if let Some(late) = Instant::now().checked_duration_since(next_tick) {
                if late > PAUSE {
                    self.started += late;
                }
                ticks += 1;
                if let Some(stop) = self.check_limits(ticks % TICKS_PER_DISK_CHECK == 0) {
                    return Ok(Some(stop));
                }
                next_tick = Instant::now() + TICK;
            }
        }
    }

    fn check_limits(&mut self, disk_too: bool) -> Option<Stop> {
        let sample = self.tree.sample(self.peak, self.job.limits.memory);
        self.peak = self.peak.max(sample.memory);
        // A warm run that takes longer would not stand.
        let cutoff =
            if self.host.is_some() { self.job.limits.cpu / 2 } else { self.job.cpu_cutoff };
        if self.peak > self.job.limits.memory {
            Some(if self.tree.stack() > self.peak / 2 { Stop::Stack } else { Stop::Memory })
        } else if self.cpu(sample.cpu) > cutoff {
            Some(Stop::Cpu)
        } else if sample.too_many_tasks {
            Some(Stop::Tasks)
        } else if disk_too && !self.job.folder_is_shared && self.holds_too_many_files() {
            Some(Stop::Files)
        } else {
            self.is_out_of_wall_time(self.cpu(sample.cpu)).then_some(Stop::Wall)
        }
    }

    fn is_out_of_wall_time(&mut self, cpu: Duration) -> bool {
        let wall = self.started.elapsed();
        let limit = self.job.limits.wall;
        if wall <= limit {
            return false;
        }
        let waited = self.tree.time_waiting_for_cpu();
        let over = wall.saturating_sub(waited) > limit || wall > limit * PATIENCE;
        // The kernel counts a wait only once it has ended, and never one for this supervisor. So a
        // run that has had little of a CPU, and wants one, may have waited for longer.
        let may_have_waited = || cpu <= limit / 2 && self.tree.wants_cpu();
        self.starved = over && (waited > wall / 4 || may_have_waited());
        over
    }

    fn holds_too_many_files(&self) -> bool {
        let entries = walkdir::WalkDir::new(&self.job.folder).into_iter().take(MAX_FILES + 1);
        let sizes = entries.map(|entry| {
            entry.and_then(|entry| entry.metadata()).map_or(0, |meta| meta.blocks() * 512)
        });
        let (count, bytes) = sizes.fold((0, 0), |(count, bytes), size| (count + 1, bytes + size));
        count > MAX_FILES || bytes + self.tree.deleted_file_bytes() > folder_limit(&self.job.limits)
    }

    /// Collects the children that have ended, and says whether any are left.
    fn reap(&mut self) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: rusage is plain integers, and wait4 writes only to the two locals it is given.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (libc::wait4(-1, &mut status, libc::WNOHANG | os::WAIT_FOR_ALL, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
            self.reaped_cpu += time(usage.ru_utime) + time(usage.ru_stime);
            self.peak = self.peak.max(usage.ru_maxrss as u64 * os::MAXRSS_UNIT);
            // A host's own end says nothing of the run that it has reported.
            let is_the_run = pid == self.pid && !self.is_reported;
            if is_the_run && libc::WIFEXITED(status) {
                self.exit = Some(Exit::Code(libc::WEXITSTATUS(status)));
            } else if is_the_run && libc::WIFSIGNALED(status) {
                self.exit = Some(Exit::Signal(libc::WTERMSIG(status)));
            }
        }
    }

    fn kill_all(&mut self) {
        self.platform.kill(-self.pid);
        while self.reap() {
            // Without seccomp, a process may have left the group.
            for orphan in self.tree.orphans() {
                self.platform.kill(orphan);
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}
