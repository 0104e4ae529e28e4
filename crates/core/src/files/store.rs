//! The cache folder, `.judge`. Anything in it may be missing or damaged, and is then made again.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use parking_lot::Mutex;
use rustix::fs::{Access, access};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::atomic::{remove_tree, write_atomically};
use super::digest::Digest;
use super::paths::{entries, is_writable};
use super::scratch::Scratch;
use crate::error::{OnFile, Result};
use crate::model::MIB;

const HOUR: Duration = Duration::from_secs(3600);

/// A folder of the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Builds,
    BuildManifests,
    /// Bundles, while they are tried.
    Bundles,
    /// Cargo's target folder.
    Cargo,
    /// What compilers keep for themselves.
    Compilers,
    /// The contest that `listen` received last.
    Contest,
    Digests,
    Generated,
    /// Precompiled headers.
    Headers,
    HeaderManifests,
    Locks,
    /// Changed copies of solutions.
    Mutants,
    /// What failing runs printed.
    Outputs,
    /// Unpacked zips.
    Packages,
    /// Headers that packages call for.
    Parameters,
    Results,
    Times,
    Toolchains,
    Validations,
    /// Sources that judge itself brings or makes.
    OwnSources,
}

/// The least recently used entries of a part go when it holds more than `bytes`. Those used within
/// `grace` stay, since another judge may be relying on them.
struct Budget {
    bytes: u64,
    grace: Duration,
}

impl Part {
    fn name(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::BuildManifests => "manifests",
            Self::Bundles => "bundles",
            Self::Cargo => "cargo",
            Self::Compilers => "compilers",
            Self::Contest => "contest",
            Self::Digests => "digests",
            Self::Generated => "generated",
            Self::Headers => "headers",
            Self::HeaderManifests => "header-manifests",
            Self::Locks => "locks",
            Self::Mutants => "mutants",
            Self::OwnSources => "own-sources",
            Self::Outputs => "outputs",
            Self::Packages => "packages",
            Self::Parameters => "params",
            Self::Results => "results",
            Self::Times => "times",
            Self::Toolchains => "toolchains",
            Self::Validations => "validated",
        }
    }

    fn budget(self) -> Option<Budget> {
        let (mib, grace) = match self {
            Self::Cargo | Self::Compilers | Self::Contest | Self::Locks | Self::Parameters => {
                return None;
            }
            Self::Builds | Self::Headers => (512, HOUR),
            Self::BuildManifests
            | Self::HeaderManifests
            | Self::Bundles
            | Self::Mutants
            | Self::OwnSources => (64, HOUR),
            Self::Generated => (2048, HOUR),
            Self::Packages => (4096, HOUR),
            Self::Outputs => (512, HOUR / 6),
            Self::Results => (256, Duration::ZERO),
            Self::Validations => (64, Duration::ZERO),
            Self::Digests | Self::Times => (16, Duration::ZERO),
            Self::Toolchains => (1, Duration::ZERO),
        };
        Some(Budget { bytes: mib * MIB, grace })
    }
}

#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
    /// The parts that this command has added to.
    grown: Arc<Mutex<BTreeSet<Part>>>,
}

impl Store {
    /// Its name in a workspace.
    pub const FOLDER: &str = ".judge";

    /// The store in `workspace`, if there is one and it can be written; otherwise the user's own.
    pub fn open(workspace: Option<&Path>) -> Result<Self> {
        let inside = workspace.map(|root| root.join(Self::FOLDER)).filter(|dir| is_usable(dir));
        // Records are checked against the files' content, so one folder can serve every workspace.
        let in_user_cache = || {
            let dirs = etcetera::choose_base_strategy().ok()?;
            Some(dirs.cache_dir().join("judge/shared")).filter(|dir| is_usable(dir))
        };
        let root = match inside.or_else(in_user_cache) {
            Some(dir) => dir,
            None => Scratch::base()?.join("shared"),
        };
        Ok(Self { root, grown: Arc::default() })
    }

    /// Removes what judge can make again. Returns what else is there, which stays.
    pub fn clear(&self) -> Result<Vec<PathBuf>> {
        let (kept, dropped): (Vec<_>, Vec<_>) =
            entries(&self.root).into_iter().partition(|path| path.ends_with("stress"));
        if kept.is_empty() {
            remove_tree(&self.root).writing(&self.root)?;
        }
        for path in dropped.iter().filter(|path| !path.ends_with(".gitignore")) {
            remove_tree(path).writing(path)?;
        }
        Ok(kept)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where `part` is, though it need not exist.
    pub fn path(&self, part: Part) -> PathBuf {
        self.root.join(part.name())
    }

    /// Makes the folder of `part`, to be written to.
    pub fn folder(&self, part: Part) -> Result<PathBuf> {
        self.grown.lock().insert(part);
        let folder = self.path(part);
        if !folder.is_dir() {
            // Damage may have left a file where the folder belongs.
            if folder.is_file() {
                fs::remove_file(&folder).writing(&folder)?;
            }
            fs::create_dir_all(&folder).writing(&folder)?;
        }
        let ignore = self.root.join(".gitignore");
        if !ignore.exists() {
            write_atomically(&ignore, "*\n".as_bytes()).writing(&ignore)?;
        }
        Ok(folder)
    }

    /// Reads a record, if it is there and whole.
    pub fn load<T: DeserializeOwned>(&self, part: Part, key: &str) -> Option<T> {
        let mut file = File::open(self.path(part).join(key)).ok()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let (checksum, record) = bytes.split_at_checked(blake3::OUT_LEN)?;
        if checksum != blake3::hash(record).as_bytes() {
            return None;
        }
        // The time of last use decides what `prune` drops.
        let _ = file.set_modified(SystemTime::now());
        postcard::from_bytes(record).ok()
    }

    /// Writes a record. A cache that cannot be written costs time and nothing else.
    pub fn save(&self, part: Part, key: &str, record: &impl Serialize) {
        let (Ok(folder), Ok(record)) = (self.folder(part), postcard::to_stdvec(record)) else {
            return;
        };
        let path = folder.join(key);
        if path.is_dir() {
            let _ = remove_tree(&path);
        }
        let _ = write_atomically(&path, blake3::hash(&record).as_bytes().chain(record.as_slice()));
    }

    /// Waits until no other thread or judge works on `key`, and holds it until the file is dropped.
    pub fn lock(&self, part: Part, key: &str) -> Option<File> {
        self.lock_file(part, key).filter(|file| file.lock().is_ok())
    }

    /// Whether [`Self::lock`] would have to wait.
    pub fn is_locked(&self, part: Part, key: &str) -> bool {
        self.lock_file(part, key)
            .is_some_and(|file| matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)))
    }

    fn lock_file(&self, part: Part, key: &str) -> Option<File> {
        // Keys share a bounded number of files. Parts do not, so one lock of each can be held at once.
        let name = format!("{}-{}", part.name(), &Digest::of(&key)[..2]);
        File::create(self.folder(Part::Locks).ok()?.join(name)).ok()
    }

    /// Brings the parts that have grown back within their budgets. It looks at all that they hold,
    /// so call it once, when the work is done.
    pub fn prune(&self) {
        for part in std::mem::take(&mut *self.grown.lock()) {
            if let Some(budget) = part.budget() {
                prune(&self.path(part), &budget);
            }
        }
    }

    /// Marks a file or folder as used, for `prune`.
    pub fn touch(path: &Path) {
        // This changes the file's stamp, so it is done no more often than the graces call for.
        let modified = path.metadata().and_then(|meta| meta.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > HOUR / 12)) {
            let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        }
    }
}

fn prune(folder: &Path, budget: &Budget) {
    let age = |path: &Path| {
        Some(path.symlink_metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default())
    };
    let mut aged: Vec<_> = entries(folder).into_iter().map(|path| (age(&path), path)).collect();
    aged.sort();
    let mut total = 0;
    for (age, path) in aged {
        let files = walkdir::WalkDir::new(&path).into_iter().flatten();
        total += files
            .filter_map(|file| file.metadata().ok())
            .map(|meta| meta.len().max(4096))
            .sum::<u64>();
        if total > budget.bytes && age.is_some_and(|age| age >= budget.grace) {
            let _ = remove_tree(&path);
        }
    }
}

/// Whether `dir` and the parts in it can be written, or it can be made.
pub(super) fn is_usable(dir: &Path) -> bool {
    is_writable(dir)
        && entries(dir).iter().all(|part| access(part, Access::WRITE_OK).is_ok() || !part.is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_keeps_the_most_recently_used() {
        let dir = tempfile::tempdir().unwrap();
        let store = Store::open(Some(dir.path())).unwrap();
        let folder = store.path(Part::Times);
        for key in ["a", "b", "c"] {
            store.save(Part::Times, key, &key);
            File::open(folder.join(key)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        assert_eq!(store.load::<String>(Part::Times, "b").as_deref(), Some("b"));
        prune(&folder, &Budget { bytes: 4096, grace: Duration::ZERO });
        assert_eq!(entries(&folder), [folder.join("b")]);
    }
}
