//! What one thread needs to run programs: its supervisors and its folders.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::error::{OnFile, Result};
use crate::files::remove_tree;
use crate::sandbox::{Isolation, Supervisor};

#[derive(Debug)]
pub struct Worker {
    pub supervisor: Supervisor,
    /// For an interactor, which runs beside the solution.
    pub(super) second: Supervisor,
    pub(super) solution_folder: Folder,
    pub(super) tool_folder: Folder,
}

impl Worker {
    /// Its files are `scratch/NUMBER-…`.
    pub fn new(isolation: Isolation, scratch: &Path, number: usize) -> Self {
        let path = |name: &str| scratch.join(format!("{number}-{name}"));
        Self {
            supervisor: Supervisor::new(isolation, path("output")),
            second: Supervisor::new(isolation, path("second-output")),
            solution_folder: Folder(path("solution")),
            tool_folder: Folder(path("tool")),
        }
    }

    /// An empty folder for a program to run in.
    pub fn fresh_folder(&self) -> Result<PathBuf> {
        self.tool_folder.fresh()
    }
}

/// A working folder. It is emptied and not replaced, because sandbox rules are tied to the folder itself.
#[derive(Debug)]
pub(super) struct Folder(pub PathBuf);

impl Folder {
    /// Leaves it existing and empty, whatever the last run did to it.
    pub fn fresh(&self) -> Result<PathBuf> {
        let path = &self.0;
        let reset = || {
            match path.symlink_metadata() {
                Ok(meta) if meta.is_dir() && meta.permissions().mode() & 0o700 == 0o700 => {}
                Ok(meta) if meta.is_dir() => {
                    fs::set_permissions(path, Permissions::from_mode(0o700))?
                }
                _ => return remove_tree(path).and_then(|()| fs::create_dir(path)),
            }
            fs::read_dir(path)?.try_for_each(|entry| remove_tree(&entry?.path()))
        };
        reset().writing(path)?;
        Ok(path.clone())
    }
}
