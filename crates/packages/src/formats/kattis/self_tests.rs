//! The folders under `data/` that test the validators, and no submission.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_core::model::{Claim, FindingKind};

use crate::problem::case::Case;
use crate::problem::specification::{Problem, SelfTest};

/// Older packages have the plurals of these, or just `bad`.
const FOLDERS: [&str; 5] =
    ["invalid_input", "invalid_answer", "invalid_output", "valid_output", "bad"];

fn folder_of(path: &str) -> &str {
    path.split('/').next().unwrap_or_default()
}

/// Whether `path`, from `data/`, lies in one of them.
pub fn holds(path: &Path) -> bool {
    FOLDERS.contains(&folder_of(&path.to_string_lossy()).trim_end_matches('s'))
}

/// Each of `files` is a case and its `.out` file. A folder with one that cannot be tried is named.
pub fn add(files: Vec<(Case, Option<PathBuf>)>, problem: &mut Problem) {
    let lacks_a_validator = problem
        .findings
        .iter()
        .any(|finding| matches!(finding.kind, FindingKind::ValidatorSkipped { .. }));
    let checks_outputs = problem.rules.interactor().is_none() && problem.rules.passes == 1;
    let mut untried = BTreeSet::new();
    for (case, output) in files {
        let folder = folder_of(&case.name).to_owned();
        let has_answer = case.answer.is_some();
        let test = match (folder.trim_end_matches('s'), output) {
            ("invalid_input", _) if !lacks_a_validator => Some((Claim::InvalidInput, None)),
            ("bad", None) if !lacks_a_validator && !has_answer => Some((Claim::InvalidInput, None)),
            ("invalid_output" | "bad", Some(output)) if checks_outputs && has_answer => {
                Some((Claim::InvalidOutput, Some(output)))
            }
            ("valid_output", output) if checks_outputs && has_answer => {
                Some((Claim::ValidOutput, output.or(case.answer.clone())))
            }
            _ => None,
        };
        match test.filter(|_| case.is_present()) {
            Some((claim, output)) => problem.self_tests.push(SelfTest { case, output, claim }),
            None => _ = untried.insert(folder),
        }
    }
    for folder in untried {
        problem.report(FindingKind::PartIgnored(format!(
            "some or all of data/{folder}/, which tests the validators,"
        )));
    }
}
