//! Telling whether things changed: by content, and by a cheaper stamp.

use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::blob::Blob;

pub type Hash = [u8; 16];

/// A hash of a sequence of values.
#[derive(Clone, Debug, Default)]
pub struct Digest(blake3::Hasher);

impl Digest {
    pub fn of(value: &impl Serialize) -> String {
        Self::default().add(value).finish()
    }

    pub fn hash(value: &impl Serialize) -> Hash {
        Self::default().add(value).to_hash()
    }

    pub fn add(&mut self, value: &impl Serialize) -> &mut Self {
        match postcard::to_stdvec(value) {
            Ok(bytes) => self.0.update(&bytes),
            // Only a `Path` that is not UTF-8 fails. What cannot be told apart must never match.
            Err(_) => self.0.update(&fastrand::u128(..).to_ne_bytes()),
        };
        self
    }

    pub fn finish(&self) -> String {
        self.0.finalize().to_hex()[..32].into()
    }

    fn to_hash(&self) -> Hash {
        let whole = self.0.finalize();
        std::array::from_fn(|index| whole.as_bytes()[index])
    }
}

fn read(path: &Path) -> io::Result<Digest> {
    let mut digest = Digest::default();
    Blob::open(path)?.write_to(&mut digest.0)?;
    Ok(digest)
}

pub fn hash_blob(blob: &Blob) -> io::Result<Hash> {
    let mut digest = Digest::default();
    blob.write_to(&mut digest.0)?;
    Ok(digest.to_hash())
}

pub fn hash_file(path: &Path) -> io::Result<Hash> {
    Ok(read(path)?.to_hash())
}

/// [`hash_file`] as text, to name a file with.
pub fn digest_file(path: &Path) -> io::Result<String> {
    Ok(read(path)?.finish())
}

/// A file's identity and change time. Unlike a modification time, no tool can set it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Stamp {
    pub kind: FileKind,
    pub size: u64,
    inode: u64,
    changed: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum FileKind {
    /// With the permissions that version control keeps, and the one to read it.
    File {
        is_executable: bool,
        is_readable: bool,
    },
    Folder,
    Link,
    /// A device, a socket or a pipe.
    Special,
}

impl Stamp {
    /// Of what `path` leads to.
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|meta| Self::from_metadata(&meta))
    }

    /// Of `path` itself, even if it is a link.
    pub fn of_link(path: &Path) -> Option<Self> {
        path.symlink_metadata().ok().map(|meta| Self::from_metadata(&meta))
    }

    fn from_metadata(meta: &Metadata) -> Self {
        let kind = match meta.file_type() {
            kind if kind.is_file() => FileKind::File {
                is_executable: meta.mode() & 0o111 != 0,
                is_readable: meta.mode() & 0o444 != 0,
            },
            kind if kind.is_dir() => FileKind::Folder,
            kind if kind.is_symlink() => FileKind::Link,
            _ => FileKind::Special,
        };
        let changed = Duration::new(meta.ctime().max(0) as u64, meta.ctime_nsec() as u32);
        Self { kind, size: meta.len(), inode: meta.ino(), changed }
    }

    /// For a folder, a stamp that stays the same as its entries come and go.
    pub fn without_listing(self) -> Self {
        match self.kind {
            FileKind::Folder | FileKind::Special => {
                Self { size: 0, inode: 0, changed: Duration::ZERO, ..self }
            }
            _ => self,
        }
    }

    pub fn changed_at(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + self.changed
    }

    /// Whether any later change must give another stamp, even where the file system's clock is coarse.
    pub fn is_settled(&self) -> bool {
        self.changed_at().elapsed().is_ok_and(|age| age > Duration::from_secs(2))
    }
}
