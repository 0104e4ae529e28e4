//! The members of a process group and what each uses, for the portable back end.

use std::time::Duration;

pub struct Member {
    pub pid: i32,
    /// Its own CPU time, without its children's.
    pub cpu: Duration,
    pub memory: u64,
}

#[cfg(target_os = "linux")]
pub fn members(group: i32) -> Vec<Member> {
    use super::linux::{Stat, proportional_memory};

    let member = |folder: &std::path::PathBuf| {
        let pid = judge_core::files::name_of(folder).parse().ok()?;
        let stat = Stat::read(folder).filter(|stat| stat.group == group)?;
        // Pages that a fork left shared count once, as they do in a footprint on macOS.
        let memory = proportional_memory(pid).unwrap_or(stat.resident);
        Some(Member { pid, cpu: stat.own, memory })
    };
    judge_core::files::entries("/proc".as_ref()).iter().filter_map(member).collect()
}

#[cfg(target_vendor = "apple")]
pub fn members(group: i32) -> Vec<Member> {
    let mut pids = [0; crate::protocol::MAX_PROCESSES + 1];
    // SAFETY: the call writes at most the given number of bytes to the array.
    unsafe { libc::proc_listpgrppids(group, pids.as_mut_ptr().cast(), size_of_val(&pids) as i32) };
    let member = |pid: i32| {
        // SAFETY: the structure is plain integers, and is the one that this flavour fills in.
        let (status, usage) = unsafe {
            let mut usage: libc::rusage_info_v2 = std::mem::zeroed();
            (libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut usage).cast()), usage)
        };
        let cpu = from_mach_ticks(usage.ri_user_time + usage.ri_system_time);
        (status == 0).then_some(Member { pid, cpu, memory: usage.ri_phys_footprint })
    };
    pids.into_iter().take_while(|pid| *pid > 0).filter_map(member).collect()
}

#[cfg(target_vendor = "apple")]
fn from_mach_ticks(ticks: u64) -> Duration {
    let mut scale = mach2::mach_time::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the call fills in the two integers that it is given.
    unsafe { mach2::mach_time::mach_timebase_info(&mut scale) };
    Duration::from_nanos(ticks.saturating_mul(scale.numer.into()) / u64::from(scale.denom))
}

/// Elsewhere nothing is sampled: memory is known at the end, and the kernel ends a spin.
#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
pub fn members(_: i32) -> Vec<Member> {
    Vec::new()
}
