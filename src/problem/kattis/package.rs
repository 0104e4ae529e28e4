//! `problem.yaml`: the kind of problem, its limits and its validators.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::yaml::{Yaml, text_of};
use super::{data, programs, scoring, submissions};
use crate::build::Overlay;
use crate::config::{Protocol, Workspace};
use crate::error::{Error, Result};
use crate::files::{name_of, read_text};
use crate::model::{Bytes, FindingKind, MIB, Seconds, ToolName, ToolRole, Unsupported};
use crate::problem::{Derivation, Format, Invocation, OutputCheck, Problem, Task, TimeLimit, Tool};

pub struct Package<'a> {
    pub dir: &'a Path,
    pub workspace: &'a Workspace,
    pub yaml: Yaml,
    pub is_legacy: bool,
    pub constants: Overlay,
}

pub fn load(name: &str, dir: &Path, workspace: &Workspace) -> Result<Problem> {
    let yaml = Yaml::read(&dir.join("problem.yaml"))?;
    let version = yaml.text("problem_format_version").unwrap_or_else(|| "legacy".into());
    let constants = Overlay { constants: constants(&yaml), ..Overlay::default() };
    let package =
        Package { dir, workspace, is_legacy: version.starts_with("legacy"), yaml, constants };
    let yaml = &package.yaml;
    let mut problem = Problem::package(name, dir, Format::Kattis);
    problem.rules.is_raw = true;
    problem.rules.credit.accepts_partial = true;
    problem.title = yaml
        .text("name.en")
        .or_else(|| yaml.get("name").filter(|name| !name.is_object()).map(text_of));
    set_limits(&package, &mut problem)?;

    let kinds = [yaml.words("type"), yaml.words("validation")].concat();
    let is = |kind: &str| kinds.iter().any(|word| word == kind);
    let known = [
        "pass-fail",
        "scoring",
        "score",
        "interactive",
        "multi-pass",
        "multipass",
        "default",
        "custom",
    ];
    if let Some(kind) = kinds.iter().find(|kind| !known.contains(&kind.as_str())) {
        problem.rules.task = Task::Unsupported(Unsupported::ProblemType(kind.clone()));
    }
    if !package.is_legacy && !["2023-07", "2025-09"].iter().any(|known| version.starts_with(known))
    {
        problem.rules.task = Task::Unsupported(Unsupported::FormatVersion(version.clone()));
    }
    if is("multi-pass") || is("multipass") {
        problem.rules.passes = yaml
            .number("limits.validation_passes")?
            .map_or(2, |passes| passes.clamp(2.0, 255.0) as usize);
    }
    let included = included_folders(dir, workspace);
    if !included.is_empty() || !package.constants.constants.is_empty() {
        problem.overlay =
            Some(Arc::new(Overlay { included, constants: package.constants.constants.clone() }));
    }
    for folder in
        ["static_validator", "static_validators"].iter().filter(|folder| dir.join(folder).exists())
    {
        problem.report(FindingKind::PartNotRun(format!("{folder}/")));
    }

    set_output_validators(
        &package,
        &mut problem,
        is("custom") || is("interactive"),
        is("interactive"),
    )?;
    let folders = ["input_validators", "input_format_validators"];
    let paths: Vec<_> =
        folders.iter().flat_map(|folder| programs::listed(&dir.join(folder))).collect();
    let is_alone = paths.iter().all(|path| package.validator(path).is_err());
    for path in paths {
        match package.validator(&path) {
            Ok(source) => problem
                .rules
                .validators
                .push(Tool { call: Invocation::of(source), protocol: Protocol::Kattis }),
            Err(why) => problem.report(FindingKind::ValidatorSkipped {
                name: name_of(&path),
                why,
                is_alone,
            }),
        }
    }
    let tree = data::load(&package, &mut problem)?;
    if is("scoring") {
        scoring::load(&package, &tree, &mut problem)?;
    }
    submissions::load(&package, &mut problem)?;
    Ok(problem)
}

fn constants(yaml: &Yaml) -> BTreeMap<String, String> {
    let mut constants = BTreeMap::new();
    for (name, value) in yaml.get("constants").and_then(Value::as_object).into_iter().flatten() {
        let plain = text_of(value.get("value").unwrap_or(value));
        constants.extend([(name.clone(), plain.clone()), (format!("{name}.value"), plain)]);
        constants.extend(
            value
                .as_object()
                .into_iter()
                .flatten()
                .map(|(variant, value)| (format!("{name}.{variant}"), text_of(value))),
        );
    }
    constants
}

fn set_limits(package: &Package<'_>, problem: &mut Problem) -> Result<()> {
    let yaml = &package.yaml;
    problem.rules.limits.memory =
        yaml.amount("limits.memory")?.map_or(2048 * MIB, |Bytes(bytes)| bytes);
    problem.rules.limits.output =
        Some(yaml.amount("limits.output")?.map_or(8 * MIB, |Bytes(bytes)| bytes));
    problem.rules.limits.tool_time = yaml
        .amount("limits.validation_time")?
        .map_or(problem.rules.limits.tool_time, |Seconds(time)| time);
    match yaml
        .amount("limits.time_limit")?
        .map_or_else(|| domjudge_time_limit(package.dir), |limit| Ok(Some(limit)))?
    {
        Some(Seconds(limit)) => problem.rules.limits.time = TimeLimit::Given(limit),
        None => {
            let (key, usual) = if package.is_legacy {
                ("limits.time_multiplier", 5.0)
            } else {
                ("limits.time_multipliers.ac_to_time_limit", 2.0)
            };
            let resolution = yaml
                .amount("limits.time_resolution")?
                .map_or(Duration::from_secs(1), |Seconds(time)| time);
            let multiplier = yaml.number(key)?.unwrap_or(usual).clamp(0.01, 1000.0);
            problem.rules.limits.time = TimeLimit::Derived(Derivation { multiplier, resolution });
        }
    }
    Ok(())
}

fn domjudge_time_limit(dir: &Path) -> Result<Option<Seconds>> {
    for path in [".timelimit", "domjudge-problem.ini"]
        .map(|name| dir.join(name))
        .iter()
        .filter(|path| path.exists())
    {
        let text = read_text(path)?;
        let setting = text
            .lines()
            .find_map(|line| line.trim().strip_prefix("timelimit")?.trim().strip_prefix('='));
        if let Some(value) = setting.or(path.ends_with(".timelimit").then_some(&text)) {
            let parsed = value.trim().trim_matches(['"', '\'']).parse();
            return parsed.map(Some).map_err(|why| {
                Error::in_file(path, why).remedy("write the time limit in seconds")
            });
        }
    }
    Ok(None)
}

fn set_output_validators(
    package: &Package<'_>,
    problem: &mut Problem,
    declared: bool,
    interactive: bool,
) -> Result<()> {
    let (single, several) =
        (package.dir.join("output_validator"), package.dir.join("output_validators"));
    let paths = match programs::listed(&single).as_slice() {
        _ if package.is_legacy && !declared => Vec::new(),
        [] => programs::listed(&several),
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![single],
    };
    if paths.is_empty() && (declared || problem.rules.passes > 1) {
        return Err(package
            .yaml
            .invalid("validation", "it calls for an output validator, and the package has none"));
    }
    let mut checkers = Vec::new();
    let mut unusable = Vec::new();
    for path in &paths {
        match package.validator(path) {
            Ok(source) => {
                checkers.push(Tool { call: Invocation::of(source), protocol: Protocol::Kattis })
            }
            Err(why) => unusable.push((name_of(path), why)),
        }
    }
    // Beside a working validator, such a file is usually a left-over template.
    if checkers.is_empty()
        && let Some((name, why)) = unusable.pop()
    {
        problem.rules.task =
            Task::Unsupported(Unsupported::Tool(ToolName { role: ToolRole::Checker, name }, why));
    }
    for (name, why) in unusable {
        problem.report(FindingKind::CheckerSkipped { name, why });
    }
    if problem.rules.unsupported().is_some() || checkers.is_empty() {
        return Ok(());
    }
    if interactive {
        problem.rules.task = Task::Interactive(checkers.remove(0));
        problem.rules.check = OutputCheck::None;
    } else {
        problem.rules.check = OutputCheck::Checkers(checkers);
    }
    Ok(())
}

/// The folder under `include/` for each language that has one.
fn included_folders(dir: &Path, workspace: &Workspace) -> BTreeMap<String, std::path::PathBuf> {
    let folder_of = |language: &str| {
        let code = if language == "python" { "python3" } else { language };
        [code, "default"]
            .map(|name| dir.join("include").join(name))
            .into_iter()
            .find(|dir| dir.is_dir())
    };
    let languages = workspace.languages.iter();
    languages
        .filter_map(|language| Some((language.name.clone(), folder_of(&language.name)?)))
        .collect()
}
