//! The supervisor process: its start, and its loop over jobs.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustix::fs::Mode;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};

use super::capture::Capture;
use super::platform::Confinement;
use super::protocol::{Job, Reply, Request, receive, send};
use super::spawn::{Failure, Launch, Step};
use super::watch::Watch;
use super::{Isolation, platform};

const MARKER: &str = "--be-supervisor";

pub(super) fn arguments(isolation: Isolation, spill: &Path) -> [OsString; 4] {
    [
        MARKER.into(),
        isolation.landlock.to_string().into(),
        isolation.seccomp.to_string().into(),
        spill.into(),
    ]
}

/// If this process was started as a supervisor, serves until the judge goes, and returns true.
pub fn serve_if_asked() -> bool {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [marker, landlock, seccomp, spill] = arguments.as_slice() else { return false };
    if marker != MARKER {
        return false;
    }
    let isolation = Isolation {
        landlock: landlock.to_string_lossy().parse().unwrap_or(0),
        seccomp: seccomp == "true",
    };
    // SAFETY: the judge passes the socket as descriptor 0, and nothing else here uses stdin.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    let mut server = Server::new(isolation, spill.into());
    while let Ok((request, fds)) = receive(&socket) {
        let Request::Run(job) = request else { continue };
        let outcome = server
            .as_mut()
            .map_err(|failure| *failure)
            .and_then(|server| server.run(&socket, &job, fds));
        let reply = outcome
            .unwrap_or_else(|Failure { step, errno }| Reply::Failed { step: step.into(), errno });
        if send(&socket, &reply, &[]).is_err() {
            break;
        }
    }
    true
}

struct Server {
    confinement: Confinement,
    /// Readable after a child changes state.
    wake: UnixStream,
    spill: PathBuf,
    buffer: Vec<u8>,
}

impl Server {
    fn new(isolation: Isolation, spill: PathBuf) -> Result<Self, Failure> {
        // Out of the terminal's reach, limits hold while the judge is suspended.
        rustix::process::setsid().step("leaving the terminal")?;
        platform::close_inherited();
        let wake = reset_signals().step("setting up signals")?;
        rustix::process::umask(Mode::from_raw_mode(0o022));
        // A core limit of 1 also stops dumps that are piped to a program, which 0 does not.
        lower_limit(Resource::Core, 1);
        lower_limit(Resource::Nofile, 4096);
        Ok(Self {
            confinement: Confinement::enter(isolation)?,
            wake,
            spill,
            buffer: vec![0; 1 << 16],
        })
    }

    fn run(&mut self, socket: &UnixStream, job: &Job, fds: Vec<OwnedFd>) -> Result<Reply, Failure> {
        let mut fds = fds.into_iter();
        let stdin =
            fds.next().ok_or(io::Error::from_raw_os_error(libc::EBADF)).step("receiving stdin")?;
        let given = fds.next();
        let announce = given.is_some();
        let (capture, stdout, stderr) =
            Capture::new(given, &self.spill, job.limits.output).step("making pipes")?;
        let launch = Launch::new(job, [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()])
            .step("preparing the command")?;
        let (pid, started) = self.confinement.spawn(job, &launch)?;
        drop((stdin, stdout, stderr));
        if announce {
            // If the judge is gone, the watch finds out.
            let _ = send(socket, &Reply::Started(pid), &[]);
        }
        Watch::new(job, pid, started, capture, &mut self.buffer).until_end(
            socket,
            &self.wake,
            &self.confinement,
        )
    }
}

/// Leaves no signal ignored or blocked, since programs would inherit that, and handles instead the
/// ones that must not kill a supervisor. It ends when the judge does.
fn reset_signals() -> io::Result<UnixStream> {
    // SAFETY: restoring default dispositions and an empty mask is sound in a single-threaded
    // process. Numbers that are no signal are refused harmlessly.
    unsafe {
        for signal in 1..=64 {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
    for signal in [SIGPIPE, SIGXFSZ, SIGTERM, SIGINT, SIGHUP] {
        signal_hook::flag::register(signal, Arc::new(AtomicBool::new(false)))?;
    }
    let (wake, ring) = UnixStream::pair()?;
    wake.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(SIGCHLD, ring)?;
    Ok(wake)
}

/// Sets a limit for this process and its descendants, as far as the hard limit allows.
pub(super) fn lower_limit(resource: Resource, to: u64) {
    let to = Some(getrlimit(resource).maximum.map_or(to, |hard| hard.min(to)));
    // Lowering a limit cannot fail.
    let _ = setrlimit(resource, Rlimit { current: to, maximum: to });
}
