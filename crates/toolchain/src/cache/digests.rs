//! The digests of files, each computed once for as long as the file is untouched.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use judge_core::files::{Digest, Hash, Part, Stamp, Store, hash_file};
use judge_core::model::MIB;
use parking_lot::Mutex;

/// The digest of a file this large, such as a compiler's library, is kept between commands.
const LARGE: u64 = MIB / 2;

/// A file's content, and the stamp that it had when it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileDigest {
    pub hash: Hash,
    pub stamp: Stamp,
}

pub struct Digests {
    store: Store,
    known: Mutex<HashMap<PathBuf, FileDigest>>,
}

impl Digests {
    pub fn new(store: Store) -> Self {
        Self { store, known: Mutex::default() }
    }

    /// Of the file at `path`, which was just seen to have `stamp`. `None` if it cannot be read.
    pub fn of(&self, path: &Path, stamp: Stamp) -> Option<Hash> {
        if let Some(known) = self.known.lock().get(path).filter(|known| known.stamp == stamp) {
            return Some(known.hash);
        }
        let hash = self.read(path, stamp)?;
        self.remember(path, FileDigest { hash, stamp });
        Some(hash)
    }

    /// As [`Self::of`], for a file that will not be asked about again.
    pub fn read(&self, path: &Path, stamp: Stamp) -> Option<Hash> {
        let is_kept = stamp.size >= LARGE && stamp.is_settled();
        let key = is_kept.then(|| Digest::of(&stamp));
        if let Some(hash) = key.as_ref().and_then(|key| self.store.load(Part::Digests, key)) {
            return Some(hash);
        }
        // If it changes meanwhile, the hash is of no use, but is tied to a stamp that is gone too.
        let hash = hash_file(path).ok()?;
        if let Some(key) = &key {
            self.store.save(Part::Digests, key, &hash);
        }
        Some(hash)
    }

    pub fn remember(&self, path: &Path, digest: FileDigest) {
        if digest.stamp.is_settled() {
            self.known.lock().insert(path.into(), digest);
        }
    }
}
