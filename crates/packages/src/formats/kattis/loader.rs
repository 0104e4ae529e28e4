//! Puts a problem together from the parts of a package.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::error::Result;
use judge_core::files::Store;
use judge_core::model::{FindingKind, Unsupported};
use judge_toolchain::build::Overlay;
use judge_toolchain::config::Workspace;

use super::generators::Plan;
use super::package::Package;
use super::{data, limits, scoring, submissions, validators};
use crate::problem::rules::Task;
use crate::problem::specification::{PackageKind, Problem};

const VERSIONS: [&str; 3] = ["legacy", "2023-07", "2025-09"];
const KINDS: [&str; 8] = [
    "pass-fail",
    "scoring",
    "score",
    "interactive",
    "multi-pass",
    "multipass",
    "default",
    "custom",
];
/// These could reject a submission.
const NOT_RUN: [&str; 2] = ["static_validator", "static_validators"];

pub fn load(name: &str, dir: &Path, workspace: &Workspace, store: &Store) -> Result<Problem> {
    let package = Package::open(dir, workspace)?;
    let yaml = &package.yaml;
    let mut problem = Problem::package(name, dir, PackageKind::Kattis);
    problem.title = yaml.title();
    problem.overlay = overlay(&package);
    problem.rules.is_raw = true;
    problem.rules.credit.accepts_partial = true;
    problem.rules.credit.checker_gives_scores = yaml.is("score") || !package.is_legacy();
    problem.origin.settings = yaml.credits();
    limits::set(&package, &mut problem.rules.limits)?;
    if let Some(why) = unsupported(&package) {
        problem.rules.task = Task::Unsupported(why);
    }
    if yaml.is("multi-pass") || yaml.is("multipass") {
        let passes = yaml.limits.validation_passes;
        problem.rules.passes = passes.map_or(2, |passes| passes.0.clamp(2.0, 255.0) as usize);
    }
    for folder in NOT_RUN.iter().filter(|folder| dir.join(folder).exists()) {
        problem.report(FindingKind::PartNotRun(format!("{folder}/")));
    }

    validators::load_for_output(&package, &mut problem)?;
    validators::load_for_input(&package, &mut problem);
    let plan = Plan::read(&package, &problem, store)?;
    let tree = data::load(&package, &plan, &mut problem)?;
    validators::report_idle_arguments(&package, &mut problem);

    if yaml.is("scoring") {
        scoring::load(&package, &tree, &mut problem)?;
    }
    submissions::load(&package, &mut problem)?;
    Ok(problem)
}

fn unsupported(package: &Package<'_>) -> Option<Unsupported> {
    if !VERSIONS.iter().any(|known| package.version.starts_with(known)) {
        return Some(Unsupported::FormatVersion(package.version.clone()));
    }
    let mut kinds = package.yaml.kind.0.iter().chain(&package.yaml.validation.0);
    kinds.find(|kind| !KINDS.contains(&kind.as_str())).cloned().map(Unsupported::ProblemType)
}

fn overlay(package: &Package<'_>) -> Option<Arc<Overlay>> {
    let overlay = Overlay {
        included: included_folders(package),
        constants: package.constants.constants.clone(),
        ..Overlay::default()
    };
    (overlay != Overlay::default()).then(|| Arc::new(overlay))
}

/// The folder under `include/` for each language that has one.
fn included_folders(package: &Package<'_>) -> BTreeMap<String, PathBuf> {
    let folder_of = |language: &str| {
        let code = if language == "python" { "python3" } else { language };
        let folders = [code, "default"].map(|name| package.dir.join("include").join(name));
        folders.into_iter().find(|dir| dir.is_dir())
    };
    let languages = package.workspace.languages.iter();
    languages
        .filter_map(|language| Some((language.name.clone(), folder_of(&language.name)?)))
        .collect()
}
