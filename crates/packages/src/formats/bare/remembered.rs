//! The programs that the user once named for a source, so that they need not be named again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_core::error::{Error, Result};
use judge_core::files::{FileSet, Overwrite, is_writable, source_text, without_dots};
use judge_core::model::FindingKind;
use judge_toolchain::config::{Workspace, read_toml};
use serde::{Deserialize, Serialize};

use crate::problem::invocation::Invocation;
use crate::problem::specification::Problem;

const FILE: &str = "remembered.toml";
const HEADING: &str = "# What flags have named for this source. Delete a table to forget it.\n\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Helper {
    Interactor,
    Checker,
    Reference,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Typed {
    command: String,
    /// The folder that it was typed in, from the file's own.
    from: PathBuf,
}

fn read(file: &Path) -> Result<BTreeMap<Helper, Typed>> {
    if file.exists() { read_toml(file) } else { Ok(BTreeMap::new()) }
}

/// What `problem.toml` sets comes first.
fn is_set(problem: &Problem, helper: Helper) -> bool {
    let settings = &problem.origin.settings;
    match helper {
        Helper::Interactor => settings.interactor.is_some(),
        Helper::Checker => settings.checker.is_some(),
        Helper::Reference => {
            settings.stress.as_ref().is_some_and(|table| table.reference.is_some())
        }
    }
}

/// Gives `problem` the programs that are remembered for it. One that is gone is left out.
pub fn apply(problem: &mut Problem, workspace: &Workspace) -> Result<()> {
    let file = problem.origin.dir.join(FILE);
    for (helper, Typed { command, from }) in read(&file)? {
        if is_set(problem, helper) {
            continue;
        }
        let (base, languages) =
            (without_dots(&problem.origin.dir.join(from)), &workspace.languages);
        let (role, applied) = match helper {
            Helper::Interactor => {
                ("interactor", problem.rules.use_interactor(&command, &base, languages))
            }
            Helper::Checker => ("checker", problem.rules.use_checker(&command, &base, languages)),
            Helper::Reference => (
                "reference",
                Invocation::parse(&command, &base, languages)
                    .map(|call| problem.stress.reference = Some(call)),
            ),
        };
        match applied {
            Err(error) => tracing::warn!(
                "{}",
                Error::in_file(&file, format!("its {role} is left out: {}", error.message()))
            ),
            Ok(()) if helper == Helper::Reference => {}
            Ok(()) => problem.report_on(
                workspace.name(&file),
                FindingKind::Remembered(format!("{role} {command}")),
            ),
        }
    }
    Ok(())
}

/// Keeps what was `named` in the folder `here`, if `problem` is a lone source. Returns the file, if it changed.
pub fn remember(
    problem: &Problem,
    named: &[(Helper, Option<&String>)],
    here: &Path,
) -> Result<Vec<PathBuf>> {
    let (dir, file) = (&problem.origin.dir, problem.origin.dir.join(FILE));
    let named: Vec<_> = named
        .iter()
        .filter_map(|(helper, command)| Some((*helper, (*command)?)))
        .filter(|(helper, _)| !is_set(problem, *helper))
        .collect();
    if named.is_empty() || !problem.origin.is_bare || !is_writable(dir) {
        return Ok(Vec::new());
    }
    let from = dir.ancestors().enumerate().find_map(|(steps, above)| {
        Some(Path::new(&"../".repeat(steps)).join(here.strip_prefix(above).ok()?))
    });
    let mut all = read(&file)?;
    let mut is_changed = false;
    for (helper, command) in named {
        let typed =
            Typed { command: command.clone(), from: from.clone().unwrap_or_else(|| here.into()) };
        is_changed |= all.get(&helper) != Some(&typed);
        all.insert(helper, typed);
    }
    if !is_changed {
        return Ok(Vec::new());
    }
    let text = toml::to_string(&all).map_err(|why| Error::in_file(&file, why))?;
    let old = source_text(&file);
    let comments =
        old.lines().filter(|line| line.trim_start().starts_with('#') && *line != HEADING.trim());
    let comments = String::from_iter(comments.map(|line| format!("{line}\n")));
    FileSet::of(&file, format!("{HEADING}{comments}{text}").as_str()).write(Overwrite::Always)
}
