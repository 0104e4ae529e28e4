//! Values in the store, each with the read set that it depends on.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use judge_core::error::Result;
use judge_core::files::{Access, Blob, Digest, Hash, Part, Scratch, Sighting, Stamp, Store};
use judge_sandbox::{InheritedLimits, Isolation, Observed, own_executable};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::digests::{Digests, FileDigest};
use super::read_set::{Freshness, ReadSet};
use super::readable;

/// What a command may take from earlier ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reuse {
    #[default]
    WhatIsUnchanged,
    /// Only what none of the user's files went into.
    ToolchainOnly,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Record<T> {
    pub value: T,
    pub reads: ReadSet,
}

/// What was first found at each path.
type Dependencies = HashMap<(PathBuf, Access), Option<Stamp>>;

pub struct Cache {
    pub store: Store,
    pub reuse: Reuse,
    root: PathBuf,
    isolation: Isolation,
    /// What programs find in these is made by the judge, and so is covered by keys; or is no file.
    ignored: Vec<PathBuf>,
    digests: Digests,
    /// What every key depends on.
    context: OnceLock<String>,
    /// Every path that this command's work has depended on, if they are being collected.
    dependencies: Option<Mutex<Dependencies>>,
}

impl Cache {
    pub fn new(store: &Store, root: &Path, isolation: Isolation, reuse: Reuse) -> Result<Self> {
        let mut ignored = vec![Scratch::base()?, "/proc".into(), "/sys".into(), "/dev".into()];
        ignored.extend(
            [Part::Builds, Part::Headers, Part::Cargo, Part::Compilers]
                .map(|part| store.path(part)),
        );
        Ok(Self {
            store: store.clone(),
            reuse,
            root: root.into(),
            isolation,
            ignored,
            digests: Digests::new(store.clone()),
            context: OnceLock::new(),
            dependencies: None,
        })
    }

    /// From now on, keeps what [`Self::dependencies`] returns.
    pub fn collect_dependencies(&mut self) {
        self.dependencies = Some(Mutex::default());
    }

    /// Every path that was checked or seen so far, as it first was; those of failed work too.
    pub fn dependencies(&self) -> Vec<Sighting> {
        let collected = self.dependencies.iter().flat_map(|paths| paths.lock().clone());
        collected.map(|((path, access), stamp)| Sighting::with_stamp(path, access, stamp)).collect()
    }

    fn depend_on(&self, path: &Path, access: Access, stamp: Option<Stamp>) {
        if let Some(dependencies) = &self.dependencies {
            dependencies.lock().entry((path.into(), access)).or_insert(stamp);
        }
    }

    /// A key for `choices`, and for this build of judge, its sandbox and the limits that it inherited.
    pub fn key(&self, choices: &impl Serialize) -> String {
        let context = self.context.get_or_init(|| {
            let judge = own_executable().ok().and_then(|path| self.digest(&path));
            // A judge that cannot read itself shares nothing with any other.
            let judge = judge.map_or_else(|| Digest::hash(&fastrand::u128(..)), |judge| judge.hash);
            Digest::of(&(judge, self.isolation, InheritedLimits::get()))
        });
        Digest::of(&(context, choices))
    }

    /// A word or a path as it goes into a key: without the workspace's own place.
    pub fn portable(&self, text: impl AsRef<OsStr>) -> Vec<u8> {
        let text = text.as_ref().as_bytes();
        let root = self.root.as_os_str().as_bytes();
        let mut portable = Vec::new();
        let mut rest = text;
        while let Some(at) = memchr::memmem::find(rest, root) {
            portable.extend(&rest[..at]);
            portable.push(0);
            rest = &rest[at + root.len()..];
        }
        portable.extend(rest);
        portable
    }

    /// Of a file that the judge reads itself; `None` if it cannot be read.
    pub fn digest(&self, path: &Path) -> Option<FileDigest> {
        let stamp = Stamp::of(path)?;
        Some(FileDigest { hash: self.digests.read(path, stamp)?, stamp })
    }

    /// Whether the file at `path` still has the content that `digest` was taken from.
    pub fn is_unchanged(&self, path: &Path, digest: FileDigest) -> bool {
        Stamp::of(path) == Some(digest.stamp)
            && (digest.stamp.is_settled() || self.digest(path) == Some(digest))
    }

    /// Of the names, kinds and contents of all that is below `top`.
    pub fn digest_tree(&self, top: &Path) -> Hash {
        let walk = walkdir::WalkDir::new(top).follow_links(true).sort_by_file_name();
        let describe = |entry: walkdir::DirEntry| {
            let digest = self.digest(entry.path()).map(|file| (file.hash, file.stamp.kind));
            (entry.path().strip_prefix(top).unwrap_or(top).as_os_str().to_owned(), digest)
        };
        Digest::hash(&walk.into_iter().flatten().map(describe).collect::<Vec<_>>())
    }

    /// The entry for `key`, if it may be reused and all that it read is unchanged.
    pub fn load<T: Serialize + DeserializeOwned>(
        &self,
        part: Part,
        key: &str,
    ) -> Option<Record<T>> {
        let is_fresh = self.reuse == Reuse::ToolchainOnly;
        if is_fresh && part != Part::HeaderManifests {
            return None;
        }
        let Some(mut entry) = self.store.load::<Record<T>>(part, key) else {
            tracing::debug!("not reused: there is no {part:?} record {key}");
            return None;
        };
        if is_fresh && entry.reads.touches_workspace() {
            return None;
        }
        let visit = |path: &Path, access, stamp| self.depend_on(path, access, stamp);
        match entry.reads.check(&self.root, &self.digests, visit) {
            Freshness::Stale => return None,
            Freshness::Refreshed => self.save(part, key, &entry),
            Freshness::Holds => {}
        }
        tracing::debug!("reused the {part:?} record {key}");
        Some(entry)
    }

    pub fn save<T: Serialize>(&self, part: Part, key: &str, entry: &Record<T>) {
        self.store.save(part, key, entry);
    }

    /// Spares reading again the files that `reads` has read.
    pub fn learn_from(&self, reads: &ReadSet) {
        reads.share_digests(&self.root, &self.digests);
    }

    /// Notes what work depended on that is not going to be cached.
    pub fn note(&self, observed: &Observed) {
        if self.dependencies.is_some() {
            self.sightings(observed);
        }
    }

    /// What `observed` work depends on. `None` means that this is not known, and that its outcome
    /// must not be cached.
    pub fn read_set(&self, observed: &Observed) -> Option<ReadSet> {
        let sightings = self.sightings(observed)?;
        if observed.is_unbounded {
            tracing::debug!("not cached: a program was neither observed nor confined");
            return None;
        }
        ReadSet::of(sightings.iter(), &self.root, &self.digests)
    }

    fn sightings(&self, observed: &Observed) -> Option<Vec<Sighting>> {
        let mut sightings: Vec<_> = observed.sightings.iter().cloned().collect();
        let interpreters = observed.sightings.iter().filter_map(interpreter_of);
        sightings.extend(interpreters);
        let mut is_whole = true;
        for policy in &observed.unobserved {
            match readable::everything_in(policy, observed.began) {
                Some(readable) => sightings.extend(readable),
                None => is_whole = false,
            }
        }
        sightings.retain(|seen| seen.access != Access::Write && !self.is_ignored(seen.path()));
        for seen in &sightings {
            self.depend_on(seen.path(), seen.access, seen.stamp);
        }
        is_whole.then_some(sightings)
    }

    fn is_ignored(&self, path: &Path) -> bool {
        // A workspace may itself be in an ignored folder, such as /dev/shm.
        let is_inside = |folder: &PathBuf| {
            let Ok(rest) = path.strip_prefix(folder) else { return false };
            let leaves = rest.components().any(|step| step == Component::ParentDir);
            let is_users = self.root.starts_with(folder) && path.starts_with(&self.root);
            !leaves && !is_users
        };
        self.ignored.iter().any(is_inside)
    }
}

/// The kernel opens the program on a script's `#!` line itself, where no observer sees it.
fn interpreter_of(sighting: &Sighting) -> Option<Sighting> {
    if sighting.access != Access::Execute || sighting.stamp.is_none() {
        return None;
    }
    let head = Blob::head_of(sighting.path(), 256).ok()?;
    let line = head.strip_prefix(b"#!")?.trim_ascii_start();
    let program = line.split(u8::is_ascii_whitespace).next()?;
    Some(Sighting::new(OsStr::from_bytes(program), Access::Read))
}
