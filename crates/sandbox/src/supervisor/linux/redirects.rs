//! Gives a run a file of its own folder in place of one that it asks for elsewhere.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use super::request::{Answer, Request};
use crate::protocol::{Job, may_mean};
use crate::supervisor::spawn::checked;

/// It holds a `stat` as well as a `statx`.
const STATUS_BYTES: usize = 256;

/// What a call wants of a file.
#[derive(Clone, Copy)]
pub enum Wish {
    Open { flags: i32 },
    Exists,
    Stat { into: u64 },
    Statx { mask: u64, into: u64 },
}

#[derive(Default)]
pub struct Redirects {
    folder: PathBuf,
    files: Vec<(PathBuf, PathBuf)>,
}

impl Redirects {
    pub fn of(job: &Job) -> Self {
        let folder = PathBuf::from(&job.folder);
        let files = job.redirects.iter().map(|(file, copy)| (file.into(), folder.join(copy)));
        Self { files: files.collect(), folder }
    }

    /// `None` if the run is to get `path` itself.
    pub fn answer(
        &self,
        request: &Request<'_>,
        path: &Path,
        wish: Wish,
    ) -> Option<io::Result<Answer>> {
        let (_, copy) = self.files.iter().find(|(file, _)| may_mean(path, file, &self.folder))?;
        if path.canonicalize().is_ok_and(|real| real.starts_with(&self.folder)) {
            return None;
        }
        // The run may have put a link to the answer there, or a FIFO.
        let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let opened = rustix::fs::open(copy, flags, Mode::empty()).map_err(Into::into);
        Some(opened.and_then(|file| grant(request, &file, wish)).map(Answer::Return))
    }
}

/// Returns what the call is to return.
fn grant(request: &Request<'_>, file: &OwnedFd, wish: Wish) -> io::Result<i64> {
    let mut status = [0u8; STATUS_BYTES];
    let (fd, buffer) = (file.as_raw_fd(), status.as_mut_ptr());
    let (into, length) = match wish {
        Wish::Open { flags } => return request.hand_over(file, flags),
        Wish::Exists => return Ok(0),
        Wish::Stat { into } => {
            // SAFETY: the kernel writes one `stat` into the buffer, which is larger.
            checked(unsafe { libc::syscall(libc::SYS_fstat, fd, buffer) })?;
            (into, size_of::<libc::stat>())
        }
        Wish::Statx { mask, into } => {
            let (name, flags) = (c"".as_ptr(), libc::AT_EMPTY_PATH);
            // SAFETY: the kernel reads the empty name, and writes one `statx` into the buffer.
            checked(unsafe { libc::syscall(libc::SYS_statx, fd, name, flags, mask, buffer) })?;
            (into, STATUS_BYTES)
        }
    };
    request.write_memory(into, &status[..length]).map(|()| 0)
}
