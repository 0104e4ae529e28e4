//! What a binary of a Cargo package can use: the user's own libraries, and crates.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, MetadataCommand};
use judge_core::error::{Error, Result};
use judge_core::files::resolve;

#[derive(Default)]
pub struct Package {
    /// The root file of its own library and of each that it has by `path`, by the name that code uses.
    pub libraries: BTreeMap<String, PathBuf>,
    edition: String,
    /// The dependencies that are downloaded, as a manifest gives them.
    crates: toml::Table,
}

impl Package {
    pub fn read(manifest: &Path) -> Result<Self> {
        let mut package = Self::default();
        package.add(manifest, None)?;
        Ok(package)
    }

    fn add(&mut self, manifest: &Path, rename: Option<&str>) -> Result<()> {
        let metadata = MetadataCommand::new().manifest_path(manifest).no_deps().exec();
        let metadata = metadata
            .map_err(|error| Error::in_file(manifest, "Cargo cannot read it").caused_by(error))?;
        let Some(package) = metadata
            .packages
            .iter()
            .find(|package| resolve(package.manifest_path.as_ref()) == resolve(manifest))
        else {
            return Ok(());
        };
        if self.edition.is_empty() {
            self.edition = package.edition.as_str().into();
        }
        if let Some(library) = package.targets.iter().find(|target| target.is_lib()) {
            let name = rename.unwrap_or(&library.name).replace('-', "_");
            if self.libraries.insert(name, library.src_path.clone().into()).is_some() {
                return Ok(());
            }
        }
        for dependency in package
            .dependencies
            .iter()
            .filter(|dependency| dependency.kind == DependencyKind::Normal && !dependency.optional)
        {
            if let Some(folder) = &dependency.path {
                self.add(folder.join("Cargo.toml").as_ref(), dependency.rename.as_deref())?;
            } else if dependency
                .source
                .as_ref()
                .is_some_and(|source| !source.repr.starts_with("git+"))
            {
                let (name, version, features, defaults) = (
                    dependency.name.as_str(),
                    dependency.req.to_string(),
                    dependency.features.clone(),
                    dependency.uses_default_features,
                );
                let entry = toml::toml! { package = name version = version features = features default-features = defaults };
                self.crates.insert(dependency.rename.clone().unwrap_or(name.into()), entry.into());
            }
        }
        Ok(())
    }

    /// The crates that `bundle` names, which the site must offer.
    pub fn crates_in(&self, bundle: &str) -> Vec<String> {
        let words: std::collections::HashSet<_> =
            bundle.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        self.crates
            .keys()
            .filter(|name| words.contains(name.replace('-', "_").as_str()))
            .cloned()
            .collect()
    }

    /// The manifest of a package that has the binary `bundle` in `file`, the crates, and no other code.
    pub fn manifest_for(&self, file: &str) -> String {
        let (edition, crates) = (self.edition.as_str(), self.crates.clone());
        let manifest = toml::toml! {
            dependencies = crates
            [workspace]
            [package]
            name = "bundle"
            version = "0.0.0"
            edition = edition
            [[bin]]
            name = "bundle"
            path = file
        };
        manifest.to_string()
    }
}
