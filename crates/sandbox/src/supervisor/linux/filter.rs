//! The seccomp filter: what Landlock does not cover.
//!
//! It is installed once, on the supervisor, and every program inherits it. The supervisor makes a
//! filtered call by putting a random secret in the sixth argument, which none of those calls uses.
//! The program is assembled here because the seccompiler crate has no user notifications.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long,
    sock_filter,
};

use crate::protocol::OUTSIDE_SIGNALS;
use crate::supervisor::spawn::checked;

/// The audit number of this architecture, if the filter knows it.
pub const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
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

/// The flag that tells `O_TMPFILE` from `O_DIRECTORY`.
pub const NAMELESS: u32 = (libc::O_TMPFILE & !libc::O_DIRECTORY) as u32;

/// A call, and the index of one of its arguments.
pub struct CallArgument {
    pub number: c_long,
    index: u32,
}

/// The calls that send a signal, with the argument that says which.
pub const SIGNALLING: [CallArgument; 3] = [
    CallArgument { number: libc::SYS_kill, index: 1 },
    CallArgument { number: libc::SYS_tkill, index: 1 },
    CallArgument { number: libc::SYS_tgkill, index: 2 },
];

/// The calls that ask about a path. The next two lists have the rest.
const PATH_CALLS: &[c_long] = &[
    libc::SYS_openat,
    libc::SYS_openat2,
    libc::SYS_faccessat,
    libc::SYS_faccessat2,
    libc::SYS_readlinkat,
    libc::SYS_execve,
    libc::SYS_execveat,
    libc::SYS_chdir,
    libc::SYS_getdents64,
];

#[cfg(target_arch = "x86_64")]
const OLD_PATH_CALLS: &[c_long] = &[
    libc::SYS_open,
    libc::SYS_stat,
    libc::SYS_lstat,
    libc::SYS_access,
    libc::SYS_readlink,
    libc::SYS_getdents,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_PATH_CALLS: &[c_long] = &[];

/// These are about an open file, and no path, if their flags have `AT_EMPTY_PATH`.
const STAT_CALLS: [CallArgument; 2] = [
    CallArgument { number: libc::SYS_newfstatat, index: 3 },
    CallArgument { number: libc::SYS_statx, index: 2 },
];

/// What a filter is to do.
#[derive(Clone, Copy)]
pub struct Filter {
    pub secret: u64,
    /// It refuses what a program must not do.
    pub confines: bool,
    /// It hands every call about a path to the supervisor.
    pub observes: bool,
}

type Code = Vec<sock_filter>;

pub fn is_available() -> bool {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: the call reads the one integer it is given.
    ARCHITECTURE.is_some()
        && unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &action) }
            == 0
}

/// Whether a filter can hand calls over. It is tried on a thread of its own, with which it ends.
pub fn can_listen() -> bool {
    let attempt = || {
        rustix::thread::set_no_new_privs(true).ok()?;
        Filter { secret: 0, confines: false, observes: false }.install().ok()?
    };
    std::thread::spawn(move || attempt().is_some()).join().unwrap_or(false)
}

impl Filter {
    /// Installs it on the calling thread, and returns where the calls arrive that it hands over.
    /// A process tree can have only one such listener, and some systems already hold it.
    pub fn install(self) -> io::Result<Option<OwnedFd>> {
        // Without SPEC_ALLOW, older kernels slow filtered programs down with a CPU mitigation.
        let plain = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        let listening = plain | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        // From Linux 5.19, a signal need not interrupt a call that the supervisor has in hand.
        for flags in [listening | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, listening] {
            if let Ok(fd) = load(self.code(Listener::Present), flags) {
                // SAFETY: with NEW_LISTENER the result is a new descriptor that nothing else owns.
                return Ok(Some(unsafe { OwnedFd::from_raw_fd(fd as i32) }));
            }
        }
        if self.confines {
            load(self.code(Listener::Absent), plain)?;
        }
        Ok(None)
    }

    fn code(self, listener: Listener) -> Code {
        let mut own = field(0);
        if self.confines {
            own.extend(self.confining(listener));
        }
        if self.observes && listener == Listener::Present {
            own.extend(observing());
        }
        // Another architecture's calls have other numbers, so they can be neither vetted nor read.
        let foreign = if self.confines { fail(libc::ENOSYS) } else { ask() };
        let is_own = BPF_JMP | BPF_JEQ | BPF_K;
        let skip_foreign = sock_filter { jt: 1, ..statement(is_own, ARCHITECTURE.unwrap_or(0)) };
        [field(4), vec![skip_foreign], foreign, own, allow()].concat()
    }

    /// Expects the call's number to be loaded, and leaves it loaded for a call that it does not decide.
    fn confining(self, listener: Listener) -> Code {
        let has_listener = listener == Listener::Present;
        let brokered = || if has_listener { ask() } else { fail(libc::EPERM) };
        let high_half = [field(60), when(BPF_JEQ, (self.secret >> 32) as u32, allow())].concat();
        let allow_own = [argument(5), when(BPF_JEQ, self.secret as u32, high_half)].concat();
        let unless_own = |body: Code| [allow_own.clone(), body].concat();
        let refuse_flags = |flags: i32| when(BPF_JSET, flags as u32, fail(libc::EPERM));

        let mut code = when(BPF_JGE, FIRST_UNREVIEWED, fail(libc::ENOSYS));
        code.extend(test(libc::SYS_openat, 2, when(BPF_JSET, NAMELESS, unless_own(brokered()))));
        code.extend(test(libc::SYS_ioctl, 1, among(FORBIDDEN_IOCTLS, fail(libc::EPERM))));
        code.extend(test(libc::SYS_clone, 0, refuse_flags(libc::CLONE_NEWUSER)));
        // One end of a datagram pair can send to any local socket.
        code.extend(test(libc::SYS_socketpair, 1, refuse_flags(libc::SOCK_DGRAM)));
        // It would fill a disk faster than the supervisor samples.
        code.extend(among(&[libc::SYS_fallocate], fail(libc::EOPNOTSUPP)));
        code.extend(among(AIMED, [argument(0), when(BPF_JEQ, 0, allow()), brokered()].concat()));
        // Anything but PRIO_PROCESS and 0 could reach every process of the user.
        let on_itself = when(BPF_JEQ, 0, [argument(1), when(BPF_JEQ, 0, allow())].concat());
        code.extend(test(libc::SYS_setpriority, 0, [on_itself, fail(libc::EPERM)].concat()));
        let mut modes = vec![libc::SYS_fchmod, libc::SYS_fchmodat, SYS_FCHMODAT2];
        modes.push(libc::SYS_utimensat);
        modes.extend(SYS_CHMOD);
        code.extend(among(&modes, unless_own(brokered())));
        code.extend(among(ABSENT, fail(libc::ENOSYS)));
        code.extend(among(&FORBIDDEN.concat(), unless_own(fail(libc::EPERM))));
        if has_listener {
            let noted = [OUTSIDE_SIGNALS.as_slice(), &[libc::SIGSTOP]].concat();
            for call in SIGNALLING {
                code.extend(test(call.number, call.index, among(&noted, unless_own(ask()))));
            }
        }
        code
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Listener {
    Present,
    Absent,
}

fn observing() -> Code {
    let mut code = among(&[PATH_CALLS, OLD_PATH_CALLS].concat(), ask());
    for call in STAT_CALLS {
        let of_open_file = when(BPF_JSET, libc::AT_EMPTY_PATH as u32, allow());
        code.extend(test(call.number, call.index, [of_open_file, ask()].concat()));
    }
    // It could open files unseen.
    code.extend(among(&[libc::SYS_io_uring_setup], fail(libc::ENOSYS)));
    code
}

fn load(mut program: Code, flags: libc::c_ulong) -> io::Result<i64> {
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };
    // SAFETY: the kernel copies the instructions, which outlive the call.
    checked(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
    })
}

fn allow() -> Code {
    vec![statement(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW)]
}

fn fail(errno: i32) -> Code {
    vec![statement(BPF_RET | BPF_K, libc::SECCOMP_RET_ERRNO | errno as u32)]
}

/// Hands the call to the supervisor.
fn ask() -> Code {
    vec![statement(BPF_RET | BPF_K, libc::SECCOMP_RET_USER_NOTIF)]
}

/// Loads a word of `seccomp_data`.
fn field(offset: u32) -> Code {
    vec![statement(BPF_LD | BPF_W | BPF_ABS, offset)]
}

/// Loads the low half of an argument.
fn argument(index: u32) -> Code {
    field(16 + 8 * index)
}

/// For the call `number`, runs `tests` on one of its arguments, and then loads the number again.
fn test(number: c_long, index: u32, tests: Code) -> Code {
    when(BPF_JEQ, number as u32, [argument(index), tests, field(0)].concat())
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// Runs `body` if the loaded word passes `test` against `value`.
fn when(test: u32, value: u32, body: Code) -> Code {
    [vec![sock_filter { jf: body.len() as u8, ..statement(BPF_JMP | test | BPF_K, value) }], body]
        .concat()
}

/// Runs `body` if the loaded word is one of `values`, of which there is at least one.
fn among<T: Copy + Into<i64>>(values: &[T], body: Code) -> Code {
    let word = |index: usize| values[index].into() as u32;
    let last = values.len() - 1;
    let jump_to_body = |index: usize| sock_filter {
        jt: (last - index) as u8,
        ..statement(BPF_JMP | BPF_JEQ | BPF_K, word(index))
    };
    (0..last).map(jump_to_body).chain(when(BPF_JEQ, word(last), body)).collect()
}
