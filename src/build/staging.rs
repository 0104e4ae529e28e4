//! Programs that are built in a copy, so that nothing is written into their package.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::builder::{BUILD_LIMITS, Bench, BuildFailure, Builder};
use super::compile::make_runnable;
use super::neighbours::files_under;
use super::program::environment;
use super::source::{entry_point, source_files};
use super::{Code, Program, Source};
use crate::error::{Error, OnFile, Result};
use crate::files::{Digest, copy_tree, name_of};
use crate::sandbox::{Job, Policy};

fn all_files(path: &Path) -> Vec<PathBuf> {
    files_under(path, &Policy::default().reveal([path]))
}

/// A copy of `source` with its package's included files and constants.
pub fn overlaid(builder: &Builder, source: &Source, code: &Code) -> Result<Source> {
    let Some(overlay) = &code.overlay else { return Ok(source.clone()) };
    let language = if code.language.name == "python" { "python3" } else { &code.language.name };
    let included = overlay
        .include
        .iter()
        .flat_map(|dir| [dir.join(language), dir.join("default")])
        .find(|dir| dir.is_dir());
    let files: Vec<_> =
        [&source.path].into_iter().chain(&included).flat_map(|path| all_files(path)).collect();
    let key = Digest::of(&("overlay", builder.digest(&files), &overlay.constants));
    let copy = builder.cache("builds").get_or_make(&key, |folder| {
        let own =
            if source.path.is_dir() { folder.into() } else { folder.join(name_of(&source.path)) };
        copy_tree(&source.path, &own).writing(folder)?;
        included.iter().try_for_each(|dir| copy_tree(dir, folder)).writing(folder)?;
        for (file, text) in
            all_files(folder).iter().filter_map(|file| Some((file, fs::read_to_string(file).ok()?)))
        {
            fs::write(file, overlay.substitute(&text)).writing(file)?;
        }
        Ok::<_, Error>(files.clone())
    })?;

    let languages = &builder.workspace.languages;
    let mut others = source_files(&copy.folder, languages);
    others.retain(|file| {
        languages.of(file).is_some_and(|language| language.name == code.language.name)
    });
    // An included driver is the entry point, if there is one.
    let own_main = others.iter().position(|file| name_of(file) == name_of(&code.main));
    let driver = others.iter().position(|file| {
        matches!(crate::files::stem_of(file).to_lowercase().as_str(), "main" | "__main__")
    });
    let has_main =
        |at: &usize| included.is_none() || Source::defines_main(&super::source_text(&others[*at]));
    let main = driver
        .filter(|_| included.is_some())
        .or(own_main.filter(has_main))
        .unwrap_or_else(|| entry_point(&others));
    if others.is_empty() {
        return Ok(source.clone());
    }
    let main = others.remove(main);
    Ok(Source { path: copy.folder, ..source.clone() }
        .with_code(|code| (code.main, code.others, code.overlay) = (main, others, None)))
}

impl super::Overlay {
    pub fn substitute(&self, text: &str) -> String {
        self.constants.iter().fold(text.into(), |text, (name, value)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        })
    }
}

/// Runs a folder's `build` script in a copy of it; the program is the `run` that is then there.
pub fn scripted(bench: &mut Bench<'_>, folder: &Path) -> Result<Program, BuildFailure> {
    let builder = bench.builder;
    let files = all_files(folder);
    let policy = builder.site.with_search_path();
    let artifact = builder.cache("builds").get_or_make(
        &Digest::of(&("scripted", builder.digest(&files))),
        |copy| {
            copy_tree(folder, copy).writing(copy)?;
            let script = copy.join("build");
            if script.exists() {
                make_runnable(&script, "a script")?;
                let argv = ["/bin/sh", "-c", "./build"].map(Into::into).into();
                bench.step(
                    Job::new(
                        argv,
                        environment(&builder.site.env, copy),
                        copy,
                        Arc::new(policy.clone()),
                        BUILD_LIMITS,
                    ),
                    &[],
                )?;
            }
            Ok::<_, BuildFailure>(files.clone())
        },
    )?;
    let run = artifact.folder.join("run");
    make_runnable(&run, &name_of(folder))?;
    Ok(builder.program(
        vec![run.into()],
        policy.reveal([artifact.folder]),
        artifact.identity,
        files,
    ))
}
