//! The precompiled header that makes rebuilding C++ quick.

use std::fs;
use std::path::{Path, PathBuf};

use super::builder::{Bench, BuildFailure};
use super::cache::{Artifact, read_depfile};
use super::compile::{DEPFILE, Places, Recipe};
use super::{Code, java, source_text};
use crate::error::OnFile;
use crate::files::Digest;

/// The header alone nearly fills GCC's first heap, which would set its garbage collector off at
/// once. This changes nothing in the code that is made.
pub const SPARE_COLLECTIONS: &str = "--param=ggc-min-heapsize=524288";

/// A folder to put first on the include path, if the language's header can be precompiled for `code`.
///
/// The header must be the first thing in the source. After a `#pragma GCC optimize` or a `#define`,
/// a header compiled without them could change the solution's speed or meaning.
pub fn precompiled(
    bench: &mut Bench<'_>,
    code: &Code,
    build: &Recipe,
) -> Result<Option<Artifact>, BuildFailure> {
    let Some(header) = &code.language.precompile else { return Ok(None) };
    let is_gcc =
        build.toolchain.as_ref().is_some_and(|toolchain| toolchain.version.starts_with("g++"));
    let text = java::without_comments(&source_text(&code.main), true);
    let first_line = text.trim_start().lines().next().unwrap_or_default().replace([' ', '\t'], "");
    let comes_first =
        [format!("#include<{header}>"), format!("#include\"{header}\"")].contains(&first_line);
    if !is_gcc || !comes_first || !build.uses("{depfile}") || !code.others.is_empty() {
        return Ok(None);
    }
    let builder = bench.builder;
    let make = |folder: &Path| -> Result<Vec<PathBuf>, BuildFailure> {
        let (stub, binary) = (folder.join("stub.hpp"), folder.join(format!("{header}.gch")));
        fs::create_dir_all(binary.parent().unwrap_or(folder)).writing(folder)?;
        fs::write(&stub, format!("#include <{header}>\n")).writing(&stub)?;
        // GCC looks for the header itself when it is included a second time.
        fs::write(folder.join(header), format!("#include_next <{header}>\n")).writing(folder)?;
        let places = Places {
            main: &stub,
            sources: vec![stub.clone().into()],
            binary,
            dir: folder,
            main_class: String::new(),
            root: builder.root(),
        };
        bench.step(
            build.job(builder, &places, vec!["-c".into()], builder.site.with_search_path()),
            &[],
        )?;
        Ok(read_depfile(&folder.join(DEPFILE)))
    };
    match builder.cache("headers").get_or_make(&Digest::of(&(build.identity(), header)), make) {
        Err(BuildFailure::Judge(error)) if error.is_interrupt() => Err(error.into()),
        // Without it the build is only slower.
        built => Ok(built.ok()),
    }
}
