//! Small services that each Unix offers in its own way.

use std::fs::File;
use std::io::{self, PipeReader};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::event::{PollFd, Timespec};

/// The flag with which `wait4` also collects children that were cloned without SIGCHLD.
#[cfg(target_os = "linux")]
pub const WAIT_FOR_ALL: i32 = libc::__WALL;
#[cfg(not(target_os = "linux"))]
pub const WAIT_FOR_ALL: i32 = 0;

/// The bytes in a unit of `ru_maxrss`.
pub const MAXRSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

/// On Linux, this path still works after the executable is replaced by an upgrade.
pub fn own_executable() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

pub fn anonymous_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{MemfdFlags, memfd_create};

        if let Ok(file) = memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING) {
            return Ok(file.into());
        }
    }
    tempfile::tempfile()
}

/// Makes the file read-only for good. Failing that, a run can spoil only its own copy.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn seal(file: &File) {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{SealFlags, fcntl_add_seals};

        let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
        let _ = fcntl_add_seals(file, seals);
    }
}

/// A pipe that stays narrow is only slower.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn widen_pipe(pipe: &PipeReader) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// Closes every descriptor but the standard three. Call it before opening anything.
pub fn close_inherited() {
    #[cfg(target_os = "linux")]
    // SAFETY: nothing in this process owns a descriptor in that range yet.
    if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) } == 0 {
        return;
    }
    for fd in 3..4096 {
        // SAFETY: nothing in this process owns that descriptor yet.
        unsafe { libc::close(fd) };
    }
}

pub fn physical_memory() -> u64 {
    static BYTES: LazyLock<u64> = LazyLock::new(|| {
        // SAFETY: sysconf only reads a figure.
        let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
        pages as u64 * rustix::param::page_size() as u64
    });
    *BYTES
}

/// Blocks every signal in the calling thread.
#[cfg(target_os = "linux")]
pub fn block_signals() {
    set_signal_mask(libc::sigfillset);
}

/// Unblocks every signal in the calling thread. It does not allocate.
pub fn unblock_signals() {
    set_signal_mask(libc::sigemptyset);
}

fn set_signal_mask(initialise: unsafe extern "C" fn(*mut libc::sigset_t) -> libc::c_int) {
    // SAFETY: the set is initialised before it is read.
    unsafe {
        let mut signals = std::mem::zeroed();
        initialise(&mut signals);
        libc::pthread_sigmask(libc::SIG_SETMASK, &signals, std::ptr::null_mut());
    }
}

/// Returns how many of `fds` are ready; none if a signal came first.
pub fn poll(fds: &mut [PollFd<'_>], patience: Duration) -> io::Result<usize> {
    let timeout = Timespec::try_from(patience).map_err(io::Error::other)?;
    match rustix::event::poll(fds, Some(&timeout)) {
        Err(rustix::io::Errno::INTR) => Ok(0),
        ready => Ok(ready?),
    }
}
