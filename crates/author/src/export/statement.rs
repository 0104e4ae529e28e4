//! Finds a problem's statement among its files.

use std::path::Path;

use judge_core::files::{entries, extension_of, name_of};

use super::draft::Draft;

/// The first of these that the problem has is its statement.
const NAMES: [&str; 5] = ["problem.en", "problem", "statement.en", "statement", "README"];
const FOLDERS: [&str; 3] = ["statement", "problem_statement", ""];
const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "svg"];

pub fn add(draft: &mut Draft<'_>) {
    let dir = &draft.problem.origin.dir;
    let extensions: &[&str] = if draft.is_for_domjudge() {
        &["pdf", "html", "txt", "md", "tex"]
    } else {
        &["md", "tex", "pdf", "txt"]
    };
    let names = NAMES
        .iter()
        .flat_map(|name| extensions.iter().map(move |extension| format!("{name}.{extension}")));
    let mut paths = names.flat_map(|name| FOLDERS.map(|folder| dir.join(folder).join(&name)));
    let Some(path) = paths.find(|path| path.is_file()) else {
        if !draft.is_for_domjudge() {
            // The format requires one.
            let title = draft
                .problem
                .title
                .as_ref()
                .unwrap_or(&draft.problem.name)
                .replace(['\\', '{', '}', '%', '#', '$', '&', '_', '^', '~'], " ");
            draft.files.add(
                "statement/problem.en.tex".into(),
                format!("\\problemname{{{title}}}\n").as_str(),
            );
        }
        return draft.notes.push(
            "the package has no statement; save one as statement.md, .tex or .pdf beside the cases"
                .into(),
        );
    };
    let (folder, name) = match (draft.is_for_domjudge(), extension_of(&path)) {
        (true, "tex") => ("problem_statement", "problem.en.tex".into()),
        (true, "md") => ("", "problem.txt".into()),
        (true, extension) => ("", format!("problem.{extension}")),
        (false, "txt") => ("statement", "problem.en.md".into()),
        (false, extension) => ("statement", format!("problem.en.{extension}")),
    };
    draft.files.copy(&path, Path::new(folder).join(name));
    let beside = entries(path.parent().unwrap_or(dir));
    for picture in
        beside.iter().filter(|file| !folder.is_empty() && PICTURES.contains(&extension_of(file)))
    {
        draft.files.copy(picture, Path::new(folder).join(name_of(picture)));
    }
}
