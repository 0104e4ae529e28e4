//! Puts a package together, and writes it.

use std::path::{Path, PathBuf};

use judge_core::cancel::Cancel;
use judge_core::error::{Error, Result, shown};
use judge_core::files::{Digest, FileSet, Overwrite, extension_of};
use judge_core::model::{Attempt, MIB, words};
use judge_engine::run::{Prepared, Session};
use judge_packages::CaseExtras;
use serde_json::{Value, json};

use super::draft::{Destination, Draft};
use super::{data, groups, jury, statement, submissions};

pub struct Package {
    files: FileSet,
    /// What whoever gets the package should know.
    pub notes: Vec<String>,
    pub cases: usize,
}

impl Package {
    /// It fails, and names each thing, if `to` cannot express the problem.
    pub fn of<'a>(
        session: &'a Session<'a>,
        prepared: &'a Prepared<'a>,
        to: Destination,
    ) -> Attempt<Self> {
        prepared.jury.as_ref().map_err(Clone::clone)?;
        let (problem, rules) = (&*prepared.selection.problem, &prepared.selection.rules);
        let mut draft = Draft {
            session,
            prepared,
            problem,
            rules,
            to,
            files: FileSet::default(),
            notes: Vec::new(),
            refusals: Vec::new(),
        };
        let groups = groups::of(&mut draft);
        let validation = jury::add(&mut draft)?;
        let layout = data::add(&mut draft, &groups, &validation)?;
        submissions::add(&mut draft, &layout)?;
        statement::add(&mut draft);
        add_settings(&mut draft, &validation)?;
        if !draft.refusals.is_empty() {
            let target = if draft.is_for_domjudge() { "DOMjudge" } else { "a Kattis package" };
            let message = format!(
                "{} cannot be exported, since {target} cannot express:\n- {}",
                problem.name,
                draft.refusals.join("\n- ")
            );
            return Err(Error::usage(message)
                .remedy("change or remove each of these; `judge gen -o DIR` writes just the cases")
                .into());
        }
        Ok(Self { files: draft.files, notes: draft.notes, cases: prepared.cases.len() })
    }

    /// To a zip if `path` ends so, and else to a folder.
    pub fn write(
        self,
        path: &Path,
        overwrite: Overwrite,
        cancel: Cancel<'_>,
    ) -> Result<Vec<PathBuf>> {
        if extension_of(path).eq_ignore_ascii_case("zip") {
            let mut zip = FileSet::default();
            zip.add(path.into(), self.files.zipped(cancel)?);
            return zip.write_unless_cancelled(overwrite, cancel);
        }
        let files = self.files.inside(path);
        let strays: Vec<_> = files.others_in(path).take(1000).map(|stray| shown(&stray)).collect();
        if !strays.is_empty() {
            let message = format!(
                "these files are there already, and would become part of the package: {}",
                words::some_of(&strays)
            );
            return Err(Error::usage(message).remedy("name a new folder, or delete them"));
        }
        files.write_unless_cancelled(overwrite, cancel)
    }
}

fn add_settings(draft: &mut Draft<'_>, validation: &jury::OutputValidation) -> Result<()> {
    let rules = draft.rules;
    let title = draft.problem.title.as_ref().unwrap_or(&draft.problem.name);
    let Some(time) = rules.limits.time.given().map(|time| time.as_secs_f64()) else {
        draft.refuse("a time limit that is still to be derived; set `time_limit` in problem.toml");
        return Ok(());
    };
    let mut limits = json!({
        "memory": rules.limits.memory.div_ceil(MIB),
        "output": output_limit(draft).div_ceil(MIB),
        "validation_passes": (rules.passes > 1).then_some(rules.passes),
    });
    let kinds = [("interactive", rules.interactor().is_some()), ("multi-pass", rules.passes > 1)];
    let kinds = kinds.into_iter().filter(|(_, applies)| *applies).map(|(kind, _)| kind);
    if draft.is_for_domjudge() {
        let is_custom = !matches!(validation, jury::OutputValidation::Default);
        let words: Vec<_> =
            [if is_custom { "custom" } else { "default" }].into_iter().chain(kinds).collect();
        let extras =
            draft.prepared.cases.first().map_or(CaseExtras::none(), |case| case.case.extras());
        let flags = Some(validation.arguments(rules, extras, None).join(" "))
            .filter(|flags| !flags.is_empty());
        draft.files.add("domjudge-problem.ini".into(), format!("timelimit = {time}\n").as_str());
        let settings = json!({ "name": title, "uuid": uuid(draft), "validation": words.join(" "), "validator_flags": flags, "limits": limits });
        return draft.add_yaml("problem.yaml", settings);
    }
    limits["time_limit"] = time.into();
    limits["time_resolution"] = if time.fract() == 0.0 { Value::Null } else { time.into() };
    let kinds: Vec<_> = [if draft.problem.groups.is_some() { "scoring" } else { "pass-fail" }]
        .into_iter()
        .chain(kinds)
        .collect();
    let settings = json!({ "problem_format_version": "2025-09", "type": kinds, "name": title, "uuid": uuid(draft), "limits": limits });
    draft.add_yaml("problem.yaml", settings)
}

/// The highest that any case has.
fn output_limit(draft: &Draft<'_>) -> u64 {
    let limits = &draft.rules.limits;
    let usual = limits.for_solution(draft.prepared.time_limit, None).output;
    let answers = draft.prepared.cases.iter().filter_map(|case| case.answer()?.metadata().ok());
    limits.output.unwrap_or_else(|| answers.map(|answer| 2 * answer.len()).fold(usual, u64::max))
}

/// The same for every export of one problem.
fn uuid(draft: &Draft<'_>) -> String {
    let hex = format!(
        "{:032x}",
        u128::from_be_bytes(Digest::hash(&(&draft.problem.name, &draft.problem.title)))
    );
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}
