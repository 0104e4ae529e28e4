//! `submissions/`: what each is expected to get, by its folder, a comment, or `submissions.yaml`.

use std::collections::BTreeMap;
use std::path::Path;

use judge_core::error::Result;
use judge_core::files::{name_of, relative, source_text, stem_of};
use judge_core::model::Verdict::{Ac, Ce, Mle, Ole, Tle, Wa};
use judge_core::model::naming::is_source;
use judge_core::model::{
    BadExpectation, Expectation, FindingKind, GroupGoal, Pattern, Rule, Scope, ScoreGoal, Unusable,
    Verdicts,
};
use judge_toolchain::build::Source;
use serde::Deserialize;
use serde_json::Value;

use super::package::{Package, listed};
use super::programs;
use crate::formats::yaml::{self, Text, Words};
use crate::problem::solution::Solution;
use crate::problem::specification::Problem;

/// These keys of an entry do not affect judging.
const UNUSED_KEYS: [&str; 3] = ["language", "authors", "model_solution"];

/// What `submissions.yaml` says of the submissions that one pattern matches.
#[derive(Debug, Default, Deserialize)]
struct SubmissionYaml {
    entrypoint: Option<Text>,
    permitted: Option<Words>,
    required: Option<Words>,
    score: Option<Words>,
    message: Option<Text>,
    use_for_time_limit: Option<Text>,
    /// Entries for the cases that a pattern matches, and keys that do not affect judging.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

pub fn load(package: &Package<'_>, problem: &mut Problem) -> Result<()> {
    let root = package.dir.join("submissions");
    let file = root.join("submissions.yaml");
    let all_entries: BTreeMap<String, SubmissionYaml> = yaml::read(&file)?;
    let (folders, loose): (Vec<_>, Vec<_>) =
        listed(&root).into_iter().partition(|path| path.is_dir());
    for path in loose.iter().filter(|path| is_source(&name_of(path))) {
        let why = Unusable::UnknownFolder("submissions".into());
        problem.report_on(package.workspace.name(path), FindingKind::SubmissionSkipped(why));
    }
    let paths: Vec<_> = folders.iter().flat_map(|folder| listed(folder)).collect();
    for glob in all_entries.keys() {
        let pattern = Pattern::by_segment(glob);
        let is_defaults = !glob.contains('/') && by_folder(glob, package, problem).is_some();
        if !is_defaults && !paths.iter().any(|path| pattern.matches(&relative(path, &root))) {
            problem.report_on(package.workspace.name(&file), FindingKind::IdleKey(glob.clone()));
        }
    }
    for path in paths {
        let name = relative(&path, &root);
        let folder = name.split('/').next().unwrap_or_default();
        let entries: Vec<_> = all_entries
            .iter()
            .filter(|(glob, _)| Pattern::by_segment(glob).matches(&name))
            .collect();
        let last_first = || entries.iter().rev().map(|(_, entry)| entry);

        let mut source = programs::submission(package, &path)
            .map(|source| source.with_code(|code| code.overlay = problem.overlay.clone()));
        if let Some(Text(entry)) = last_first().find_map(|entry| entry.entrypoint.as_ref()) {
            source = source.map(|source| with_entry_point(source, entry));
        }
        let comment = source.as_ref().ok().and_then(Source::main_file).and_then(commented);
        let bad_expectation = comment.clone().and_then(Result::err);
        let declared = comment.and_then(Result::ok).or_else(|| by_folder(folder, package, problem));
        if declared.is_none() && entries.is_empty() {
            source = source.and(Err(Unusable::UnknownFolder(folder.into())));
        }
        let mut expectation =
            declared.unwrap_or_else(|| Expectation::of(Verdicts::default(), Verdicts::REJECTIONS));
        for (glob, entry) in &entries {
            let effect = if *glob == folder { Effect::ReplacesDefaults } else { Effect::Adds };
            refine(&mut expectation, entry, Scope::All, effect)
                .map_err(|why| yaml::invalid(&file, glob, why))?;
        }
        let is_never_slow = expectation
            .rules
            .iter()
            .any(|rule| matches!(rule.scope, Scope::All) && !rule.permitted.contains(Tle));
        let usual = if package.is_legacy() { expectation.is_accepted() } else { is_never_slow };
        let sets_time_limit = match last_first().find_map(|entry| entry.use_for_time_limit.as_ref())
        {
            Some(Text(choice)) => {
                choice == "lower" || (usual && ["true", "yes"].contains(&choice.as_str()))
            }
            None => usual,
        };
        let solution = Solution::submission(package.workspace, &path, source, expectation);
        problem.solutions.push(Solution { sets_time_limit, bad_expectation, ..solution });
    }
    problem.solutions.sort_by_key(|solution| !solution.is_expected_to_pass());
    Ok(())
}

fn with_entry_point(source: Source, entry: &str) -> Source {
    source.with_code(|code| {
        if let Some(file) =
            code.others.iter_mut().find(|file| name_of(file) == entry || stem_of(file) == entry)
        {
            std::mem::swap(file, &mut code.main);
        }
    })
}

fn by_folder(folder: &str, package: &Package<'_>, problem: &Problem) -> Option<Expectation> {
    let none = Verdicts::default();
    let of = Verdicts::of;
    let (required, also_in_legacy) = match folder {
        "accepted" => (none, none),
        "wrong_answer" => (of(&[Wa]), none),
        "time_limit_exceeded" => (of(&[Tle]), of(&[Wa])),
        "run_time_error" | "runtime_error" => (Verdicts::CRASHES, Verdicts::REJECTIONS),
        "memory_limit_exceeded" => (of(&[Mle]), none),
        "output_limit_exceeded" | "output_limit" => (of(&[Ole]), none),
        "compile_error" | "compiler_error" => (of(&[Ce]), none),
        "rejected" => (Verdicts::REJECTIONS, none),
        "brute_force" => (Verdicts::CRASHES.or(of(&[Tle])), none),
        // These two are not in the format, but contests use them.
        "slow_accepted" => return Some(Expectation::of(none, of(&[Tle]))),
        "mixed" => return Some(Expectation::of(none, Verdicts::REJECTIONS)),
        "partially_accepted" => {
            let score = problem.groups.as_ref().map(|_| ScoreGoal::Partial);
            return Some(Expectation {
                text: "a partial score".into(),
                score,
                ..Expectation::of(none, Verdicts::REJECTIONS)
            });
        }
        _ => return None,
    };
    Some(if package.is_legacy() {
        Expectation { settled_by: required, ..Expectation::of(required, also_in_legacy) }
    } else {
        Expectation::of(required, none)
    })
}

fn verdict(name: &str) -> Result<Verdicts, String> {
    Ok(match name.trim().to_uppercase().replace('_', "-").as_str() {
        "AC" | "CORRECT" | "ACCEPTED" => Verdicts::of(&[Ac]),
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => Verdicts::of(&[Wa]),
        "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Verdicts::of(&[Tle]),
        "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" => Verdicts::CRASHES,
        "OUTPUT-LIMIT" => Verdicts::of(&[Ole]),
        "COMPILER-ERROR" => Verdicts::of(&[Ce]),
        _ => return Err(format!("`{name}` is not AC, WA, TLE or RTE")),
    })
}

fn verdicts<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Result<Verdicts, String> {
    names.into_iter().try_fold(Verdicts::default(), |all, name| Ok(all.or(verdict(name.as_ref())?)))
}

/// DOMjudge's `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT`, which speaks of the overall verdict.
fn commented(file: &Path) -> Option<Result<Expectation, BadExpectation>> {
    let text = source_text(file);
    let (before, after) = text.split_once("@EXPECTED_RESULTS@:")?;
    let list = after.lines().next()?.trim().trim_end_matches("*/");
    Some(match verdicts(list.split(',')) {
        Ok(listed) => Ok(Expectation {
            settled_by: listed.without(Ac),
            ..Expectation::of(listed, Verdicts::default())
        }),
        Err(why) => Err(BadExpectation { line: before.matches('\n').count() + 1, why }),
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Adds,
    /// The entry stands under the bare name of the folder.
    ReplacesDefaults,
}

/// Applies an entry of `submissions.yaml`.
fn refine(
    expectation: &mut Expectation,
    entry: &SubmissionYaml,
    scope: Scope,
    effect: Effect,
) -> Result<(), String> {
    let set = |names: &Option<Words>| names.as_ref().map(|names| verdicts(&names.0)).transpose();
    let permitted = set(&entry.permitted)?;
    let required = set(&entry.required)?;
    let message = entry.message.clone().map(|text| text.0);
    let replaces = effect == Effect::ReplacesDefaults;
    if permitted.is_some() || required.is_some() || message.is_some() {
        let fresh = Rule { scope: scope.clone(), ..Rule::new(Verdicts::default(), Verdicts::ALL) };
        let old = if replaces && !expectation.rules.is_empty() {
            expectation.rules.remove(0)
        } else {
            fresh
        };
        let rule = Rule {
            permitted: permitted.unwrap_or(old.permitted),
            required: required.unwrap_or(old.required),
            message,
            ..old
        };
        expectation.rules.insert(if replaces { 0 } else { expectation.rules.len() }, rule);
        expectation.settled_by = Verdicts::default();
        expectation.text = expectation.verdicts().to_string();
    }
    if let Some(Words(score)) = &entry.score {
        let bounds: Vec<f64> = score.iter().filter_map(|word| word.parse().ok()).collect();
        let (Some(&low), Some(&high)) = (bounds.first(), bounds.last()) else {
            return Err(format!("`{}` is not a score", score.join(" ")));
        };
        match &scope {
            Scope::Within(pattern) if pattern.text != "secret" => {
                expectation.group_scores.push(GroupGoal { pattern: pattern.clone(), low, high });
            }
            _ => {
                expectation.score = Some(ScoreGoal::Between(low, high));
                expectation.text = format!("score {low}..{high}");
            }
        }
    }
    let is_mistyped = |(key, value): &(&String, &Value)| {
        !value.is_object() && !value.is_null() && !UNUSED_KEYS.contains(&key.as_str())
    };
    if let Some((key, _)) = entry.others.iter().find(is_mistyped) {
        return Err(format!("there is no key `{key}`"));
    }
    if matches!(scope, Scope::All) {
        for (glob, value) in entry
            .others
            .iter()
            .filter(|(key, value)| value.is_object() && !UNUSED_KEYS.contains(&key.as_str()))
        {
            let nested = SubmissionYaml::deserialize(value).map_err(|error| error.to_string())?;
            refine(expectation, &nested, Scope::Within(Pattern::by_segment(glob)), Effect::Adds)?;
        }
    }
    Ok(())
}
