//! Brings in cases, or a whole package, from a zip or a folder.

use std::path::{Path, PathBuf};

use judge_core::cancel::{Cancel, stop_if};
use judge_core::error::{Error, OnFile, Result};
use judge_core::files::{FileSet, Glance, Overwrite, Scratch, archive, is_clutter, relative};
use judge_core::model::{Attempt, words};
use judge_packages::{PackageKind, find_cases, package_format};

pub struct Imported {
    /// What it was: `12 cases`, or `a package`.
    pub what: String,
    pub written: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

pub fn import(
    source: &Path,
    into: &Path,
    overwrite: Overwrite,
    cancel: Cancel<'_>,
) -> Attempt<Imported> {
    let scratch = Scratch::new()?;
    let real = source.canonicalize().reading(source)?;
    if !real.is_dir() {
        archive::unpack(source, scratch.path(), cancel)?;
    }
    stop_if(cancel)?;
    let top = if real.is_dir() { &real } else { scratch.path() };
    let files = contained_files(top)?;
    let dir = archive::unwrapped(top);
    let mut file_set = FileSet::default();
    let mut warnings = Vec::new();
    let what = if let Some(format) = package_format(&Glance::at(&dir)) {
        for (file, inside) in
            files.iter().filter_map(|file| Some((file, file.strip_prefix(&dir).ok()?)))
        {
            file_set.copy(file, into.join(inside));
        }
        let common = dir
            .ancestors()
            .take(4)
            .map(|above| above.join("common"))
            .find(|common| common.join("random.h").exists());
        if let Some(common) = common
            .filter(|common| format == PackageKind::LibraryChecker && !common.starts_with(&dir))
        {
            for file in contained_files(&common)? {
                let inside = file.strip_prefix(&common).unwrap_or(&file);
                file_set.copy(&file, into.join("common").join(inside));
            }
        }
        "a package".into()
    } else {
        let mut found = find_cases(&dir)?;
        found.cases.retain(|case| case.is_present());
        if found.cases.is_empty() {
            let lone: Vec<_> = found
                .orphans
                .iter()
                .chain(&found.unpaired)
                .map(|file| relative(file, &dir))
                .collect();
            let mut remedy =
                "an input and its answer are named alike, as 1.in and 1.out are".to_owned();
            if !lone.is_empty() {
                remedy += &format!("; these have no partner: {}", words::some_of(&lone));
            }
            return Err(Error::in_file(source, "it holds no cases and no package")
                .remedy(remedy)
                .into());
        }
        for case in &found.cases {
            let to = |extension: &str| into.join(format!("{}.{extension}", case.name));
            if let Some(answer) = &case.answer {
                file_set.copy(answer, to("out"));
            }
            file_set.add_args(into, &case.name, &case.extras().args);
            file_set.keep_private(into, &case.name);
            file_set.copy(&case.input, to("in"));
        }
        for file in &found.orphans {
            let file = relative(file, &dir);
            warnings.push(format!("{file} is an answer without an input, and was left out"));
        }
        for file in &found.unpaired {
            let file = relative(file, &dir);
            warnings
                .push(format!("{file} looks like case data, but has no partner, and was left out"));
        }
        words::count(found.cases.len(), "case")
    };
    let written = file_set.write_unless_cancelled(overwrite, cancel)?;
    if written.is_empty() {
        stop_if(cancel)?;
    }
    Ok(Imported { what, written, warnings })
}

/// The files below `top`. A link that leads out of it could pass off any file as a case.
fn contained_files(top: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || name == ".timelimit" || !is_clutter(&name)
    };
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(top).follow_links(true).into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| {
            Error::in_file(top, error).remedy("mend or remove that link or folder")
        })?;
        if entry.path_is_symlink()
            && !entry.path().canonicalize().is_ok_and(|target| target.starts_with(top))
        {
            return Err(Error::in_file(entry.path(), "it is a link that leads outside the folder")
                .remedy("replace it with a copy of its target"));
        }
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
