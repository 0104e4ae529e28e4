//! Solutions that are functions, built together with a grader that calls them.

use std::path::{Path, PathBuf};

use judge_core::error::OnFile;
use judge_core::files::{Access, Decoded, extension_of, name_of, source_text, stem_of};
use judge_sandbox::Observed;

use super::java::Classes;
use super::source::{Code, Source, entry_point};
use crate::build::artifact::{Artifact, ArtifactCache};
use crate::build::compiling::compile;
use crate::build::compiling::diagnose::BuildFailure;
use crate::build::context::BuildContext;
use crate::build::program::Program;

/// A grader may import the solution by this name, as well as by the task's.
const MODULE: &str = "solution";

/// A solution in a language that has no grader is a whole program.
pub fn program(
    context: &mut BuildContext<'_>,
    source: &Source,
    code: &Code,
) -> Result<Program, BuildFailure> {
    let overlay = code.overlay.clone().unwrap_or_default();
    let language = &code.language;
    let mut source = source.clone();
    source.flags.extend(overlay.flags.get(&language.name).into_iter().flatten().cloned());
    let mut code = Code { overlay: None, ..code.clone() };

    let languages = &context.workspace.languages;
    let solutions_language = languages.of(&code.main).map(|language| &language.name);
    let is_own = |file: &&PathBuf| {
        languages.of(file).is_some_and(|other| Some(&other.name) == solutions_language)
    };
    let graders: Vec<_> = overlay.graders.iter().filter(is_own).cloned().collect();
    let headers = overlay.graders.iter().filter(|file| languages.of(file).is_none());
    let mut files: Vec<_> =
        graders.iter().chain(headers).map(|file| (file.clone(), name_of(file))).collect();

    let links_sources = language.include_flag.is_some();
    if files.is_empty() || (graders.is_empty() && !links_sources) {
        return compile::program(context, &source, &code, None);
    }
    if links_sources {
        // The solution stays where it is, so that errors and crashes name the user's own file.
        let copy = stage(context, &files)?;
        code.others.extend(graders.iter().map(|file| copy.folder.join(name_of(file))));
        code.includes.push(copy.folder);
        return compile::program(context, &source, &code, None);
    }

    if language.is_interpreted() {
        // Only the grader's syntax would be checked otherwise.
        compile::program(context, &source, &code, None)?;
    }
    let is_named_after_class = language.build.iter().any(|word| word == "{class_source}");
    let mut stems = vec![MODULE.to_owned(), overlay.task.replace('-', "_")];
    if is_named_after_class {
        stems = vec![Classes::of(&source_text(&code.main), &code.main).file_stem];
    } else if language.build.iter().any(|word| word == "{sources}") {
        stems.truncate(1);
    }
    stems.retain(|stem| !graders.iter().any(|grader| stem_of(grader) == *stem));
    let names: Vec<_> =
        stems.iter().map(|stem| format!("{stem}.{}", extension_of(&code.main))).collect();
    files.extend(names.iter().map(|name| (code.main.clone(), name.clone())));

    let copy = stage(context, &files)?;
    let mut sources: Vec<_> = graders.iter().map(|file| copy.folder.join(name_of(file))).collect();
    code.main = sources.remove(entry_point(&sources));
    code.others =
        sources.into_iter().chain(names.first().map(|name| copy.folder.join(name))).collect();
    source.path.clone_from(&copy.folder);
    compile::program(context, &source, &code, Some(&copy))
}

/// A folder that has each file under the name beside it. The problem's own folder holds the
/// answers, so a build cannot be let in there.
fn stage(
    context: &BuildContext<'_>,
    files: &[(PathBuf, String)],
) -> Result<Artifact, BuildFailure> {
    let cache = context.cache;
    let places: Vec<_> = files.iter().map(|(file, name)| (cache.portable(file), name)).collect();
    ArtifactCache::PROGRAMS.get_or_make(cache, &cache.key(&("graders", places)), |folder: &Path| {
        let mut observed = Observed::default();
        for (file, name) in files {
            observed.look_at(file, Access::Read);
            Decoded::open(file, false)?.blob.save(&folder.join(name)).writing(folder)?;
        }
        cache.note(&observed);
        Ok(observed.into())
    })
}
