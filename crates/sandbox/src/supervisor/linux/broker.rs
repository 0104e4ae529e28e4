//! Answers the calls that are harmless inside a run and harmful outside it, which neither
//! Landlock nor a filter can tell apart: chmod, setting times, opening a nameless file, and
//! changing a process's limits or scheduling. It also notes when a run sends a signal.

use std::ffi::CString;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::{fs, io};

use rustix::fs::{Mode, OFlags};
use rustix::process::Pid;

use super::filter::{AIMED, NAMELESS, SIGNALLING, SYS_CHMOD, SYS_FCHMODAT2};
use super::request::{Answer, Request};
use crate::supervisor::spawn::checked;

/// What the broker knows of the run in progress.
#[derive(Default)]
pub struct Broker {
    /// Lets the supervisor's own calls through the filter.
    pub secret: u64,
    pub folder: PathBuf,
    pub sent_signal: bool,
}

fn refused<T>() -> io::Result<T> {
    Err(io::Error::from_raw_os_error(libc::EPERM))
}

impl Broker {
    pub fn perform(&mut self, request: &Request<'_>) -> io::Result<Answer> {
        let [first, second, third, ..] = request.arguments();
        let target = |base: u64, address| self.target(request, base as i32, address);
        match request.number() {
            number if AIMED.contains(&number) => within_run(request, first as i32),
            number if SIGNALLING.iter().any(|call| call.number == number) => {
                self.sent_signal = true;
                Ok(Answer::Proceed)
            }
            libc::SYS_openat if third as u32 & NAMELESS != 0 => {
                self.open_nameless(request, third as i32)
            }
            libc::SYS_utimensat => target(first, second).map(|_| Answer::Proceed),
            libc::SYS_fchmod => self.chmod(&target(first, 0)?, second),
            libc::SYS_fchmodat | SYS_FCHMODAT2 => self.chmod(&target(first, second)?, third),
            number if Some(number) == SYS_CHMOD => {
                self.chmod(&target(libc::AT_FDCWD as u64, first)?, second)
            }
            _ => Ok(Answer::Proceed),
        }
    }

    /// The file that the caller means, pinned, if it lies in the run's folder.
    fn target(&self, request: &Request<'_>, base: i32, address: u64) -> io::Result<OwnedFd> {
        let mut path = request.descriptor_link(base);
        if address != 0 {
            let named = request.path_at(address)?;
            match named.strip_prefix("/proc/self") {
                Ok(own) => path = request.process_folder().join(own),
                Err(_) if named.as_os_str().is_empty() => {}
                Err(_) => path.push(named),
            }
        }
        let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        if fs::read_link(own_path(&file))?.starts_with(&self.folder) { Ok(file) } else { refused() }
    }

    fn chmod(&self, file: &OwnedFd, mode: u64) -> io::Result<Answer> {
        let path = CString::new(own_path(file))?;
        let here = libc::AT_FDCWD;
        let mode = mode & 0o777;
        // SAFETY: the path is a valid C string for the length of the call.
        let done = unsafe {
            libc::syscall(libc::SYS_fchmodat, here, path.as_ptr(), mode, 0, 0, self.secret)
        };
        checked(done).map(Answer::Return)
    }

    /// tmpfile(3) empty_is_error on /tmp, and gets a file in the run's folder.
    fn open_nameless(&self, request: &Request<'_>, flags: i32) -> io::Result<Answer> {
        let folder = CString::new(self.folder.as_os_str().as_bytes())?;
        let kept = flags & (libc::O_ACCMODE | libc::O_EXCL | libc::O_APPEND);
        let here = libc::AT_FDCWD;
        let ours = libc::O_TMPFILE | libc::O_CLOEXEC | kept;
        // SAFETY: the path is a valid C string, and the new descriptor gets exactly one owner.
        let file = unsafe {
            let fd =
                libc::syscall(libc::SYS_openat, here, folder.as_ptr(), ours, 0o600, 0, self.secret);
            OwnedFd::from_raw_fd(checked(fd)? as i32)
        };
        request.hand_over(&file, flags).map(Answer::Return)
    }
}

fn within_run(request: &Request<'_>, target: i32) -> io::Result<Answer> {
    let group = |pid: i32| rustix::process::getpgid(Pid::from_raw(pid.max(1)));
    if group(target)? == group(request.thread())? { Ok(Answer::Proceed) } else { refused() }
}

fn own_path(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
