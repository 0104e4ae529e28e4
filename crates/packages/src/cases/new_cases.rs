//! Names and files for new cases and answers.

use std::path::{Path, PathBuf};

use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::{FileSet, Overwrite, entries, extension_of, is_clutter, name_of};
use judge_core::model::naming::{Role, Scheme, UNCONFIRMED, classify, folder_role, role_of};
use judge_toolchain::config::read_toml;

use crate::{Case, Problem};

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
    format!("{prefix}{}", free_number(problem, prefix))
}

/// The files are looked at too, since another judge may have added a case.
pub fn free_number(problem: &Problem, prefix: &str) -> u64 {
    let leading = |name: &str, prefix: &str| {
        name.strip_prefix(prefix)?.split(['.', '-']).next()?.parse::<u32>().ok()
    };
    let (folder, start) = prefix.rsplit_once('/').unwrap_or(("", prefix));
    let folders =
        [problem.origin.finds.join(folder), problem.origin.finds.join(UNCONFIRMED).join(folder)];
    let of_files = folders
        .iter()
        .flat_map(|folder| entries(folder))
        .filter(|file| role_of(&name_of(file)).is_some());
    let of_files = of_files.filter_map(|file| leading(&name_of(&file), start));
    let of_cases =
        problem.cases.iter().filter_map(|case| case.name.strip_prefix(prefix)?.parse().ok());
    of_cases.chain(of_files).max().map_or(1, |highest| u64::from(highest) + 1)
}

/// Has a source keep the shared cases that it has, now that it gets a case of its own.
pub fn keep_shared_cases(problem: &Problem) -> Result<Vec<PathBuf>> {
    if !problem.origin.borrows_cases {
        return Ok(Vec::new());
    }
    let value = "true   # those in test/ or tests/, or input.txt";
    add_setting(&problem.origin.dir, "shared_cases", value)
}

/// Puts `key = value` at the top of the `problem.toml` in `dir`, unless that sets `key` already.
pub fn add_setting(dir: &Path, key: &str, value: &str) -> Result<Vec<PathBuf>> {
    let path = dir.join("problem.toml");
    let mut old = Vec::new();
    if path.exists() {
        if read_toml::<toml::Table>(&path)?.contains_key(key) {
            tracing::warn!("{} sets `{key}` already, and is left as it is", shown(&path));
            return Ok(Vec::new());
        }
        old = std::fs::read(&path).reading(&path)?;
    }
    // Every byte that is there stays, and the line is written as the others are.
    let (encoding, mark) = encoding_rs::Encoding::for_bom(&old).unwrap_or((encoding_rs::UTF_8, 0));
    if encoding != encoding_rs::UTF_8 {
        return Err(Error::in_file(&path, "it is not UTF-8, so judge cannot add to it")
            .remedy(format!("add the line `{key} = {value}`")));
    }
    let line_end = if old.ends_with(b"\r\n") { "\r\n" } else { "\n" };
    old.splice(mark..mark, format!("{key} = {value}{line_end}").bytes());
    FileSet::of(&path.canonicalize().unwrap_or(path), old).write(Overwrite::Always)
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
            let beside = judge_core::files::entries(folder.parent()?)
                .into_iter()
                .find(|other| folder_role(&name_of(other)) == Some(Role::Answer));
            let fresh = own.is_none().then(|| {
                folder.with_file_name(name_of(folder).to_lowercase().replacen("in", "out", 1))
            });
            Some(beside.or(fresh)?.join(input.strip_prefix(folder).ok()?))
        });
    partner.as_deref().unwrap_or(input).with_file_name(file)
}
