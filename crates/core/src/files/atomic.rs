//! Writes that are whole or absent, and removal that nothing resists.

use std::fs::{self, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

use super::paths::{entries, is_executable};
use crate::cancel::Cancel;

/// Copies `content` to a hidden file beside `path`, ready to be renamed onto it.
pub fn stage(path: &Path, mut content: impl Read) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    io::copy(&mut content, file.as_file_mut())?;
    Ok(file)
}

pub fn write_atomically(path: &Path, content: impl Read) -> io::Result<()> {
    stage(path, content)?.persist(path)?;
    Ok(())
}

/// As `io::copy`, but it stops early, with no error, once it is cancelled.
pub fn copy_unless_cancelled(
    mut from: impl Read,
    to: &mut fs::File,
    cancel: Cancel<'_>,
) -> io::Result<u64> {
    const PIECE: u64 = 1 << 20;
    let mut total = 0;
    loop {
        let copied = io::copy(&mut from.by_ref().take(PIECE), to)?;
        total += copied;
        if copied < PIECE || cancel() {
            return Ok(total);
        }
    }
}

/// Removes a file or folder, even one whose permissions a solution took away.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Ok(meta) if !meta.is_dir() => fs::remove_file(path),
        _ => fs::remove_dir_all(path).or_else(|_| {
            unlock(path);
            fs::remove_dir_all(path)
        }),
    }
}

fn unlock(top: &Path) {
    let mut folders = vec![top.to_path_buf()];
    while let Some(folder) = folders.pop() {
        // A failure here shows up in the removal that follows.
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        let inside = entries(&folder).into_iter();
        folders
            .extend(inside.filter(|path| path.symlink_metadata().is_ok_and(|meta| meta.is_dir())));
    }
}

/// Copies a file, or a folder's visible content, over what is at `to`. Links are followed.
pub fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    let walk = walkdir::WalkDir::new(from).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    }) {
        let entry = entry?;
        let target: std::path::PathBuf = to
            .components()
            .chain(entry.path().components().skip(from.components().count()))
            .collect();
        if entry.file_type().is_dir() {
            fs::create_dir_all(&target)?;
        } else {
            fs::copy(entry.path(), &target)?;
            let mode = if is_executable(entry.path()) { 0o755 } else { 0o644 };
            fs::set_permissions(&target, Permissions::from_mode(mode))?;
        }
    }
    Ok(())
}
