//! The two ways in which a supervisor's process comes about.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use parking_lot::Mutex;
use rustix::process::{Pid, WaitOptions, waitpid};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use crate::os;
use crate::supervisor::server;

static FIRST: Mutex<Option<Process>> = Mutex::new(None);

/// A supervisor that waits to be told its set-up, or has been. It ends when this is dropped.
#[derive(Debug)]
pub struct Process {
    pub socket: UnixStream,
    pid: Pid,
}

impl Process {
    /// The one that was forked at the start, or else judge's own executable, started again.
    pub fn new() -> io::Result<Self> {
        if let Some(first) = FIRST.lock().take() {
            return Ok(first);
        }
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = Command::new(os::own_executable()?);
        command.arg0("judge").arg(server::MARKER).env_clear();
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { socket, pid: Pid::from_child(&command.spawn()?) })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = rustix::io::retry_on_intr(|| waitpid(Some(self.pid), WaitOptions::empty()));
    }
}

/// Does all of judge's `work`, or serves if this process was started as a supervisor. It must be the
/// first thing in `main`, since it forks the first supervisor, which then needs no start of its own.
pub fn judge_or_supervise<T: Default>(work: impl FnOnce() -> T) -> T {
    if std::env::args_os().skip(1).eq([server::MARKER]) {
        server::serve();
        return T::default();
    }
    // On macOS, the system's libraries may not be used after a fork.
    if cfg!(target_os = "linux") {
        *FIRST.lock() = fork_supervisor().ok();
    }
    let result = work();
    FIRST.lock().take();
    result
}

fn fork_supervisor() -> io::Result<Process> {
    let (socket, theirs) = UnixStream::pair()?;
    // SAFETY: this process has only one thread so far, so its copy may do anything.
    match unsafe { libc::fork() } {
        0 => {
            let nothing = std::fs::File::options().write(true).open("/dev/null");
            let is_connected = nothing.is_ok_and(|nothing| {
                [dup2_stdin(&theirs), dup2_stdout(&nothing), dup2_stderr(&nothing)]
                    .iter()
                    .all(Result::is_ok)
            });
            if is_connected {
                server::serve();
            }
            // SAFETY: it ends the copy at once, whose descriptors the server has closed.
            unsafe { libc::_exit(0) }
        }
        pid => Ok(Process {
            socket,
            pid: Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?,
        }),
    }
}
