//! The messages between the judge and a supervisor: a length, then the value, with any descriptors
//! attached to the first byte.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_core::files::{Digest, Hash, Sighting, without_dots};
use judge_core::model::{Limits, MIB, Measurement};
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::isolation::Isolation;
use crate::policy::Policy;

pub const MAX_PROCESSES: usize = 256;
pub const MAX_THREADS: usize = 2048;
pub const MAX_FILES: usize = 10_000;
const LONGEST_ARGUMENTS: usize = 4096;

/// The signals that people and systems send to end a program, and that no fault in it raises.
pub const OUTSIDE_SIGNALS: [i32; 5] =
    [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGKILL, libc::SIGTERM];

/// How a supervisor is to work. It is the first message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub isolation: Isolation,
    /// It notes the paths that each run asks about.
    pub observes: bool,
    /// Where output goes that is too large for memory.
    pub spill: OsString,
}

/// One program to run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The first word is the program's absolute path.
    pub argv: Vec<OsString>,
    /// `NAME=value` pairs; nothing else is inherited.
    pub env: Vec<OsString>,
    /// The working folder, and the only one that it may write to.
    pub folder: OsString,
    /// It is long and seldom changes, so it is sent apart.
    #[serde(skip)]
    pub policy: Arc<Policy>,
    pub limits: Limits,
    /// It starts here, if not in `folder`.
    pub start: Option<OsString>,
    /// If it asks for a path that [may mean](may_mean) one of these, it gets the file of `folder` that is named beside it.
    pub redirects: Vec<(OsString, String)>,
    /// It is killed at this CPU time, past the limit, so that a near miss is measured.
    pub cpu_cutoff: Duration,
    /// The most that its stack may hold.
    pub stack: u64,
    /// The largest file it may write.
    pub file_limit: u64,
    /// The folder is the user's own, so what it holds is not counted against the run.
    pub folder_is_shared: bool,
    /// What it prints on stderr counts towards its output.
    pub counts_stderr: bool,
    /// How it can start warm, if it can.
    pub hosting: Option<Hosting>,
    /// It is to be run by the host that has this key.
    pub(super) host: Option<Hash>,
    /// It starts only when it can lock this file, and holds the lock while it runs.
    pub(super) turn: Option<OsString>,
    /// It runs under limits but outside the sandbox.
    #[serde(skip)]
    pub is_trusted: bool,
    #[serde(skip)]
    pub(super) is_observed: bool,
    /// Its executable asks for its own stack, whatever the limit on stacks is.
    #[serde(skip)]
    pub has_own_stack: bool,
    /// Files in the cache without which it cannot work.
    #[serde(skip)]
    pub needs: Arc<[PathBuf]>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hosting {
    pub kind: HostKind,
    /// So many words of `argv` start the host. The rest are one run's arguments.
    pub words: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum HostKind {
    /// An interpreter that forks before it reads the script.
    Python,
    /// A program that forks before any code of its own has run.
    Native,
    /// A JVM that loads the program afresh for each run.
    Jvm,
}

impl Job {
    pub fn new(
        argv: Vec<OsString>,
        env: Vec<OsString>,
        folder: &Path,
        policy: Arc<Policy>,
        limits: Limits,
    ) -> Self {
        let cpu_cutoff = limits.cpu.mul_f64(1.2) + Duration::from_millis(20);
        Self {
            argv,
            env,
            folder: folder.into(),
            policy,
            limits,
            cpu_cutoff,
            // With room to spare, endless recursion always meets the memory limit first.
            stack: limits.memory + 64 * MIB,
            file_limit: folder_limit(&limits),
            folder_is_shared: false,
            start: None,
            redirects: Vec::new(),
            counts_stderr: false,
            hosting: None,
            host: None,
            turn: None,
            is_trusted: false,
            has_own_stack: false,
            is_observed: false,
            needs: Arc::default(),
        }
    }

    /// Makes it a request to the JVM that its command starts, which stays for the next such job.
    /// `None` if `arguments` are too long for that.
    pub fn sent_to_jvm(mut self, arguments: Vec<OsString>) -> Option<Self> {
        self.hosting = Some(Hosting { kind: HostKind::Jvm, words: self.argv.len() });
        self.host =
            Some(Digest::hash(&(&self.argv, &self.env, &self.folder, &self.policy, self.limits)));
        self.argv.extend(arguments);
        self.fits_a_request().then_some(self)
    }

    /// A host reads a run's arguments in one piece.
    pub(super) fn fits_a_request(&self) -> bool {
        let arguments = &self.argv[self.hosting.map_or(0, |hosting| hosting.words)..];
        arguments.iter().map(|word| word.len() + 1).sum::<usize>() <= LONGEST_ARGUMENTS
    }
}

/// Whether a run in `folder` that asks for the path `asked` may mean `file`. It does not run where its
/// author ran it, so `../data/1.txt` is any file whose path ends in `data/1.txt`.
pub fn may_mean(asked: &Path, file: &Path, folder: &Path) -> bool {
    if asked.file_name() != file.file_name() {
        return false;
    }
    let plain = without_dots(asked);
    let ending = folder.ancestors().find_map(|above| plain.strip_prefix(above).ok());
    plain == file
        || ending.is_some_and(|ending| file.ends_with(ending))
        || asked.canonicalize().is_ok_and(|real| real == file)
}

/// The most that a run's files may hold together.
pub fn folder_limit(limits: &Limits) -> u64 {
    (2 * limits.output).max(256 * MIB)
}

#[derive(Debug, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "only one request exists at a time")]
pub enum Request<'a> {
    /// Comes with the descriptor for stdin. If one for stdout follows, stdout is not captured, and
    /// `Started` is sent.
    Run(Cow<'a, Job>),
    /// For the jobs from now on.
    Policy(Arc<Policy>),
    /// Ends the run in progress, if there still is one.
    Stop,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Started(i32),
    Finished {
        run: Measurement,
        stdout: Captured,
        stderr: Vec<u8>,
        reads: Reads,
    },
    Failed {
        step: String,
        errno: i32,
    },
    /// No host could fork the run, for this reason.
    NotWarm(String),
}

/// The paths that a run asked about.
#[derive(Debug, Default, Serialize, Deserialize)]
pub enum Reads {
    /// Nobody asked, or this system cannot tell.
    #[default]
    Unobserved,
    Seen(Vec<Sighting>),
    /// Observing it may have changed how it ran, so the run proves nothing.
    Disturbed,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Captured {
    Inline(Vec<u8>),
    /// In the supervisor's spill file.
    Spilled,
}

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    fds: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = u32::try_from(frame.len() - 4).map_err(io::Error::other)?;
    frame[..4].copy_from_slice(&length.to_ne_bytes());
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(fds));
    }
    let sent = retry_on_intr(|| {
        sendmsg(socket, &[IoSlice::new(&frame)], &mut control, SendFlags::empty())
    })?;
    socket.write_all(&frame[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let got = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut control, RecvFlags::empty())
    })?;
    let mut fds = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            fds.extend(received);
        }
    }
    fds.iter().try_for_each(|fd| fcntl_setfd(fd, FdFlags::CLOEXEC))?;
    socket.read_exact(&mut length[got.bytes..])?;
    let mut frame = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut frame)?;
    Ok((postcard::from_bytes(&frame).map_err(io::Error::other)?, fds))
}
