//! The seccomp filter: what Landlock does not cover.
//!
//! It is installed once, on the supervisor, and every program inherits it. The supervisor makes a
//! filtered call by putting a random pass in the sixth argument, which none of those calls uses.
//! The program is assembled here because the seccompiler crate has no user notifications.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long,
    sock_filter,
};

use crate::sandbox::spawn::checked;

/// The audit number of this architecture, if the filter knows it.
const ARCH: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(target_arch = "aarch64") {
    Some(0xc000_00b7)
} else {
    None
};

/// Calls too new for the libc crate. These have one number on every architecture.
pub const SYS_FCHMODAT2: c_long = 452;
const FIRST_UNREVIEWED: u32 = 463;

#[cfg(target_arch = "x86_64")]
pub const SYS_CHMOD: Option<c_long> = Some(libc::SYS_chmod);
#[cfg(not(target_arch = "x86_64"))]
pub const SYS_CHMOD: Option<c_long> = None;

#[cfg(target_arch = "x86_64")]
const OLD_METADATA_CALLS: &[c_long] =
    &[libc::SYS_chown, libc::SYS_lchown, libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const OLD_METADATA_CALLS: &[c_long] = &[];

const FORBIDDEN: &[&[c_long]] = &[
    // The network, and local services.
    &[libc::SYS_socket, libc::SYS_connect, libc::SYS_bind],
    // Leaving the process group, which is how a run is killed.
    &[libc::SYS_setsid, libc::SYS_setpgid],
    // Owners and attributes of files outside the run's folder.
    &[
        libc::SYS_fchown,
        libc::SYS_fchownat,
        libc::SYS_setxattr,
        libc::SYS_lsetxattr,
        libc::SYS_fsetxattr,
    ],
    &[libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr],
    OLD_METADATA_CALLS,
    // Memory and messages that outlive the run, or belong to others.
    &[libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_mq_open, libc::SYS_mq_unlink],
    &[libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl],
    &[libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop, libc::SYS_semctl],
    // The disk priority of the user's other processes.
    &[libc::SYS_ioprio_set],
    // The caller's keyrings.
    &[libc::SYS_keyctl, libc::SYS_add_key, libc::SYS_request_key],
    // Other processes' insides, where Landlock is missing.
    &[
        libc::SYS_ptrace,
        libc::SYS_process_vm_readv,
        libc::SYS_process_vm_writev,
        libc::SYS_pidfd_getfd,
    ],
    // Large parts of the kernel that no solution needs.
    &[
        libc::SYS_unshare,
        libc::SYS_setns,
        libc::SYS_bpf,
        libc::SYS_perf_event_open,
        libc::SYS_userfaultfd,
    ],
];

/// Calls that seem not to exist, so that libraries fall back on others: clone3 and io_uring hide
/// their arguments from a filter, and a memfd holds memory that no process is charged for.
const ABSENT: &[c_long] =
    &[libc::SYS_clone3, libc::SYS_io_uring_setup, libc::SYS_memfd_create, libc::SYS_memfd_secret];

/// Calls whose first argument is a process or a thread, which must be the run's own.
pub const AIMED: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

/// Typing into a terminal, and chattr through a descriptor that is only open for reading.
const FORBIDDEN_IOCTLS: &[u32] = &[libc::TIOCSTI as u32, libc::FS_IOC_SETFLAGS as u32, 0x401c_5820];

pub struct Filter {
    pub pass: u64,
    /// Where the calls arrive that the broker answers.
    pub listener: Option<OwnedFd>,
}

pub fn is_available() -> bool {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: the call reads the one integer it is given.
    ARCH.is_some()
        && unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &action) }
            == 0
}

impl Filter {
    pub fn install() -> io::Result<Self> {
        let pass = RandomState::new().hash_one(std::process::id());
        // Without SPEC_ALLOW, older kernels slow filtered programs down with a CPU mitigation.
        let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        match load(program(pass, true), flags | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER) {
            // SAFETY: with NEW_LISTENER the result is a new descriptor that nothing else owns.
            Ok(fd) => Ok(Self { pass, listener: Some(unsafe { OwnedFd::from_raw_fd(fd as i32) }) }),
            // Some containers already hold the one listener that a process can have.
            Err(_) => load(program(pass, false), flags).map(|_| Self { pass, listener: None }),
        }
    }
}

fn load(mut program: Vec<sock_filter>, flags: libc::c_ulong) -> io::Result<i64> {
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };
    // SAFETY: the kernel copies the instructions, which outlive the call.
    checked(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
    })
}

fn program(pass: u64, brokered: bool) -> Vec<sock_filter> {
    let allow = || vec![statement(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW)];
    let fail =
        |errno: i32| vec![statement(BPF_RET | BPF_K, libc::SECCOMP_RET_ERRNO | errno as u32)];
    let ask = || {
        if brokered {
            vec![statement(BPF_RET | BPF_K, libc::SECCOMP_RET_USER_NOTIF)]
        } else {
            fail(libc::EPERM)
        }
    };
    let field = |offset| vec![statement(BPF_LD | BPF_W | BPF_ABS, offset)];
    let argument = |index: u32| field(16 + 8 * index);
    let on_pass = [
        argument(5),
        when(
            BPF_JEQ,
            pass as u32,
            [field(60), when(BPF_JEQ, (pass >> 32) as u32, allow())].concat(),
        ),
    ]
    .concat();
    let or_allow = |index, tests: Vec<sock_filter>| [argument(index), tests, allow()].concat();
    let call = |number: c_long, body| when(BPF_JEQ, number as u32, body);

    let mut own = [field(0), when(BPF_JGE, FIRST_UNREVIEWED, fail(libc::ENOSYS))].concat();
    // tmpfile(3) insists on /tmp; the broker gives it a file in the run's folder.
    let nameless = (libc::O_TMPFILE & !libc::O_DIRECTORY) as u32;
    own.extend(call(
        libc::SYS_openat,
        or_allow(2, when(BPF_JSET, nameless, [on_pass.clone(), ask()].concat())),
    ));
    own.extend(call(
        libc::SYS_ioctl,
        or_allow(
            1,
            FORBIDDEN_IOCTLS
                .iter()
                .flat_map(|code| when(BPF_JEQ, *code, fail(libc::EPERM)))
                .collect(),
        ),
    ));
    own.extend(call(
        libc::SYS_clone,
        or_allow(0, when(BPF_JSET, libc::CLONE_NEWUSER as u32, fail(libc::EPERM))),
    ));
    // One end of a datagram pair can send to any local socket.
    own.extend(call(
        libc::SYS_socketpair,
        [argument(1), when(BPF_JSET, libc::SOCK_DGRAM as u32, fail(libc::EPERM)), allow()].concat(),
    ));
    // It would fill a disk faster than the supervisor samples.
    own.extend(call(libc::SYS_fallocate, fail(libc::EOPNOTSUPP)));
    own.extend(among(AIMED, [argument(0), when(BPF_JEQ, 0, allow()), ask()].concat()));
    // Anything but PRIO_PROCESS and 0 could reach every process of the user.
    let on_itself = when(BPF_JEQ, 0, [argument(1), when(BPF_JEQ, 0, allow())].concat());
    own.extend(call(libc::SYS_setpriority, [argument(0), on_itself, fail(libc::EPERM)].concat()));
    let modes: Vec<_> = [libc::SYS_fchmod, libc::SYS_fchmodat, SYS_FCHMODAT2, libc::SYS_utimensat]
        .into_iter()
        .chain(SYS_CHMOD)
        .collect();
    own.extend(among(&modes, [on_pass.clone(), ask()].concat()));
    own.extend(among(ABSENT, fail(libc::ENOSYS)));
    own.extend(among(&FORBIDDEN.concat(), [on_pass, fail(libc::EPERM)].concat()));

    // Another architecture's calls have other numbers, so none of them is allowed.
    let same_arch =
        sock_filter { jt: 1, ..statement(BPF_JMP | BPF_JEQ | BPF_K, ARCH.unwrap_or(0)) };
    [field(4), vec![same_arch], fail(libc::ENOSYS), own, allow()].concat()
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// Runs `body` if the loaded word passes `test` against `value`.
fn when(test: u32, value: u32, body: Vec<sock_filter>) -> Vec<sock_filter> {
    [vec![sock_filter { jf: body.len() as u8, ..statement(BPF_JMP | test | BPF_K, value) }], body]
        .concat()
}

/// Runs `body` if the loaded word is one of `numbers`, of which there is at least one.
fn among(numbers: &[c_long], body: Vec<sock_filter>) -> Vec<sock_filter> {
    let last = numbers.len() - 1;
    let jump = |(at, number): (usize, &c_long)| sock_filter {
        jt: (last - at) as u8,
        ..statement(BPF_JMP | BPF_JEQ | BPF_K, *number as u32)
    };
    numbers[..last]
        .iter()
        .enumerate()
        .map(jump)
        .chain(when(BPF_JEQ, numbers[last] as u32, body))
        .collect()
}
