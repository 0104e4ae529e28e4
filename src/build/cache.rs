//! Finished builds, each with a manifest of every file that it read and wrote.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::neighbours::{quoted_paths, source_text};
use crate::error::{OnFile, Result};
use crate::files::{Digest, Stamp, Store, digest_file, remove_tree};
use crate::model::MIB;

const BUDGET: u64 = 512 * MIB;
const GRACE: Duration = Duration::from_secs(3600);
const MANIFESTS: &str = "manifests";

/// A file as it was. `digest` is `None` for one whose absence mattered.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fact {
    /// Relative where it can be, so that a cache can move to another checkout.
    path: PathBuf,
    digest: Option<String>,
    /// Spares reading a file that has not been touched.
    stamp: Option<Stamp>,
}

/// The digests of files that were just found unchanged. A precompiled header's hundreds of sources
/// need not be read again for each program that uses it.
pub type Digests = HashMap<Stamp, String>;

impl Fact {
    fn of(path: &Path, base: &Path, known: &Digests) -> Self {
        let stamp = Stamp::of(path).filter(Stamp::is_settled);
        let digest = stamp.and_then(|stamp| known.get(&stamp).cloned());
        Self {
            path: path.strip_prefix(base).unwrap_or(path).into(),
            digest: digest.or_else(|| digest_file(path).ok()),
            stamp,
        }
    }

    /// Whether it still holds. Sets `refreshed` if that took a read which a new stamp will spare.
    fn holds(&mut self, base: &Path, refreshed: &mut bool) -> bool {
        let path = base.join(&self.path);
        let stamp = Stamp::of(&path);
        if stamp.is_some() && stamp == self.stamp {
            return true;
        }
        self.stamp = stamp.filter(Stamp::is_settled);
        *refreshed |= self.stamp.is_some();
        digest_file(&path).ok() == self.digest
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Manifest {
    folder: PathBuf,
    inputs: Vec<Fact>,
    outputs: Vec<Fact>,
}

#[derive(Clone, Debug)]
pub struct Artifact {
    pub folder: PathBuf,
    pub inputs: Vec<PathBuf>,
    pub identity: String,
}

pub struct Cache<'a> {
    pub store: &'a Store,
    pub root: &'a Path,
    /// The part of the store that holds the outputs.
    pub part: &'static str,
    pub digests: &'a Mutex<Digests>,
}

impl Cache<'_> {
    /// The cached build for `key` if nothing it read has changed, else a new one. `make` builds in
    /// the folder it is given, and returns the files it read.
    pub fn get_or_make<E: From<crate::error::Error>>(
        &self,
        key: &str,
        make: impl FnOnce(&Path) -> Result<Vec<PathBuf>, E>,
    ) -> Result<Artifact, E> {
        if let Some(artifact) = self.load(key) {
            return Ok(artifact);
        }
        let _lock = self.store.lock(self.part, key);
        if let Some(artifact) = self.load(key) {
            return Ok(artifact);
        }
        let part = self.store.folder(self.part)?;
        let folder = tempfile::Builder::new()
            .prefix("")
            .rand_bytes(12)
            .tempdir_in(&part)
            .writing(&part)?
            .keep();
        let began = Stamp::of(&folder).map_or_else(SystemTime::now, |stamp| stamp.changed_at());
        let mut inputs = make(&folder).inspect_err(|_| _ = remove_tree(&folder))?;
        inputs.retain(|input| {
            !input.starts_with(self.store.path(self.part))
                && !input.starts_with(self.store.path("headers"))
        });
        inputs.sort();
        inputs.dedup();
        let outputs = walkdir::WalkDir::new(&folder)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let known = self.digests.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let manifest = Manifest {
            folder: folder.strip_prefix(&part).unwrap_or(&folder).into(),
            inputs: inputs.iter().map(|path| Fact::of(path, self.root, &known)).collect(),
            outputs: outputs.map(|entry| Fact::of(entry.path(), &folder, &known)).collect(),
        };
        let mut artifact = self.artifact(key, &manifest);
        // A file saved during the build may or may not be in it, so that build is used only once.
        let racing = |path: &PathBuf| {
            Stamp::of(path).is_some_and(|stamp| stamp.changed_at() > began)
                && !path.starts_with(self.store.root())
        };
        if inputs.iter().any(racing) {
            artifact.identity = Digest::of(&folder.as_os_str());
        } else {
            self.store.save(MANIFESTS, key, &manifest);
        }
        self.store.prune(self.part, BUDGET, GRACE);
        self.store.prune(MANIFESTS, 32 * MIB, GRACE);
        Ok(artifact)
    }

    fn load(&self, key: &str) -> Option<Artifact> {
        let mut manifest: Manifest = self.store.load(MANIFESTS, key)?;
        let folder = self.store.path(self.part).join(&manifest.folder);
        let mut refreshed = false;
        let intact = folder.is_dir()
            && manifest.inputs.iter_mut().all(|fact| fact.holds(self.root, &mut refreshed))
            && manifest.outputs.iter_mut().all(|fact| fact.holds(&folder, &mut refreshed));
        if intact && refreshed {
            self.store.save(MANIFESTS, key, &manifest);
        }
        if intact {
            let known =
                manifest.inputs.iter().filter_map(|fact| fact.stamp.zip(fact.digest.clone()));
            self.digests.lock().unwrap_or_else(PoisonError::into_inner).extend(known);
        }
        Store::touch(&folder);
        intact.then(|| self.artifact(key, &manifest))
    }

    fn artifact(&self, key: &str, manifest: &Manifest) -> Artifact {
        let digests: Vec<_> =
            manifest.inputs.iter().filter_map(|fact| fact.digest.as_ref()).collect();
        Artifact {
            folder: self.store.path(self.part).join(&manifest.folder),
            inputs: manifest.inputs.iter().map(|fact| self.root.join(&fact.path)).collect(),
            identity: Digest::of(&(key, digests)),
        }
    }
}

/// The prerequisites in a Make-style dependency file.
pub fn read_depfile(path: &Path) -> Vec<PathBuf> {
    let text = source_text(path)
        .replace("\\\n", " ")
        .replace("\\ ", "\0")
        .replace("\\#", "#")
        .replace("$$", "$");
    let lists =
        text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    lists
        .flat_map(|(_, list)| list.split_ascii_whitespace())
        .map(|word| word.replace('\0', " ").into())
        .collect()
}

/// Files that do not exist, but that `source` would include if they came to.
pub fn shadows(source: &Path) -> Vec<PathBuf> {
    let text = source_text(source);
    let wishes = text.lines().filter(|line| line.contains("include")).flat_map(quoted_paths);
    wishes.map(|name| source.with_file_name(name)).filter(|path| !path.exists()).collect()
}
