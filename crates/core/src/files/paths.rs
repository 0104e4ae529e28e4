//! Small questions about paths and folders.

use std::path::{Path, PathBuf};

/// The entries of `dir` in name order; none if it cannot be listed.
pub fn entries(dir: &Path) -> Vec<PathBuf> {
    let listed = std::fs::read_dir(dir).into_iter().flatten().flatten();
    let mut paths: Vec<_> = listed.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The last component of `path`, as text.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// [`name_of`] without the extension.
pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The extension of `path`, or nothing.
pub fn extension_of(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

/// `path` below `root`, as text; all of it when it lies elsewhere.
pub fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned()
}

/// The absolute form of `path` with its folder resolved. The file itself may be a link, or absent.
pub fn resolve(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    match (absolute.parent().map(Path::canonicalize), absolute.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => absolute.canonicalize().unwrap_or(absolute),
    }
}

/// `path` with each `..` taken back, whatever links there are.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for step in path.components() {
        if step == std::path::Component::ParentDir {
            plain.pop();
        } else {
            plain.push(step);
        }
    }
    plain
}

/// The folders that hold `file`, nearest first, up to the top of its repository. Outside one, they go
/// up to `here` or to the folder above its own, whichever is higher. The home folder is no project.
pub fn project_folders<'a>(file: &'a Path, here: &Path) -> Vec<&'a Path> {
    let is_too_wide = |folder: &Path| {
        folder.parent().is_none()
            || std::env::temp_dir() == folder
            || home().is_some_and(|home| home.starts_with(folder))
    };
    let above = file.ancestors().skip(2).take_while(|folder| !is_too_wide(folder));
    let mut folders: Vec<_> = file.parent().into_iter().chain(above).collect();
    let repository = folders.iter().position(|folder| folder.join(".git").exists());
    let top = repository
        .unwrap_or_else(|| folders.iter().position(|folder| *folder == here).unwrap_or(0).max(1));
    folders.truncate(top + 1);
    folders
}

/// Whether files can be made in `folder`, or it can be made.
pub fn is_writable(folder: &Path) -> bool {
    let nearest = folder.ancestors().find(|step| step.exists());
    nearest.is_some_and(|step| {
        step.is_dir() && rustix::fs::access(step, rustix::fs::Access::WRITE_OK).is_ok()
    })
}

pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|meta| meta.is_file() && meta.permissions().mode() & 0o111 != 0)
}

/// On a Windows drive every file may be executed, so the mode alone does not tell.
pub fn is_program(path: &Path) -> bool {
    /// How executables start: ELF, Mach-O for one or several architectures, Windows, and scripts.
    const MARKS: [&[u8]; 5] =
        [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90", b"#!/"];
    is_executable(path)
        && super::Blob::head_of(path, 4)
            .is_ok_and(|head| MARKS.iter().any(|mark| head.starts_with(mark)))
}

/// Whether a file name belongs to an editor, an operating system or documentation.
pub fn is_clutter(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    name.starts_with(['.', '#'])
        || (lower.starts_with("readme")
            && ![".in", ".out", ".ans"].iter().any(|end| lower.ends_with(end)))
        || ["~", ".bak", ".orig", ".swp", ".tmp", ":zone.identifier"]
            .iter()
            .any(|end| lower.ends_with(end))
        || ["__macosx", "__pycache__", "thumbs.db", "desktop.ini"].contains(&lower.as_str())
}

pub fn home() -> Option<PathBuf> {
    etcetera::home_dir().ok().filter(|home| home.is_absolute())
}
