//! Temporary folders that outlive no judge for long.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use super::atomic::remove_tree;
use super::paths::{entries, name_of};
use crate::error::{OnFile, Result};

/// It starts with a dot, so that no such folder is taken for a problem or for cases.
const PREFIX: &str = ".judge-run-";

/// Removed on drop. While it lives it is locked, which tells it from one that was abandoned.
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    _lock: File,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        Self::inside(&Self::base()?)
    }

    /// One in `base`, from which files can be renamed to places near it. Those that a killed judge
    /// left there are removed.
    pub fn inside(base: &Path) -> Result<Self> {
        sweep(base);
        loop {
            let path =
                tempfile::Builder::new().prefix(PREFIX).tempdir_in(base).writing(base)?.keep();
            // Another judge may sweep the folder away before it is locked.
            let lock = match File::open(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                opened => opened.writing(&path)?,
            };
            lock.lock().writing(&path)?;
            if path.exists() {
                return Ok(Self { path, _lock: lock });
            }
        }
    }

    /// This user's private folder for all judge's temporary files.
    pub fn base() -> Result<PathBuf> {
        let user = rustix::process::geteuid().as_raw();
        let temp = tempfile::env::temp_dir();
        let base = temp
            .canonicalize()
            .writing(&temp)
            .map_err(|e| e.remedy("set TMPDIR to a folder you can write to"))?;
        let base = base.join(format!("judge-{user}"));
        DirBuilder::new().recursive(true).mode(0o700).create(&base).writing(&base)?;
        let meta = fs::symlink_metadata(&base).writing(&base)?;
        if !meta.is_dir() || meta.uid() != user {
            let foreign = Err(io::Error::other("it belongs to someone else"));
            return foreign.writing(&base).map_err(|e| e.remedy("set TMPDIR to another folder"));
        }
        Ok(base)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // What cannot be removed now is swept by the next run.
        let _ = remove_tree(&self.path);
    }
}

fn sweep(base: &Path) {
    for folder in entries(base).iter().filter(|path| name_of(path).starts_with(PREFIX)) {
        if let Ok(lock) = File::open(folder)
            && lock.try_lock().is_ok()
        {
            let _ = remove_tree(folder);
        }
    }
}
