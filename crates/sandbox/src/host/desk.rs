//! What a worker keeps from one piece of work to the next: a runner and its folders.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use judge_core::error::{OnFile, Result};
use judge_core::files::remove_tree;

use super::observed::Observed;
use super::processes::Processes;
use super::runner::Runner;
use super::warm::warming::Warming;
use crate::isolation::Isolation;

pub struct Desk {
    pub(super) runner: Box<dyn Runner>,
    pub isolation: Isolation,
    pub solution_folder: Folder,
    pub tool_folder: Folder,
    /// For a compiler that stays from one build to the next.
    pub build_folder: Folder,
    pub(super) observation: Option<Observation>,
    /// A program that dies of this signal is taken to have sent it itself.
    pub(super) own_signal: Option<i32>,
    pub warming: Warming,
    /// Of the workers that have the same file here, only one runs a program at a time.
    pub turn: Option<PathBuf>,
}

/// The state of one call of `Worker::observe`.
pub(super) struct Observation {
    pub observed: Observed,
    /// False on the last try, which must not be disturbed.
    pub is_active: bool,
    pub is_disturbed: bool,
}

impl Desk {
    /// One that starts real processes. Its files are `scratch/NUMBER-…`.
    pub fn new(isolation: Isolation, scratch: &Path, number: usize) -> Self {
        let mut processes = Processes::new(isolation, scratch.join(format!("{number}-output")));
        if number == 0 {
            processes.warm_up();
        }
        Self::with_runner(Box::new(processes), isolation, scratch, number)
    }

    pub fn with_runner(
        runner: Box<dyn Runner>,
        isolation: Isolation,
        scratch: &Path,
        number: usize,
    ) -> Self {
        let folder = |name: &str| Folder(scratch.join(format!("{number}-{name}")));
        Self {
            runner,
            isolation,
            solution_folder: folder("solution"),
            tool_folder: folder("tool"),
            build_folder: folder("build"),
            observation: None,
            own_signal: None,
            turn: None,
            warming: Warming::new(isolation.can_warm().then(|| folder("warm").0)),
        }
    }
}

/// A working folder. It is emptied and not replaced, because sandbox rules are tied to the folder itself.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// One of several more, beside this one.
    pub fn numbered(&self, number: usize) -> Self {
        Self(self.0.with_extension(number.to_string()))
    }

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
