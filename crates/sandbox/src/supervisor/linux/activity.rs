//! What a process is waiting for, going by the system call that each of its threads is in.

use std::fs;
use std::path::Path;

use libc::c_long;

use super::tree::{Stat, children, tasks};
use crate::supervisor::platform::{Activity, Traffic};

pub fn activity(pid: i32) -> Activity {
    let mut threads = Vec::new();
    let mut processes = vec![pid];
    while let Some(pid) = processes.pop() {
        let tasks = tasks(pid);
        threads.extend(tasks.iter().filter_map(|task| waiting_for(task)));
        processes.extend(children(&tasks));
    }
    let any = |wanted: Activity| threads.contains(&wanted);
    if any(Activity::Running) {
        Activity::Running
    } else if any(Activity::Unknown) {
        Activity::Unknown
    } else if any(Activity::Polling) || (any(Activity::Reading) && any(Activity::Sleeping)) {
        Activity::Polling
    } else if any(Activity::Reading) {
        Activity::Reading
    } else {
        Activity::Sleeping
    }
}

/// To any file or pipe, by `pid` and its descendants. `None` if the kernel does not say.
pub fn traffic(pid: i32) -> Option<Traffic> {
    let text = fs::read_to_string(format!("/proc/{pid}/io")).ok()?;
    let count = |label| text.lines().find_map(|line| line.strip_prefix(label))?.parse().ok();
    let mut total = Traffic { writes: count("syscw: ")?, bytes: count("wchar: ")? };
    for more in children(&tasks(pid)).into_iter().filter_map(traffic) {
        total.writes += more.writes;
        total.bytes += more.bytes;
    }
    Some(total)
}

/// `None` for a thread that has ended, or that waits for another thread or process.
fn waiting_for(task: &Path) -> Option<Activity> {
    match Stat::read(task)?.state {
        'R' | 'D' => return Some(Activity::Running),
        'Z' | 'X' => return None,
        _ => {}
    }
    let Ok(call) = fs::read_to_string(task.join("syscall")) else {
        return task.exists().then_some(Activity::Unknown);
    };
    let mut words = call.split_ascii_whitespace();
    let Ok(number) = words.next()?.parse::<c_long>() else { return Some(Activity::Running) };
    let arguments: Vec<_> =
        words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
    let &[first, second, third, fourth, fifth, ..] = arguments.as_slice() else { return None };
    let is_set = |milliseconds: u64| milliseconds as i32 >= 0;
    let (descriptors, has_timeout) = match number {
        libc::SYS_read | libc::SYS_readv | libc::SYS_splice => return Some(Activity::Reading),
        libc::SYS_nanosleep | libc::SYS_clock_nanosleep => return Some(Activity::Sleeping),
        libc::SYS_ppoll => (second, third != 0),
        libc::SYS_pselect6 => (first, fifth != 0),
        libc::SYS_epoll_pwait => (third, is_set(fourth)),
        libc::SYS_epoll_pwait2 => (third, fourth != 0),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => (second, is_set(third)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => (first, fifth != 0),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => (third, is_set(fourth)),
        _ => return None,
    };
    Some(match (descriptors, has_timeout) {
        (0, _) => Activity::Sleeping,
        (_, true) => Activity::Polling,
        (_, false) => Activity::Reading,
    })
}
