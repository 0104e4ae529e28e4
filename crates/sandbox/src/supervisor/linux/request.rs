//! A system call that the seccomp filter has handed to the supervisor, and the answer to it.

use std::ffi::{OsString, c_void};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use crate::supervisor::spawn::checked;

/// The calling thread waits until this is answered.
pub struct Request<'a> {
    listener: BorrowedFd<'a>,
    notification: libc::seccomp_notif,
}

pub enum Answer {
    Return(i64),
    /// Let the kernel make the call. A second thread could swap a path meanwhile, so this is only
    /// for calls that Landlock guards, that have no path, or that can only change a timestamp.
    Proceed,
}

impl<'a> Request<'a> {
    /// Waits for the next one. It fails if the caller was interrupted or killed meanwhile.
    pub fn receive(listener: BorrowedFd<'a>) -> io::Result<Self> {
        // SAFETY: the notification is plain integers, which the kernel fills in.
        unsafe {
            let mut notification: libc::seccomp_notif = std::mem::zeroed();
            let receive = libc::SECCOMP_IOCTL_NOTIF_RECV;
            checked(libc::ioctl(listener.as_raw_fd(), receive, &mut notification))?;
            Ok(Self { listener, notification })
        }
    }

    /// The kernel numbers requests one after another.
    pub fn serial(&self) -> u64 {
        self.notification.id
    }

    pub fn thread(&self) -> i32 {
        self.notification.pid as i32
    }

    pub fn architecture(&self) -> u32 {
        self.notification.data.arch
    }

    pub fn number(&self) -> libc::c_long {
        self.notification.data.nr.into()
    }

    pub fn arguments(&self) -> [u64; 6] {
        self.notification.data.args
    }

    /// The path at `address` in the caller's memory.
    pub fn path_at(&self, address: u64) -> io::Result<PathBuf> {
        // A read that stays within a page cannot fail for running past the end of a mapping.
        const PIECE: u64 = 256;
        let mut bytes = Vec::new();
        while bytes.len() < libc::PATH_MAX as usize {
            let from = address.wrapping_add(bytes.len() as u64);
            let mut piece = [0u8; PIECE as usize];
            let length = (PIECE - from % PIECE) as usize;
            self.read_memory(from, &mut piece[..length])?;
            let end = memchr::memchr(0, &piece[..length]);
            bytes.extend(&piece[..end.unwrap_or(length)]);
            if end.is_some() {
                return Ok(OsString::from_vec(bytes).into());
            }
        }
        Err(io::Error::from_raw_os_error(libc::ENAMETOOLONG))
    }

    /// The quicker way is closed to a thread that is under the filter itself.
    fn read_memory(&self, from: u64, into: &mut [u8]) -> io::Result<()> {
        let ours = libc::iovec { iov_base: into.as_mut_ptr().cast(), iov_len: into.len() };
        let theirs = libc::iovec { iov_base: from as *mut c_void, iov_len: into.len() };
        // SAFETY: the kernel writes only within `into`, and checks the other side.
        if unsafe { libc::process_vm_readv(self.thread(), &ours, 1, &theirs, 1, 0) } >= 0 {
            return Ok(());
        }
        File::open(self.process_folder().join("mem"))?.read_exact_at(into, from)
    }

    pub fn write_memory(&self, to: u64, bytes: &[u8]) -> io::Result<()> {
        File::options().write(true).open(self.process_folder().join("mem"))?.write_all_at(bytes, to)
    }

    pub fn process_folder(&self) -> PathBuf {
        format!("/proc/{}", self.thread()).into()
    }

    /// The link in /proc to the caller's descriptor `fd`, or for `AT_FDCWD` to its working folder.
    pub fn descriptor_link(&self, fd: i32) -> PathBuf {
        let name = if fd == libc::AT_FDCWD { "cwd".into() } else { format!("fd/{fd}") };
        self.process_folder().join(name)
    }

    /// Gives the caller a copy of `file`, and returns its number there.
    pub fn hand_over(&self, file: &OwnedFd, open_flags: i32) -> io::Result<i64> {
        let gift = libc::seccomp_notif_addfd {
            id: self.notification.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: (open_flags & libc::O_CLOEXEC) as u32,
        };
        // SAFETY: the kernel reads `gift`, and copies the descriptor into the caller.
        checked(unsafe {
            libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &gift)
        })
    }

    pub fn answer(self, answer: io::Result<Answer>) {
        let mut reply = libc::seccomp_notif_resp { id: self.serial(), val: 0, error: 0, flags: 0 };
        match answer {
            Ok(Answer::Return(value)) => reply.val = value,
            Ok(Answer::Proceed) => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Err(error) => reply.error = -error.raw_os_error().unwrap_or(libc::EPERM),
        }
        // SAFETY: the kernel reads the reply. It fails only if the caller has died.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &reply) };
    }
}

/// Has the kernel switch straight between a caller and its supervisor, on one CPU. Before Linux 6.6
/// this fails, and requests are only slower.
pub fn answer_on_the_callers_cpu(listener: BorrowedFd<'_>) {
    const SYNC_WAKE_UP: libc::c_ulong = 1;
    // SAFETY: the call takes an integer only.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
}
