//! What a binary of a Cargo package can use: the user's own libraries, and crates.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, MetadataCommand};
use judge_core::error::{Error, Result};
use judge_core::files::resolve;

pub struct Library {
    pub root: PathBuf,
    /// Those that are on.
    pub features: BTreeSet<String>,
}

#[derive(Default)]
pub struct Package {
    /// Its own library and each that it has by `path`, by the name that code uses.
    pub libraries: BTreeMap<String, Library>,
    /// Its own that are on.
    pub features: BTreeSet<String>,
    edition: String,
    /// The dependencies that are downloaded, as a manifest gives them.
    crates: toml::Table,
}

impl Package {
    /// `flags` are those of its build.
    pub fn read(manifest: &Path, flags: &[String]) -> Result<Self> {
        let words: Vec<_> = flags.iter().flat_map(|flag| flag.splitn(2, '=')).collect();
        let listed = words
            .windows(2)
            .filter(|pair| ["--features", "-F"].contains(&pair[0]))
            .flat_map(|pair| pair[1].split([',', ' ']));
        let default = (!words.contains(&"--no-default-features")).then_some("default");
        let mut package = Self::default();
        package.features =
            package.add(manifest, None, listed.chain(default).map(String::from).collect())?;
        Ok(package)
    }

    /// Returns the features that `wanted` turn on.
    fn add(
        &mut self,
        manifest: &Path,
        rename: Option<&str>,
        mut wanted: Vec<String>,
    ) -> Result<BTreeSet<String>> {
        let metadata = MetadataCommand::new().manifest_path(manifest).no_deps().exec();
        let metadata = metadata
            .map_err(|error| Error::in_file(manifest, "Cargo cannot read it").caused_by(error))?;
        let Some(package) = metadata
            .packages
            .iter()
            .find(|package| resolve(package.manifest_path.as_ref()) == resolve(manifest))
        else {
            return Ok(BTreeSet::new());
        };
        let mut features = BTreeSet::new();
        while let Some(feature) = wanted.pop() {
            if features.insert(feature.clone()) {
                wanted.extend(package.features.get(&feature).into_iter().flatten().cloned());
            }
        }
        if self.edition.is_empty() {
            self.edition = package.edition.as_str().into();
        }
        if let Some(library) = package.targets.iter().find(|target| target.is_lib()) {
            let name = rename.unwrap_or(&library.name).replace('-', "_");
            // Cargo builds a library once, with the features of all who use it.
            let known = self.libraries.get(&name).map(|known| known.features.clone());
            if known.as_ref().is_some_and(|known| known.is_superset(&features)) {
                return Ok(features);
            }
            features.extend(known.into_iter().flatten());
            self.libraries.insert(
                name,
                Library { root: library.src_path.clone().into(), features: features.clone() },
            );
        }
        for dependency in package
            .dependencies
            .iter()
            .filter(|dependency| dependency.kind == DependencyKind::Normal)
        {
            let key = dependency.rename.as_ref().unwrap_or(&dependency.name);
            let is_turned_on = |feature: &String| {
                *feature == format!("dep:{key}") || feature.starts_with(&format!("{key}/"))
            };
            if dependency.optional && !features.iter().any(is_turned_on) {
                continue;
            }
            if let Some(folder) = &dependency.path {
                let passed_on = features
                    .iter()
                    .filter_map(|feature| feature.split_once('/'))
                    .filter(|(name, _)| name.trim_end_matches('?') == key);
                let default = dependency.uses_default_features.then_some("default");
                let wanted = passed_on
                    .map(|(_, feature)| feature)
                    .chain(default)
                    .map(String::from)
                    .chain(dependency.features.clone());
                let manifest = folder.join("Cargo.toml");
                self.add(manifest.as_ref(), dependency.rename.as_deref(), wanted.collect())?;
            } else if dependency
                .source
                .as_ref()
                .is_some_and(|source| !source.repr.starts_with("git+"))
            {
                let (name, version) = (dependency.name.as_str(), dependency.req.to_string());
                let features = dependency.features.clone();
                let defaults = dependency.uses_default_features;
                let entry = toml::toml! { package = name version = version features = features default-features = defaults };
                self.crates.insert(dependency.rename.clone().unwrap_or(name.into()), entry.into());
            }
        }
        Ok(features)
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
