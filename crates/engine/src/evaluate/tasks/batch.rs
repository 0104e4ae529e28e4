//! One run of a solution on an input, through the standard streams or named files.

use std::fs::File;
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use judge_core::files::Blob;
use judge_core::model::{Attempt, Reason};
use judge_sandbox::{Finished, Worker};
use judge_toolchain::config::NamedFiles;

use super::delivery::delivery;
use super::plan::PassPlan;
use crate::evaluate::execution::{Delivery, Pass};

pub fn run(plan: PassPlan<'_>, worker: &mut Worker) -> Attempt<Pass> {
    let PassPlan { contestant, trial, input, limits } = plan;
    let streams = NamedFiles::default();
    let io = contestant.rules.named_files().unwrap_or(&streams);
    let mut job = contestant.job(trial, &input, limits, worker)?;
    let stdin = if io.required && io.input.is_some() { Blob::default() } else { input.clone() };
    if io.output.is_some() {
        job.file_limit = limits.output + 1;
    }
    let finished = worker.run(job, &stdin)?;
    let delivery = delivery(contestant, trial, &finished, worker.solution_folder.path());
    let Finished { stdout: output, stderr, run, .. } = finished;
    let mut pass = Pass { input, output, stderr, run, delivery };
    let Some(name) = &io.output else { return Ok(pass) };
    match open_output(&worker.solution_folder.path().join(name)) {
        Ok(output) => {
            pass.run.output = pass.run.output.max(output.len());
            pass.output = output;
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            pass.delivery = Delivery::Failed(Reason::OddOutputFile(name.clone()));
        }
        Err(_) if io.required => {
            pass.delivery = Delivery::Failed(Reason::NoOutputFile(name.clone()))
        }
        Err(_) if pass.output.is_empty() => {}
        Err(_) => pass.delivery = Delivery::InPlaceOf(name.clone()),
    }
    Ok(pass)
}

/// A link could lead to the answer, and a FIFO would never end.
pub fn open_output(path: &Path) -> io::Result<Blob> {
    let file =
        File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)?;
    if file.metadata()?.nlink() != 1 {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    Blob::from_file(file)
}
