//! Makes one file of a solution, and hands it over only if it builds on its own.

use judge_core::error::Result;
use judge_packages::Solution;
use std::path::{Path, PathBuf};

use judge_core::error::{Error, OnFile, shown};
use judge_core::files::{
    Digest, FileSet, Overwrite, Part, extension_of, resolve, write_atomically,
};
use judge_core::model::Attempt;
use judge_engine::run::Session;
use judge_report::wording;
use judge_toolchain::build::{Kind, Source};
use judge_toolchain::bundle::{MARK, Package, bundle_c, bundle_rust};

pub struct Bundle {
    pub text: String,
    /// Those that the site must offer.
    pub crates: Vec<String>,
    /// The files that it was made from.
    sources: Vec<PathBuf>,
}

impl Bundle {
    pub fn write(&self, path: &Path, overwrite: Overwrite) -> Result<Vec<PathBuf>> {
        if path.canonicalize().is_ok_and(|real| self.sources.contains(&real)) {
            return Err(
                Error::in_file(path, "the bundle is made from it").remedy("give -o another name")
            );
        }
        FileSet::of(path, self.text.as_str()).write(overwrite)
    }
}

pub fn bundle(session: &Session<'_>, solution: &Solution) -> Attempt<Bundle> {
    let source = solution.runnable()?;
    let sources = session.program(solution)?.own_sources();
    let mut package = None;
    let body = match &source.kind {
        Kind::Cargo { manifest, .. } => {
            bundle_rust(&source.path, &package.insert(Package::read(manifest)?).libraries)?
        }
        Kind::Code(code) if extension_of(&code.main) == "rs" => {
            bundle_rust(&code.main, &Default::default())?
        }
        Kind::Code(code) if code.language.include_flag.is_some() && code.others.is_empty() => {
            bundle_c(&code.main, &sources)?
        }
        _ => {
            let message = format!(
                "cannot bundle {}: it is not one main file in C, C++ or Rust",
                solution.name
            );
            return Err(Error::usage(message).remedy("submit the file as it is").into());
        }
    };
    let text = format!("{MARK}{body}");
    build_alone(session, source, &text, package.as_ref())?;
    let crates = package.map(|package| package.crates_in(&text)).unwrap_or_default();
    let sources = sources.into_iter().chain(source.path.canonicalize()).collect();
    Ok(Bundle { text, crates, sources })
}

/// Builds `text` as `original` is built, in a folder that holds none of the user's other code.
fn build_alone(
    session: &Session<'_>,
    original: &Source,
    text: &str,
    package: Option<&Package>,
) -> Attempt<()> {
    let folder = session.cache.store.folder(Part::Bundles)?.join(Digest::of(&original.path));
    let write = |path: &Path, text: &str| write_atomically(path, text.as_bytes()).writing(path);
    let name = format!("bundle.{}", extension_of(original.main_file().unwrap_or(&original.path)));
    let main = folder.join(&name);
    write(&main, text)?;
    let mut source = Source { path: main.clone(), ..original.clone() }
        .with_code(|code| code.main.clone_from(&main));
    if let (Some(package), Kind::Cargo { manifest, .. }) = (package, &original.kind) {
        // The same versions of the crates need no download.
        if let Some(lock) =
            manifest.ancestors().map(|above| above.join("Cargo.lock")).find(|lock| lock.is_file())
        {
            std::fs::copy(&lock, folder.join("Cargo.lock")).reading(&lock)?;
        }
        write(&folder.join("Cargo.toml"), &package.manifest_for(&name))?;
        source.kind = Kind::Cargo { manifest: folder.join("Cargo.toml"), target: "bundle".into() };
    }
    let why = match session.builder.build(&source, &mut session.pool.first(), session.cancel) {
        Ok(program) => {
            match program.own_sources().iter().find(|file| !file.starts_with(resolve(&folder))) {
                Some(file) => format!("it still reads {}", shown(file)),
                None => return Ok(()),
            }
        }
        Err(failure) => wording::compile_error(&failure.into_compile_error()?),
    };
    let remedy =
        format!("it is kept in {}; name each file outright where it is included", shown(&main));
    Err(Error::failed(format!("the bundle does not build on its own: {why}")).remedy(remedy).into())
}
