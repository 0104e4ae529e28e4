//! One run of a solution on an input, through the standard streams or named files.

use std::fs::File;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use super::case::Pass;
use super::ruling::Ruling;
use super::{Contestant, Trial, Worker};
use crate::cancel::Cancel;
use crate::error::{Error, FULL_DISK_REMEDY, OnFile, Result};
use crate::files::{Blob, copy_tree};
use crate::model::{Limits, MIB, Verdict};
use crate::sandbox::Job;

/// The job for a solution, in a fresh folder that holds the case's extra files.
pub fn job(
    contestant: &Contestant<'_>,
    trial: &Trial<'_>,
    limits: Limits,
    worker: &Worker,
) -> Result<Job> {
    let (folder, extras) = (worker.solution_folder.fresh()?, trial.case.extras());
    extras.files.iter().try_for_each(|files| copy_tree(files, &folder)).writing(&folder)?;
    let mut job = contestant.program.job(&extras.args, &folder, limits);
    job.cpu_cutoff = job.cpu_cutoff.max(limits.cpu.mul_f64(contestant.overrun));
    Ok(job)
}

pub fn run(
    contestant: &Contestant<'_>,
    trial: &Trial<'_>,
    input: &Blob,
    limits: Limits,
    worker: &mut Worker,
    cancel: Cancel<'_>,
) -> Result<Pass> {
    let (io, folder) = (&contestant.problem.io, worker.solution_folder.path().to_owned());
    let mut job = job(contestant, trial, limits, worker)?;
    if let Some(file) = io.input.as_ref().map(|name| folder.join(name)) {
        input.save(&file).writing(&file)?;
    }
    if io.output.is_some() {
        job.file_limit = limits.output + 1;
    }
    let refuses_stdin = io.required && io.input.is_some();
    let finished =
        worker.run(job, &if refuses_stdin { Blob::default() } else { input.clone() }, cancel)?;
    let mut pass = Pass {
        output: finished.stdout,
        run: finished.run,
        stderr: finished.stderr,
        ruling: None,
        transcript: None,
        hint: None,
        note: None,
    };
    let Some(name) = &io.output else { return Ok(pass) };
    let reject =
        |message| Some(Ruling { verdict: Verdict::Wa, message: Some(message), credit: None });
    match open_output(&folder.join(name)) {
        Ok(Some(output)) => {
            pass.run.output = pass.run.output.max(output.len());
            pass.output = output;
        }
        Ok(None) if io.required => {
            pass.ruling = reject(format!(
                "the solution did not write {name}, and standard output does not count here"
            ))
        }
        Ok(None) if pass.output.is_empty() => {}
        Ok(None) => {
            pass.note = Some(format!(
                "standard output was judged, but the real judge wants the file {name}"
            ))
        }
        Err(()) => {
            pass.ruling =
                reject(format!("{name} is not a plain, readable file that the solution wrote"))
        }
    }
    Ok(pass)
}

/// A link could lead to the answer, and a FIFO would never end.
fn open_output(path: &Path) -> Result<Option<Blob>, ()> {
    match File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Ok(file) if file.metadata().is_ok_and(|meta| meta.nlink() == 1) => {
            Blob::from_file(file).map(Some).map_err(drop)
        }
        _ => Err(()),
    }
}

/// A solution that failed on a full disk may have failed because of it.
pub fn rule_out_full_disk(folder: &Path) -> Result<()> {
    let is_full = |disk: rustix::fs::StatVfs| {
        let free = if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
        (disk.f_blocks > 0 && free.saturating_mul(disk.f_frsize) < MIB / 16)
            || (disk.f_files > 0 && disk.f_ffree == 0)
    };
    if rustix::fs::statvfs(folder).is_ok_and(is_full) {
        return Err(Error::judge(format!("the disk that holds {} is full", folder.display()))
            .remedy(FULL_DISK_REMEDY));
    }
    Ok(())
}
