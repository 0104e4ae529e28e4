//! Files that are written all together or not at all, and never over the user's work.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::cancel::Cancel;
use crate::compare::{Comparison, Spacing, compare};
use crate::error::{Error, OnFile, Result, shown};
use crate::files::{Blob, Scratch, copy_unless_cancelled, is_executable};

/// Whether a file that is there already may be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwrite {
    Never,
    Always,
}

#[derive(Default)]
pub struct FileSet {
    files: Vec<(PathBuf, Content)>,
}

enum Content {
    Given(Blob),
    /// To be made executable.
    Script(Blob),
    /// Opened only when needed: there may be more of these than descriptors.
    CopyOf(PathBuf),
}

impl Content {
    fn mode(&self) -> u32 {
        match self {
            Self::Script(_) => 0o777,
            Self::CopyOf(from) if is_executable(from) => 0o777,
            _ => 0o666,
        }
    }

    /// Whether the file at `path` holds just this.
    fn is_at(&self, path: &Path) -> bool {
        let (Ok(old), Ok(new)) = (Blob::open(path), self.open()) else { return false };
        matches!(compare(&old, &new, &Comparison::by(Spacing::Exact)), Ok(None))
    }

    fn open(&self) -> Result<Blob> {
        match self {
            Self::Given(blob) | Self::Script(blob) => Ok(blob.clone()),
            Self::CopyOf(path) => Blob::open(path).reading(path),
        }
    }
}

impl FileSet {
    pub fn add(&mut self, path: PathBuf, content: impl Into<Blob>) {
        self.files.push((path, Content::Given(content.into())));
    }

    pub fn copy(&mut self, from: &Path, to: PathBuf) {
        self.files.push((to, Content::CopyOf(from.into())));
    }

    pub fn add_script(&mut self, path: PathBuf, text: &str) {
        self.files.push((path, Content::Script(text.into())));
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    /// The files in and below `folder` that are not among these.
    pub fn others_in(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let ours: HashSet<_> = self.paths().collect();
        let found = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        found
            .filter(move |entry| !entry.file_type().is_dir() && !ours.contains(entry.path()))
            .map(|entry| entry.into_path())
    }

    /// The same files, with their relative paths starting from `folder`.
    pub fn inside(self, folder: &Path) -> Self {
        Self {
            files: self
                .files
                .into_iter()
                .map(|(path, content)| (folder.join(path), content))
                .collect(),
        }
    }

    /// A zip of the files, whose paths are relative. The same files always give the same bytes.
    pub fn zipped(&self, cancel: Cancel<'_>) -> Result<Blob> {
        let mut zip = zip::ZipWriter::new(tempfile::tempfile()?);
        for (path, content) in self.files.iter().take_while(|_| !cancel()) {
            let blob = content.open()?;
            let options = zip::write::SimpleFileOptions::DEFAULT
                .unix_permissions(content.mode() & 0o755)
                .large_file(blob.len() > u32::MAX.into());
            zip.start_file(path.to_string_lossy(), options).map_err(std::io::Error::from)?;
            blob.write_to(&mut zip)?;
        }
        Ok(Blob::from_file(zip.finish().map_err(std::io::Error::from)?)?)
    }

    /// Leaves out the files that exist already, whatever they hold.
    pub fn only_new(mut self) -> Self {
        self.files.retain(|(path, _)| path.symlink_metadata().is_err());
        self
    }

    /// Returns the files that it wrote; one that already holds the same bytes is left alone.
    pub fn write(self, overwrite: Overwrite) -> Result<Vec<PathBuf>> {
        self.write_unless_cancelled(overwrite, &|| false)
    }

    /// As [`Self::write`], but if it is cancelled in time it writes nothing.
    pub fn write_unless_cancelled(
        self,
        overwrite: Overwrite,
        cancel: Cancel<'_>,
    ) -> Result<Vec<PathBuf>> {
        // Everything that can fail slowly is done before the first file gets its name.
        let mut folders = HashMap::new();
        let mut staged = Vec::new();
        for (number, (path, content)) in self.due(overwrite, cancel)?.into_iter().enumerate() {
            // A file can be renamed into place only from the same disk.
            let near =
                path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
            let scratch = match folders.entry(near) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Scratch::inside(near)?),
            };
            let copy = scratch.path().join(number.to_string());
            let mut file = File::options()
                .write(true)
                .create_new(true)
                .mode(content.mode())
                .open(&copy)
                .writing(path)?;
            copy_unless_cancelled(content.open()?, &mut file, cancel).writing(path)?;
            if cancel() {
                return Ok(Vec::new());
            }
            staged.push((path, copy));
        }
        let mut written = Vec::new();
        for (path, copy) in staged {
            fs::create_dir_all(path.parent().unwrap_or(path)).writing(path)?;
            let copy = TempPath::try_from_path(copy).writing(path)?;
            let named = match overwrite {
                Overwrite::Always => copy.persist(path),
                Overwrite::Never => copy.persist_noclobber(path),
            };
            named.map_err(std::io::Error::from).writing(path)?;
            written.push(path.clone());
        }
        Ok(written)
    }

    /// The files that are not there yet as they should be.
    fn due(&self, overwrite: Overwrite, cancel: Cancel<'_>) -> Result<Vec<&(PathBuf, Content)>> {
        let mut due = Vec::new();
        for file in self.files.iter().take_while(|_| !cancel()) {
            let (path, content) = file;
            if path.symlink_metadata().is_ok() {
                if content.is_at(path) {
                    continue;
                }
                if overwrite == Overwrite::Never {
                    return Err(Error::usage(format!("{} already exists", shown(path)))
                        .remedy("choose another name, or pass --force to replace it"));
                }
            }
            due.push(file);
        }
        Ok(due)
    }
}
