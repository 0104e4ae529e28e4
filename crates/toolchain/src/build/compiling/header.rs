//! The precompiled header that makes rebuilding C++ quick.

use std::fs;
use std::path::Path;

use judge_core::error::OnFile;
use judge_core::files::Part;

use super::depfile;
use super::diagnose::BuildFailure;
use super::plan::BuildPlan;
use crate::build::artifact::{Artifact, ArtifactCache, Inputs};
use crate::build::commands::command_line::Placeholders;
use crate::build::context::BuildContext;
use crate::build::sources::outline::with_tokens;

/// The header alone nearly fills GCC's first heap, which would set its garbage collector off at
/// once. This changes nothing in the code that is made.
pub const SPARE_COLLECTIONS: &str = "--param=ggc-min-heapsize=524288";

/// A folder to put first on the include path, if the language's header can be precompiled for the plan.
///
/// The header must be the first thing in the source. After a `#pragma GCC optimize` or a `#define`,
/// a header compiled without them could change the solution's speed or meaning.
pub fn precompiled(
    context: &mut BuildContext<'_>,
    plan: &BuildPlan<'_>,
) -> Result<Option<Artifact>, BuildFailure> {
    let Some(header) = &plan.code.language.precompile else { return Ok(None) };
    let is_gcc =
        plan.build.toolchain.as_ref().is_some_and(|toolchain| toolchain.version.starts_with("g++"));
    let first = with_tokens(&plan.code.main, |tokens| {
        tokens.first().map(|token| token.text.replace([' ', '\t'], ""))
    })
    .unwrap_or_default();
    let comes_first = [format!("#include<{header}>"), format!("#include\"{header}\"")]
        .iter()
        .any(|include| first.starts_with(include));
    if !is_gcc || !comes_first || !plan.build.uses("{depfile}") || !plan.code.others.is_empty() {
        return Ok(None);
    }
    let cache = context.cache;
    let key = context.key(&(&plan.build.identity, header));
    // Making the header takes longer than a build without it.
    if cache.store.is_locked(Part::Headers, &key) {
        return Ok(None);
    }
    match ArtifactCache::HEADERS
        .get_or_make(cache, &key, |folder| make(context, plan, header, folder))
    {
        Ok(artifact) => {
            if let Some(reads) = &artifact.reads {
                cache.learn_from(reads);
            }
            Ok(Some(artifact))
        }
        Err(failure) if failure.is_cancelled() => Err(failure),
        // Without it the build is only slower.
        Err(_) => Ok(None),
    }
}

fn make(
    context: &mut BuildContext<'_>,
    plan: &BuildPlan<'_>,
    header: &str,
    folder: &Path,
) -> Result<Inputs, BuildFailure> {
    let stub = folder.join("stub.hpp");
    let binary = folder.join(format!("{header}.gch"));
    fs::create_dir_all(binary.parent().unwrap_or(folder)).writing(folder)?;
    fs::write(&stub, format!("#include <{header}>\n")).writing(&stub)?;
    // GCC looks for the header itself when it is included a second time.
    fs::write(folder.join(header), format!("#include_next <{header}>\n")).writing(folder)?;
    let sources = vec![stub.clone().into()];
    let values = Placeholders { main: &stub, sources, binary, ..plan.placeholders(folder) };
    let job =
        plan.job(context, &values, vec!["-c".into()], context.environment.with_search_path())?;
    let mut observed = context.run(job, &[])?;
    depfile::add_listed(&mut observed, folder);
    Ok(observed.into())
}
