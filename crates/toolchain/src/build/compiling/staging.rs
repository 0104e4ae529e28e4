//! Programs that are built in a copy, so that nothing is written into their package.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::error::{OnFile, Result};
use judge_core::files::{copy_tree, name_of};
use judge_sandbox::{Job, Observed};

use super::compile;
use super::diagnose::BuildFailure;
use crate::build::artifact::ArtifactCache;
use crate::build::commands::toolchain::search_path;
use crate::build::context::{BUILD_LIMITS, BuildContext};
use crate::build::program::{Program, make_runnable, with_folder};
use crate::build::sources::outline::defines_main;
use crate::build::sources::source::{
    Code, Overlay, Source, entry_point, is_named_main, source_files,
};

/// Builds a copy of `source` that has its package's included files and constants.
pub fn overlaid(
    context: &mut BuildContext<'_>,
    source: &Source,
    code: &Code,
) -> Result<Program, BuildFailure> {
    let overlay = code.overlay.clone().unwrap_or_default();
    let included = overlay.included(&code.language.name);
    let cache = context.cache;
    let places = (cache.portable(&source.path), included.map(|folder| cache.portable(folder)));
    let key = cache.key(&("overlaid", places, &overlay.constants));
    let copy = ArtifactCache::PROGRAMS.get_or_make(cache, &key, |folder| {
        Ok(stage(&source.path, included, &overlay, folder)?.into())
    })?;

    let languages = &context.workspace.languages;
    let mut files = source_files(&copy.folder, languages);
    files.retain(|file| {
        languages.of(file).is_some_and(|language| language.name == code.language.name)
    });
    if files.is_empty() {
        files.push(copy.folder.join(name_of(&code.main)));
    }
    let main = files.remove(main_of_copy(&files, &code.main, included.is_some()));
    let code = Code { main, others: files, overlay: None, ..code.clone() };
    let source = Source { path: copy.folder.clone(), ..source.clone() };
    let program = compile::program(context, &source, &code, Some(&copy))?;
    Ok(Program { companions: included.map(|_| copy.folder), ..program })
}

/// The index of the entry point among `files`. An included driver comes before the program's own.
fn main_of_copy(files: &[PathBuf], own_main: &Path, has_included: bool) -> usize {
    let own = files.iter().position(|file| file.file_name() == own_main.file_name());
    if !has_included {
        return own.unwrap_or_else(|| entry_point(files));
    }
    let driver = files.iter().position(|file| is_named_main(file));
    let own = own.filter(|index| defines_main(&files[*index]));
    driver.or(own).unwrap_or_else(|| entry_point(files))
}

/// Copies `program`, and `included` over it, into `folder`, and fills in the constants.
fn stage(
    program: &Path,
    included: Option<&Path>,
    overlay: &Overlay,
    folder: &Path,
) -> Result<Observed> {
    let mut observed = Observed::default();
    observed.look_at_tree(program);
    let own = if program.is_dir() { folder.into() } else { folder.join(name_of(program)) };
    copy_tree(program, &own).writing(folder)?;
    if let Some(included) = included {
        observed.look_at_tree(included);
        copy_tree(included, folder).writing(folder)?;
    }
    if !overlay.constants.is_empty() {
        for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
            if let Ok(text) = fs::read_to_string(entry.path()) {
                fs::write(entry.path(), overlay.substitute(&text)).writing(entry.path())?;
            }
        }
    }
    Ok(observed)
}

/// Runs a folder's `build` script in a copy of it; the program is the `run` that is then there.
pub fn scripted(
    context: &mut BuildContext<'_>,
    folder: &Path,
    overlay: &Overlay,
) -> Result<Program, BuildFailure> {
    let cache = context.cache;
    // A version manager's proxy needs its own settings, so a script gets the compiler that the proxy would start.
    let text = judge_core::files::source_text(&folder.join("build"));
    let is_known = |word: &&str| context.workspace.languages.runtime().probe(word).is_some();
    let toolchains: Vec<_> = text
        .split_whitespace()
        .filter(is_known)
        .filter_map(|name| context.toolchain(name).ok())
        .collect();
    let policy = context
        .environment
        .with_search_path()
        .installed(toolchains.iter().flat_map(|toolchain| &toolchain.reads));
    let folders =
        toolchains.iter().filter_map(|toolchain| toolchain.path.parent().map(PathBuf::from));
    let path = std::env::join_paths(
        folders.filter(|folder| !search_path().contains(folder)).chain(search_path()),
    )
    .unwrap_or_default();
    let key = context.key(&("scripted", cache.portable(folder), &overlay.constants));
    let artifact = ArtifactCache::PROGRAMS.get_or_make(cache, &key, |copy| {
        let mut observed = stage(folder, None, overlay, copy)?;
        cache.note(&observed);
        let script = copy.join("build");
        if script.exists() {
            make_runnable(&script, "a script")?;
            let argv = ["/bin/sh", "-c", "./build"].map(Into::into).into();
            let mut env = with_folder(&context.environment.variables, copy);
            env.retain(|variable| !variable.as_encoded_bytes().starts_with(b"PATH="));
            env.push(crate::build::commands::template::variable("PATH", &path));
            let job = Job::new(argv, env, copy, Arc::new(policy.clone()), BUILD_LIMITS);
            observed.add(context.run(job, &[])?);
        }
        Ok(observed.into())
    })?;
    let run = artifact.folder.join("run");
    make_runnable(&run, &name_of(folder))?;
    Ok(context.program(vec![run.into()], policy, Some(&artifact), &"scripted"))
}
