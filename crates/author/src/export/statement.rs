//! The statement, with its pictures, and the attachments.

use std::path::{Path, PathBuf};

use judge_core::error::Result;
use judge_core::files::{
    Digest, entries, extension_of, is_clutter, name_of, read_text, relative, resolve, source_text,
};
use judge_core::model::naming::is_private;
use percent_encoding::percent_decode_str;
use regex_lite::Regex;

use super::draft::{Draft, Version};
use super::latex;

/// The first of these that the problem has is its statement.
const NAMES: [&str; 5] = ["problem.en", "problem", "statement.en", "statement", "README"];
const FOLDERS: [&str; 3] = ["statement", "problem_statement", ""];
const EXTENSIONS: [&str; 5] = ["tex", "md", "txt", "pdf", "html"];
/// What a statement may show or take in.
const PARTS: [&str; 9] = ["png", "jpg", "jpeg", "svg", "pdf", "eps", "gif", "tex", "sty"];

/// Only older versions of BAPCtools know this for the name in `problem.yaml`.
const OWN_NAME: &str = "\\problemyamlname";

pub fn add(draft: &mut Draft<'_>) -> Result<()> {
    add_attachments(draft);
    let dir = &draft.problem.origin.dir;
    let named = |name: &str| {
        let places =
            |extension| FOLDERS.map(|folder| dir.join(folder).join(format!("{name}.{extension}")));
        Vec::from_iter(EXTENSIONS.iter().flat_map(places).filter(|path| path.is_file()))
    };
    let in_other_language = || {
        FOLDERS[..2]
            .iter()
            .flat_map(|folder| entries(&dir.join(folder)))
            .find(|file| name_of(file).starts_with("problem.") && extension_of(file) == "tex")
    };
    let found = NAMES[..4]
        .iter()
        .flat_map(|name| named(name))
        .chain(in_other_language())
        .collect::<Vec<_>>();
    let found = if found.is_empty() { named(NAMES[4]) } else { found };
    let folder =
        Path::new(if draft.version == Version::Legacy { "problem_statement" } else { "statement" });
    let title = draft.problem.title.as_ref().unwrap_or(&draft.problem.name);
    let heading = format!("\\problemname{{{}}}\n", latex::escaped(title));
    let Some(path) = found.first() else {
        // The format requires one.
        draft.files.add(folder.join("problem.en.tex"), heading.as_str());
        draft.notes.push(
            "the package has no statement; save one as statement.md, .tex or .pdf beside the cases"
                .into(),
        );
        return Ok(());
    };
    if draft.is_for_domjudge() {
        add_for_domjudge(draft, &found)?;
    }
    add_parts(draft, path, folder, &heading)?;
    draft.used.insert(path.clone());
    let language = name_of(path)
        .strip_prefix("problem.")
        .and_then(|rest| Some(rest.split_once('.')?.0.to_owned()))
        .unwrap_or("en".into());
    let to = |extension: &str| folder.join(format!("problem.{language}.{extension}"));
    // BAPCtools and the legacy format both need LaTeX.
    match extension_of(path) {
        "tex" if source_text(path).contains(OWN_NAME) => draft
            .files
            .add(to("tex"), read_text(path)?.replace(OWN_NAME, &latex::escaped(title)).as_str()),
        "tex" if source_text(path).contains("\\problemname") => draft.copy(path, &to("tex")),
        "tex" => draft.files.add(to("tex"), (heading + &read_text(path)?).as_str()),
        "md" => add_markdown(draft, path, &to("tex"), &heading)?,
        "txt" => {
            draft.files.add(to("tex"), (heading + &latex::escaped(&read_text(path)?)).as_str())
        }
        other => {
            draft.copy(path, &Path::new("attachments").join(format!("statement.{other}")));
            draft
                .files
                .add(to("tex"), (heading + "The statement is in the attachments.\n").as_str());
            draft.notes.extend((!draft.is_for_domjudge()).then(|| {
                format!(
                    "{} is only an attachment, since the statement has to be LaTeX or Markdown",
                    name_of(path)
                )
            }));
        }
    }
    Ok(())
}

/// Adds it as LaTeX, and beside that the pictures that it shows.
fn add_markdown(draft: &mut Draft<'_>, path: &Path, to: &Path, heading: &str) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let body = latex::from_markdown(&read_text(path)?, &mut |address| {
        let file = resolve(&folder.join(&*percent_decode_str(address).decode_utf8_lossy()));
        if !file.is_file() || !PARTS.contains(&extension_of(&file).to_lowercase().as_str()) {
            draft
                .notes
                .push(format!("{} shows {address}, which is no picture here", name_of(path)));
            return None;
        }
        // LaTeX cannot take every name.
        let own = relative(&file, folder);
        let is_plain =
            file.starts_with(folder) && own.split('/').all(|step| with_plain_letters(step) == step);
        let name = match is_plain {
            true => own,
            false => format!("picture-{}.{}", &Digest::of(&own)[..8], extension_of(&file)),
        };
        if draft.layout.beside_statement.insert(name.clone()) {
            draft.copy(&file, &to.with_file_name(&name));
        }
        Some(name)
    });
    draft.used.insert(path.into());
    draft.files.add(to.into(), format!("{heading}{body}").as_str());
    Ok(())
}

/// It shows a PDF, a page or a text.
fn add_for_domjudge(draft: &mut Draft<'_>, found: &[PathBuf]) -> Result<()> {
    let shown = ["pdf", "html", "txt", "md"]
        .into_iter()
        .find_map(|extension| found.iter().find(|path| extension_of(path) == extension));
    match shown {
        Some(path) if extension_of(path) == "md" => {
            let comment = Regex::new("(?s)<!--.*?-->").expect("the pattern is valid");
            draft.files.add("problem.txt".into(), &*comment.replace_all(&read_text(path)?, ""));
        }
        Some(path) => draft.copy(path, format!("problem.{}", extension_of(path)).as_ref()),
        None => draft
            .notes
            .push("DOMjudge shows no LaTeX; save the statement as statement.pdf too".into()),
    }
    Ok(())
}

/// All of a folder that is the statement's own. Otherwise, the files that it names.
fn add_parts(draft: &mut Draft<'_>, statement: &Path, to: &Path, heading: &str) -> Result<()> {
    let folder = statement.parent().unwrap_or(statement);
    let (has_own_folder, text) = (folder != draft.problem.origin.dir, source_text(statement));
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let files = walk
        .filter_entry(|entry| entry.depth() == 0 || !is_clutter(&name_of(entry.path())))
        .flatten()
        .map(walkdir::DirEntry::into_path);
    for file in files.filter(|file| file.is_file() && file != statement) {
        let name = relative(&file, folder);
        // LaTeX lets a picture's extension be left out.
        let is_named = text.contains(&name)
            || text.contains(&format!("{{{}}}", relative(&file.with_extension(""), folder)));
        let is_another_form = file.with_extension("") == statement.with_extension("");
        let is_part =
            is_named && PARTS.contains(&extension_of(&file)) && extension_of(statement) != "md";
        if is_private(&name) || is_another_form || !(has_own_folder || is_part) {
            continue;
        }
        let is_translation = name.starts_with("problem.") && extension_of(&file) == "md";
        if is_translation && !file.with_extension("tex").exists() {
            add_markdown(draft, &file, &to.join(name).with_extension("tex"), heading)?;
        } else if draft.layout.beside_statement.insert(name.clone()) {
            draft.copy(&file, &to.join(name));
        }
    }
    Ok(())
}

fn with_plain_letters(name: &str) -> String {
    name.replace(|letter: char| !letter.is_ascii_alphanumeric() && !"._-".contains(letter), "_")
}

/// The format allows no folders among them, and only plain names.
fn add_attachments(draft: &mut Draft<'_>) {
    let mut files = entries(&draft.problem.origin.dir.join("attachments"));
    files.retain(|file| file.is_file() && !is_clutter(&name_of(file)));
    for (number, file) in (1..).zip(&files) {
        let mut name = with_plain_letters(&name_of(file));
        if name != name_of(file) {
            name = format!("{number}-{name}");
            draft.notes.push(format!("the attachment {} is called {name}", name_of(file)));
        }
        draft.copy(file, &Path::new("attachments").join(name));
    }
}
