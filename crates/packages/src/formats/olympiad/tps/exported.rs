//! What TPS exports for CMS: `problem.json`, `subtasks/`, `tests/`, `graders/` and `checker/`.

use std::path::Path;

use judge_core::error::{Error, Result};
use judge_core::files::{entries, extension_of, name_of, stem_of};
use judge_core::model::{Aggregate, Expectation, FindingKind, Seconds, Unsupported};
use judge_toolchain::config::{NamedFiles, NonNegative};
use serde::Deserialize;
use serde_json::Value;

use super::{cases, json};
use crate::formats::olympiad::programs::{is_header, overlay, sources_in};
use crate::formats::olympiad::subtasks::Subtask;
use crate::formats::olympiad::task::{Draft, process_count};
use crate::problem::limit_rules::TimeLimit;
use crate::problem::rules::{Task, Wiring};
use crate::problem::specification::Problem;

#[derive(Deserialize)]
struct ProblemJson {
    code: String,
    name: String,
    task_type: String,
    /// A JSON object, inside a string.
    task_type_params: Option<String>,
    time_limit: Option<Seconds>,
    /// In bytes.
    memory_limit: Option<u64>,
}

#[derive(Deserialize)]
struct SubtaskJson {
    score: NonNegative,
    testcases: Vec<String>,
}

pub fn is_export(dir: &Path) -> bool {
    json::read::<Value>(&dir.join("problem.json"))
        .is_ok_and(|settings| settings.get("task_type").is_some())
}

pub fn load(mut draft: Draft<'_>) -> Result<Problem> {
    let (dir, file) = (draft.programs.dir, &draft.programs.dir.join("problem.json"));
    let settings: ProblemJson = json::read(file)?;
    draft.problem.title = Some(settings.name.clone());
    let Some(kind) = ["Batch", "Communication", "TwoSteps"]
        .into_iter()
        .find(|kind| kind.eq_ignore_ascii_case(&settings.task_type))
    else {
        return Ok(draft.unsupported(Unsupported::ProblemType(settings.task_type)));
    };
    set_rules(&mut draft, &settings, kind, file)?;
    cases::add_files(&mut draft);

    let mut subtasks = Vec::new();
    for file in entries(&dir.join("subtasks")).iter().filter(|file| extension_of(file) == "json") {
        let SubtaskJson { score, testcases } = json::read(file)?;
        let missing: Vec<_> = testcases
            .iter()
            .filter(|case| !dir.join(format!("tests/{case}.in")).is_file())
            .cloned()
            .collect();
        if !missing.is_empty() {
            draft
                .problem
                .report_on(draft.programs.workspace.name(file), FindingKind::MissingCases(missing));
        }
        subtasks.push(Subtask { name: stem_of(file), points: score.0, cases: testcases });
    }
    // With no subtasks, CMS divides 100 points among the cases.
    let aggregate = if subtasks.is_empty() { Aggregate::Sum } else { Aggregate::Min };
    if subtasks.is_empty() {
        subtasks.push(Subtask {
            name: "all".into(),
            points: 100.0,
            cases: draft.problem.cases.iter().map(|case| case.name.clone()).collect(),
        });
    }
    draft.score_by(&subtasks, aggregate, file);
    // The export sorts them into folders by verdict, and keeps no more of what is expected.
    for folder in entries(&dir.join("solutions")) {
        for path in sources_in(&folder).iter().filter(|path| !is_header(path)) {
            let is_right = ["model_solution", "correct"].contains(&name_of(&folder).as_str());
            let solution = draft.solution(
                path,
                if is_right { Expectation::accepted() } else { Expectation::anything() },
            );
            draft.problem.solutions.push(solution);
        }
    }
    Ok(draft.problem)
}

fn set_rules(draft: &mut Draft<'_>, settings: &ProblemJson, kind: &str, file: &Path) -> Result<()> {
    let invalid = |why: String| Error::in_file(file, why).remedy("export the task again");
    let (Some(Seconds(time)), Some(memory)) = (settings.time_limit, settings.memory_limit) else {
        return Err(invalid("it lacks `time_limit` or `memory_limit`".into()));
    };
    let text = settings.task_type_params.as_deref().filter(|text| !text.is_empty()).unwrap_or("{}");
    let parameters: Value = serde_json::from_str(text)
        .map_err(|why| invalid(format!("`task_type_params` is not JSON: {why}")))?;
    let parameter = |name: &str| &parameters[format!("task_type_parameters_{kind}_{name}")];
    let (dir, rules) = (draft.programs.dir, &mut draft.problem.rules);
    (rules.is_raw, rules.limits.time, rules.limits.memory) = (true, TimeLimit::Given(time), memory);
    let [input, output] = ["io_0_inputfile", "io_1_outputfile"].map(|name| {
        parameter(name).as_str().filter(|name| NamedFiles::is_plain_name(name)).map(String::from)
    });
    rules.task = if kind == "TwoSteps" {
        Task::TwoSteps
    } else {
        Task::Batch(NamedFiles { input, output, required: true })
    };

    let mut graders = sources_in(&dir.join("graders"));
    graders.retain(|file| stem_of(file) != "manager" && parameter("compilation") != "alone");
    let entry_point =
        if graders.iter().any(|file| stem_of(file) == "stub") { "stub" } else { "grader" };
    draft.problem.overlay = Some(overlay(&settings.code, graders, entry_point));
    if kind == "Communication" {
        let processes =
            process_count(parameter("num_processes").as_u64().map(|count| count as usize), file)?;
        let numbers_processes = processes > 1;
        let wiring = Wiring { processes, uses_streams: true, numbers_processes, has_log: false };
        draft.set_manager(&dir.join("graders/manager.cpp"), wiring);
    } else if let Some(checker) = draft.programs.find(&["checker/checker"]) {
        draft.set_checker(&checker);
    }
    Ok(())
}
