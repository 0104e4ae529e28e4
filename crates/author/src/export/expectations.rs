//! What a package can say of a solution's expected verdict.

use std::collections::BTreeSet;
use std::path::Path;

use judge_core::files::extension_of;
use judge_core::model::{Expectation, Rule, Scope, ScoreGoal, Verdict, Verdicts};
use serde_json::{Value, json};

use super::draft::{Draft, Layout};

/// Each of the format's verdicts: those that it stands for, its folder, and its names there and in DOMjudge.
const VERDICTS: [(Verdicts, &str, &str, &str); 4] = [
    (Verdicts::of(&[Verdict::Ac]), "accepted", "AC", "CORRECT"),
    (Verdicts::of(&[Verdict::Wa]), "wrong_answer", "WA", "WRONG-ANSWER"),
    (Verdicts::of(&[Verdict::Tle]), "time_limit_exceeded", "TLE", "TIMELIMIT"),
    (Verdicts::CRASHES, "run_time_error", "RTE", "RUN-ERROR"),
];

pub fn among(
    verdicts: Verdicts,
) -> impl Iterator<Item = (Verdicts, &'static str, &'static str, &'static str)> {
    VERDICTS
        .into_iter()
        .filter(move |(meant, ..)| meant.iter().any(|verdict| verdicts.contains(verdict)))
}

pub fn names(verdicts: Verdicts) -> Vec<&'static str> {
    among(verdicts).map(|(_, _, name, _)| name).collect()
}

pub fn folder(expectation: &Expectation) -> &'static str {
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

pub fn domjudge_comment(expectation: &Expectation, file: &Path) -> Option<String> {
    let listed: Vec<_> = among(expectation.verdicts()).map(|(.., name)| name).collect();
    let (open, close) = match extension_of(file) {
        "py" | "py3" | "pypy" | "rb" | "sh" => ("#", ""),
        "hs" => ("--", ""),
        "ml" | "pas" => ("(*", " *)"),
        _ => ("//", ""),
    };
    (listed.len() > 1).then(|| format!("{open} @EXPECTED_RESULTS@: {}{close}", listed.join(", ")))
}

/// Its entry in submissions.yaml.
pub fn expectation(expectation: &Expectation, layout: &Layout) -> Value {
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
pub fn globs(layout: &Layout, wanted: impl Fn(&str) -> bool) -> Vec<String> {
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
pub fn lost_in_export(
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
    if draft.has_legacy_data()
        && (expectation.score.is_some() || !expectation.group_scores.is_empty())
    {
        Some("which score is due")
    } else if draft.has_legacy_data() && unscoped < demands.len() {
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
