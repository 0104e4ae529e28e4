//! Telling whether things changed: by content, and by a cheaper stamp.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::Blob;

/// A hash of a sequence of values.
#[derive(Clone, Debug, Default)]
pub struct Digest(blake3::Hasher);

impl Digest {
    pub fn of(value: &impl Serialize) -> String {
        Self::default().add(value).finish()
    }

    pub fn add(&mut self, value: &impl Serialize) -> &mut Self {
        // Only a path that is not UTF-8 fails, and then everything before it is already hashed.
        let _ = serde_json::to_writer(&mut self.0, value);
        self.0.update(b"\n");
        self
    }

    pub fn finish(&self) -> String {
        self.0.finalize().to_hex()[..32].into()
    }
}

pub fn digest_file(path: &Path) -> io::Result<String> {
    let mut digest = Digest::default();
    Blob::open(path)?.write_to(&mut digest.0)?;
    Ok(digest.finish())
}

/// A file's identity and change time. Unlike a modification time, no tool can set it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    inode: u64,
    size: u64,
    changed: Duration,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let meta = path.metadata().ok()?;
        let changed = Duration::new(meta.ctime().max(0) as u64, meta.ctime_nsec() as u32);
        Some(Self { inode: meta.ino(), size: meta.len(), changed })
    }

    pub fn changed_at(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + self.changed
    }

    /// Whether any later change must give another stamp, even where the file system's clock is coarse.
    pub fn is_settled(&self) -> bool {
        self.changed_at().elapsed().is_ok_and(|age| age > Duration::from_secs(2))
    }
}
