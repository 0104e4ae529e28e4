//! The judge's handle on a supervisor process.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_core::cancel::{Cancel, Cancelled};
use judge_core::error::{Error, FULL_DISK_REMEDY, OnFile, Result};
use judge_core::files::Blob;
use judge_core::model::{Attempt, Stop};
use rustix::event::{PollFd, PollFlags};

use super::birth::Process;
use super::runner::Finished;
use crate::os;
use crate::policy::Policy;
use crate::protocol::{Captured, HostKind, Job, Reply, Request, Setup, receive, send};
use crate::supervisor::platform::Activity;

/// Runs one job at a time. Its process starts on first use.
#[derive(Debug)]
pub struct Supervisor {
    pub setup: Setup,
    process: Option<Process>,
    /// The program of the last job.
    program: PathBuf,
    /// The one that its process has.
    policy: Option<Arc<Policy>>,
}

impl Supervisor {
    pub fn new(setup: Setup) -> Self {
        Self { setup, process: None, program: PathBuf::new(), policy: None }
    }

    /// Starts the process now, so that it gets ready while the judge does other things.
    pub fn warm_up(&mut self) {
        // A failure is met again, and reported, by the first job.
        let _ = self.socket();
    }

    fn socket(&mut self) -> io::Result<&UnixStream> {
        let process = match self.process.take() {
            Some(process) => process,
            None => {
                let process = Process::new()?;
                send(&process.socket, &self.setup, &[])?;
                process
            }
        };
        Ok(&self.process.insert(process).socket)
    }

    pub fn run(&mut self, job: &Job, stdin: &Blob, cancel: Cancel<'_>) -> Attempt<Finished> {
        // A JVM keeps the input that it starts with, and the supervisor refills that for each run.
        let is_kept =
            job.host.is_some() && job.hosting.is_some_and(|hosting| hosting.kind == HostKind::Jvm);
        let mut input =
            if is_kept { copy_of(stdin) } else { sealed_input(stdin) }.map_err(Error::from)?;
        self.submit(job, &[input.as_fd()])?;
        while !self.has_reply(Duration::from_millis(25))? {
            if cancel() {
                self.stop()?;
                break;
            }
        }
        let finished = Finished {
            ignored_stdin: input.stream_position().is_ok_and(|at| at == 0),
            ..self.finish()?
        };
        if finished.run.stop == Some(Stop::Asked) { Err(Cancelled.into()) } else { Ok(finished) }
    }

    /// Starts `job`, whose output is captured.
    pub fn begin(&mut self, job: &Job, stdin: &Blob) -> Result<()> {
        self.submit(job, &[sealed_input(stdin)?.as_fd()])
    }

    /// Starts `job` on the given streams, and returns its process id.
    pub fn start(&mut self, job: &Job, stdin: OwnedFd, stdout: OwnedFd) -> Result<i32> {
        self.submit(job, &[stdin.as_fd(), stdout.as_fd()])?;
        match self.reply()? {
            Reply::Started(pid) => Ok(pid),
            _ => Err(self.lost(io::ErrorKind::InvalidData.into())),
        }
    }

    fn submit(&mut self, job: &Job, streams: &[BorrowedFd<'_>]) -> Result<()> {
        self.program = PathBuf::from(&job.argv[0]);
        if self.policy.as_ref() != Some(&job.policy) {
            self.request(&Request::Policy(job.policy.clone()), &[])?;
            self.policy = Some(job.policy.clone());
        }
        self.request(&Request::Run(Cow::Borrowed(job)), streams)
    }

    pub fn activity(&self, pid: i32) -> Activity {
        self.setup.isolation.backend.activity(pid)
    }

    pub fn stop(&mut self) -> Result<()> {
        self.request(&Request::Stop, &[])
    }

    /// Waits up to `patience` for the run to end.
    pub fn has_reply(&mut self, patience: Duration) -> Result<bool> {
        Ok(os::poll(&mut [PollFd::new(self.socket()?, PollFlags::IN)], patience)? > 0)
    }

    /// Waits for the run to end.
    pub fn finish(&mut self) -> Attempt<Finished> {
        let Reply::Finished { run, stdout, stderr, reads } = self.reply()? else {
            return Err(self.lost(io::ErrorKind::InvalidData.into()).into());
        };
        let spill = Path::new(&self.setup.spill);
        let stdout = match stdout {
            Captured::Inline(bytes) => bytes.into(),
            Captured::Spilled => Blob::open(spill).writing(spill)?,
        };
        Ok(Finished { run, stdout, stderr, reads, ignored_stdin: false })
    }

    /// Ends the process, and with it any run in progress.
    pub fn reset(&mut self) {
        (self.process, self.policy) = (None, None);
    }

    fn request(&mut self, request: &Request<'_>, fds: &[BorrowedFd<'_>]) -> Result<()> {
        self.socket()
            .and_then(|socket| send(socket, request, fds))
            .map_err(|error| self.lost(error))
    }

    fn reply(&mut self) -> Result<Reply> {
        match self.socket().and_then(receive).map_err(|error| self.lost(error))? {
            (Reply::Failed { step, errno }, _) => Err(failure(&self.program, &step, errno)),
            (Reply::NotWarm(why), _) => Err(Error::judge(format!("no warm start: {}", why.trim()))),
            (reply, _) => Ok(reply),
        }
    }

    fn lost(&mut self, error: io::Error) -> Error {
        self.reset();
        Error::judge("lost the process that supervises runs")
            .caused_by(error)
            .remedy("run `judge doctor`")
    }
}

fn failure(program: &Path, step: &str, errno: i32) -> Error {
    let remedy = match errno {
        libc::ENOSPC | libc::EDQUOT | libc::EFBIG => FULL_DISK_REMEDY,
        libc::ENOEXEC => "give a script a #! line, or declare its language in judge.toml",
        libc::ENOENT => {
            "check that it exists, and the interpreter on its #! line too, with no CR at the line's end"
        }
        libc::EACCES => "make it executable, and add its interpreter's folder to `[sandbox] read`",
        _ => "run `judge doctor`, or try --sandbox off",
    };
    let cause = io::Error::from_raw_os_error(errno);
    Error::judge(format!("cannot run {}: {step}", program.display()))
        .caused_by(cause)
        .remedy(remedy)
}

/// A private copy of `input` to be a run's stdin. It can be read, sought, mapped and reopened as
/// /dev/stdin, and it tells nothing of where the case is kept.
fn sealed_input(input: &Blob) -> io::Result<File> {
    copy_of(input).inspect(os::seal)
}

fn copy_of(input: &Blob) -> io::Result<File> {
    let mut file = os::anonymous_file()?;
    input.write_to(&file)?;
    file.rewind()?;
    Ok(file)
}
