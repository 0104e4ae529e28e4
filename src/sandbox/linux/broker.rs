//! Answers the calls that are harmless inside a run and harmful outside it, which neither
//! Landlock nor a filter can tell apart: chmod, setting times, opening a nameless file, and
//! changing a process's limits or scheduling.

use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::process::Pid;

use super::filter::{AIMED, SYS_CHMOD};
use crate::sandbox::spawn::checked;

enum Answer {
    Return(i64),
    /// Let the kernel make the call. A second thread could swap the path meanwhile, so this is only
    /// for calls with no path, or that can do no more than change a timestamp.
    Proceed,
}

pub fn answer(listener: BorrowedFd<'_>, pass: u64, folder: &Path) {
    // SAFETY: the request is plain integers, which the kernel fills in.
    let (received, request) = unsafe {
        let mut request: libc::seccomp_notif = std::mem::zeroed();
        (libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request), request)
    };
    if received != 0 {
        return;
    }
    let mut reply = libc::seccomp_notif_resp { id: request.id, val: 0, error: 0, flags: 0 };
    match (Call { request, listener, pass, folder }).perform() {
        Ok(Answer::Return(value)) => reply.val = value,
        Ok(Answer::Proceed) => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
        Err(error) => reply.error = -error.raw_os_error().unwrap_or(libc::EPERM),
    }
    // SAFETY: the kernel reads the reply. It fails only if the caller has died.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &reply) };
}

struct Call<'a> {
    request: libc::seccomp_notif,
    listener: BorrowedFd<'a>,
    pass: u64,
    folder: &'a Path,
}

impl Call<'_> {
    fn perform(&self) -> io::Result<Answer> {
        let [first, second, third, ..] = self.request.data.args;
        match i64::from(self.request.data.nr) {
            number if AIMED.contains(&number) => self.within_run(first as i32),
            libc::SYS_openat => self.open_nameless(third as i32),
            libc::SYS_utimensat => self.target(first as i32, second).map(|_| Answer::Proceed),
            libc::SYS_fchmod => self.chmod(&self.target(first as i32, 0)?, second),
            number if Some(number) == SYS_CHMOD => {
                self.chmod(&self.target(libc::AT_FDCWD, first)?, second)
            }
            _ => self.chmod(&self.target(first as i32, second)?, third),
        }
    }

    fn within_run(&self, target: i32) -> io::Result<Answer> {
        let group = |pid: i32| rustix::process::getpgid(Pid::from_raw(pid.max(1)));
        let is_own = group(target)? == group(self.request.pid as i32)?;
        is_own.then_some(Answer::Proceed).ok_or(io::Error::from_raw_os_error(libc::EPERM))
    }

    /// The file that the caller means, pinned, if it lies in the run's folder.
    fn target(&self, base: i32, address: u64) -> io::Result<OwnedFd> {
        let process = PathBuf::from(format!("/proc/{}", self.request.pid));
        let mut path =
            process.join(if base == libc::AT_FDCWD { "cwd".into() } else { format!("fd/{base}") });
        if address != 0 {
            let mut bytes = [0; libc::PATH_MAX as usize];
            File::open(process.join("mem"))?.read_at(&mut bytes, address)?;
            let named = Path::new(OsStr::from_bytes(
                bytes.split(|byte| *byte == 0).next().unwrap_or_default(),
            ));
            match named.strip_prefix("/proc/self") {
                Ok(own) => path = process.join(own),
                Err(_) if named.as_os_str().is_empty() => {}
                Err(_) => path.push(named),
            }
        }
        let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let inside = fs::read_link(own_path(&file))?.starts_with(self.folder);
        inside.then_some(file).ok_or(io::Error::from_raw_os_error(libc::EPERM))
    }

    fn chmod(&self, file: &OwnedFd, mode: u64) -> io::Result<Answer> {
        let path = CString::new(own_path(file))?;
        // SAFETY: the path is a valid C string for the length of the call.
        let done = unsafe {
            libc::syscall(
                libc::SYS_fchmodat,
                libc::AT_FDCWD,
                path.as_ptr(),
                mode & 0o777,
                0,
                0,
                self.pass,
            )
        };
        checked(done).map(Answer::Return)
    }

    fn open_nameless(&self, flags: i32) -> io::Result<Answer> {
        let folder = CString::new(self.folder.as_os_str().as_bytes())?;
        let ours = libc::O_TMPFILE
            | libc::O_CLOEXEC
            | (flags & (libc::O_ACCMODE | libc::O_EXCL | libc::O_APPEND));
        // SAFETY: the path is a valid C string, and the new descriptor gets exactly one owner.
        let file = unsafe {
            let fd = checked(libc::syscall(
                libc::SYS_openat,
                libc::AT_FDCWD,
                folder.as_ptr(),
                ours,
                0o600,
                0,
                self.pass,
            ))?;
            OwnedFd::from_raw_fd(fd as i32)
        };
        let (srcfd, newfd_flags) = (file.as_raw_fd() as u32, (flags & libc::O_CLOEXEC) as u32);
        let gift = libc::seccomp_notif_addfd {
            id: self.request.id,
            flags: 0,
            srcfd,
            newfd: 0,
            newfd_flags,
        };
        // SAFETY: the kernel reads `gift`, and copies the descriptor into the caller.
        checked(unsafe {
            libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &gift)
        })
        .map(Answer::Return)
    }
}

fn own_path(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
