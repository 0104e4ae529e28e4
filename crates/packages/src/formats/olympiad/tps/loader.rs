//! Puts a problem together from `problem.json` and the folders beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::error::Result;
use judge_core::files::{Glance, Store, entries};
use judge_core::model::{Aggregate, Unsupported};
use judge_toolchain::config::Workspace;

use super::json::{self, ProblemJson, SubtasksJson};
use super::{cases, exported, solutions};
use crate::formats::olympiad::programs::{overlay, sources_in};
use crate::formats::olympiad::subtasks::{self, Subtask};
use crate::formats::olympiad::task::{Draft, process_count};
use crate::problem::case::Validation;
use crate::problem::limit_rules::TimeLimit;
use crate::problem::rules::{Task, Wiring};
use crate::problem::specification::{PackageKind, Problem};

pub fn is_task(folder: &Glance) -> bool {
    folder.has_file("problem.json")
        && (has_sources(&folder.dir) || exported::is_export(&folder.dir))
}

fn has_sources(dir: &Path) -> bool {
    ["subtasks.json", "solutions.json", "gen/data"].iter().any(|name| dir.join(name).is_file())
}

pub fn load(name: &str, dir: &Path, workspace: &Workspace, store: &Store) -> Result<Problem> {
    let mut draft = Draft::new(name, dir, workspace, PackageKind::Tps, "gnu++17");
    if !has_sources(dir) {
        return exported::load(draft);
    }
    draft.problem.rules.jury_folder = Some(dir.join("gen"));
    let settings: ProblemJson = json::read(&dir.join("problem.json"))?;
    draft.problem.title.clone_from(&settings.title);
    if !["Batch", "Communication", "TwoSteps"].contains(&settings.kind.as_str()) {
        return Ok(draft.unsupported(Unsupported::ProblemType(settings.kind)));
    }
    set_rules(&mut draft, &settings)?;

    let file = dir.join("subtasks.json");
    let declared: SubtasksJson = json::read(&file)?;
    let mut in_order: Vec<_> = declared.subtasks.iter().collect();
    in_order.sort_by_key(|(_, subtask)| subtask.index);
    let subtasks = in_order.iter().map(|(name, subtask)| Subtask {
        name: name.to_string(),
        points: subtask.score.0,
        cases: Vec::new(),
    });
    let mut subtasks: Vec<_> = subtasks.collect();
    cases::add(&mut draft, &mut subtasks, store)?;
    add_validations(&mut draft, &declared, &subtasks);
    draft.score_by(&subtasks, Aggregate::Min, &file);
    solutions::add(&mut draft, &subtasks)?;
    Ok(draft.problem)
}

fn set_rules(draft: &mut Draft<'_>, settings: &ProblemJson) -> Result<()> {
    let dir = draft.programs.dir;
    let folders =
        entries(&dir.join("grader")).into_iter().filter(|_| settings.has_grader.unwrap_or(true));
    let graders: Vec<_> = folders.flat_map(|folder| sources_in(&folder)).collect();
    let limits = &mut draft.problem.rules.limits;
    limits.time = TimeLimit::Given(settings.time_limit.0);
    limits.memory = settings.memory_limit.0;

    let program = |draft: &Draft<'_>, path: &str| {
        draft.programs.find(&[path]).unwrap_or_else(|| dir.join(path).with_extension("cpp"))
    };
    let is_managed = settings.kind == "Communication";
    // A task has its own copy of the scripts. The first ones passed nothing but the FIFOs, and always ran the checker.
    let has_old_scripts = dir.join("scripts/templates/run.judge.sh").is_file();
    if is_managed {
        let wiring = Wiring::for_stubs(
            process_count(settings.num_processes, &dir.join("problem.json"))?,
            &graders,
        );
        let wiring =
            Wiring { numbers_processes: !has_old_scripts, has_log: !has_old_scripts, ..wiring };
        draft.set_manager(&program(draft, "grader/manager"), wiring);
    } else if settings.kind == "TwoSteps" {
        draft.problem.rules.task = Task::TwoSteps;
    }
    if settings.has_checker.unwrap_or(!is_managed || has_old_scripts) {
        draft.set_checker(&program(draft, "checker/checker"));
    }
    draft.problem.overlay =
        Some(overlay(&settings.name, graders, settings.grader_name.as_deref().unwrap_or("grader")));
    Ok(())
}

fn add_validations(draft: &mut Draft<'_>, declared: &SubtasksJson, subtasks: &[Subtask]) {
    let global = validations(draft, &declared.global_validators, "");
    let all: Vec<_> = draft.problem.cases.iter().map(|case| case.name.clone()).collect();
    subtasks::validate(&all, |_| global.clone(), &mut draft.problem);
    let mut widest = Vec::new();
    for subtask in subtasks {
        let commands = [
            &declared.subtask_sensitive_validators[..],
            &declared.subtasks[&subtask.name].validators,
        ]
        .concat();
        widest = validations(draft, &commands, &subtask.name);
        subtasks::validate(&subtask.cases, |_| widest.clone(), &mut draft.problem);
    }
    draft.problem.rules.usual_validations = [global, widest].concat();
}

/// Each of `commands` is a file in `validator/` and its arguments.
fn validations(draft: &mut Draft<'_>, commands: &[String], subtask: &str) -> Vec<Arc<Validation>> {
    let validation = |command: &String| {
        let mut words = command.split_whitespace();
        let path: PathBuf = draft.programs.dir.join("validator").join(words.next()?);
        let args = words.map(|word| word.replace("{subtask}", subtask)).collect();
        Some(Arc::new(Validation { args, ..Validation::new(draft.validator(&path)?, subtask) }))
    };
    commands.iter().filter_map(validation).collect()
}
