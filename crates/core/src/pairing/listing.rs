//! Lists a problem's folder, within limits.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, OnFile, Result};

const MAX_DEPTH: usize = 32;
pub const MAX_CASES: usize = 250_000;
const MAX_FILES: usize = 4 * MAX_CASES;

/// The files and folders below a folder, by their paths from it.
#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    /// In lower case.
    pub folders: HashSet<String>,
    pub top_folders: Vec<PathBuf>,
    /// Links that lead nowhere, and what is neither file nor folder.
    pub unreadable: HashSet<PathBuf>,
    /// Each link, and where it leads.
    pub links: Vec<(PathBuf, PathBuf)>,
}

impl Listing {
    pub fn of(dir: &Path, skip: impl Fn(&str) -> bool) -> Result<Self> {
        let mut listing = Self::default();
        let inside = |path: &Path| path.strip_prefix(dir).unwrap_or(path).to_path_buf();
        let skipped = |path: &Path| {
            path != dir && skip(&path.file_name().unwrap_or_default().to_string_lossy())
        };
        for entry in WalkDir::new(dir)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| !skipped(entry.path()))
        {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(dir).to_path_buf();
                    let errno = error.io_error().and_then(std::io::Error::raw_os_error);
                    if skipped(&path) {
                    } else if error.loop_ancestor().is_some() || errno == Some(libc::ELOOP) {
                        return Err(Error::in_file(&path, "this symbolic link makes a loop")
                            .remedy("remove it, or point it elsewhere"));
                    } else if errno == Some(libc::ENOENT) && path != dir {
                        listing.unreadable.insert(inside(&path));
                        listing.files.push(inside(&path));
                    } else {
                        return Err(std::io::Error::from_raw_os_error(errno.unwrap_or(libc::EIO)))
                            .reading(&path);
                    }
                    continue;
                }
            };
            if entry.depth() > MAX_DEPTH {
                return Err(Error::in_file(
                    entry.path(),
                    format!("folders are nested more than {MAX_DEPTH} deep"),
                )
                .remedy("move the cases up"));
            }
            if listing.files.len() + listing.folders.len() > MAX_FILES {
                return Err(Error::in_file(dir, format!("it holds more than {MAX_FILES} files"))
                    .remedy("name a folder that holds only cases"));
            }
            let path = inside(entry.path());
            if entry.path_is_symlink() {
                listing
                    .links
                    .extend(entry.path().canonicalize().map(|target| (path.clone(), target)));
            }
            if entry.file_type().is_dir() {
                listing.folders.insert(path.to_string_lossy().to_lowercase());
                if entry.depth() == 1 && !entry.path_is_symlink() {
                    listing.top_folders.push(path);
                }
                continue;
            }
            if !entry.file_type().is_file() {
                listing.unreadable.insert(path.clone());
            }
            listing.files.push(path);
        }
        Ok(listing)
    }
}
