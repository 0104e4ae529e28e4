//! Puts a problem together from `task.yaml` and the folders beside it.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_core::error::{Error, Result};
use judge_core::files::{Glance, entries, name_of, read_text};
use judge_core::model::{Aggregate, Bytes, FindingKind, MIB, Seconds, ToolRole, Unsupported};
use judge_toolchain::config::{NamedFiles, Workspace};
use serde::Deserialize;
use serde_json::Value;

use super::plan::{Call, Input, Plan, PlannedSubtask};
use super::{cases_gen, gen_file, score_parameters, solutions};
use crate::formats::olympiad::subtasks::{self, Subtask};
use crate::formats::olympiad::task::{Draft, process_count};
use crate::formats::yaml::{self, Number, Text};
use crate::problem::case::{Case, Generator, Validation};
use crate::problem::invocation::Invocation;
use crate::problem::limit_rules::TimeLimit;
use crate::problem::rules::{Task, Wiring};
use crate::problem::specification::{PackageKind, Problem};

/// The first that exists counts.
const FILES: [&str; 3] = ["task.toml", "task.yaml.orig", "task.yaml"];
/// These stand in for a limit that the task does not set.
const AMPLE_TIME: Duration = Duration::from_secs(60);
const AMPLE_MEMORY: u64 = 2048 * MIB;

#[derive(Default, Deserialize)]
struct TaskYaml {
    #[serde(alias = "nome_breve")]
    name: Option<Text>,
    #[serde(alias = "nome")]
    title: Option<Text>,
    #[serde(alias = "timeout")]
    time_limit: Option<Seconds>,
    #[serde(alias = "memlimit")]
    memory_limit: Option<Bytes>,
    infile: Option<String>,
    outfile: Option<String>,
    output_only: Option<Text>,
    output_only_testcases: Option<Text>,
    n_input: Option<usize>,
    total_value: Option<Number>,
    score_type: Option<String>,
    score_type_parameters: Option<Value>,
    num_processes: Option<usize>,
    user_io: Option<String>,
}

pub fn is_task(folder: &Glance) -> bool {
    FILES.iter().any(|name| folder.has_file(name))
}

pub fn load(name: &str, dir: &Path, workspace: &Workspace) -> Result<Problem> {
    let mut draft = Draft::new(name, dir, workspace, PackageKind::Cms, "gnu++20");
    if dir.join(FILES[0]).is_file() {
        return Ok(draft.unsupported(Unsupported::FormatVersion(FILES[0].into())));
    }
    // Terry's tasks have a task.yaml too, and make an input for each contestant.
    if draft.programs.find(&["managers/generator"]).is_some() {
        return Ok(draft.unsupported(Unsupported::ProblemType("Terry".into())));
    }
    let is_original = dir.join(FILES[1]).is_file();
    let file = dir.join(FILES[if is_original { 1 } else { 2 }]);
    let settings: TaskYaml = yaml::read(&file)?;
    draft.problem.title = settings.title.clone().map(|title| title.0);
    if settings
        .output_only
        .as_ref()
        .is_some_and(|flag| ["true", "yes"].contains(&flag.0.to_lowercase().as_str()))
    {
        return Ok(draft.unsupported(Unsupported::ProblemType("output-only".into())));
    }
    if settings.output_only_testcases.as_ref().is_some_and(|cases| !cases.0.is_empty()) {
        return Ok(draft.unsupported(Unsupported::Part("`output_only_testcases`".into())));
    }
    if draft.programs.find(&["check/controller"]).is_some() {
        return Ok(draft.unsupported(Unsupported::Part("check/controller".into())));
    }
    set_rules(&mut draft, &settings, &file, is_original)?;

    let task = settings.name.clone().map_or_else(|| name_of(dir), |name| name.0);
    let entry_point = if draft.problem.rules.wiring().is_some() { "stub" } else { "grader" };
    let files = solutions::take_graders(&mut draft, &task, entry_point);
    let mut plan = plan(&draft, &settings)?;
    let mut subtasks = add_cases(&mut draft, &plan)?;
    // A task with a list of its cases has its subtasks there, and this key is then only a copy.
    let has_list = ["gen/GEN", "gen/cases.gen"].iter().any(|list| dir.join(list).is_file());
    if !has_list && let Some(parameters) = &settings.score_type_parameters {
        let Some(declared) = score_parameters::subtasks(parameters, subtasks[0].cases.len()) else {
            return Ok(draft
                .unsupported(Unsupported::Part(format!("`score_type_parameters: {parameters}`"))));
        };
        subtasks = declared;
        plan.subtasks.resize_with(subtasks.len(), PlannedSubtask::default);
        set_usual_validator(&draft, &mut plan);
    }
    add_validations(&mut draft, &plan, &subtasks);
    // With all three keys, CMS takes the subtasks from them. If they agree with GEN's, those keep their names.
    if let Some(parameters) = &settings.score_type_parameters
        && settings.score_type.is_some()
        && settings.n_input.is_some()
        && dir.join("gen/GEN").is_file()
    {
        let Some(declared) = score_parameters::subtasks(
            parameters,
            subtasks.iter().flat_map(|subtask| &subtask.cases).collect::<HashSet<_>>().len(),
        ) else {
            return Ok(draft
                .unsupported(Unsupported::Part(format!("`score_type_parameters: {parameters}`"))));
        };
        let scoring = |all: &[Subtask]| {
            Vec::from_iter(
                all.iter()
                    .map(|subtask| (subtask.points, BTreeSet::from_iter(subtask.cases.clone()))),
            )
        };
        if scoring(&declared) != scoring(&subtasks) {
            subtasks = declared;
        }
    }
    let aggregate = match settings.score_type.as_deref().map(str::to_lowercase).as_deref() {
        Some("sum") => Aggregate::Sum,
        None if subtasks.len() == 1 && (is_original || !plan.has_marked_subtasks) => Aggregate::Sum,
        None | Some("min" | "groupmin") => Aggregate::Min,
        Some(other) => {
            return Ok(draft.unsupported(Unsupported::Part(format!("the score type `{other}`"))));
        }
    };
    draft.score_by(&subtasks, aggregate, &file);
    solutions::add(&mut draft, &files, &subtasks);
    // With no model solution, even a generated case has its answer among the kept ones.
    for case in draft
        .problem
        .cases
        .iter_mut()
        .filter(|case| case.answer.is_none() && case.extras().answer_from.is_none())
    {
        case.answer = Some(kept(dir, "output", &case.name)).filter(|file| file.is_file());
    }
    Ok(draft.problem)
}

/// `is_original` says that `file` is task-maker's own, whose defaults differ from those of CMS.
fn set_rules(
    draft: &mut Draft<'_>,
    settings: &TaskYaml,
    file: &Path,
    is_original: bool,
) -> Result<()> {
    let named = |key: &str, given: &Option<String>, usual: &str| match given.as_deref() {
        None => Ok((!is_original).then(|| usual.to_owned())),
        Some("") => Ok(None),
        Some(name) if NamedFiles::is_plain_name(name) => Ok(Some(name.to_owned())),
        Some(name) => Err(yaml::invalid(file, key, format!("`{name}` is not a plain file name"))),
    };
    let rules = &mut draft.problem.rules;
    // CMS passes inputs on as they are, and some are binary.
    rules.is_raw = true;
    rules.jury_folder = Some(draft.programs.dir.into());
    rules.limits.time = TimeLimit::Given(settings.time_limit.map_or(AMPLE_TIME, |time| time.0));
    rules.limits.memory = settings.memory_limit.map_or(AMPLE_MEMORY, |size| size.0);
    let (input, output) = (
        named("infile", &settings.infile, "input.txt")?,
        named("outfile", &settings.outfile, "output.txt")?,
    );
    rules.task = Task::Batch(NamedFiles { input, output, required: true });
    for path in
        ["gen/limiti.yaml", "gen/constraints.yaml"].map(|path| draft.programs.dir.join(path))
    {
        if path.is_file() {
            rules.jury_files.push((name_of(&path), read_text(&path)?));
        }
    }

    if let Some(manager) = draft.programs.find(&["check/manager", "cor/manager"]) {
        let uses_streams = match settings.user_io.as_deref() {
            None => is_original || draft.programs.find(&["sol/stub"]).is_none(),
            Some("std_io") => true,
            Some("fifo_io") => false,
            Some(other) => {
                let why = format!("`{other}` is not std_io or fifo_io");
                return Err(yaml::invalid(file, "user_io", why));
            }
        };
        let processes = process_count(settings.num_processes, file)?;
        draft.set_manager(
            &manager,
            Wiring { processes, uses_streams, numbers_processes: processes > 1, has_log: false },
        );
    } else if let Some(checker) = draft.programs.find(&["check/checker", "cor/correttore"]) {
        draft.set_checker(&checker);
    }
    Ok(())
}

fn kept(dir: &Path, kind: &str, number: impl std::fmt::Display) -> PathBuf {
    dir.join(format!("{kind}/{kind}{number}.txt"))
}

fn plan(draft: &Draft<'_>, settings: &TaskYaml) -> Result<Plan> {
    let dir = draft.programs.dir;
    if dir.join("gen/cases.gen").is_file() {
        return cases_gen::read(dir);
    }
    let total = settings.total_value.map_or(100.0, |total| total.0);
    let mut plan = if dir.join("gen/GEN").is_file() {
        let generator = draft.programs.find(&["gen/generator", "gen/generatore"]);
        gen_file::read(dir, generator.as_deref(), total)?
    } else {
        let number = |file: &PathBuf| {
            name_of(file).strip_prefix("input")?.strip_suffix(".txt")?.parse::<u16>().ok()
        };
        let present = entries(&dir.join("input"))
            .iter()
            .filter_map(number)
            .max()
            .map_or(0, |last| usize::from(last) + 1);
        let count = present.max(settings.n_input.unwrap_or(0).min(u16::MAX.into()));
        let inputs = (0..count).map(|_| Input::Kept).collect();
        Plan {
            subtasks: vec![PlannedSubtask { points: total, inputs, ..PlannedSubtask::default() }],
            has_marked_subtasks: false,
        }
    };
    set_usual_validator(draft, &mut plan);
    Ok(plan)
}

/// It is told the subtask's number, from 1.
fn set_usual_validator(draft: &Draft<'_>, plan: &mut Plan) {
    let validator = draft.programs.find(&["gen/validator", "gen/valida"]);
    for (number, subtask) in (1..).zip(&mut plan.subtasks) {
        subtask.validator = validator
            .clone()
            .map(|path| Call { path, args: vec!["{input}".into(), format!("{number}")] });
    }
}

/// The cases are numbered from 0, through all the subtasks.
fn add_cases(draft: &mut Draft<'_>, plan: &Plan) -> Result<Vec<Subtask>> {
    let dir = draft.programs.dir;
    let mut subtasks = Vec::<Subtask>::new();
    let mut missing = Vec::new();
    for (index, planned) in plan.subtasks.iter().enumerate() {
        let name = planned.name.clone().unwrap_or_else(|| format!("subtask-{}", index + 1));
        if subtasks.iter().any(|earlier| earlier.name == name) {
            let why = format!("two subtasks are called `{name}`");
            return Err(Error::in_file(&dir.join("gen"), why).remedy("rename one"));
        }
        let mut subtask = Subtask { name, points: planned.points, cases: Vec::new() };
        for input in &planned.inputs {
            let number = draft.problem.cases.len() + missing.len();
            match case(draft, input, number) {
                Some(case) => draft.problem.cases.push(case),
                None => missing.push(format!("input/input{number}.txt")),
            }
            subtask.cases.push(number.to_string());
        }
        subtasks.push(subtask);
    }
    if !missing.is_empty() {
        draft
            .problem
            .report_on(draft.programs.workspace.name(dir), FindingKind::MissingCases(missing));
    }
    add_dependencies(plan, &mut subtasks)
        .map_err(|why| Error::in_file(&dir.join("gen"), why).remedy("correct its STDEP"))?;
    Ok(subtasks)
}

/// `None` if its input is missing.
fn case(draft: &mut Draft<'_>, input: &Input, number: usize) -> Option<Case> {
    let dir = draft.programs.dir;
    let mut case = Case::new(number.to_string(), PathBuf::new(), None);
    match input {
        Input::Copied(path) => case.input.clone_from(path),
        Input::Kept => {
            case.input = Some(kept(dir, "input", number)).filter(|file| file.is_file())?;
            case.answer = Some(kept(dir, "output", number)).filter(|file| file.is_file());
        }
        Input::Generated(Call { path, args }) => {
            let call = draft.required(ToolRole::Generator, path, draft.programs.jury(path));
            let args = args.clone();
            case.extras_mut().generator =
                call.map(|call| Generator::printing(Invocation { args, ..call }));
        }
    }
    Some(case)
}

/// Gives each subtask the cases of those that it depends on, directly or through others.
fn add_dependencies(plan: &Plan, subtasks: &mut [Subtask]) -> Result<(), String> {
    let own: Vec<_> = subtasks.iter().map(|subtask| subtask.cases.clone()).collect();
    for index in 0..subtasks.len() {
        let mut reached = vec![index];
        let mut next = 0;
        while let Some(&from) = reached.get(next) {
            next += 1;
            for name in &plan.subtasks[from].dependencies {
                let named = match subtasks.iter().position(|subtask| subtask.name == *name) {
                    Some(place) => place..place + 1,
                    None if name == "*" => 0..subtasks.len(),
                    None => {
                        return Err(format!("a subtask depends on `{name}`, which is no subtask"));
                    }
                };
                reached.extend(named.filter(|place| !reached.contains(place)).collect::<Vec<_>>());
            }
        }
        subtasks[index].include(reached.iter().flat_map(|place| &own[*place]));
    }
    Ok(())
}

fn add_validations(draft: &mut Draft<'_>, plan: &Plan, subtasks: &[Subtask]) {
    for (index, (planned, subtask)) in plan.subtasks.iter().zip(subtasks).enumerate() {
        let Some(call) = &planned.validator else { continue };
        let Some(validator) = draft.validator(&call.path) else { continue };
        let validation = |case: Option<&String>| {
            let mut env = vec![("TM_SUBTASK", index.to_string())];
            env.extend(planned.name.clone().map(|name| ("TM_SUBTASK_NAME", name)));
            env.extend(case.map(|case| ("TM_TESTCASE", case.clone())));
            Arc::new(Validation {
                args: call.args.clone(),
                env,
                ..Validation::new(validator, &subtask.name)
            })
        };
        subtasks::validate(&subtask.cases, |case| vec![validation(Some(case))], &mut draft.problem);
        // The last subtask is the widest.
        draft.problem.rules.usual_validations = vec![validation(None)];
    }
}
