//! Placeholders and relative paths in commands.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// Replaces each `{name}` that `value` knows. What is put in is not looked at again.
pub fn fill(word: &OsStr, value: &dyn Fn(&str) -> Option<OsString>) -> OsString {
    let mut pieces = word.as_bytes().split(|byte| *byte == b'{');
    let mut filled = OsStr::from_bytes(pieces.next().unwrap_or_default()).to_owned();
    for piece in pieces {
        let known = memchr::memchr(b'}', piece)
            .and_then(|end| Some((value(str::from_utf8(&piece[..end]).ok()?)?, end + 1)));
        let (text, rest) = known.unwrap_or(("{".into(), 0));
        filled.push(text);
        filled.push(OsStr::from_bytes(&piece[rest..]));
    }
    filled
}

pub fn variable(name: &str, value: impl AsRef<OsStr>) -> OsString {
    OsString::from_iter([name.as_ref(), "=".as_ref(), value.as_ref()])
}

/// If `word` names something that exists from `base`, alone or after `-I`, `-L` or `name=`: the
/// word with that path made absolute, and the path.
///
/// A bare word that happens to be a folder's name, as in `echo tests`, is a path only after a flag.
pub fn anchor(word: &str, base: &Path, previous: &str) -> Option<(OsString, PathBuf)> {
    let after_flag =
        ["-I", "-L"].iter().find(|flag| word.starts_with(**flag)).map(|flag| flag.len());
    let starts = [Some(0), after_flag, word.find('=').map(|at| at + 1)];
    starts.into_iter().flatten().find_map(|start| {
        let (flag, named) = word.split_at(start);
        let path = crate::files::resolve(&base.join(named));
        let evident = named.contains(['/', '.'])
            || start > 0
            || previous == "cd"
            || (previous.starts_with('-') && previous != "-m");
        let is_path = !matches!(named, "" | "/") && (path.is_file() || (evident && path.exists()));
        let anchored = if named.starts_with('/') {
            word.into()
        } else {
            OsString::from_iter([flag.as_ref(), path.as_os_str()])
        };
        is_path.then_some((anchored, path))
    })
}
