//! Files whose text a package gives, or that are put together from its files.

use std::path::PathBuf;

use judge_core::error::{OnFile, Result};
use judge_core::files::{Digest, Part, Store, write_atomically};

/// The path of a file in the cache that holds `bytes`.
pub fn stored(bytes: &[u8], store: &Store) -> Result<PathBuf> {
    let path = store.folder(Part::Packages)?.join(format!("{}.txt", Digest::of(&bytes)));
    if !std::fs::read(&path).is_ok_and(|old| old == bytes) {
        write_atomically(&path, bytes).writing(&path)?;
    }
    Store::touch(&path);
    Ok(path)
}
