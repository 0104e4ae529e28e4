//! Unpacks zips that came from anywhere.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::atomic::{copy_unless_cancelled, remove_tree};
use super::digest::digest_file;
use super::paths::{entries, extension_of, is_clutter, name_of, relative};
use super::store::{Part, Store};
use crate::cancel::Cancel;
use crate::error::{Error, OnFile, Result, shown};
use crate::model::{MIB, words};

pub const MAX_BYTES: u64 = 2048 * MIB;
pub const MAX_ENTRIES: usize = 250_000;

pub fn is_archive(path: &Path) -> bool {
    matches!(extension_of(path).to_ascii_lowercase().as_str(), "zip" | "kpp") && path.is_file()
}

/// The folder that holds the content of the zip at `path`, which is unpacked only once unless `afresh`.
pub fn unpack_into_store(path: &Path, store: &Store, afresh: bool) -> Result<PathBuf> {
    let unpacked = store.path(Part::Packages).join(digest_file(path).reading(path)?);
    if afresh {
        remove_tree(&unpacked).writing(&unpacked)?;
    }
    if !unpacked.is_dir() {
        let staged = tempfile::tempdir_in(store.folder(Part::Packages)?).writing(&unpacked)?;
        unpack(path, staged.path(), &|| false)?;
        // Another judge may have got there first, with the same content.
        if let Err(error) = fs::rename(staged.path(), &unpacked)
            && !unpacked.is_dir()
        {
            let message = format!("cannot unpack {}", shown(path));
            return Err(Error::judge(message).caused_by(error).remedy("run `judge clean`"));
        }
    }
    Store::touch(&unpacked);
    Ok(unwrapped(&unpacked))
}

/// Unpacks into the empty folder `to`. Every entry is checked before the first is written. If it is
/// cancelled, it returns early with only a part unpacked.
pub fn unpack(path: &Path, to: &Path, cancel: Cancel<'_>) -> Result<()> {
    let damaged = |why: &dyn std::fmt::Display| {
        Error::in_file(path, format!("cannot be read as a zip: {why}"))
            .remedy("download it again, or unpack it yourself and use the folder")
    };
    let refused = |why: String| {
        Error::in_file(path, why).remedy("if you trust it, unpack it yourself and use the folder")
    };
    let mut zip = zip::ZipArchive::new(BufReader::new(File::open(path).reading(path)?))
        .map_err(|e| damaged(&e))?;
    if zip.len() > MAX_ENTRIES {
        return Err(refused(format!(
            "it has {} entries, and the limit is {MAX_ENTRIES}",
            zip.len()
        )));
    }
    let mut files = Vec::new();
    let mut total = 0u64;
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index).map_err(|e| damaged(&e))?;
        let name = entry.name().map_err(|e| damaged(&e))?;
        let is_absolute = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
        let Some(inside) = entry.enclosed_name().filter(|_| !is_absolute) else {
            return Err(refused(format!("the entry `{name}` would land outside the problem")));
        };
        if entry.is_symlink() {
            return Err(refused(format!("the entry `{name}` is a link")));
        }
        total = total.saturating_add(entry.size());
        if total > MAX_BYTES {
            return Err(refused(format!("it unpacks to more than {}", words::size(MAX_BYTES))));
        }
        if !name.ends_with(['/', '\\']) {
            files.push((index, to.join(inside), entry.unix_mode().unwrap_or(0) & 0o111));
        }
    }
    for (index, target, executable) in files {
        let entry = zip.by_index(index).map_err(|e| damaged(&e))?;
        let created = fs::create_dir_all(target.parent().unwrap_or(to)).and_then(|()| {
            File::options().write(true).create_new(true).mode(0o666 | executable).open(&target)
        });
        let mut file = created.map_err(|e| damaged(&format!("{}: {e}", relative(&target, to))))?;
        let declared = entry.size();
        match copy_unless_cancelled(entry.take(declared + 1), &mut file, cancel) {
            _ if cancel() => break,
            Ok(size) if size == declared => {}
            Ok(_) => return Err(damaged(&"an entry is not the size it declares")),
            Err(error) if error.raw_os_error().is_some() => return Err(error).writing(&target),
            Err(error) => return Err(damaged(&error)),
        }
    }
    Ok(())
}

/// Descends through folders that only wrap another folder.
pub fn unwrapped(dir: &Path) -> PathBuf {
    let inside: Vec<_> =
        entries(dir).into_iter().filter(|path| !is_clutter(&name_of(path))).collect();
    match inside.as_slice() {
        [only]
            if only.is_dir()
                && !only.is_symlink()
                && crate::model::naming::folder_role(&name_of(only)).is_none() =>
        {
            unwrapped(only)
        }
        _ => dir.into(),
    }
}
