//! Two runs of a solution, with nothing but one file between them.

use judge_core::error::OnFile;
use judge_core::files::Blob;
use judge_core::model::{Attempt, breach_of};
use judge_sandbox::{Finished, Worker};

use super::batch::open_output;
use super::plan::PassPlan;
use crate::evaluate::execution::{Delivery, Pass};

const MESSAGE_FILE: &str = "intermediate.data";

/// The first run gets `0 FILE` and the input, and the second `1 FILE` and no input. The second's
/// output is judged, and their times add up.
pub fn run(plan: PassPlan<'_>, worker: &mut Worker) -> Attempt<Pass> {
    let PassPlan { contestant, trial, input, limits } = plan;
    let file = worker.solution_folder.path().join(MESSAGE_FILE);
    let mut step = |number: &str, stdin: &Blob, message: Option<Blob>| {
        let mut job = contestant.job(trial, stdin, limits, worker)?;
        job.argv.extend([number.into(), file.clone().into()]);
        if let Some(message) = message {
            message.save(&file).writing(&file)?;
        }
        worker.run(job, stdin)
    };
    let mut last = step("0", &input, None)?;
    if breach_of(&last.run, &limits).is_none() {
        let first = last.run;
        last = step("1", &Blob::default(), open_output(&file).ok())?;
        last.run.cpu += first.cpu;
        last.run.wall += first.wall;
        last.run.memory = last.run.memory.max(first.memory);
    }
    let Finished { stdout: output, stderr, run, .. } = last;
    Ok(Pass { input, output, stderr, run, delivery: Delivery::AsAsked })
}
