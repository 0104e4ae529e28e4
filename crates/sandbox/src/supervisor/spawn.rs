//! The steps between a new process and the program's first instruction.

use std::ffi::{CString, OsString, c_char};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::ffi::OsStrExt;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::os;
use crate::protocol::Job;

/// The step at which the sandbox failed. It is plain data, so a child can report it without allocating.
#[derive(Clone, Copy, Debug)]
pub struct SetupFailure {
    pub step: &'static str,
    pub errno: i32,
}

pub trait Step<T> {
    fn step(self, step: &'static str) -> Result<T, SetupFailure>;
}

impl<T, E: Into<io::Error>> Step<T> for Result<T, E> {
    fn step(self, step: &'static str) -> Result<T, SetupFailure> {
        self.map_err(|error| SetupFailure {
            step,
            errno: error.into().raw_os_error().unwrap_or(libc::EINVAL),
        })
    }
}

/// The result of a C function that returns -1 and sets errno.
pub fn checked(returned: impl Into<i64>) -> io::Result<i64> {
    Some(returned.into()).filter(|value| *value != -1).ok_or_else(io::Error::last_os_error)
}

/// Sets a limit for this process and its descendants, as far as the hard limit allows.
pub fn lower_limit(resource: Resource, to: u64) {
    let to = Some(getrlimit(resource).maximum.map_or(to, |hard| hard.min(to)));
    // Lowering a limit cannot fail.
    let _ = setrlimit(resource, Rlimit { current: to, maximum: to });
}

/// Lifts a limit that the caller's shell set, as far as the hard limit allows.
pub fn raise_soft_limit(resource: Resource) {
    let limit = getrlimit(resource);
    if limit.current != limit.maximum {
        let _ = setrlimit(resource, Rlimit { current: limit.maximum, ..limit });
    }
}

/// Strings as `execve` takes them.
struct Strings {
    _owned: Vec<CString>,
    pointers: Vec<*const c_char>,
}

impl Strings {
    fn new(words: &[OsString]) -> io::Result<Self> {
        let owned: Vec<_> =
            words.iter().map(|word| CString::new(word.as_bytes())).collect::<Result<_, _>>()?;
        let pointers = owned.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(Self { _owned: owned, pointers })
    }
}

/// Everything the child needs, prepared before it exists.
pub struct Launch {
    argv: Strings,
    env: Strings,
    folder: CString,
    /// These become its descriptors, from 0.
    streams: Vec<RawFd>,
    limits: [(Resource, Rlimit); 3],
}

impl Launch {
    pub fn new(job: &Job, streams: &[BorrowedFd<'_>]) -> io::Result<Self> {
        let limit = |resource, wanted: u64, fixed: bool| {
            let hard = getrlimit(resource).maximum;
            let current = Some(hard.map_or(wanted, |hard| hard.min(wanted)));
            (resource, Rlimit { current, maximum: if fixed { current } else { hard } })
        };
        // This is also what every new thread reserves, so it must be something the machine can grant.
        let stack = job.stack.min(os::physical_memory() / 2);
        Ok(Self {
            argv: Strings::new(&job.argv)?,
            env: Strings::new(&job.env)?,
            folder: CString::new(job.start.as_ref().unwrap_or(&job.folder).as_bytes())?,
            streams: streams.iter().map(AsRawFd::as_raw_fd).collect(),
            limits: [
                limit(Resource::Stack, stack, false),
                limit(Resource::Fsize, job.file_limit, true),
                // Only a backstop, for when the supervisor itself is killed.
                limit(Resource::Cpu, job.cpu_cutoff.as_secs() + 2, true),
            ],
        })
    }

    /// Turns the calling child into the program. It returns only on failure, and never allocates.
    pub fn become_program(
        &self,
        confine: impl FnOnce() -> Result<(), SetupFailure>,
    ) -> SetupFailure {
        let steps = || {
            for (target, fd) in (0..).zip(self.streams.iter().copied()) {
                // SAFETY: the descriptors are open, and this child's table is its own.
                checked(unsafe { libc::dup2(fd, target) }).step("connecting its streams")?;
            }
            rustix::process::chdir(self.folder.as_c_str()).step("entering its folder")?;
            for (resource, limit) in self.limits {
                setrlimit(resource, limit).step("setting its limits")?;
            }
            confine()?;
            let argv = &self.argv.pointers;
            let env = &self.env.pointers;
            // SAFETY: both arrays end in null, and point to strings that `self` keeps alive.
            checked(unsafe { libc::execve(argv[0], argv.as_ptr(), env.as_ptr()) })
                .step("starting it")
        };
        steps().err().unwrap_or(SetupFailure { step: "starting it", errno: libc::EINVAL })
    }
}
