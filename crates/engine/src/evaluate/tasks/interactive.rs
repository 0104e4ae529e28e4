//! One run of a solution with an interactor.

use std::time::Duration;

use judge_core::files::Blob;
use judge_core::model::{Attempt, Limits, Transcript};
use judge_sandbox::{Finished, Link, Worker};

use super::conversation::{Conversation, Followed};
use super::plan::PassPlan;
use crate::evaluate::execution::{Decision, Delivery, Pass};
use crate::evaluate::tools::protocol::ToolFiles;
use crate::evaluate::tools::tool::BuiltTool;

/// The supervisors' clocks go on while the judge is suspended and passes nothing along. So each
/// side's waiting is timed by the conversation, and not by them.
const NO_WALL_LIMIT: Duration = Duration::from_secs(365 * 86_400);

pub fn run(plan: PassPlan<'_>, interactor: &BuiltTool, worker: &mut Worker) -> Attempt<Pass> {
    let PassPlan { contestant, trial, input, limits } = plan;
    // The jury keeps files between passes, so a pass cannot start again.
    let mut link = if contestant.relays_all || contestant.rules.passes > 1 {
        Link::Relayed
    } else {
        Link::RelayedIfShort
    };
    let mut opening = Transcript::default();
    loop {
        let files = ToolFiles::write(worker.tool_folder.path(), &input, &trial.answer_or_empty())?;
        let solution_job =
            contestant.job(trial, &input, Limits { wall: NO_WALL_LIMIT, ..limits }, worker)?;
        let arguments = interactor.protocol().interactor_arguments(&files);
        let of_case = interactor.protocol().interactor_case_arguments(&trial.extras.checker_args);
        let mut interactor_job = interactor.job(arguments, of_case, &files.folder);
        interactor_job.limits.wall = NO_WALL_LIMIT;

        let rule = |finished: &Finished| interactor.ruling(finished, &files, trial.extras);
        let accepts = &|finished: &Finished| {
            rule(finished).is_ok_and(|ruling| ruling.decision != Decision::Rejected)
        };
        let patience = interactor.limits.wall;
        let cancel = worker.cancel;
        let (followed, finished) =
            worker.converse(solution_job, interactor_job, link, |dialogue| {
                Conversation { dialogue, limits, patience, accepts, cancel }.follow()
            })?;
        match followed {
            Followed::Abandoned(better) => {
                (link, opening) = (better, finished.transcript.into_opening());
                worker.tool_folder.fresh()?;
            }
            Followed::ToTheEnd { interactor_counts } => {
                let ruling = interactor_counts.then(|| rule(&finished.interactor));
                let transcript = if link == Link::Direct { opening } else { finished.transcript };
                return Ok(Pass {
                    input,
                    output: Blob::open(&files.output).unwrap_or_default(),
                    stderr: finished.solution.stderr,
                    run: finished.solution.run,
                    delivery: Delivery::Dialogue { transcript, ruling },
                });
            }
        }
    }
}

#[cfg(test)]
mod tests;
