//! Names and files for new cases and answers.

use std::path::{Path, PathBuf};

use super::file_set::{FileSet, Overwrite};
use crate::compare::known_parts;
use crate::config::read_toml;
use crate::error::{Error, Result, shown};
use crate::files::{Blob, extension_of, is_clutter, name_of, read_text};
use crate::model::naming::{Role, Scheme, classify, folder_role};
use crate::problem::{Case, Problem};

#[derive(Clone, Copy, PartialEq)]
pub enum Named {
    Problem,
    /// Its name may have folders.
    Case,
}

/// Refuses a name that would leave its folder, or that would then be ignored.
pub fn check_name(named: Named, name: &str) -> Result<()> {
    let is_bad = |part: &str| {
        part.is_empty()
            || part.len() > 200
            || is_clutter(part)
            || part.starts_with('-')
            || part.contains(|c: char| c.is_control() || c == '\\')
    };
    if name.split('/').any(is_bad) || (name.contains('/') && named == Named::Problem) {
        let what = if named == Named::Problem { "problem" } else { "case" };
        return Err(Error::usage(format!("`{name}` cannot be the name of a {what}"))
            .remedy("use letters, digits and hyphens, starting with a letter or digit"));
    }
    Ok(())
}

/// `prefix` and the number after the highest one in use.
pub fn free_name(problem: &Problem, prefix: &str) -> String {
    free_names(problem, prefix).next().unwrap_or_default()
}

pub fn free_names(problem: &Problem, prefix: &str) -> impl Iterator<Item = String> {
    let highest = problem
        .cases
        .iter()
        .filter_map(|case| case.name.strip_prefix(prefix)?.parse::<u32>().ok())
        .max()
        .unwrap_or(0);
    let is_free = move |name: &String| {
        ["in", "out", "ans", "a"]
            .iter()
            .all(|extension| !problem.origin.dir.join(format!("{name}.{extension}")).exists())
    };
    (u64::from(highest) + 1..).map(move |number| format!("{prefix}{number}")).filter(is_free)
}

/// The answer goes first, so that a case is never seen without it.
pub fn case_files(
    file_set: &mut FileSet,
    dir: &Path,
    name: &str,
    input: &Blob,
    answer: Option<&Blob>,
) {
    if let Some(answer) = answer {
        file_set.add(dir.join(format!("{name}.out")), answer.clone());
    }
    file_set.add(dir.join(format!("{name}.in")), input.clone());
}

/// Has a source keep the shared cases that it has, now that it gets a case of its own.
pub fn keep_shared_cases(problem: &Problem) -> Result<Vec<PathBuf>> {
    if !problem.origin.borrows_cases {
        return Ok(Vec::new());
    }
    add_setting(
        &problem.origin.dir,
        "shared_cases",
        "true   # those in test/ or tests/, or input.txt",
    )
}

/// Puts `key = value` at the top of the `problem.toml` in `dir`, unless that sets `key` already.
pub fn add_setting(dir: &Path, key: &str, value: &str) -> Result<Vec<PathBuf>> {
    let path = dir.join("problem.toml");
    let mut old = String::new();
    if path.exists() {
        if read_toml::<toml::Table>(&path)?.contains_key(key) {
            tracing::warn!("{} sets `{key}` already, and is left as it is", shown(&path));
            return Ok(Vec::new());
        }
        old = read_text(&path)?;
    }
    let mut file_set = FileSet::default();
    file_set.add(path, format!("{key} = {value}\n{old}").as_str());
    file_set.write(Overwrite::Always)
}

/// Where the answer of `case` belongs, in its input's own naming scheme.
pub fn answer_path(case: &Case, problem_dir: &Path) -> PathBuf {
    if let Some(path) = case.answer.as_ref().or(case.extras().answer_home.as_ref()) {
        return path.clone();
    }
    let input = &case.input;
    let name = name_of(input);
    let own = classify(&name);
    let file = match own {
        Some((_, Scheme::Letter, _)) => format!("O{}", &name[1..]),
        Some((_, Scheme::Prefix, _)) => format!("output{}", &name["input".len()..]),
        Some((.., stem)) => format!(
            "{stem}.out{}",
            if extension_of(input).eq_ignore_ascii_case("txt") { ".txt" } else { "" }
        ),
        None => name.clone(),
    };
    let folders = input.ancestors().skip(1).take_while(|folder| *folder != problem_dir);
    let partner = folders
        .filter(|folder| folder_role(&name_of(folder)) == Some(Role::Input))
        .find_map(|folder| {
            let beside = crate::files::entries(folder.parent()?)
                .into_iter()
                .find(|other| folder_role(&name_of(other)) == Some(Role::Answer));
            let fresh = own.is_none().then(|| {
                folder.with_file_name(name_of(folder).to_lowercase().replacen("in", "out", 1))
            });
            Some(beside.or(fresh)?.join(input.strip_prefix(folder).ok()?))
        });
    partner.as_deref().unwrap_or(input).with_file_name(file)
}

/// `answer` with its unknown parts taken from `output`.
pub fn completed_answer(answer: &Blob, output: &Blob, parts: usize) -> Result<Blob> {
    let mut text = Vec::new();
    for (known, given) in known_parts(answer, parts)?.into_iter().zip(known_parts(output, parts)?) {
        text.extend(known.or(given).unwrap_or_else(|| "?".into()).to_vec()?);
        if !text.ends_with(b"\n") {
            text.push(b'\n');
        }
    }
    Ok(text.into())
}
