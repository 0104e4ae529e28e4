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

/// A word of a command, with the path in it made absolute.
pub struct Anchored {
    pub word: OsString,
    pub path: PathBuf,
}

/// Anchors `word` if it names something that exists from `base`: alone, or after `-I`, `-L`, `@` or
/// `name=`.
///
/// A bare word that happens to be a folder's name, as in `echo tests`, is a path only after a flag.
/// A flag's number and a macro's value are never paths, whatever folders there are.
pub fn anchor(word: &str, base: &Path, previous: &str) -> Option<Anchored> {
    let path_flag = ["-I", "-L", "@"].into_iter().find(|flag| word.starts_with(flag));
    let after_equals = word.find('=').map(|at| at + 1);
    let follows_flag = previous.starts_with('-') && previous != "-m";
    for start in [Some(0), path_flag.map(str::len), after_equals].into_iter().flatten() {
        let (flag, named) = word.split_at(start);
        let is_value = Some(start) == after_equals || (start == 0 && follows_flag);
        let takes_path = ["-I", "-L"].contains(&previous);
        let is_setting =
            named.parse::<f64>().is_ok() || (flag.starts_with("-D") && !named.contains('/'));
        if matches!(named, "" | "/") || (is_value && is_setting && !takes_path) {
            continue;
        }
        let path = judge_core::files::resolve(&base.join(named));
        let may_be_folder =
            named.contains(['/', '.']) || start > 0 || follows_flag || previous == "cd";
        if path.is_file() || (may_be_folder && path.exists()) {
            let word = if named.starts_with('/') {
                word.into()
            } else {
                OsString::from_iter([flag.as_ref(), path.as_os_str()])
            };
            return Some(Anchored { word, path });
        }
    }
    None
}
