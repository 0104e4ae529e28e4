//! What is left on a system other than Linux: limits and a process group, with no isolation.
//!
//! Nothing is sampled, so memory is known only at the end, and a spin is ended by the kernel's
//! CPU limit or the wall limit.

use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::spawn::{Failure, Launch, Step, checked};
use super::watch::Sample;
use super::{Isolation, Job};

pub const WAIT_FOR_ALL: i32 = 0;
pub const MAXRSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

pub fn probe() -> Isolation {
    Isolation::OFF
}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn seal(_: &File) {}

pub fn widen_pipe(_: &PipeReader) {}

pub fn close_inherited() {
    for fd in 3..1024 {
        // SAFETY: it runs before this process opens anything of its own.
        unsafe { libc::close(fd) };
    }
}

pub fn physical_memory() -> u64 {
    // SAFETY: sysconf only reads a constant.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    pages as u64 * rustix::param::page_size() as u64
}

/// Whether a process is waiting for something other than a CPU; unknown here.
pub fn is_asleep(_: i32) -> Option<bool> {
    None
}

pub struct Confinement;

impl Confinement {
    pub fn enter(_: Isolation) -> Result<Self, Failure> {
        Ok(Self)
    }

    pub fn spawn(&mut self, _: &Job, launch: &Launch) -> Result<(i32, Instant), Failure> {
        let (mut reader, mut writer) = io::pipe().step("making pipes")?;
        let started = Instant::now();
        // SAFETY: the supervisor has one thread, and the child ends in exec or _exit.
        let pid = checked(unsafe { libc::fork() }).step("forking")? as i32;
        if pid == 0 {
            let failure =
                launch.become_program(|| rustix::process::setpgid(None, None).step("grouping it"));
            let _ = writer.write_all(&failure.errno.to_ne_bytes());
            // SAFETY: _exit runs none of the parent's clean-up.
            unsafe { libc::_exit(127) };
        }
        drop(writer);
        let mut errno = [0; 4];
        match reader.read_exact(&mut errno) {
            Ok(()) => Err(Failure { step: "starting it", errno: i32::from_ne_bytes(errno) }),
            Err(_) => Ok((pid, started)),
        }
    }

    pub fn requests(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    pub fn answer_request(&self, _: &Path) {}
}

pub struct Tree;

impl Tree {
    pub fn new(_: i32) -> Self {
        Self
    }

    pub fn sample(&mut self, _: u64, _: u64) -> Sample {
        Sample::default()
    }

    pub fn cpu_seen(&self) -> Duration {
        Duration::ZERO
    }

    pub fn stack(&self) -> u64 {
        0
    }

    pub fn time_waiting_for_cpu(&self) -> Duration {
        Duration::ZERO
    }

    pub fn deleted_file_bytes(&self) -> u64 {
        0
    }

    pub fn kill_children(&self) {}
}
