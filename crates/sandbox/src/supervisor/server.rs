//! The supervisor process: its start, and its loop over jobs.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use rustix::fs::{FlockOperation, Mode, flock};
use rustix::io::retry_on_intr;
use rustix::process::Resource;
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};

use super::capture::Capture;
use super::monitor::Monitor;
use super::platform::{Platform, Spawned};
use super::portable::Portable;
use super::program_host::Host;
use super::spawn::{Launch, SetupFailure, Step, lower_limit, raise_soft_limit};
use crate::isolation::Backend;
use crate::os;
use crate::protocol::{Hosting, Job, Reply, Request, Setup, receive, send};

pub const MARKER: &str = "--be-supervisor";

/// Serves until the judge goes.
pub fn serve() {
    // Out of the terminal's reach, limits hold while the judge is suspended. A new child cannot be refused this.
    let _ = rustix::process::setsid();
    os::close_inherited();
    let wake = reset_signals().step("setting up signals");
    // SAFETY: the judge passes the socket as descriptor 0, and nothing else here uses stdin.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    let Ok((setup, _)) = receive::<Setup>(&socket) else { return };
    match setup.isolation.backend {
        #[cfg(target_os = "linux")]
        Backend::Linux => {
            serve_jobs(&socket, Server::new(&setup, wake, super::linux::Linux::enter))
        }
        Backend::Portable => serve_jobs(&socket, Server::new(&setup, wake, |_| Ok(Portable))),
    }
}

/// A server that could not be set up says so in reply to each job.
fn serve_jobs<P: Platform>(socket: &UnixStream, mut server: Result<Server<P>, SetupFailure>) {
    let mut policy = Arc::default();
    while let Ok((request, fds)) = receive(socket) {
        let job = match request {
            Request::Run(job) => Job { policy: Arc::clone(&policy), ..job.into_owned() },
            Request::Policy(new) => {
                policy = new;
                continue;
            }
            Request::Stop => continue,
        };
        let outcome = match &mut server {
            Ok(server) => server.run(socket, &job, fds),
            Err(failure) => Err(*failure),
        };
        let reply = outcome.unwrap_or_else(|failure| Reply::Failed {
            step: failure.step.into(),
            errno: failure.errno,
        });
        if send(socket, &reply, &[]).is_err() {
            break;
        }
    }
}

struct Server<P> {
    platform: P,
    /// Readable after a child changes state.
    wake: UnixStream,
    spill: PathBuf,
    buffer: Vec<u8>,
    /// A supervisor that has one gets only the jobs of its program.
    host: Option<Host>,
}

impl<P: Platform> Server<P> {
    fn new(
        setup: &Setup,
        wake: Result<UnixStream, SetupFailure>,
        enter: fn(&Setup) -> Result<P, SetupFailure>,
    ) -> Result<Self, SetupFailure> {
        let wake = wake?;
        rustix::process::umask(Mode::from_raw_mode(0o022));
        // A core limit of 1 also stops dumps that are piped to a program, which 0 does not.
        lower_limit(Resource::Core, 1);
        lower_limit(Resource::Nofile, crate::host::inherited::AMPLE);
        for resource in [Resource::As, Resource::Data, Resource::Fsize, Resource::Cpu] {
            raise_soft_limit(resource);
        }
        let spill = setup.spill.clone().into();
        Ok(Self { platform: enter(setup)?, wake, spill, buffer: vec![0; 1 << 16], host: None })
    }

    fn run(
        &mut self,
        socket: &UnixStream,
        job: &Job,
        fds: Vec<OwnedFd>,
    ) -> Result<Reply, SetupFailure> {
        let mut fds = fds.into_iter();
        let stdin =
            fds.next().ok_or(io::Error::from_raw_os_error(libc::EBADF)).step("receiving stdin")?;
        if let Some(hosting) = job.hosting.filter(|_| job.host.is_some()) {
            return self.run_warm(socket, job, hosting, stdin.into());
        }
        let given = fds.next();
        let announce = given.is_some();
        let (capture, stdout, stderr) =
            Capture::new(given, &self.spill, job.limits.output).step("making pipes")?;
        let launch = Launch::new(job, &[stdin.as_fd(), stdout.as_fd(), stderr.as_fd()])
            .step("preparing the command")?;
        let turn = wait_for_turn(job)?;
        let spawned = self.platform.spawn(job, &launch)?;
        drop((stdin, stdout, stderr));
        if announce {
            // If the judge is gone, the monitor finds out.
            let _ = send(socket, &Reply::Started(spawned.pid), &[]);
        }
        Monitor::new(&self.platform, job, &spawned, capture, &mut self.buffer)
            .holding(turn)
            .until_end(socket, &self.wake)
    }

    fn run_warm(
        &mut self,
        socket: &UnixStream,
        job: &Job,
        hosting: Hosting,
        stdin: File,
    ) -> Result<Reply, SetupFailure> {
        let _turn = wait_for_turn(job)?;
        let started = self
            .host
            .take()
            .map_or_else(|| Host::start(&mut self.platform, job, hosting, &stdin, &self.spill), Ok);
        let mut host = match started {
            Ok(host) => host,
            Err(why) => return Ok(Reply::NotWarm(why.to_string())),
        };
        let capture = match host.begin_run(job, &job.argv[hosting.words..], &stdin, &self.spill) {
            Ok(capture) => capture,
            Err(why) => {
                host.end(&self.platform);
                return Ok(Reply::NotWarm(why.to_string()));
            }
        };
        let spawned = Spawned { pid: host.pid, at: Instant::now() };
        let mut reply = Monitor::new(&self.platform, job, &spawned, capture, &mut self.buffer)
            .hosted(&host)
            .until_end(socket, &self.wake)?;
        if let Reply::Finished { run, reads, .. } = &mut reply
            && run.stop.is_none()
        {
            host.add_start(run, reads);
            // A JVM does not shrink again, and no run would stand in one that is this large.
            if host.is_resident() && !job.limits.has_memory_to_spare(run.memory) {
                host.end(&self.platform);
            } else {
                self.host = Some(host);
            }
        }
        Ok(reply)
    }
}

/// The turn ends when the file is closed.
fn wait_for_turn(job: &Job) -> Result<Option<File>, SetupFailure> {
    let locked = |path| {
        let file = File::open(path)?;
        retry_on_intr(|| flock(&file, FlockOperation::LockExclusive))?;
        io::Result::Ok(file)
    };
    job.turn.as_ref().map(locked).transpose().step("waiting for its turn")
}

/// Leaves no signal ignored or blocked, since programs would inherit that, and handles instead the
/// ones that must not kill a supervisor. It ends when the judge does.
fn reset_signals() -> io::Result<UnixStream> {
    for signal in 1..=64 {
        // SAFETY: restoring a default disposition is sound in a single-threaded process. Numbers
        // that are no signal are refused harmlessly.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    os::unblock_signals();
    for signal in [SIGPIPE, SIGXFSZ, SIGTERM, SIGINT, SIGHUP] {
        signal_hook::flag::register(signal, Arc::new(AtomicBool::new(false)))?;
    }
    let (wake, ring) = UnixStream::pair()?;
    wake.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(SIGCHLD, ring)?;
    Ok(wake)
}
