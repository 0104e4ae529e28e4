//! `submissions/`: each solution as one file where it can be, in the folder of its verdict.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use judge_core::files::{extension_of, name_of, source_text, stem_of};
use judge_core::model::{Attempt, Verdict, Verdicts};
use judge_packages::Solution;
use judge_report::{SolutionResult, wording};
use judge_toolchain::build::{Classes, Kind, Source, outline};
use serde_json::{Map, json};

use super::draft::{Draft, plain_name};
use super::expectations::{self, among, domjudge_comment, lost_in_export};
use super::programs::Sources;
use super::reading_back::LeftOut;
use crate::bundle::Combined;

pub const LEFT_OUT: &str = "is left out";
const LEGACY_FOLDERS: [&str; 5] =
    ["accepted", "partially_accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];
const MACRO: &str = "ONLINE_JUDGE";

/// A solution as it goes into the package.
enum Packed {
    /// Its main file's name, its text, and the files that go beside it.
    Text(String, String, Vec<PathBuf>),
    Files(Vec<PathBuf>),
    /// Another package's submission, unchanged.
    Copy,
}

pub fn add(draft: &mut Draft<'_>, left_out: &LeftOut) -> Attempt<()> {
    add_graders(draft);
    let mut entries = Map::new();
    for solution in &draft.prepared.selection.solutions {
        let placed = match (left_out.get(&solution.name), folder(draft, solution)) {
            (Some(why), _) => Err(why.clone()),
            (_, Err(why)) => Err(why),
            (_, Ok(folder)) => {
                pack(draft, solution)?.map(|packed| place(draft, solution, &folder, packed))
            }
        };
        let name = match placed {
            Ok(name) => name,
            Err(why) => {
                draft.notes.push(format!("{} {LEFT_OUT}: {why}", solution.name));
                continue;
            }
        };
        if let Some(lost) = lost_in_export(draft, &solution.expectation, &draft.layout)
            .filter(|_| !solution.is_submission)
        {
            draft.notes.push(format!(
                "the package expects less of {}: it cannot say {lost}",
                solution.name
            ));
        }
        let mut entry = expectations::expectation(&solution.expectation, &draft.layout);
        let script = solution
            .source
            .as_ref()
            .ok()
            .and_then(Source::code)
            .filter(|code| code.language.is_interpreted() && !code.others.is_empty());
        entry["entrypoint"] = json!(script.map(|code| name_of(&code.main)));
        entries.insert(name.clone(), entry);
        draft.layout.solutions.insert(solution.name.clone(), name);
    }
    if !draft.has_legacy_data() {
        draft.add_yaml("submissions/submissions.yaml", entries.into())?;
    }
    Ok(())
}

/// The folder of its verdict, or why there is none.
fn folder(draft: &Draft<'_>, solution: &Solution) -> Result<String, String> {
    let own = solution
        .path
        .parent()
        .map(name_of)
        .filter(|_| solution.is_submission && draft.is_from_package());
    let result =
        draft.rehearsal.result(&solution.name).filter(|result| result.verdict != Verdict::Skipped);
    let (declared, verdicts) =
        (expectations::folder(&solution.expectation), solution.expectation.verdicts());
    if let Some(own) = own.filter(|own| {
        LEGACY_FOLDERS.contains(&own.as_str())
            && (result.is_none()
                || (draft.has_legacy_data()
                    && draft.problem.groups.as_ref().is_some_and(|root| !root.capped)))
    }) {
        return Ok(own);
    }
    let Some(result) = result else {
        return Err(solution
            .source
            .as_ref()
            .err()
            .map_or("it cannot be run here".into(), ToString::to_string));
    };
    let folder = match result.verdict {
        Verdict::Ce => {
            return Err("a package has no place for a solution that does not build".into());
        }
        _ if !draft.has_legacy_data() || solution.expectation.is_accepted() => declared,
        _ if draft.problem.groups.is_some() => scored_folder(draft, result),
        _ if draft.is_for_domjudge() => declared,
        _ if verdicts.contains(Verdict::Ac) => {
            return Err(
                "the legacy format has no folder for a solution that may pass or fail".into()
            );
        }
        verdict => folder_of(verdict),
    };
    Ok(folder.into())
}

fn folder_of(verdict: Verdict) -> &'static str {
    among(Verdicts::of(&[verdict])).next().map_or("wrong_answer", |(_, folder, ..)| folder)
}

/// There, a solution counts as accepted if any group is.
fn scored_folder(draft: &Draft<'_>, result: &SolutionResult) -> &'static str {
    let verdicts: HashMap<_, _> =
        result.cases.iter().map(|case| (&case.name, case.verdict)).collect();
    let passes =
        |cases: &Vec<String>| cases.iter().all(|case| verdicts.get(case) == Some(&Verdict::Ac));
    let secret = draft.layout.cases.iter().filter(|(_, path)| path.starts_with("secret/"));
    match secret.filter_map(|(name, _)| verdicts.get(name)).find(|verdict| verdict.is_failure()) {
        None => "accepted",
        Some(_) if result.score > Some(0.0) || draft.layout.worthless.iter().any(passes) => {
            "partially_accepted"
        }
        Some(verdict) => folder_of(*verdict),
    }
}

/// Or why it cannot go in.
fn pack(draft: &mut Draft<'_>, solution: &Solution) -> Attempt<Result<Packed, String>> {
    let is_copied = solution.is_submission && draft.is_from_package();
    let (source, main) = match solution
        .source
        .as_ref()
        .ok()
        .and_then(|source| Some((source, source.main_file()?)))
    {
        _ if is_copied
            && (solution.path.is_dir()
                || draft
                    .rehearsal
                    .result(&solution.name)
                    .is_none_or(|result| result.verdict == Verdict::Skipped)) =>
        {
            return Ok(Ok(Packed::Copy));
        }
        Some((source, main)) if matches!(source.kind, Kind::Code(_) | Kind::Cargo { .. }) => {
            (source, main)
        }
        _ => return Ok(Err("it is no plain source".into())),
    };
    let extension = extension_of(main).replace("pypy", "py");
    if let Some(code) = source
        .code()
        .filter(|code| !code.others.is_empty() && !["java", "kt"].contains(&extension.as_str()))
    {
        let sources = Sources::of(draft, source, code, &BTreeSet::new())?;
        let has_clear_start =
            !draft.has_legacy_data() || !code.language.is_interpreted() || stem_of(main) == "main";
        return Ok(if sources.is_flat() && has_clear_start {
            Ok(Packed::Files(sources.files.into_iter().collect()))
        } else {
            Err("its files lie in several folders, or none of them is called main".into())
        });
    }
    let mut text = source_text(main);
    let mut inside = Vec::new();
    if !is_copied {
        let combined = match Combined::of(draft.session, solution) {
            Ok(combined) => combined,
            Err(abort) => return Ok(Err(wording::fault(&abort.into_fault()?))),
        };
        if !combined.crates().is_empty() {
            return Ok(Err(format!("it needs the crates {}", combined.crates().join(", "))));
        }
        let graders = draft.problem.overlay.iter().flat_map(|overlay| &overlay.graders);
        if combined
            .sources
            .iter()
            .any(|file| file != main && graders.clone().all(|grader| grader != file))
            || source.code().is_none()
            || extension == "java"
        {
            text = combined.text;
        }
        inside = combined.sources;
    }
    if outline::names(main, MACRO) && !is_copied {
        if source.code().is_none_or(|code| code.language.include_flag.is_none()) {
            return Ok(Err(format!("it depends on {MACRO}, which the package's tools do not set")));
        }
        text = format!("#ifndef {MACRO}\n#define {MACRO} 1\n#endif\n{text}");
    }
    let mut stem = plain_name(&stem_of(&source.path));
    if extension == "java" {
        let classes = Classes::of(&text, main);
        if classes.main != classes.file_stem && !is_copied {
            return Ok(Err("its `main` is not in its public class".into()));
        }
        stem = classes.file_stem;
    } else if extension == "kt" {
        stem = stem.replace('-', "_");
    }
    let read = draft.rehearsal.read_by_solution.get(&solution.name).into_iter().flatten();
    let data = read.filter(|file| {
        file.parent() == main.parent() && !inside.contains(file) && extension_of(file) != extension
    });
    draft.used.extend(inside.iter().cloned());
    Ok(Ok(Packed::Text(format!("{stem}.{extension}"), text, data.cloned().collect())))
}

/// Adds it, and returns its path from `submissions/`.
fn place(draft: &mut Draft<'_>, solution: &Solution, folder: &str, packed: Packed) -> String {
    let is_free = |name: &String| draft.layout.solutions.values().all(|taken| taken != name);
    let stem = plain_name(&stem_of(&solution.path));
    let as_file = match &packed {
        Packed::Text(file, _, beside)
            if beside.is_empty()
                && (stem_of(file.as_ref()) == stem || !file.ends_with(".java")) =>
        {
            Some(file.clone())
        }
        Packed::Copy if solution.path.is_file() => {
            Some(format!("{stem}.{}", extension_of(&solution.path)))
        }
        _ => None,
    };
    let as_file = as_file.map(|file| format!("{folder}/{file}")).filter(is_free);
    let folders = [format!("{folder}/{stem}")]
        .into_iter()
        .chain((2..).map(|copy| format!("{folder}/{stem}_{copy}")));
    let name = as_file.clone().or_else(|| folders.into_iter().find(is_free)).unwrap_or_default();
    let path = Path::new("submissions").join(&name);
    let beside = match packed {
        Packed::Copy if as_file.is_some() || solution.path.is_dir() => {
            draft.copy(&solution.path, &path);
            Vec::new()
        }
        Packed::Copy => vec![solution.path.clone()],
        Packed::Files(files) => files,
        Packed::Text(file, mut text, beside) => {
            if let Some(overlay) = &draft.problem.overlay {
                text = overlay.substitute(&text);
            }
            let needs_comment = draft.has_legacy_data()
                && draft.problem.groups.is_none()
                && !text.contains("@EXPECTED_RESULTS@");
            if let Some(comment) =
                domjudge_comment(&solution.expectation, file.as_ref()).filter(|_| needs_comment)
            {
                text += &format!("\n{comment}\n");
            }
            draft
                .files
                .add(if as_file.is_some() { path.clone() } else { path.join(file) }, text.as_str());
            beside
        }
    };
    beside.iter().for_each(|file| draft.copy(file, &path.join(name_of(file))));
    name
}

/// A package puts the files under `include/` beside every submission in their language.
fn add_graders(draft: &mut Draft<'_>) {
    let Some(overlay) = &draft.problem.overlay else { return };
    if !overlay.included.is_empty() {
        if draft.is_for_domjudge()
            || (draft.version == super::draft::Version::Legacy
                && overlay.included.values().any(|folder| folder.ends_with("default")))
        {
            draft.refuse("the files that the package includes in each submission");
        }
        draft.copy(&draft.problem.origin.dir.join("include"), "include".as_ref());
    }
    let languages = &draft.session.workspace.languages;
    let (graders, headers): (Vec<_>, Vec<_>) =
        overlay.graders.iter().partition(|file| languages.of(file).is_some());
    let (linked, others): (Vec<_>, Vec<_>) = graders.into_iter().partition(|grader| {
        languages.of(grader).is_some_and(|language| language.include_flag.is_some())
            && !draft.is_for_domjudge()
    });
    for (grader, language) in
        linked.iter().filter_map(|grader| Some((grader, languages.of(grader)?)))
    {
        for file in headers.iter().chain([grader]) {
            draft.copy(file, &Path::new("include").join(&language.name).join(name_of(file)));
        }
    }
    others.iter().for_each(|grader| draft.refuse(format!("the grader {}", name_of(grader))));
}
