//! The failures that end a command, and the exit codes.

use std::fmt::{self, Display};
use std::path::Path;

/// The process's exit codes.
pub mod exit {
    pub const OK: u8 = 0;
    pub const FAILED: u8 = 1;
    pub const USAGE: u8 = 2;
    pub const JUDGE_ERROR: u8 = 3;
    pub const INTERRUPTED: u8 = 130;
    /// What a shell reports for a program that SIGPIPE ended.
    pub const READER_GONE: u8 = 141;
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A cause, a remedy, and whose fault it is.
#[derive(Clone, Debug)]
pub struct Error {
    pub exit_code: u8,
    pub cause: String,
    pub remedy: Option<String>,
}

impl Error {
    /// The command line or the user's files leave nothing to judge.
    pub fn usage(cause: impl Into<String>) -> Self {
        Self { exit_code: exit::USAGE, cause: cause.into(), remedy: None }
    }

    /// A checker, generator, toolchain, the sandbox or the machine failed.
    pub fn judge(cause: impl Into<String>) -> Self {
        Self { exit_code: exit::JUDGE_ERROR, cause: cause.into(), remedy: None }
    }

    /// The user's solution or input is at fault.
    pub fn failed(cause: impl Into<String>) -> Self {
        Self { exit_code: exit::FAILED, cause: cause.into(), remedy: None }
    }

    pub fn interrupted() -> Self {
        Self { exit_code: exit::INTERRUPTED, cause: "interrupted".into(), remedy: None }
    }

    /// Something is wrong inside one of the user's files.
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::usage(format!("{}: {cause}", shown(path)))
    }

    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.remedy = Some(remedy.into());
        self
    }

    pub fn is_interrupt(&self) -> bool {
        self.exit_code == exit::INTERRUPTED
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        self.remedy.iter().try_for_each(|remedy| write!(f, "\nhelp: {remedy}"))
    }
}

/// An I/O failure with no user file to blame is the machine's.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        with_io_remedy(Self::judge(format!("input/output failure: {error}")), &error)
    }
}

/// Names the file in an I/O error.
pub trait OnFile<T> {
    fn reading(self, path: &Path) -> Result<T>;
    fn writing(self, path: &Path) -> Result<T>;
}

impl<T> OnFile<T> for std::io::Result<T> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|e| {
            with_io_remedy(Error::usage(format!("cannot read {}: {e}", shown(path))), &e)
        })
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|e| {
            with_io_remedy(Error::judge(format!("cannot write {}: {e}", shown(path))), &e)
        })
    }
}

fn with_io_remedy(error: Error, cause: &std::io::Error) -> Error {
    use std::io::ErrorKind::{
        FileTooLarge, NotFound, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull,
    };
    match cause.kind() {
        NotFound => error.remedy("check the path's spelling"),
        PermissionDenied | ReadOnlyFilesystem => error.remedy("check its permissions and owner"),
        StorageFull | QuotaExceeded | FileTooLarge => error.remedy(FULL_DISK_REMEDY),
        _ => error,
    }
}

pub const FULL_DISK_REMEDY: &str = "free some disk space, or point TMPDIR at a larger disk";

/// A path as the user would type it: relative to the current folder when it lies inside it.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(here) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".into(),
        Ok(inside) => inside.display().to_string(),
        Err(_) => path.display().to_string(),
    }
}

/// "did you mean …?" for the candidate closest to `typed`, if one is close.
pub fn did_you_mean<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&typed, &name.to_lowercase());
    let best = candidates.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    (likeness(best) > 0.78).then(|| format!("did you mean `{best}`?"))
}
