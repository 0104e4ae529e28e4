//! `solution/`, and what `solutions.json` expects of each.

use std::collections::BTreeMap;

use judge_core::error::{Error, Result};
use judge_core::files::name_of;
use judge_core::model::Verdict::{Tle, Wa};
use judge_core::model::{Expectation, Verdicts};

use super::json::{self, SolutionJson};
use crate::formats::olympiad::expectations::{Due, by_subtask};
use crate::formats::olympiad::programs::{is_header, sources_in};
use crate::formats::olympiad::subtasks::Subtask;
use crate::formats::olympiad::task::Draft;

const MODEL: &str = "model_solution";

pub fn add(draft: &mut Draft<'_>, subtasks: &[Subtask]) -> Result<()> {
    let file = draft.programs.dir.join("solutions.json");
    let folder = draft.programs.dir.join("solution");
    let declared: BTreeMap<String, SolutionJson> = json::read(&file)?;
    for (name, entry) in &declared {
        let expectation = expectation(entry, subtasks).map_err(|why| {
            Error::in_file(&file, format!("{name}: {why}")).remedy("correct that entry")
        })?;
        let solution = draft.solution(&folder.join(name), expectation);
        draft.problem.solutions.push(solution);
    }
    for path in sources_in(&folder)
        .iter()
        .filter(|path| !is_header(path) && !declared.contains_key(&name_of(path)))
    {
        let solution = draft.solution(path, Expectation::anything());
        draft.problem.solutions.push(solution);
    }
    if let Some((model, _)) =
        declared.iter().find(|(_, entry)| entry.verdict.as_deref() == Some(MODEL))
    {
        draft.set_model(&folder.join(model));
    }
    Ok(())
}

fn due(verdict: &str) -> Result<Due, String> {
    Ok(match verdict {
        MODEL | "correct" => Due::Accepted,
        "partially_correct" => Due::Partial,
        "incorrect" | "protocol_violation" => Due::Fails(Verdicts::of(&[Wa])),
        "time_limit" => Due::Fails(Verdicts::of(&[Tle])),
        // TPS itself sets no memory limit, and so knows these two only as a crash.
        "memory_limit" | "runtime_error" => Due::Fails(Verdicts::CRASHES),
        "time_limit_and_runtime_error" => Due::Fails(Verdicts::CRASHES.or(Verdicts::of(&[Tle]))),
        "failed" => Due::Fails(Verdicts::REJECTIONS),
        _ => return Err(format!("there is no verdict `{verdict}`")),
    })
}

/// An entry with exceptions speaks of each subtask that has points; one without, of the whole task.
fn expectation(entry: &SolutionJson, subtasks: &[Subtask]) -> Result<Expectation, String> {
    let Some(usual) = entry.verdict.as_deref().map(due).transpose()? else {
        return Ok(Expectation::anything());
    };
    if entry.except.is_empty() {
        return Ok(usual.overall(subtasks.iter().map(|subtask| subtask.points).sum()));
    }
    if let Some(unknown) =
        entry.except.keys().find(|name| !subtasks.iter().any(|subtask| subtask.name == **name))
    {
        return Err(format!("there is no subtask `{unknown}`"));
    }
    let mut dues = Vec::new();
    for subtask in subtasks {
        match entry.except.get(&subtask.name) {
            Some(verdict) => dues.push((subtask, due(verdict)?)),
            None if subtask.points > 0.0 || usual == Due::Accepted => dues.push((subtask, usual)),
            None => {}
        }
    }
    Ok(by_subtask(&dues))
}
