//! Linux: Landlock for files and signals, seccomp for the rest, and /proc for measurements.

mod broker;
mod confinement;
mod filter;
mod footprint;
mod rules;
mod tree;

use std::fs::File;
use std::io::{self, PipeReader};
use std::path::PathBuf;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

pub use confinement::Confinement;
pub use tree::{Tree, is_asleep};

use super::Isolation;

pub const WAIT_FOR_ALL: i32 = libc::__WALL;
pub const MAXRSS_UNIT: u64 = 1024;

pub fn probe() -> Isolation {
    Isolation { landlock: rules::version(), seccomp: filter::is_available() }
}

/// This path still works after the executable is replaced by an upgrade.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn anonymous_file() -> io::Result<File> {
    memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)
        .map(File::from)
        .or_else(|_| tempfile::tempfile())
}

/// Makes the file read-only for good. Failing that, a run can spoil only its own copy.
pub fn seal(file: &File) {
    let _ = fcntl_add_seals(
        file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    );
}

/// A pipe that stays narrow is only slower.
pub fn widen_pipe(pipe: &PipeReader) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

pub fn close_inherited() {
    // SAFETY: it runs before this process opens anything of its own.
    unsafe {
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
            (3..4096).for_each(|fd| _ = libc::close(fd));
        }
    }
}

pub fn physical_memory() -> u64 {
    static BYTES: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
        let machine = rustix::system::sysinfo();
        machine.totalram * u64::from(machine.mem_unit)
    });
    *BYTES
}
