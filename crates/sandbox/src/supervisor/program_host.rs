//! The supervisor's side of a host: a process that has started already, and makes run after run.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IoSlice, PipeReader, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use judge_core::files::Sighting;
use judge_core::model::{Exit, Measurement};
use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::WaitOptions;

use crate::os::poll;
use crate::protocol::{HostKind, Hosting, Job, Reads};
use crate::supervisor::capture::Capture;
use crate::supervisor::platform::{Platform, ProcessTree};
use crate::supervisor::spawn::Launch;

const LONGEST_START: Duration = Duration::from_secs(10);

/// A JVM that has just started runs the same code up to this many times slower.
const COLD_JVM_FACTOR: u32 = 4;
/// The CPU time that all of a JVM's runs may take together.
const JVM_LIFE: Duration = Duration::from_secs(600);

pub struct Host {
    pub pid: i32,
    pub channel: UnixStream,
    /// What a cold run would have spent before its script began.
    start_cpu: Duration,
    start_memory: u64,
    start_reads: Option<Vec<Sighting>>,
    /// The smallest peak of any run.
    least_memory: u64,
    /// Its input and its two pipes, if the runs take place in it and not in forks.
    streams: Option<(File, Vec<PipeReader>)>,
}

/// How a run ended, as its host saw it.
pub struct Report {
    pub exit: Exit,
    pub cpu: Duration,
    pub memory: u64,
    /// The host knows of nothing that would have gone otherwise in a cold run.
    pub is_exact: bool,
}

impl Host {
    /// Starts the host's part of `job`'s command, on streams of the kinds that its runs will have.
    /// An error says why that failed.
    pub fn start(
        platform: &mut impl Platform,
        job: &Job,
        Hosting { kind, words }: Hosting,
        stdin: &File,
        spill: &Path,
    ) -> io::Result<Self> {
        let is_resident = kind == HostKind::Jvm;
        let cpu_cutoff = if is_resident { JVM_LIFE } else { job.cpu_cutoff };
        let job = Job { argv: job.argv[..words].into(), cpu_cutoff, ..job.clone() };
        let (channel, theirs) = UnixStream::pair()?;
        let (mut capture, stdout, stderr) = Capture::new(None, spill, 0)?;
        let pipes = capture.open_pipes().map(PipeReader::try_clone).collect::<io::Result<_>>()?;
        let streams = Some((stdin.try_clone()?, pipes)).filter(|_| is_resident);
        let launch =
            Launch::new(&job, &[stdin.as_fd(), stdout.as_fd(), stderr.as_fd(), theirs.as_fd()])?;
        let pid = platform
            .spawn(&job, &launch)
            .map_err(|failure| io::Error::from_raw_os_error(failure.errno))?
            .pid;
        drop(theirs);
        let mut host = Self {
            pid,
            channel,
            start_cpu: Duration::ZERO,
            start_memory: 0,
            start_reads: None,
            least_memory: u64::MAX,
            streams,
        };

        let first = host.first_report(platform);
        let is_silent = capture.drain(&mut [0; 4096]).is_ok_and(|length| length == 0);
        let reads = platform.take_evidence().reads;
        let Some(first) = first.filter(|_| is_silent && !matches!(reads, Reads::Disturbed)) else {
            host.end(platform);
            let said = String::from_utf8_lossy(&capture.into_streams().1).into_owned();
            return Err(io::Error::other(if said.is_empty() {
                "the program did not wait for a run".into()
            } else {
                said
            }));
        };
        let sample = platform.tree(pid).sample(0, u64::MAX);
        host.start_cpu = if is_resident { sample.cpu } else { first.cpu };
        host.start_memory = sample.memory;
        if let Reads::Seen(sightings) = reads {
            host.start_reads = Some(sightings);
        }
        Ok(host)
    }

    fn first_report(&self, platform: &impl Platform) -> Option<Report> {
        let deadline = Instant::now() + LONGEST_START;
        loop {
            let watched = [self.channel.as_fd()].into_iter().chain(platform.requests());
            let mut fds: Vec<_> =
                watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
            let ready = poll(&mut fds, deadline.checked_duration_since(Instant::now())?).ok()?;
            if !fds[0].revents().is_empty() {
                return self.report();
            }
            if ready > 0 {
                platform.answer_request();
            }
        }
    }

    /// Kills it and all that it started.
    pub fn end(self, platform: &impl Platform) {
        platform.kill(-self.pid);
        // Its orphans come to the supervisor too, which has no other children.
        while matches!(rustix::process::wait(WaitOptions::empty()), Ok(_) | Err(Errno::INTR)) {}
    }

    pub fn is_resident(&self) -> bool {
        self.streams.is_some()
    }

    /// Has it start a run with these further arguments.
    pub fn begin_run<'a>(
        &self,
        job: &Job,
        args: &[OsString],
        mut stdin: &File,
        spill: &'a Path,
    ) -> io::Result<Capture<'a>> {
        let mut request = b"R".to_vec();
        for arg in args {
            request.extend(arg.as_encoded_bytes().iter().chain(&[0]));
        }
        if let Some((own_input, pipes)) = &self.streams {
            let mut input = Vec::new();
            stdin.read_to_end(&mut input)?;
            own_input.write_all_at(&input, 0)?;
            own_input.set_len(input.len() as u64)?;
            (&self.channel).write_all(&request)?;
            return Capture::again(pipes, spill, job.limits.output);
        }
        let (capture, stdout, stderr) = Capture::new(None, spill, job.limits.output)?;
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&streams));
        rustix::io::retry_on_intr(|| {
            sendmsg(&self.channel, &[IoSlice::new(&request)], &mut control, SendFlags::empty())
        })?;
        Ok(capture)
    }

    /// `None` if it has gone, or says something else.
    pub fn report(&self) -> Option<Report> {
        let mut text = [0; 96];
        let length = (&self.channel).read(&mut text).ok()?;
        let numbers: Option<Vec<u64>> = str::from_utf8(&text[..length])
            .ok()?
            .split(' ')
            .map(|word| word.parse().ok())
            .collect();
        let [status, micros, kib, exact] = numbers?[..] else { return None };
        let status = ExitStatus::from_raw(status as i32);
        let exit = status.code().map(Exit::Code).or(status.signal().map(Exit::Signal))?;
        Some(Report {
            exit,
            cpu: Duration::from_micros(micros)
                * if self.is_resident() { COLD_JVM_FACTOR } else { 1 },
            memory: kib * 1024,
            is_exact: exact == 1,
        })
    }

    /// Adds to a run what its start cost, and what that read.
    pub fn add_start(&mut self, run: &mut Measurement, reads: &mut Reads) {
        run.cpu += self.start_cpu;
        run.wall += self.start_cpu;
        // A fork maps only the interpreter's code that it uses. The smallest run shows how much is missing.
        self.least_memory = self.least_memory.min(run.memory);
        run.memory += self.start_memory.saturating_sub(self.least_memory);
        match (&mut *reads, &self.start_reads) {
            (Reads::Seen(sightings), Some(start)) => sightings.extend_from_slice(start),
            (Reads::Seen(_), None) => *reads = Reads::Unobserved,
            _ => {}
        }
    }
}
