//! What a run may read.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Adds to the system's own folders, which every run may read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    /// Readable, except for what is hidden. A hidden path itself is not opened by listing it here.
    pub(super) read: BTreeSet<OsString>,
    /// Readable even inside a hidden folder.
    pub(super) reveal: BTreeSet<OsString>,
    /// Folders whose file names may be listed.
    pub(super) list: BTreeSet<OsString>,
    /// The entries of /etc that are readable, by how their names start. The rest may hold secrets.
    pub(super) etc: BTreeSet<OsString>,
    /// Canonical paths.
    pub(super) hide: BTreeSet<OsString>,
}

fn add<P: Into<PathBuf>>(set: &mut BTreeSet<OsString>, paths: impl IntoIterator<Item = P>) {
    set.extend(paths.into_iter().map(|path| path.into().into_os_string()));
}

impl Policy {
    pub fn read<P: Into<PathBuf>>(mut self, paths: impl IntoIterator<Item = P>) -> Self {
        add(&mut self.read, paths);
        self
    }

    pub fn reveal<P: Into<PathBuf>>(mut self, paths: impl IntoIterator<Item = P>) -> Self {
        add(&mut self.reveal, paths);
        self
    }

    pub fn list<P: Into<PathBuf>>(mut self, paths: impl IntoIterator<Item = P>) -> Self {
        add(&mut self.list, paths);
        self
    }

    pub fn etc<P: Into<PathBuf>>(mut self, prefixes: impl IntoIterator<Item = P>) -> Self {
        add(&mut self.etc, prefixes);
        self
    }

    pub fn hide<P: Into<PathBuf>>(mut self, paths: impl IntoIterator<Item = P>) -> Self {
        add(&mut self.hide, paths);
        self
    }

    pub fn join(self, other: &Self) -> Self {
        self.read(&other.read)
            .reveal(&other.reveal)
            .list(&other.list)
            .etc(&other.etc)
            .hide(&other.hide)
    }

    /// Whether the canonical `path` is, or lies in, something hidden.
    pub fn hides(&self, path: &Path) -> bool {
        path.ancestors().any(|step| self.hide.contains(step.as_os_str()))
    }

    /// Whether something hidden is, or lies in, the canonical `folder`.
    pub fn hides_part_of(&self, folder: &Path) -> bool {
        self.hide.iter().any(|hidden| Path::new(hidden).starts_with(folder))
    }

    /// Whether a run may read the canonical `path`.
    pub fn allows(&self, path: &Path) -> bool {
        let within =
            |set: &BTreeSet<OsString>| path.ancestors().any(|step| set.contains(step.as_os_str()));
        within(&self.reveal)
            || (!self.hides(path)
                && (within(&self.read) || SYSTEM.iter().any(|dir| path.starts_with(dir))))
    }
}

/// Programs, libraries, and what runtimes ask about the machine.
pub(super) const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/opt",
    "/nix/store",
    "/snap",
    "/proc",
    "/sys/devices/system",
    "/sys/fs/cgroup",
    "/sys/kernel/mm",
    "/dev/null",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];
