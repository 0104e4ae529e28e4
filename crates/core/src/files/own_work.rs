//! Remembers the reports and bundles that judge wrote, so that it can tell them from the user's files.

use std::path::{Path, PathBuf};

use super::atomic::write_atomically;
use super::digest::{Digest, digest_file};
use super::paths::resolve;
use super::scratch::Scratch;
use super::store::is_usable;
use crate::error::Result;

/// The user's folder for what judge keeps that is no cache.
pub fn state_folder() -> Result<PathBuf> {
    use etcetera::BaseStrategy;
    let usual = etcetera::choose_base_strategy().ok().and_then(|folders| folders.state_dir());
    match usual.map(|folder| folder.join("judge")).filter(|folder| is_usable(folder)) {
        Some(folder) => Ok(folder),
        None => Ok(Scratch::base()?.join("state")),
    }
}

fn record_of(path: &Path) -> Option<PathBuf> {
    Some(state_folder().ok()?.join("written").join(Digest::of(&resolve(path).as_os_str())))
}

/// Notes what `path` holds now. If that fails, judge will only refuse to replace it.
pub fn remember(path: &Path) {
    if let (Some(record), Ok(digest)) = (record_of(path), digest_file(path)) {
        let _ = write_atomically(&record, digest.as_bytes());
    }
}

/// Whether judge wrote the file at `path`, and nobody has changed it since.
pub fn is_unedited(path: &Path) -> bool {
    let recorded = record_of(path).and_then(|record| std::fs::read_to_string(record).ok());
    !path.is_symlink()
        && recorded.is_some_and(|recorded| digest_file(path).is_ok_and(|now| now == recorded))
}
