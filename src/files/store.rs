//! The cache folder, `.judge`. Anything in it may be missing or damaged, and is then made again.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use rustix::fs::{Access, access};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Digest, Scratch, entries, remove_tree, write_atomically};
use crate::error::{OnFile, Result};

#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
}

impl Store {
    /// `root/.judge` if `inside` and that can be written; otherwise a folder in the user's cache.
    pub fn open(root: &Path, inside: bool) -> Result<Self> {
        // Records are keyed by content, so one such folder can serve every workspace.
        let elsewhere = |base: PathBuf| base.join("shared");
        let user_cache = etcetera::choose_base_strategy().ok().map(|dirs| dirs.cache_dir());
        let preferred = [
            inside.then(|| root.join(".judge")),
            user_cache.map(|dir| elsewhere(dir.join("judge"))),
        ];
        let root = match preferred.into_iter().flatten().find(|dir| is_usable(dir)) {
            Some(dir) => dir,
            None => elsewhere(Scratch::base()?),
        };
        Ok(Self { root })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The path of a part of the cache, which need not exist.
    pub fn path(&self, part: &str) -> PathBuf {
        self.root.join(part)
    }

    /// Makes the folder `part`.
    pub fn folder(&self, part: &str) -> Result<PathBuf> {
        let folder = self.path(part);
        if !folder.is_dir() {
            // Damage may have left files where folders belong.
            for step in folder.ancestors().take_while(|step| step.starts_with(&self.root)) {
                if step.is_file() {
                    fs::remove_file(step).writing(step)?;
                }
            }
            fs::create_dir_all(&folder).writing(&folder)?;
        }
        let ignore = self.path(".gitignore");
        if !ignore.exists() {
            write_atomically(&ignore, "*\n".as_bytes()).writing(&ignore)?;
        }
        Ok(folder)
    }

    /// Reads a record, if it is there and whole.
    pub fn load<T: DeserializeOwned>(&self, part: &str, key: &str) -> Option<T> {
        let mut file = File::open(self.path(part).join(key)).ok()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let (sum, json) = bytes.split_at_checked(2 * blake3::OUT_LEN)?;
        if sum != blake3::hash(json).to_hex().as_bytes() {
            return None;
        }
        // The time of last use decides what `prune` drops.
        let _ = file.set_modified(SystemTime::now());
        serde_json::from_slice(json).ok()
    }

    /// Writes a record. A cache that cannot be written costs time and nothing else.
    pub fn save(&self, part: &str, key: &str, record: &impl Serialize) {
        let (Ok(folder), Ok(json)) = (self.folder(part), serde_json::to_vec(record)) else {
            return;
        };
        let path = folder.join(key);
        if path.is_dir() {
            let _ = remove_tree(&path);
        }
        let _ =
            write_atomically(&path, blake3::hash(&json).to_hex().as_bytes().chain(json.as_slice()));
    }

    /// Waits until no other thread or judge works on `key`, and holds it until the file is dropped.
    pub fn lock(&self, part: &str, key: &str) -> Option<File> {
        // Keys share a bounded number of files. Parts do not, so one lock of each can be held at once.
        let file = File::create(
            self.folder("locks").ok()?.join(format!("{part}-{}", &Digest::of(&key)[..2])),
        )
        .ok()?;
        file.lock().ok().map(|()| file)
    }

    /// Drops the least recently used entries of `part` until it holds `budget` bytes. Entries used
    /// within `grace` stay, since another judge may be relying on them.
    pub fn prune(&self, part: &str, budget: u64, grace: Duration) {
        let used = |path: &Path| {
            Some(path.symlink_metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default())
        };
        let mut aged: Vec<_> =
            entries(&self.path(part)).into_iter().map(|path| (used(&path), path)).collect();
        aged.sort();
        let mut total = 0;
        for (age, path) in aged {
            let files = walkdir::WalkDir::new(&path).into_iter().flatten();
            total += files
                .filter_map(|file| file.metadata().ok())
                .map(|meta| meta.len().max(4096))
                .sum::<u64>();
            if total > budget && age.is_some_and(|age| age >= grace) {
                let _ = remove_tree(&path);
            }
        }
    }

    /// Marks a folder as used, for `prune`.
    pub fn touch(path: &Path) {
        let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
    }
}

/// Whether `dir` and the parts in it can be written, or it can be made.
fn is_usable(dir: &Path) -> bool {
    let writable = |path: &Path| access(path, Access::WRITE_OK).is_ok();
    let nearest = dir.ancestors().find(|step| step.exists());
    nearest.is_some_and(|step| step.is_dir() && writable(step))
        && entries(dir).iter().all(|part| writable(part) || !part.is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_keeps_the_most_recently_used() {
        let dir = tempfile::tempdir().unwrap();
        let store = Store::open(dir.path(), true).unwrap();
        for key in ["a", "b", "c"] {
            store.save("part", key, &key);
            let file = File::open(store.path("part").join(key)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        assert_eq!(store.load::<String>("part", "b").as_deref(), Some("b"));
        store.prune("part", 4096, Duration::ZERO);
        assert_eq!(entries(&store.path("part")), [store.path("part/b")]);
    }
}
