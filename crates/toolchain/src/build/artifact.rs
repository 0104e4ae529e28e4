//! The folder that a build made, kept while all that the build read is unchanged.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::error::OnFile;
use judge_core::files::{Digest, Hash, Part, Stamp, Store, hash_file, remove_tree};
use judge_sandbox::Observed;
use serde::{Deserialize, Serialize};

use super::compiling::diagnose::BuildFailure;
use crate::cache::{Cache, ReadSet, Record};

/// The file in which a compiler lists what it read. It is no part of the program.
pub const DEPFILE: &str = "main.d";
/// What the compiler printed, if it warned. This is no part of the program either.
pub const WARNINGS: &str = "warnings.log";

#[derive(Clone, Debug)]
pub struct Artifact {
    pub folder: PathBuf,
    pub files: Arc<[PathBuf]>,
    /// A digest of the files. An edit that changes none of them changes no result.
    pub identity: String,
    /// What it was made from, if that is known.
    pub reads: Option<ReadSet>,
}

/// Where artifacts of one kind are kept.
#[derive(Clone, Copy)]
pub struct ArtifactCache {
    folders: Part,
    manifests: Part,
}

/// What a build read.
pub struct Inputs {
    pub observed: Observed,
    /// The artifacts that went into it.
    pub artifacts: Vec<Artifact>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    folder: OsString,
    outputs: Vec<Output>,
}

#[derive(Serialize, Deserialize)]
struct Output {
    name: OsString,
    hash: Hash,
    stamp: Option<Stamp>,
}

impl From<Observed> for Inputs {
    fn from(observed: Observed) -> Self {
        Self { observed, artifacts: Vec::new() }
    }
}

impl ArtifactCache {
    pub const PROGRAMS: Self = Self { folders: Part::Builds, manifests: Part::BuildManifests };
    pub const HEADERS: Self = Self { folders: Part::Headers, manifests: Part::HeaderManifests };

    /// The artifact for `key` if nothing that it read has changed, else a new one. `make` builds in
    /// the folder that it is given.
    pub fn get_or_make(
        self,
        cache: &Cache,
        key: &str,
        make: impl FnOnce(&Path) -> Result<Inputs, BuildFailure>,
    ) -> Result<Artifact, BuildFailure> {
        if let Some(artifact) = self.load(cache, key) {
            return Ok(artifact);
        }
        let _lock = cache.store.lock(self.folders, key);
        if let Some(artifact) = self.load(cache, key) {
            return Ok(artifact);
        }
        let shelf = cache.store.folder(self.folders)?;
        let folder = tempfile::Builder::new().prefix("").rand_bytes(12).tempdir_in(&shelf);
        let folder = folder.writing(&shelf)?.keep();
        let inputs = make(&folder).inspect_err(|_| _ = remove_tree(&folder))?;
        let manifest = Manifest::of(&folder)?;
        let mut reads = cache.read_set(&inputs.observed);
        for used in &inputs.artifacts {
            reads = reads.zip(used.reads.as_ref()).and_then(|(own, its)| own.join(its));
        }
        let Some(reads) = reads else { return Ok(manifest.artifact(folder, None)) };
        let entry = Record { value: manifest, reads };
        cache.save(self.manifests, key, &entry);
        Ok(entry.value.artifact(folder, Some(entry.reads)))
    }

    fn load(self, cache: &Cache, key: &str) -> Option<Artifact> {
        let mut entry: Record<Manifest> = cache.load(self.manifests, key)?;
        let folder = cache.store.path(self.folders).join(&entry.value.folder);
        let mut has_new_stamps = false;
        for output in &mut entry.value.outputs {
            let path = folder.join(&output.name);
            let stamp = Stamp::of(&path)?;
            if output.stamp != Some(stamp) {
                if hash_file(&path).ok()? != output.hash {
                    return None;
                }
                output.stamp = Some(stamp).filter(Stamp::is_settled);
                has_new_stamps |= output.stamp.is_some();
            }
        }
        if has_new_stamps {
            cache.save(self.manifests, key, &entry);
        }
        Store::touch(&folder);
        folder.is_dir().then(|| entry.value.artifact(folder, Some(entry.reads)))
    }
}

impl Manifest {
    fn of(folder: &Path) -> Result<Self, BuildFailure> {
        let mut outputs = Vec::new();
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
            let name = entry.path().strip_prefix(folder).unwrap_or(folder);
            if entry.path().is_file() && ![DEPFILE, WARNINGS].map(Path::new).contains(&name) {
                let hash = hash_file(entry.path()).writing(entry.path())?;
                outputs.push(Output { name: name.into(), hash, stamp: None });
            }
        }
        Ok(Self { folder: folder.file_name().unwrap_or_default().into(), outputs })
    }

    fn artifact(&self, folder: PathBuf, reads: Option<ReadSet>) -> Artifact {
        let contents: Vec<_> =
            self.outputs.iter().map(|output| (&output.name, output.hash)).collect();
        let mut files: Vec<_> =
            self.outputs.iter().map(|output| folder.join(&output.name)).collect();
        files.push(folder.clone());
        Artifact { folder, files: files.into(), identity: Digest::of(&contents), reads }
    }
}
