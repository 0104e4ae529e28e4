//! Follows one run from its start until nothing of it is left.

use std::io::{self, Read};

use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, Signal, kill_process_group};
use walkdir::os::unix::MetadataExt;

use super::capture::Capture;
use super::platform::{self, Confinement, Tree};
use super::protocol::{Job, MAX_FILES, Reply, Request, folder_limit, receive};
use super::spawn::{Failure, Step};
use crate::model::{Exit, Measurement, Stop};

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

/// What the whole process tree uses at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub too_many_tasks: bool,
}

pub struct Watch<'a> {
    job: &'a Job,
    pid: i32,
    started: Instant,
    capture: Capture<'a>,
    buffer: &'a mut [u8],
    tree: Tree,
    exit: Option<Exit>,
    /// The CPU time of the processes that were reaped here.
    reaped_cpu: Duration,
    peak: u64,
    starved: bool,
}

impl<'a> Watch<'a> {
    pub fn new(
        job: &'a Job,
        pid: i32,
        started: Instant,
        capture: Capture<'a>,
        buffer: &'a mut [u8],
    ) -> Self {
        let tree = Tree::new(pid);
        Self {
            job,
            pid,
            started,
            capture,
            buffer,
            tree,
            exit: None,
            reaped_cpu: Duration::ZERO,
            peak: 0,
            starved: false,
        }
    }

    pub fn until_end(
        mut self,
        socket: &UnixStream,
        wake: &UnixStream,
        confinement: &Confinement,
    ) -> Result<Reply, Failure> {
        let stop = self.follow(socket, wake, confinement);
        let wall = self.started.elapsed();
        self.kill_all();
        let mut stop = stop?;
        self.capture.drain(self.buffer).step("saving its output")?;
        let exit = self.exit.unwrap_or(Exit::Signal(libc::SIGKILL));
        if exit == Exit::Signal(libc::SIGXFSZ) {
            stop = stop.or(Some(Stop::Files));
        }
        let run = Measurement {
            exit,
            stop,
            cpu: self.reaped_cpu.max(self.tree.cpu_seen()),
            wall,
            memory: self.peak,
            output: self.capture.output_size(),
            starved: self.starved,
            out_of_memory: false,
        };
        let (stdout, stderr) = self.capture.into_streams();
        Ok(Reply::Finished { run, stdout, stderr })
    }

    /// Returns when the main process has ended, or with the reason to end it.
    fn follow(
        &mut self,
        socket: &UnixStream,
        mut wake: &UnixStream,
        confinement: &Confinement,
    ) -> Result<Option<Stop>, Failure> {
        let (mut next_tick, mut next_drain, mut ticks) =
            (self.started + TICK, self.started + TICK, 0);
        loop {
            let now = Instant::now();
            let draining = now >= next_drain;
            let mut fds =
                vec![PollFd::new(socket, PollFlags::IN), PollFd::new(wake, PollFlags::IN)];
            fds.extend(
                confinement.requests().map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)),
            );
            let first_pipe = fds.len();
            fds.extend(
                self.capture
                    .open_pipes()
                    .filter(|_| draining)
                    .map(|pipe| PollFd::new(pipe, PollFlags::IN)),
            );
            let deadline = if draining { next_tick } else { next_tick.min(next_drain) };
            poll(&mut fds, deadline.saturating_duration_since(now)).step("waiting for it")?;
            let ready = |fds: &[PollFd<'_>]| fds.iter().any(|fd| !fd.revents().is_empty());
            let [asked, woken, requested, wrote] =
                [0..1, 1..2, 2..first_pipe, first_pipe..fds.len()].map(|at| ready(&fds[at]));

            if woken {
                let _ = wake.read(&mut [0; 512]);
                self.reap();
                if self.exit.is_some() {
                    return Ok(None);
                }
            }
            if asked {
                // A request to stop and a closed socket mean the same.
                let _ = receive::<Request>(socket);
                return Ok(Some(Stop::Asked));
            }
            if requested {
                confinement.answer_request(Path::new(&self.job.folder));
            }
            if wrote {
                self.capture.widen();
                if self.capture.drain(self.buffer).step("saving its output")? < SMALL_READ {
                    next_drain = Instant::now() + PIPE_REST;
                }
                if self.capture.output_size() > self.job.limits.output {
                    return Ok(Some(Stop::Output));
                }
            }
            if Instant::now() >= next_tick {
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
        if self.peak > self.job.limits.memory {
            Some(if self.tree.stack() > self.peak / 2 { Stop::Stack } else { Stop::Memory })
        } else if (sample.cpu + self.reaped_cpu).max(self.tree.cpu_seen()) > self.job.cpu_cutoff {
            Some(Stop::Cpu)
        } else if sample.too_many_tasks {
            Some(Stop::Tasks)
        } else if disk_too && !self.job.folder_is_shared && self.holds_too_many_files() {
            Some(Stop::Files)
        } else {
            self.is_out_of_wall_time().then_some(Stop::Wall)
        }
    }

    fn is_out_of_wall_time(&mut self) -> bool {
        let (wall, limit) = (self.started.elapsed(), self.job.limits.wall);
        if wall <= limit {
            return false;
        }
        let waited = self.tree.time_waiting_for_cpu();
        let over = wall.saturating_sub(waited) > limit || wall > limit * PATIENCE;
        self.starved = over && waited > wall / 4;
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
                (
                    libc::wait4(
                        -1,
                        &mut status,
                        libc::WNOHANG | platform::WAIT_FOR_ALL,
                        &mut usage,
                    ),
                    usage,
                )
            };
            if pid <= 0 {
                return pid == 0;
            }
            let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
            self.reaped_cpu += time(usage.ru_utime) + time(usage.ru_stime);
            self.peak = self.peak.max(usage.ru_maxrss as u64 * platform::MAXRSS_UNIT);
            if pid == self.pid && libc::WIFEXITED(status) {
                self.exit = Some(Exit::Code(libc::WEXITSTATUS(status)));
            } else if pid == self.pid && libc::WIFSIGNALED(status) {
                self.exit = Some(Exit::Signal(libc::WTERMSIG(status)));
            }
        }
    }

    fn kill_all(&mut self) {
        if let Some(group) = Pid::from_raw(self.pid) {
            // It fails only when the group is already empty.
            let _ = kill_process_group(group, Signal::KILL);
        }
        while self.reap() {
            // Without seccomp, a process may have left the group.
            self.tree.kill_children();
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}

/// Returns how many of `fds` are ready; none if a signal came first.
pub fn poll(fds: &mut [PollFd<'_>], patience: Duration) -> io::Result<usize> {
    let timeout = Timespec::try_from(patience).map_err(io::Error::other)?;
    match rustix::event::poll(fds, Some(&timeout)) {
        Err(rustix::io::Errno::INTR) => Ok(0),
        ready => Ok(ready?),
    }
}
