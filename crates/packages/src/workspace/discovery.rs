//! Which folders are packages, and of what format.

use std::collections::HashSet;
use std::path::PathBuf;

use judge_core::error::{Error, Result, shown};
use judge_core::files::Glance;
use judge_core::model::words;

use crate::formats::olympiad::{cms, tps};
use crate::problem::specification::PackageKind;

const DEEPEST: usize = 8;

/// The files that show a format which judge does not read, or a package that has lost its settings.
const SIGNS: [(&[&str], &str); 14] = [
    (&["data/secret", "output_validator"], "a Kattis package, but no problem.yaml"),
    (&["data/secret", "output_validators"], "a Kattis package, but no problem.yaml"),
    (
        &["data/secret", "executables"],
        "a DOMjudge problem with its own checker, but no problem.yaml",
    ),
    (&["spec.cpp", "config.json"], "a tcframe problem"),
    (&["spec.cpp", "solution.cpp"], "a tcframe problem"),
    (&["gen/GEN"], "a CMS task, but no task.yaml"),
    (&["gen/cases.gen"], "a task-maker task, but no task.yaml"),
    (&["problem.json", "tests"], "a TPS task, but neither subtasks.json nor a `task_type`"),
    (&["subtasks.json", "solutions.json"], "a TPS task, but no problem.json"),
    (&["init.yml"], "a DMOJ problem"),
    (&["problem.conf"], "a UOJ problem"),
    (&["config.yml", "prog"], "a Sinol package"),
    (&["testdata/config.yaml"], "a Hydro problem"),
    (&["statements", "files/testlib.h"], "a Polygon package, but no problem.xml"),
];

/// The format of the package in `folder`, if it is one.
pub fn package_format(folder: &Glance) -> Option<PackageKind> {
    let has = |name: &str| folder.has(name);
    // Only a problem.yaml could say whether these are used, and how.
    let has_checker =
        || ["output_validators", "output_validator", "executables"].into_iter().any(has);
    // Hydro has a problem.yaml too.
    if (has("problem.yaml") && !has("testdata/config.yaml"))
        || (has("data/secret") && has("submissions") && !has_checker())
    {
        Some(PackageKind::Kattis)
    } else if has("problem.xml") {
        Some(PackageKind::Polygon)
    } else if has("info.toml") && has("sol") {
        Some(PackageKind::LibraryChecker)
    } else if cms::is_task(folder) {
        Some(PackageKind::Cms)
    } else {
        tps::is_task(folder).then_some(PackageKind::Tps)
    }
}

/// Fails for a folder that is no package and looks like one. As plain cases, it would lose its checker and its limits.
pub fn refuse_half_known(folder: &Glance) -> Result<()> {
    let found = SIGNS.iter().find(|(files, _)| files.iter().all(|file| folder.has(file)));
    match found.filter(|_| !folder.has("problem.toml")) {
        Some((files, what)) => {
            let signs = files.join(" and ");
            let why =
                format!("it has {signs}, like {what}, so judge cannot tell how it is to be judged");
            Err(Error::in_file(&folder.dir, why).remedy("to judge just its cases, put a problem.toml in it, with the limits and any checker"))
        }
        None => Ok(()),
    }
}

/// Fails for a contest in a layout of its own, whose cases would be taken for those of one problem.
pub fn refuse_several_problems(top: &Glance) -> Result<()> {
    const OF_A_PROBLEM: [&str; 5] =
        ["problem.toml", "solution", "solutions", "statement", "submissions"];
    let mut folders = top.folders.clone();
    folders.retain(|folder| OF_A_PROBLEM.iter().any(|name| folder.join(name).exists()));
    folders.sort();
    let names: Vec<_> = folders.iter().map(|folder| shown(folder)).collect();
    if names.len() < 2 || top.has("problem.toml") {
        return Ok(());
    }
    Err(Error::in_file(&top.dir, format!("it seems to hold several problems: {}", words::some_of(&names)))
        .remedy("name one of them with -d; if they are groups of one problem, put a problem.toml beside them"))
}

/// The packages at any depth below `top`, unless it is one itself.
pub fn packages_in(top: &Glance) -> Vec<PathBuf> {
    let is_package =
        |folder: &Glance| package_format(folder).is_some() || refuse_half_known(folder).is_err();
    if top.folders.is_empty() || is_package(top) {
        return Vec::new();
    }
    // Library Checker's repository keeps the tests of its own scripts there.
    let own_tests = top.has("common/random.h").then(|| top.dir.join("test"));
    let (mut packages, mut level, mut seen) = (Vec::new(), top.folders.clone(), HashSet::new());
    for _ in 0..if top.has("problem.toml") { 1 } else { DEEPEST } {
        // A task that a link leads to as well is loaded once, under its own name.
        level.sort_by_cached_key(|folder| folder.is_symlink());
        level.retain(|folder| {
            Some(folder) != own_tests.as_ref()
                && folder.canonicalize().is_ok_and(|real| seen.insert(real))
        });
        for folder in std::mem::take(&mut level).iter().map(|folder| Glance::at(folder)) {
            if is_package(&folder) {
                packages.push(folder.dir);
            } else if !folder.dir.is_symlink() {
                level.extend(folder.folders);
            }
        }
    }
    packages.sort();
    packages
}
