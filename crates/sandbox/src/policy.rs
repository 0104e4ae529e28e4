//! What a run may read.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Adds to the system's own folders, which every run may read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    /// Readable, except for what is hidden. A hidden path itself is not opened by listing it here.
    pub(super) read: BTreeSet<OsString>,
    /// As `read`, for toolchains and whatever else is installed on the machine.
    pub(super) installed: BTreeSet<OsString>,
    /// Readable even inside a hidden folder.
    pub(super) reveal: BTreeSet<OsString>,
    /// Folders and FIFOs that may be written besides the run's own folder.
    pub(super) write: BTreeSet<OsString>,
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

    pub fn installed<P: Into<PathBuf>>(mut self, paths: impl IntoIterator<Item = P>) -> Self {
        add(&mut self.installed, paths);
        self
    }

    pub fn reveal<P: Into<PathBuf>>(mut self, paths: impl IntoIterator<Item = P>) -> Self {
        add(&mut self.reveal, paths);
        self
    }

    pub fn write(mut self, folder: PathBuf) -> Self {
        self.write.insert(folder.into());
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
        let mut paths: Vec<PathBuf> = paths.into_iter().map(Into::into).collect();
        // A folder then comes before what is in it, which needs no entry of its own.
        paths.sort();
        for path in paths {
            if !self.hides(&path) {
                self.hide.insert(path.into());
            }
        }
        self
    }

    pub fn join(self, other: &Self) -> Self {
        let policy = self.read(&other.read).installed(&other.installed).reveal(&other.reveal);
        policy.list(&other.list).etc(&other.etc).hide(&other.hide)
    }

    /// What is readable, apart from the system and what is installed on it.
    pub fn user_paths(&self) -> impl Iterator<Item = &Path> {
        self.read.iter().chain(&self.reveal).map(Path::new)
    }

    pub fn installed_paths(&self) -> impl Iterator<Item = &Path> {
        self.installed.iter().map(Path::new)
    }

    /// Whether the canonical `path` is, or lies in, something hidden.
    pub fn hides(&self, path: &Path) -> bool {
        path.ancestors().any(|step| self.hide.contains(step.as_os_str()))
    }

    /// Whether something hidden is, or lies in, the canonical `folder`.
    pub fn hides_part_of(&self, folder: &Path) -> bool {
        let inside = folder.join("").into_os_string();
        let next = self.hide.range(inside..).next();
        self.hide.contains(folder.as_os_str())
            || next.is_some_and(|next| Path::new(next).starts_with(folder))
    }

    /// Whether a run may list the canonical `folder`, even if it may read nothing there.
    pub fn lists(&self, folder: &Path) -> bool {
        folder.ancestors().any(|step| self.list.contains(step.as_os_str()))
    }

    /// Whether a run may read the canonical `path`.
    pub fn allows(&self, path: &Path) -> bool {
        if path.ancestors().any(|step| self.reveal.contains(step.as_os_str())) {
            return true;
        }
        if self.hides(path) {
            return false;
        }
        if let Ok(inside) = path.strip_prefix("/etc") {
            let name = inside.as_os_str().as_encoded_bytes();
            if self.etc.iter().any(|prefix| name.starts_with(prefix.as_encoded_bytes())) {
                return true;
            }
        }
        for step in path.ancestors() {
            let name = step.as_os_str();
            if self.read.contains(name)
                || self.installed.contains(name)
                || SYSTEM.iter().any(|dir| name == *dir)
            {
                return true;
            }
            // Beside something hidden, only the entries that are not dot files are opened.
            let is_dot_file =
                step.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            if is_dot_file && step.parent().is_some_and(|folder| self.hides_part_of(folder)) {
                return false;
            }
        }
        false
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
