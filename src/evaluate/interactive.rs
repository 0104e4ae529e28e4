//! A solution in conversation with an interactor.

use super::case::Pass;
use super::conversation::Conversation;
use super::jury::{Official, hand_over};
use super::ruling::{self, Ruling};
use super::{Contestant, Trial, Worker, batch};
use crate::cancel::Cancel;
use crate::config::Protocol;
use crate::error::Result;
use crate::files::{Blob, visible};
use crate::model::{Breach, Exit, Limits, Side, Stop, Transcript, Verdict, breach_of};
use crate::sandbox::Finished;

pub fn run(
    contestant: &Contestant<'_>,
    official: &Official,
    trial: &Trial<'_>,
    input: &Blob,
    limits: Limits,
    worker: &mut Worker,
    cancel: Cancel<'_>,
) -> Result<Pass> {
    let folder = worker.tool_folder.path().to_owned();
    let [input, answer, feedback] = hand_over(&folder, input, &trial.answer_or_empty())?;
    let record = folder.join("record");
    let files = if official.tool.protocol == Protocol::Kattis {
        vec![input, answer, feedback]
    } else {
        vec![input, record.clone().into(), answer]
    };
    // Each side's waiting for the other is timed here, and not by the supervisors.
    let own = contestant.problem.tool_limits();
    let wall = std::time::Duration::from_secs(365 * 86_400);
    let solution = batch::job(contestant, trial, Limits { wall, ..limits }, worker)?;
    let interactor =
        official.job(files, &trial.case.extras().checker_args, &folder, Limits { wall, ..own });
    let rule = |finished: &Finished| {
        ruling::read(&official.who, official.tool.protocol, finished, &own, &folder).unwrap_or_else(
            |error| Ruling { verdict: Verdict::Je, message: Some(error.to_string()), credit: None },
        )
    };
    let accepts = &|finished: &Finished| rule(finished).verdict == Verdict::Ac;
    let (course, mut finished) = worker.converse(solution, interactor, |dialogue| {
        Conversation { dialogue, limits, patience: own.wall, accepts, cancel }.follow()
    })?;
    let mut run = finished.solution.run;
    if run.stop == Some(Stop::Asked) {
        run.stop = course.solution_stop;
    }
    if finished.interactor.run.stop == Some(Stop::Asked) {
        finished.interactor.run.stop = Some(Stop::Wall);
    }
    let ruling =
        if course.interactor_counts { rule(&finished.interactor) } else { Ruling::default() };
    if course.interactor_counts && ruling.verdict != Verdict::Ac {
        (run.exit, run.stop, run.cpu, run.memory, run.output) =
            (Exit::Code(0), None, run.cpu.min(limits.cpu), run.memory.min(limits.memory), 0);
    }
    let is_stuck = breach_of(&run, &limits) == Some(Breach::Idle);
    let hint = is_stuck.then(|| "both sides were waiting; flush standard output after every line that the interactor must see".into());
    Ok(Pass {
        output: Blob::open(&record).unwrap_or_default(),
        run,
        stderr: finished.solution.stderr,
        ruling: Some(ruling),
        transcript: Some(render(&finished.transcript)),
        hint,
        note: None,
    })
}

fn render(transcript: &Transcript) -> String {
    let mut lines = Vec::new();
    for line in &transcript.lines {
        let speaker = if line.speaker == Side::Solution { "solution:  " } else { "interactor:" };
        lines.push(format!(
            "{speaker} {}",
            visible::clip(&visible::line(line.bytes.trim_ascii_end()), 100)
        ));
    }
    if transcript.dropped > 0 {
        lines.insert(Transcript::FIRST_LINES, format!("… {} more lines", transcript.dropped));
    }
    if lines.is_empty() { "(neither side wrote anything)".into() } else { lines.join("\n") }
}
