//! Files that are written all together or not at all, and never over the user's work.

use std::path::{Path, PathBuf};

use crate::error::{Error, OnFile, Result, shown};
use crate::files::{Blob, stage};

#[derive(Default)]
pub struct Batch {
    files: Vec<(PathBuf, Content)>,
}

enum Content {
    Given(Blob),
    /// Opened only when needed: there may be more of these than descriptors.
    CopyOf(PathBuf),
}

impl Content {
    fn open(&self) -> Result<Blob> {
        match self {
            Self::Given(blob) => Ok(blob.clone()),
            Self::CopyOf(path) => Blob::open(path).reading(path),
        }
    }
}

impl Batch {
    pub fn add(&mut self, path: PathBuf, content: impl Into<Blob>) {
        self.files.push((path, Content::Given(content.into())));
    }

    pub fn copy(&mut self, from: &Path, to: PathBuf) {
        self.files.push((to, Content::CopyOf(from.into())));
    }

    /// Leaves out the files that exist already, whatever they hold.
    pub fn only_new(mut self) -> Self {
        self.files.retain(|(path, _)| path.symlink_metadata().is_err());
        self
    }

    /// Returns the files that it wrote; one that already holds the same bytes is left alone.
    pub fn write(self, force: bool) -> Result<Vec<PathBuf>> {
        let mut due = Vec::new();
        for (path, content) in &self.files {
            let exact = crate::compare::Comparison::by(crate::compare::Spacing::Exact);
            let is_same = |old: Blob| {
                content.open().is_ok_and(|new| {
                    matches!(crate::compare::compare(&old, &new, &exact), Ok(None))
                })
            };
            match path.symlink_metadata() {
                Ok(_) if Blob::open(path).is_ok_and(is_same) => {}
                Ok(_) if !force => {
                    return Err(Error::usage(format!("{} already exists", shown(path)))
                        .remedy("choose another name, or pass --force to replace it"));
                }
                _ => due.push((path, content)),
            }
        }
        // Everything that can fail slowly is done before the first file gets its name.
        let mut staged = Vec::new();
        for (path, content) in due {
            let file = stage(path, content.open()?).writing(path)?.into_temp_path();
            if matches!(content, Content::CopyOf(from) if crate::files::is_executable(from)) {
                std::fs::set_permissions(
                    &file,
                    std::os::unix::fs::PermissionsExt::from_mode(0o755),
                )
                .writing(path)?;
            }
            staged.push((path.clone(), file));
        }
        let name = |(path, file): (PathBuf, tempfile::TempPath)| {
            let named = if force { file.persist(&path) } else { file.persist_noclobber(&path) };
            named.map_err(std::io::Error::from).writing(&path).map(|()| path)
        };
        staged.into_iter().map(name).collect()
    }
}
