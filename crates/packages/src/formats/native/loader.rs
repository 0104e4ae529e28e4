//! Puts a problem together from its cases and its settings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::error::Result;
use judge_core::model::FindingKind;
use judge_toolchain::build::Overlay;
use judge_toolchain::config::{Settings, Workspace, read_toml};
use toml::Spanned;

use super::keys::Keys;
use super::rejects::Rejects;
use super::{generated, groups};
use crate::cases::pairing::{Found, find_cases};
use crate::problem::specification::{Origin, Problem, StressSettings};

/// What the `problem.toml` in `dir` sets, if there is one.
pub fn settings_in(dir: &Path) -> Result<Settings> {
    let file = dir.join("problem.toml");
    if file.symlink_metadata().is_ok() { read_toml(&file) } else { Ok(Settings::default()) }
}

pub fn load(name: &str, dir: &Path, own: &Settings, workspace: &Workspace) -> Result<Problem> {
    let mut problem = assemble(name, dir, own, &Settings::default(), find_cases(dir)?, workspace)?;
    problem.note_many_answers(None);
    Ok(problem)
}

/// `implied` is what the cases' layout calls for, where `own` is silent.
pub fn assemble(
    name: &str,
    dir: &Path,
    own: &Settings,
    implied: &Settings,
    mut found: Found,
    workspace: &Workspace,
) -> Result<Problem> {
    let keys =
        Keys { dir, workspace, own, settings: own.clone().or(implied).or(&workspace.defaults) };
    let rejects = Rejects::find(&keys)?;
    let scripts = keys
        .settings
        .generate
        .iter()
        .filter_map(|table| Some(dir.join(table.script.as_ref()?.get_ref())));
    let no_cases: HashSet<PathBuf> = rejects.files().map(PathBuf::from).chain(scripts).collect();
    if !no_cases.is_empty() {
        found.cases.retain(|case| !no_cases.contains(&case.input));
        found.orphans.retain(|file| !no_cases.contains(file));
        found.unpaired.retain(|file| !no_cases.contains(file));
    }

    let open = if dir.starts_with(workspace.problems()) { Vec::new() } else { found.caseless };
    let mut problem = Problem {
        name: name.into(),
        title: keys.settings.title.clone(),
        origin: Origin { dir: dir.into(), linked: found.linked, open, ..Origin::default() },
        rules: keys.rules()?.with(&keys.settings, name),
        cases: found.cases,
        overlay: graders(&keys, name)?,
        ..Problem::default()
    };
    problem.rules.jury_folder = Some(dir.into());
    problem.stress = stress(&keys, &problem)?;
    problem.origin.settings = keys.settings.clone();
    for orphan in &found.orphans {
        problem.report_on(workspace.name(orphan), FindingKind::AnswerWithoutInput);
    }
    if !found.unpaired.is_empty() {
        problem.report(FindingKind::Unpaired(
            found.unpaired.iter().map(|file| workspace.name(file)).collect(),
        ));
    }
    generated::add(&keys, &mut problem)?;
    groups::add(&keys, &mut problem)?;
    rejects.add_to(&keys, &mut problem)?;
    Ok(problem)
}

fn graders(keys: &Keys<'_>, problem: &str) -> Result<Option<Arc<Overlay>>> {
    let file = |name| keys.file("graders", name, !keys.own.graders.is_empty());
    let graders: Vec<_> = keys.settings.graders.iter().map(file).collect::<Result<_>>()?;
    Ok((!graders.is_empty())
        .then(|| Arc::new(Overlay { graders, task: problem.into(), ..Overlay::default() })))
}

fn stress(keys: &Keys<'_>, problem: &Problem) -> Result<StressSettings> {
    let answer_from = keys
        .settings
        .answer_from
        .as_ref()
        .map(|text| keys.invocation("answer_from", text, keys.own.answer_from.is_some()));
    let answer_from =
        answer_from.transpose()?.map(|call| problem.as_reference(call.with("seed", 1)));
    let Some(table) = &keys.settings.stress else {
        return Ok(StressSettings { answer_from, ..StressSettings::default() });
    };
    let call = |key, text: &Option<Spanned<String>>| {
        text.as_ref().map(|text| keys.invocation(key, text, keys.own.stress.is_some())).transpose()
    };
    Ok(StressSettings {
        generator: call("generator", &table.generator)?,
        reference: call("reference", &table.reference)?.map(|call| problem.as_reference(call)),
        answer_from,
        found_reference: None,
        max_size: table.max_size.map(Into::into),
    })
}
