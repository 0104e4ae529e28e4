//! Reads a package from another folder, judges it, and compares each verdict and score with the workspace's.

use std::collections::{BTreeMap, HashMap};

use judge_core::error::{Error, OnFile};
use judge_core::files::{Digest, FileSet, Overwrite, Part};
use judge_core::model::{Attempt, Verdict, Verdicts, words};
use judge_engine::run::{Pool, Session, SessionOptions};
use judge_packages::{Catalog, Selection, Solution};
use judge_report::{Report, SolutionResult};
use judge_toolchain::cache::Reuse;
use judge_toolchain::config::Settings;

use super::draft::Draft;
use super::rehearsal::judge_fully;

/// The solutions that the package cannot run as the workspace does, each with the reason.
pub type LeftOut = BTreeMap<String, String>;

/// Fails on any difference that is not of one solution's own making.
pub fn compare(draft: &Draft<'_>) -> Attempt<LeftOut> {
    let name = &draft.problem.name;
    let differs = |why: &str| {
        Error::failed(format!(
            "{name} was not exported, since the package would not judge as the workspace does: {why}"
        ))
    };
    let report = judge_elsewhere(draft)?;
    if let Some(finding) = report.findings.iter().find(|finding| finding.severity.fails()) {
        let is_made_validator =
            draft.rules.validators.is_empty() && finding.message.contains("format.py");
        let remedy = if is_made_validator {
            "a package allows no stray blanks or zeros; take them out of that case"
        } else {
            "have the jury's programs find their files from their own folder"
        };
        return Err(differs(&finding.message).remedy(remedy).into());
    }
    let mut left_out = LeftOut::new();
    for solution in &draft.prepared.selection.solutions {
        let Some(path) = draft.layout.solutions.get(&solution.name) else { continue };
        let here = draft
            .rehearsal
            .result(&solution.name)
            .filter(|result| result.verdict != Verdict::Skipped);
        let there = report
            .results
            .iter()
            .find(|result| result.solution.ends_with(&format!("submissions/{path}")));
        let Some(difference) = here.and_then(|here| difference(draft, solution, here, there))
        else {
            continue;
        };
        match own_cause(draft, solution, there) {
            Some(cause) => {
                left_out.insert(solution.name.clone(), format!("{cause}, so there it {difference}"))
            }
            None => return Err(differs(&format!("there, {} {difference}", solution.name)).into()),
        };
    }
    Ok(left_out)
}

fn judge_elsewhere(draft: &Draft<'_>) -> Attempt<Report> {
    let (session, store) = (draft.session, &draft.session.cache.store);
    // The same folder each time, so that builds and results are reused.
    let key = format!("export-{}", Digest::of(&draft.problem.origin.dir));
    let (_lock, root) =
        (store.lock(Part::Packages, &key), store.folder(Part::Packages)?.join(&key));
    let dir = root.join("package");
    if dir.exists() {
        std::fs::remove_dir_all(&dir).writing(&dir)?;
    }
    FileSet::make_folder(&dir)?;
    draft
        .files
        .clone()
        .inside(&dir)
        .write_unless_cancelled(Overwrite::Always, session.pool.cancel)?;
    judge_core::cancel::stop_if(session.pool.cancel)?;
    let workspace = session.workspace.elsewhere(&root);
    let loaded = Catalog::open(&workspace, store, Reuse::WhatIsUnchanged)?
        .load_path(&draft.problem.name, &dir)
        .unless_all_failed()?;
    let pool = Pool::new(session.pool.isolation, session.pool.size(), session.pool.cancel)?;
    if session.pool.is_cold() {
        pool.keep_cold();
    }
    let options = SessionOptions {
        hidden: vec![draft.problem.origin.dir.clone()],
        ..SessionOptions::default()
    };
    let elsewhere = Session::new(&workspace, store, pool, &loaded.problems, options)?;
    let package = &loaded.problems[0];
    // A limit that is derived would differ by chance.
    let limit = Settings {
        time_limit: package
            .rules
            .limits
            .time
            .given()
            .is_none()
            .then_some(judge_core::model::Seconds(draft.prepared.time_limit)),
        ..Settings::default()
    };
    let report = judge_fully(
        &elsewhere,
        &Selection::new(package.clone(), &limit, package.solutions.clone()),
    );
    let _ = std::fs::remove_dir_all(&dir);
    report
}

/// A package has one verdict for every kind of crash.
fn is_alike(here: Verdict, there: Verdict) -> bool {
    here == there || (Verdicts::CRASHES.contains(here) && Verdicts::CRASHES.contains(there))
}

/// What the solution gets in the package that it does not get here.
fn difference(
    draft: &Draft<'_>,
    solution: &Solution,
    here: &SolutionResult,
    there: Option<&SolutionResult>,
) -> Option<String> {
    let Some(there) = there.filter(|there| there.verdict != Verdict::Skipped) else {
        return Some("is not run".into());
    };
    let message = || there.message.as_deref().unwrap_or_default().to_owned();
    if matches!(there.verdict, Verdict::Ce | Verdict::Je) && there.verdict != here.verdict {
        return Some(format!("gets {}: {}", there.verdict, message()));
    }
    let names: HashMap<_, _> = draft.layout.cases.iter().map(|(name, path)| (path, name)).collect();
    let own: HashMap<_, _> =
        here.cases.iter().filter(|case| case.ran).map(|case| (&case.name, case)).collect();
    let mut is_close_to_limit = false;
    for case in there.cases.iter().filter(|case| case.ran) {
        let Some(own) = names.get(&case.name).and_then(|name| own.get(*name)) else { continue };
        let expected = solution.expectation.verdicts();
        // Which limit it meets first is down to chance.
        let is_either = own.verdict.is_failure()
            && case.verdict.is_failure()
            && expected.contains(own.verdict)
            && expected.contains(case.verdict);
        let is_partial = own.credit.is_some() && draft.problem.groups.is_some();
        if is_alike(own.verdict, case.verdict) || is_either || is_partial {
            continue;
        }
        if !(own.borderline && case.borderline) {
            return Some(format!("gets {} on {}, and not {}", case.verdict, own.name, own.verdict));
        }
        is_close_to_limit = true;
    }
    match (here.score, there.score) {
        _ if is_close_to_limit => None,
        (Some(here), Some(there)) if (here - there).abs() > 1e-6 => {
            Some(format!("scores {}, and not {}", words::points(there), words::points(here)))
        }
        _ => (!there.ok).then(|| format!("is not as its folder declares: {}", message())),
    }
}

/// What the workspace does for this solution that a package cannot.
fn own_cause(
    draft: &Draft<'_>,
    solution: &Solution,
    there: Option<&SolutionResult>,
) -> Option<String> {
    let (source, verdict) = (solution.source.as_ref().ok()?, there.map(|there| there.verdict));
    let language = source.code().map(|code| &code.language);
    let has_files =
        draft.rules.named_files().is_some_and(|io| io.input.is_some() || io.output.is_some());
    let causes = [
        (verdict == Some(Verdict::Ce), "it needs more than a package gives a build"),
        (
            draft.rules.limits.time_factor(source) != 1.0 && verdict == Some(Verdict::Tle),
            "a package has no `time_factor`",
        ),
        (has_files, "a package has no named files"),
        (
            language.is_some_and(|language| !language.build_flags.is_empty()),
            "a package has no `build_flags`",
        ),
        (
            draft.rehearsal.read_by_solution.contains_key(&solution.name),
            "it opens files that a submission does not have",
        ),
        (
            there.and_then(|there| there.language.as_deref()) != Some(source.language_name())
                && source.language_name() == "python",
            "a package runs Python under PyPy",
        ),
    ];
    causes
        .into_iter()
        .find(|(applies, _)| *applies && verdict != Some(Verdict::Je))
        .map(|(_, cause)| cause.into())
}
