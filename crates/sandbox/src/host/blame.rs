//! Finds the failures that the machine, and not the program, may have caused.

use std::path::Path;

use judge_core::model::{Breach, Exit, MIB, MachineFault, Stop, Ulimit, breach_of};

use super::inherited::InheritedLimits;
use super::runner::Finished;
use crate::protocol::Job;

/// What a shell adds to the number of the signal that ended its child.
const SIGNAL_EXIT_BASE: i32 = 128;

/// Fails if `job` did not end cleanly, and something about the machine could be why.
pub fn rule_out_machine(job: &Job, finished: &Finished) -> Result<(), MachineFault> {
    let run = &finished.run;
    let Some(breach) = breach_of(run, &job.limits).filter(|_| run.stop != Some(Stop::Asked)) else {
        return Ok(());
    };
    rule_out_lost_files(&job.needs, Path::new(&job.folder))?;
    if let Some((limit, value)) = binding_limit(InheritedLimits::get(), job, finished, breach) {
        return Err(MachineFault::InheritedLimit { limit, value, breach });
    }
    match (run.outside_signal, breach) {
        (Some(signal), Breach::Crash(_) | Breach::Idle { .. }) => {
            Err(MachineFault::OutsideSignal(signal))
        }
        _ => Ok(()),
    }
}

/// Fails if one of `needs` is gone, or if there is no room left in `folder`.
pub fn rule_out_lost_files(
    needs: &[std::path::PathBuf],
    folder: &Path,
) -> Result<(), MachineFault> {
    if needs.iter().any(|path| !path.exists()) {
        return Err(MachineFault::FilesVanished);
    }
    if free_space(folder).is_some_and(|bytes| bytes < MIB / 16) {
        return Err(MachineFault::DiskFull(folder.into()));
    }
    Ok(())
}

/// The bytes that this user can still write to the disk that holds `folder`.
pub fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    let blocks = if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
    let has_no_inodes = disk.f_files > 0 && disk.f_ffree == 0;
    Some(if has_no_inodes { 0 } else { blocks.saturating_mul(disk.f_frsize) })
}

/// The inherited limit, and its value, that is lower than what `job` is due and could cause `breach`.
fn binding_limit(
    inherited: &InheritedLimits,
    job: &Job,
    finished: &Finished,
    breach: Breach,
) -> Option<(Ulimit, u64)> {
    let says = |text: &str| memchr::memmem::find(&finished.stderr, text.as_bytes()).is_some();
    let died_of = |signal: i32| {
        [Exit::Signal(signal), Exit::Code(SIGNAL_EXIT_BASE + signal)].contains(&finished.run.exit)
    };
    let crashed = matches!(breach, Breach::Crash(_));
    let may_be_stack = died_of(libc::SIGSEGV)
        || died_of(libc::SIGBUS)
        || says("stack overflow")
        || says("stack-overflow");
    let may_be_file_size =
        died_of(libc::SIGXFSZ) || says("File too large") || says("File size limit");
    let is_out_of_cpu = |seconds: u64| finished.run.cpu.as_secs_f64() > seconds as f64 * 0.9;
    let candidates = [
        (
            Ulimit::Stack,
            inherited.stack.filter(|most| *most < job.limits.memory),
            crashed && may_be_stack && !job.has_own_stack,
        ),
        (
            Ulimit::FileSize,
            inherited.file_size.filter(|most| *most < job.file_limit),
            may_be_file_size,
        ),
        (Ulimit::CpuTime, inherited.cpu_seconds.filter(|most| is_out_of_cpu(*most)), crashed),
        (Ulimit::OpenFiles, inherited.open_files, crashed && says("Too many open files")),
        (
            Ulimit::Tasks,
            inherited.tasks,
            crashed && ["fork", "thread", "temporarily unavailable"].iter().any(|text| says(text)),
        ),
        // A refused reservation can show as any kind of crash.
        (Ulimit::AddressSpace, inherited.address_space, crashed),
        (Ulimit::Data, inherited.data, crashed),
    ];
    candidates.into_iter().find_map(|(limit, value, fits)| Some((limit, value.filter(|_| fits)?)))
}
