//! `submissions/`: what each is expected to get, by its folder, a comment, or `submissions.yaml`.

use std::path::Path;

use serde_json::Value;

use super::package::Package;
use super::programs::listed;
use super::yaml::{Yaml, text_of, words_of};
use crate::build::Source;
use crate::error::Result;
use crate::files::source_text;
use crate::files::{name_of, relative, stem_of};
use crate::model::Verdict::{Ac, Ce, Mle, Ole, Tle, Wa};
use crate::model::{Expectation, Pattern, Rule, Scope, ScoreGoal, Verdicts};
use crate::problem::{Problem, Solution};

const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
    "authors",
    "model_solution",
];

pub fn load(package: &Package<'_>, problem: &mut Problem) -> Result<()> {
    let root = package.dir.join("submissions");
    let yaml = Yaml::read(&root.join("submissions.yaml"))?;
    for path in
        listed(&root).iter().filter(|folder| folder.is_dir()).flat_map(|folder| listed(folder))
    {
        let name = relative(&path, &root);
        let folder = name.split('/').next().unwrap_or_default();
        let entries = yaml
            .value
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(glob, _)| Pattern::by_segment(glob).matches(&name));
        let entries: Vec<_> = entries.collect();
        let setting = |key: &str| entries.iter().rev().find_map(|(_, entry)| entry.get(key));

        let mut source = package
            .submission(&path)
            .map(|source| source.with_code(|code| code.overlay = problem.overlay.clone()));
        if let Some(entry) = setting("entrypoint").map(text_of) {
            source = source.map(|source| with_entry_point(source, &entry));
        }
        let comment = source.as_ref().ok().and_then(Source::main_file).and_then(commented);
        let declared =
            comment.or_else(|| by_folder(folder, package.is_legacy, problem.groups.is_some()));
        if declared.is_none() && entries.is_empty() {
            source = source.and(Err(crate::model::Unusable::UnknownFolder(folder.into())));
        }
        let mut expectation =
            declared.unwrap_or_else(|| Expectation::of(Verdicts::default(), Verdicts::REJECTIONS));
        for (glob, entry) in &entries {
            refine(&mut expectation, entry, Scope::All, *glob == folder)
                .map_err(|why| yaml.invalid(glob, why))?;
        }
        let never_slow = !expectation
            .rules
            .iter()
            .all(|rule| rule.permitted.contains(Tle) || !matches!(rule.scope, Scope::All));
        let usual = if package.is_legacy { expectation.is_accepted() } else { never_slow };
        let sets_time_limit = setting("use_for_time_limit")
            .map_or(usual, |value| text_of(value) == "lower" || (value == true && usual));
        let solution = Solution::submission(package.workspace, &path, source, expectation);
        problem.solutions.push(Solution { sets_time_limit, ..solution });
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

fn by_folder(folder: &str, is_legacy: bool, is_scored: bool) -> Option<Expectation> {
    let (none, of) = (Verdicts::default(), Verdicts::of);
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
        "partially_accepted" => {
            let score = is_scored.then_some(ScoreGoal::Partial);
            return Some(Expectation {
                text: "a partial score".into(),
                score,
                ..Expectation::of(none, Verdicts::REJECTIONS)
            });
        }
        _ => return None,
    };
    let expectation = Expectation::of(required, if is_legacy { also_in_legacy } else { none });
    Some(Expectation { settled_by: if is_legacy { required } else { none }, ..expectation })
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
fn commented(file: &Path) -> Option<Expectation> {
    let text = source_text(file);
    let list =
        text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?.trim().trim_end_matches("*/");
    let listed = verdicts(list.split(',')).ok()?;
    Some(Expectation {
        settled_by: listed.without(Ac),
        ..Expectation::of(listed, Verdicts::default())
    })
}

/// Adds an entry of `submissions.yaml`. One under the bare name of the folder replaces its defaults.
fn refine(
    expectation: &mut Expectation,
    entry: &Value,
    scope: Scope,
    replaces: bool,
) -> Result<(), String> {
    let set = |key: &str| entry.get(key).map(|names| verdicts(words_of(names))).transpose();
    let (permitted, required, message) =
        (set("permitted")?, set("required")?, entry.get("message").map(text_of));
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
        (expectation.settled_by, expectation.text) =
            (Verdicts::default(), expectation.verdicts().to_string());
    }
    if let Some(score) = entry.get("score") {
        let bounds: Vec<f64> =
            words_of(score).iter().filter_map(|word| word.parse().ok()).collect();
        let (Some(low), Some(high)) = (bounds.first(), bounds.last()) else {
            return Err(format!("`{score}` is not a score"));
        };
        let group = match &scope {
            Scope::Within(pattern) if pattern.text != "secret" => Some(pattern.clone()),
            _ => None,
        };
        match group {
            Some(group) => expectation.group_scores.push(crate::model::GroupGoal {
                pattern: group,
                low: *low,
                high: *high,
            }),
            None => {
                (expectation.score, expectation.text) =
                    (Some(ScoreGoal::Between(*low, *high)), format!("score {low}..{high}"))
            }
        }
    }
    let nested =
        entry.as_object().into_iter().flatten().filter(|(key, _)| !KEYS.contains(&key.as_str()));
    for (glob, entry) in nested.filter(|_| matches!(scope, Scope::All)) {
        refine(expectation, entry, Scope::Within(Pattern::by_segment(glob)), false)?;
    }
    Ok(())
}
