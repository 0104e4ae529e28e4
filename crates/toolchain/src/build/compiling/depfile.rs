//! A compiler's own list of what it read.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use judge_core::files::{Access, Sighting, extension_of};
use judge_sandbox::Observed;

use crate::build::artifact::DEPFILE;

/// Completes what is known of an unobserved build in `folder`. A compiler that lists its inputs is
/// taken to have read only those, and what the sandbox would have let it.
pub fn add_listed(observed: &mut Observed, folder: &Path) {
    if !observed.unobserved.is_empty()
        && let Ok(text) = std::fs::read(folder.join(DEPFILE))
    {
        observed.is_unbounded = false;
        add(observed, &text, folder);
    }
}

/// Adds what a build in `folder` read, where its compiler's list is the whole truth.
pub fn add_complete(observed: &mut Observed, folder: &Path) {
    match std::fs::read(folder.join(DEPFILE)) {
        Ok(text) => {
            add(observed, &text, folder);
            // Rust looks for a module in two places, and lists only the one where it was.
            for rival in prerequisites(&text)
                .iter()
                .filter_map(|path| other_place_of_module(&folder.join(path)))
            {
                observed.look_at(&rival, Access::Inspect);
            }
        }
        Err(_) => observed.is_unbounded = true,
    }
}

/// `util.rs` for `util/mod.rs`, and the other way round.
fn other_place_of_module(file: &Path) -> Option<PathBuf> {
    if file.ends_with("mod.rs") {
        return Some(file.parent()?.with_extension("rs"));
    }
    (extension_of(file) == "rs").then(|| file.with_extension("").join("mod.rs"))
}

fn add(observed: &mut Observed, text: &[u8], folder: &Path) {
    for path in prerequisites(text) {
        let sighting = Sighting::new(folder.join(path), Access::Read);
        let is_unknown = sighting.stamp.is_none_or(|stamp| stamp.changed_at() > observed.began);
        observed.is_unbounded |= is_unknown && !sighting.path().starts_with(folder);
        observed.sightings.insert(sighting);
    }
}

/// The words after the colons, in Make's syntax.
pub fn prerequisites(text: &[u8]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let mut word = Vec::new();
    let mut is_after_colon = false;
    let mut rest = text;
    while let Some((&byte, tail)) = rest.split_first() {
        rest = tail;
        match (byte, rest.first()) {
            (b'\\', Some(b' ' | b'#')) | (b'$', Some(b'$')) => {
                word.push(rest[0]);
                rest = &rest[1..];
            }
            (b'\\', Some(b'\n')) => rest = &rest[1..],
            (b'#', _) => rest = &rest[memchr::memchr(b'\n', rest).unwrap_or(rest.len())..],
            (b':', Some(b' ' | b'\n')) if !is_after_colon => {
                is_after_colon = true;
                word.clear();
            }
            (b' ' | b'\n', _) => {
                let done = std::mem::take(&mut word);
                if is_after_colon && !done.is_empty() {
                    paths.push(OsString::from_vec(done).into());
                }
                is_after_colon &= byte != b'\n';
            }
            _ => word.push(byte),
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_continuations_and_comments_are_read_as_make_does() {
        let text = b"main: a\\ b.c \\\n /x/$$y\\#.h\n\na\\ b.c:\n# env-dep: X\n";
        assert_eq!(prerequisites(text), [Path::new("a b.c"), Path::new("/x/$y#.h")]);
    }
}
