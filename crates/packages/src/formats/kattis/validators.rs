//! A package's input and output validators.

use std::collections::BTreeSet;
use std::path::PathBuf;

use judge_core::error::Result;
use judge_core::files::{name_of, stem_of};
use judge_core::model::{FindingKind, ToolName, ToolRole, Unsupported, Unusable};
use judge_toolchain::config::Protocol;

use super::package::{Package, listed};
use super::programs;
use crate::formats::yaml;
use crate::problem::invocation::{Invocation, Tool};
use crate::problem::rules::{OutputCheck, Task};
use crate::problem::specification::Problem;

/// Those of `paths` that can be run, and the names of the others.
fn split_usable(package: &Package<'_>, paths: &[PathBuf]) -> (Vec<Tool>, Vec<(String, Unusable)>) {
    let mut usable = Vec::new();
    let mut unusable = Vec::new();
    for path in paths {
        match programs::jury(package, path) {
            Ok(source) => {
                usable.push(Tool { call: Invocation::of(source), protocol: Protocol::Kattis })
            }
            Err(why) => unusable.push((name_of(path), why)),
        }
    }
    (usable, unusable)
}

fn input_validators(package: &Package<'_>) -> Vec<PathBuf> {
    let folders = ["input_validators", "input_format_validators"];
    folders.iter().flat_map(|folder| listed(&package.dir.join(folder))).collect()
}

/// Arguments for a validator that does not exist leave some constraint unchecked.
pub fn report_idle_arguments(package: &Package<'_>, problem: &mut Problem) {
    let known: Vec<_> = input_validators(package).iter().map(|path| stem_of(path)).collect();
    let named = problem.cases.iter().flat_map(|case| case.extras().validator_args.keys());
    let idle: BTreeSet<_> =
        named.filter(|name| !name.is_empty() && !known.contains(name)).cloned().collect();
    for name in idle {
        let key = format!("input_validator_args: {name}");
        problem.report_on(
            package.workspace.name(&package.dir.join("data")),
            FindingKind::IdleKey(key),
        );
    }
}

pub fn load_for_input(package: &Package<'_>, problem: &mut Problem) {
    let paths = input_validators(package);
    let (validators, unusable) = split_usable(package, &paths);
    for (name, why) in unusable {
        problem.report(FindingKind::ValidatorSkipped {
            name,
            why,
            is_alone: validators.is_empty(),
        });
    }
    problem.rules.validators = validators;
    let (validators, unusable) =
        split_usable(package, &listed(&package.dir.join("answer_validators")));
    for (name, why) in unusable {
        problem.report(FindingKind::ValidatorSkipped { name, why, is_alone: false });
    }
    problem.rules.answer_validators = validators;
}

pub fn load_for_output(package: &Package<'_>, problem: &mut Problem) -> Result<()> {
    let is_interactive = package.yaml.is("interactive");
    let is_declared = is_interactive || package.yaml.is("custom");
    let single = package.dir.join("output_validator");
    let mut paths = match listed(&single).as_slice() {
        [] => listed(&package.dir.join("output_validators")),
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![single],
    };
    if package.is_legacy() && !is_declared {
        for path in paths.drain(..) {
            problem.report(FindingKind::PartIgnored(format!(
                "the output validator {}",
                name_of(&path)
            )));
        }
    }
    if paths.is_empty() && (is_declared || problem.rules.passes > 1) {
        let why = "it calls for an output validator, and the package has none";
        return Err(yaml::invalid(&package.dir.join("problem.yaml"), "validation", why));
    }
    let (mut checkers, mut unusable) = split_usable(package, &paths);
    // Beside a working validator, such a file is usually a left-over template.
    if checkers.is_empty()
        && let Some((name, why)) = unusable.pop()
    {
        let checker = ToolName { role: ToolRole::Checker, name };
        problem.rules.task = Task::Unsupported(Unsupported::Tool(checker, why));
    }
    for (name, why) in unusable {
        problem.report(FindingKind::CheckerSkipped { name, why });
    }
    if problem.rules.unsupported().is_some() || checkers.is_empty() {
        return Ok(());
    }
    if is_interactive {
        problem.rules.task = Task::Interactive(checkers.remove(0));
        problem.rules.check = OutputCheck::None;
        for extra in checkers {
            problem.report(FindingKind::PartNotRun(format!(
                "a second interactor, {},",
                extra.call.source.label()
            )));
        }
    } else {
        problem.rules.check = OutputCheck::Checkers(checkers);
    }
    Ok(())
}
