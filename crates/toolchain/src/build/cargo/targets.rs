//! The binary targets of a Cargo package.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo_metadata::MetadataCommand;
use judge_core::error::{Error, Result};
use judge_core::files::{Digest, Part, Store, digest_file, entries, extension_of, resolve};

use crate::build::sources::source::{Kind, Source};
use crate::config::read_toml;

/// Each binary's name and main file.
///
/// Asking Cargo costs more than judging a case, so its answer is kept for as long as the manifests
/// and the files that Cargo finds targets by are the same.
pub fn cargo_targets(manifest: &Path, store: &Store) -> Result<BTreeMap<String, PathBuf>> {
    let manifests: Vec<_> = manifest
        .ancestors()
        .skip(1)
        .map(|folder| digest_file(&folder.join("Cargo.toml")).ok())
        .collect();
    let sources = manifest.with_file_name("src");
    let mut mains = entries(&sources.join("bin"));
    mains.extend(mains.clone().iter().map(|folder| folder.join("main.rs")));
    mains.push(sources.join("main.rs"));
    mains.retain(|main| main.is_file());
    let key = Digest::of(&("targets", manifest, manifests, mains));
    if let Some(targets) = store.load(Part::Toolchains, &key) {
        return Ok(targets);
    }
    let targets = ask_cargo(manifest)?;
    store.save(Part::Toolchains, &key, &targets);
    Ok(targets)
}

fn ask_cargo(manifest: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let mut command = MetadataCommand::new();
    command.manifest_path(manifest).current_dir(manifest.parent().unwrap_or(manifest)).no_deps();
    let metadata = match command.exec() {
        Ok(metadata) => metadata,
        // A package is often set up before its first solution is written.
        Err(cargo_metadata::Error::CargoMetadata { stderr })
            if stderr.contains("no targets specified") =>
        {
            return Ok(BTreeMap::new());
        }
        Err(cargo_metadata::Error::Io(error)) => {
            let remedy = "install Rust with rustup";
            return Err(Error::judge("cannot run `cargo`").caused_by(error).remedy(remedy));
        }
        Err(error) => {
            let remedy = "correct the manifest, until `cargo metadata` accepts it";
            return Err(Error::in_file(manifest, "Cargo cannot read it")
                .caused_by(error)
                .remedy(remedy));
        }
    };
    let is_asked = |package: &&cargo_metadata::Package| {
        resolve(package.manifest_path.as_ref()) == resolve(manifest)
    };
    let targets = metadata.packages.iter().filter(is_asked).flat_map(|package| &package.targets);
    let binaries = targets.filter(|target| target.is_bin());
    Ok(binaries.map(|target| (target.name.clone(), resolve(target.src_path.as_ref()))).collect())
}

/// A manifest that cannot be read is left to Cargo to complain of.
fn names_target(manifest: &Path, main: &Path) -> bool {
    let Ok(table) = read_toml::<toml::Table>(manifest) else { return true };
    let binaries = table.get("bin").and_then(toml::Value::as_array).into_iter().flatten();
    binaries
        .filter_map(|binary| binary.get("path")?.as_str())
        .any(|path| resolve(&manifest.with_file_name(path)) == main)
}

/// The binary target whose main file is `path`, if it is one of the package that it lies in.
pub fn cargo_source(path: &Path, store: &Store) -> Result<Option<Source>> {
    let mut manifests = path.ancestors().skip(1).map(|folder| folder.join("Cargo.toml"));
    let Some(manifest) =
        manifests.find(|manifest| extension_of(path) == "rs" && manifest.is_file())
    else {
        return Ok(None);
    };
    // Cargo finds targets under `src` by itself, and any other only if the manifest names it.
    if !path.starts_with(manifest.with_file_name("src")) && !names_target(&manifest, path) {
        return Ok(None);
    }
    let target = cargo_targets(&manifest, store)?.into_iter().find(|(_, main)| main == path);
    Ok(target.map(|(target, _)| Source::new(path, Kind::Cargo { manifest, target })))
}
