//! The judge's handle on a supervisor process.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};

use super::isolation::Isolation;
use super::protocol::{Captured, Job, Reply, Request, Setup, receive, send};
use super::{monitor, os, server};
use crate::error::{Error, FULL_DISK_REMEDY, OnFile, Result};
use crate::files::Blob;
use crate::model::{Measurement, Stop};

/// Says whether the work in hand is no longer wanted.
pub type Cancel<'a> = &'a (dyn Fn() -> bool + Sync);

#[derive(Debug)]
pub struct Finished {
    pub run: Measurement,
    pub stdout: Blob,
    /// The start and the end.
    pub stderr: Vec<u8>,
}

/// Runs one job at a time. Its process starts on first use.
#[derive(Debug)]
pub struct Supervisor {
    isolation: Isolation,
    spill: PathBuf,
    process: Option<Process>,
}

#[derive(Debug)]
struct Process {
    socket: UnixStream,
    child: Child,
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.child.wait();
    }
}

impl Supervisor {
    /// `spill` is where output goes that is too large for memory.
    pub fn new(isolation: Isolation, spill: PathBuf) -> Self {
        Self { isolation, spill, process: None }
    }

    /// A supervisor that only enforces limits, for trusted programs that need the network or home folder.
    pub fn unconfined(&self) -> Self {
        Self::new(Isolation::off(), self.spill.clone())
    }

    pub fn is_confined(&self) -> bool {
        self.isolation.confines()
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
                let (socket, theirs) = UnixStream::pair()?;
                let mut command = Command::new(os::own_executable()?);
                command
                    .arg0("judge")
                    .args(server::arguments(&Setup {
                        isolation: self.isolation,
                        observes: false,
                        spill: self.spill.clone().into(),
                    })?)
                    .env_clear();
                command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
                Process { socket, child: command.spawn()? }
            }
        };
        Ok(&self.process.insert(process).socket)
    }

    /// Runs `job` to its end. A cancelled run is an interrupt.
    pub fn run(&mut self, job: Job, stdin: &Blob, cancel: Cancel<'_>) -> Result<Finished> {
        let program = PathBuf::from(&job.argv[0]);
        self.request(&Request::Run(job), &[sealed_input(stdin)?.as_fd()])?;
        while !self.has_reply(Duration::from_millis(25))? {
            if cancel() {
                self.stop()?;
                break;
            }
        }
        let finished = self.finish(&program)?;
        if finished.run.stop == Some(Stop::Asked) {
            Err(Error::interrupted())
        } else {
            Ok(finished)
        }
    }

    /// Starts `job` on the given streams, and returns its process id.
    pub fn start(&mut self, job: Job, stdin: OwnedFd, stdout: OwnedFd) -> Result<i32> {
        let program = PathBuf::from(&job.argv[0]);
        self.request(&Request::Run(job), &[stdin.as_fd(), stdout.as_fd()])?;
        match self.reply(&program)? {
            Reply::Started(pid) => Ok(pid),
            _ => Err(self.lost(io::ErrorKind::InvalidData.into())),
        }
    }

    pub fn stop(&mut self) -> Result<()> {
        self.request(&Request::Stop, &[])
    }

    /// Waits up to `patience` for the run to end.
    pub fn has_reply(&mut self, patience: Duration) -> Result<bool> {
        Ok(monitor::poll(&mut [PollFd::new(self.socket()?, PollFlags::IN)], patience)? > 0)
    }

    /// Waits for the run of `program` to end.
    pub fn finish(&mut self, program: &Path) -> Result<Finished> {
        let Reply::Finished { run, stdout, stderr, .. } = self.reply(program)? else {
            return Err(self.lost(io::ErrorKind::InvalidData.into()));
        };
        let stdout = match stdout {
            Captured::Inline(bytes) => bytes.into(),
            Captured::Spilled => Blob::open(&self.spill).writing(&self.spill)?,
        };
        Ok(Finished { run, stdout, stderr })
    }

    /// Ends the process, and with it any run in progress.
    pub fn reset(&mut self) {
        self.process = None;
    }

    fn request(&mut self, request: &Request, fds: &[BorrowedFd<'_>]) -> Result<()> {
        self.socket()
            .and_then(|socket| send(socket, request, fds))
            .map_err(|error| self.lost(error))
    }

    fn reply(&mut self, program: &Path) -> Result<Reply> {
        match self.socket().and_then(receive).map_err(|error| self.lost(error))? {
            (Reply::Failed { step, errno }, _) => Err(failure(program, &step, errno)),
            (reply, _) => Ok(reply),
        }
    }

    fn lost(&mut self, error: io::Error) -> Error {
        self.reset();
        Error::judge(format!("lost the process that supervises runs: {error}"))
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
    Error::judge(format!("cannot run {}: {step}: {cause}", program.display())).remedy(remedy)
}

/// A private copy of `input` to be a run's stdin. It can be read, sought, mapped and reopened as
/// /dev/stdin, and it tells nothing of where the case is kept.
fn sealed_input(input: &Blob) -> io::Result<File> {
    let mut file = os::anonymous_file()?;
    input.write_to(&file)?;
    file.rewind()?;
    os::seal(&file);
    Ok(file)
}
