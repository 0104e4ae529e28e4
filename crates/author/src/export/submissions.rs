//! `submissions/`: each solution in the folder of its expected verdict, and what a folder cannot say.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use judge_core::files::{extension_of, name_of, source_text, stem_of};
use judge_core::model::{Attempt, Expectation, Rule, Scope, ScoreGoal, Verdict, Verdicts};
use judge_packages::Solution;
use judge_toolchain::build::{Code, Source};
use serde_json::{Map, Value, json};

use super::data::Layout;
use super::draft::{Draft, plain_name};
use super::programs::Sources;
use super::rehearsal;

/// Each of the format's verdicts: those that it stands for, its folder, and its names there and in DOMjudge.
const VERDICTS: [(Verdicts, &str, &str, &str); 4] = [
    (Verdicts::of(&[Verdict::Ac]), "accepted", "AC", "CORRECT"),
    (Verdicts::of(&[Verdict::Wa]), "wrong_answer", "WA", "WRONG-ANSWER"),
    (Verdicts::of(&[Verdict::Tle]), "time_limit_exceeded", "TLE", "TIMELIMIT"),
    (Verdicts::CRASHES, "run_time_error", "RTE", "RUN-ERROR"),
];

fn among(
    verdicts: Verdicts,
) -> impl Iterator<Item = (Verdicts, &'static str, &'static str, &'static str)> {
    VERDICTS
        .into_iter()
        .filter(move |(meant, ..)| meant.iter().any(|verdict| verdicts.contains(verdict)))
}

fn names(verdicts: Verdicts) -> Vec<&'static str> {
    among(verdicts).map(|(_, _, name, _)| name).collect()
}

pub fn add(draft: &mut Draft<'_>, layout: &Layout) -> Attempt<()> {
    add_graders(draft);
    let mut entries = Map::new();
    let mut taken = HashSet::new();
    for solution in &draft.prepared.selection.solutions {
        let Some((source, code)) = usable(draft, solution) else { continue };
        rehearsal::hold(draft, solution, source)?;
        let folder = folder(&solution.expectation);
        let sources = Sources::of(draft, source, code)?;
        let extension = if sources.files.len() == 1 {
            format!(".{}", extension_of(&code.main).replace("pypy", "py"))
        } else {
            String::new()
        };
        let stem = plain_name(&stem_of(&source.path));
        let mut paths = (1..).map(|copy| {
            format!(
                "{folder}/{stem}{}{extension}",
                if copy == 1 { String::new() } else { format!("_{copy}") }
            )
        });
        let name = paths.find(|name| taken.insert(name.clone())).unwrap_or_default();
        let path = Path::new("submissions").join(&name);
        let mut entry = expectation(&solution.expectation, layout);
        if let Some(lost) = lost_in_export(draft, &solution.expectation, layout) {
            draft.notes.push(format!(
                "the package expects less of {}: it cannot say {lost}",
                solution.name
            ));
        }
        let comment =
            domjudge_comment(&solution.expectation, code).filter(|_| draft.is_for_domjudge());
        if let (1, Some(comment)) = (sources.files.len(), comment) {
            draft.files.add(path, format!("{}\n{comment}\n", source_text(&code.main)).as_str());
        } else if sources.files.len() == 1 {
            draft.files.copy(&code.main, path);
        } else if draft.is_for_domjudge()
            && code.language.is_interpreted()
            && stem_of(&code.main) != "main"
        {
            draft.refuse(format!(
                "which of the files of {} to start; make them one file",
                solution.name
            ));
        } else if Some(sources.root.as_path()) == code.main.parent() {
            sources.copy_to(&path, draft);
            entry["entrypoint"] =
                json!(code.language.is_interpreted().then(|| name_of(&code.main)));
        } else {
            draft.refuse(format!(
                "{}, which uses files outside its own folder; `judge bundle` makes one file of it",
                solution.name
            ));
        }
        entries.insert(name, entry);
    }
    if !draft.is_for_domjudge() {
        draft.add_yaml("submissions/submissions.yaml", entries.into())?;
    }
    Ok(())
}

fn usable<'a>(draft: &mut Draft<'_>, solution: &'a Solution) -> Option<(&'a Source, &'a Code)> {
    let name = &solution.name;
    match &solution.source {
        Err(why) => draft.notes.push(format!("{name} is left out: {why}")),
        Ok(_) if solution.expectation.verdicts().contains(Verdict::Ce) => {
            draft.refuse(format!("{name}, which is expected not to build"))
        }
        Ok(source) => match source.code() {
            Some(code) => return Some((source, code)),
            None => draft.refuse(format!("{name}, which is no plain source")),
        },
    }
    None
}

/// A package puts the files under `include/` beside every submission in their language.
fn add_graders(draft: &mut Draft<'_>) {
    let Some(overlay) = &draft.problem.overlay else { return };
    if !overlay.included.is_empty() || !overlay.constants.is_empty() {
        draft.refuse("another package's constants and included files");
    }
    let languages = &draft.session.workspace.languages;
    let (graders, headers): (Vec<_>, Vec<_>) =
        overlay.graders.iter().partition(|file| languages.of(file).is_some());
    for grader in graders {
        match languages
            .of(grader)
            .filter(|language| language.include_flag.is_some() && !draft.is_for_domjudge())
        {
            Some(language) => {
                for file in headers.iter().chain([&grader]) {
                    draft
                        .files
                        .copy(file, Path::new("include").join(&language.name).join(name_of(file)));
                }
            }
            None => draft.refuse(format!("the grader {}", name_of(grader))),
        }
    }
}

fn folder(expectation: &Expectation) -> &'static str {
    let verdicts = expectation.verdicts();
    match among(verdicts).collect::<Vec<_>>()[..] {
        _ if expectation.is_accepted() => "accepted",
        [(_, folder, ..)] if !verdicts.contains(Verdict::Ac) => folder,
        _ if !verdicts.contains(Verdict::Ac) => "rejected",
        _ if expectation.score.is_some() || !expectation.group_scores.is_empty() => {
            "partially_accepted"
        }
        _ => "mixed",
    }
}

fn domjudge_comment(expectation: &Expectation, code: &Code) -> Option<String> {
    let listed: Vec<_> = among(expectation.verdicts()).map(|(.., name)| name).collect();
    let (open, close) = match extension_of(&code.main) {
        "py" | "py3" | "pypy" | "rb" | "sh" => ("#", ""),
        "hs" => ("--", ""),
        "ml" | "pas" => ("(*", " *)"),
        _ => ("//", ""),
    };
    (listed.len() > 1).then(|| format!("{open} @EXPECTED_RESULTS@: {}{close}", listed.join(", ")))
}

/// Its entry in submissions.yaml.
fn expectation(expectation: &Expectation, layout: &Layout) -> Value {
    let mut entry = json!({});
    if matches!(folder(expectation), "rejected" | "partially_accepted" | "mixed") {
        entry["permitted"] = json!(names(expectation.verdicts().or(Verdicts::of(&[Verdict::Ac]))));
    }
    if let Some(ScoreGoal::Between(low, high)) = expectation.score {
        entry["score"] = json!([low, high]);
    }
    for rule in expectation.rules.iter().filter(|rule| !rule.required.is_empty()) {
        if let Scope::Within(pattern) = &rule.scope
            && let Some(key) = globs(layout, |case| pattern.matches(case)).first()
        {
            entry[key]["required"] = json!(names(rule.required));
        }
    }
    // A case that permits less than the solution does as a whole gets a rule of its own.
    let permitted_on = |case: &str| {
        names(Verdicts::of(&Vec::from_iter(
            Verdicts::ALL.iter().filter(|verdict| expectation.permits(case, *verdict)),
        )))
    };
    let anywhere = names(expectation.verdicts().or(Verdicts::of(&[Verdict::Ac])));
    let kinds: BTreeSet<_> = layout.cases.iter().map(|(case, _)| permitted_on(case)).collect();
    for kind in kinds.iter().filter(|kind| anywhere.iter().any(|verdict| !kind.contains(verdict))) {
        for key in globs(layout, |case| permitted_on(case) == *kind) {
            entry[&key]["permitted"] = json!(kind);
        }
    }
    for goal in &expectation.group_scores {
        for (_, folder) in layout.groups.iter().filter(|(name, _)| goal.pattern.matches(name)) {
            entry[folder]["score"] = json!([goal.low, goal.high]);
        }
    }
    entry
}

/// What matches, in the package, the cases that are `wanted`: a glob for the secret ones, and one for the samples.
fn globs(layout: &Layout, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let paths: Vec<_> = layout
        .cases
        .iter()
        .filter(|(name, _)| wanted(name))
        .map(|(_, path)| path.as_str())
        .collect();
    let glob = |folder: &str| match Vec::from_iter(
        paths.iter().filter_map(|path| path.strip_prefix(folder)),
    )[..]
    {
        [] => None,
        [only] => Some(format!("{folder}{only}")),
        ref several => Some(format!("{folder}{{{}}}", several.join(","))),
    };
    ["secret/", "sample/"].into_iter().filter_map(glob).collect()
}

/// The part of `expectation` that the package has no words for, if there is one.
fn lost_in_export(
    draft: &Draft<'_>,
    expectation: &Expectation,
    layout: &Layout,
) -> Option<&'static str> {
    let demands: Vec<_> =
        expectation.rules.iter().filter(|rule| !rule.required.is_empty()).collect();
    let is_everywhere = |rule: &Rule| matches!(rule.scope, Scope::All);
    let crashes =
        Verdicts::CRASHES.iter().filter(|crash| expectation.verdicts().contains(*crash)).count();
    let places = |rule: &Rule| globs(layout, |case| rule.scope.covers(case));
    let keys: BTreeSet<_> = demands
        .iter()
        .filter(|rule| !is_everywhere(rule))
        .filter_map(|rule| places(rule).first().cloned())
        .collect();
    let unscoped = demands.iter().filter(|rule| is_everywhere(rule)).count();
    if draft.is_for_domjudge() && unscoped < demands.len() {
        Some("on which cases a verdict is due")
    } else if (unscoped > 0 && demands.len() > 1) || keys.len() + unscoped < demands.len() {
        Some("that each of several verdicts must occur")
    } else if (1..Verdicts::CRASHES.iter().count()).contains(&crashes) {
        Some("which of RE, MLE and OLE is due")
    } else if expectation.rules.iter().any(|rule| rule.message.is_some()) {
        Some("what the checker must say")
    } else {
        None
    }
}
