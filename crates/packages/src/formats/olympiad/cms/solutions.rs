//! `sol/`: the graders, the solutions, and what their `@check-` comments expect.

use std::path::PathBuf;

use judge_core::files::{extension_of, source_text, stem_of};
use judge_core::model::Verdict::{Mle, Ole, Re, Tle, Wa};
use judge_core::model::{BadExpectation, Expectation, Pattern, Verdicts};

use crate::formats::olympiad::expectations::{Due, by_subtask};
use crate::formats::olympiad::programs::{is_header, overlay, sources_in};
use crate::formats::olympiad::subtasks::Subtask;
use crate::formats::olympiad::task::Draft;
use crate::problem::solution::Solution;

const MODELS: [&str; 2] = ["solution", "soluzione"];

/// Sets the graders, and returns the other sources. `entry_point` is what a grader is usually called.
pub fn take_graders(draft: &mut Draft<'_>, task: &str, entry_point: &str) -> Vec<PathBuf> {
    let is_library =
        |file: &PathBuf| is_header(file) || file.to_string_lossy().ends_with("lib.pas");
    let mut files = sources_in(&draft.programs.dir.join("sol"));
    let is_grader = |file: &PathBuf| ["grader", "stub"].contains(&stem_of(file).as_str());
    let mut graders: Vec<_> =
        files.extract_if(.., |file| is_grader(file) || is_library(file)).collect();
    // A file with the other name serves a language that has none with this one.
    graders.retain(|file| {
        let usual = file.with_file_name(entry_point).with_extension(extension_of(file));
        is_library(file) || *file == usual || !usual.is_file()
    });
    graders.sort_by_key(|file| !is_grader(file));
    draft.problem.overlay = Some(overlay(task, graders, entry_point));
    files
}

pub fn add(draft: &mut Draft<'_>, files: &[PathBuf], subtasks: &[Subtask]) {
    for path in files {
        let (dues, bad_expectation) =
            match checks(&source_text(path), subtasks, draft.problem.rules.skips_lost_groups) {
                Ok(dues) => (dues, None),
                Err(mistake) => (Vec::new(), Some(mistake)),
            };
        let expectation = match dues[..] {
            [] if MODELS.contains(&stem_of(path).as_str()) => Expectation::accepted(),
            [] => Expectation::anything(),
            _ => by_subtask(&dues),
        };
        let solution = Solution { bad_expectation, ..draft.solution(path, expectation) };
        draft.problem.solutions.push(solution);
    }
    if let Some(model) = draft.programs.find(&["sol/solution", "sol/soluzione"]) {
        draft.set_model(&model);
    }
}

/// What the comments in `source` expect. `fails_whole` says that one failed case loses its subtask.
fn checks<'a>(
    source: &str,
    subtasks: &'a [Subtask],
    fails_whole: bool,
) -> Result<Vec<(&'a Subtask, Due)>, BadExpectation> {
    let failing = |verdicts| if fails_whole { Due::Zero(verdicts) } else { Due::Fails(verdicts) };
    let mut dues = Vec::new();
    for (line, text) in (1..).zip(source.lines()) {
        let Some((_, check)) = text.split_once("@check-") else { continue };
        let mistake = |why: String| BadExpectation { line, why };
        let (kind, patterns) = check
            .split_once(':')
            .ok_or_else(|| mistake("a colon must follow the outcome".into()))?;
        let due = match kind.trim() {
            "accepted" => Due::Accepted,
            "partial-score" => Due::Partial,
            "wrong-answer" => failing(Verdicts::of(&[Wa])),
            "time-limit-exceeded" => failing(Verdicts::of(&[Tle])),
            "memory-limit-exceeded" => failing(Verdicts::of(&[Mle])),
            "runtime-error" => failing(Verdicts::of(&[Re, Ole])),
            "zero" => failing(Verdicts::REJECTIONS),
            other => return Err(mistake(format!("`{other}` is no outcome that `@check-` knows"))),
        };
        for word in patterns.split_whitespace().filter(|word| !["*/", "*)"].contains(word)) {
            let pattern = Pattern::new(word);
            let before = dues.len();
            let meant = subtasks.iter().filter(|subtask| pattern.matches(&subtask.name));
            dues.extend(meant.map(|subtask| (subtask, due)));
            if dues.len() == before {
                return Err(mistake(format!("`{word}` matches no subtask")));
            }
        }
    }
    Ok(dues)
}
