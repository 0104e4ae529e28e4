//! The failures that end a command, and the exit codes.

use std::fmt::{self, Display};
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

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

/// Has a panic on any thread end the process at once, as an error of judge's. A release build does
/// not unwind, which makes it an eighth quicker to compile. The supervisors still end their runs.
pub fn end_on_panic() {
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print_panic(panic);
        let error =
            Error::judge("a bug in judge ended the run").remedy("please report the message above");
        let _ = writeln!(std::io::stderr(), "error: {error}");
        std::process::exit(exit::JUDGE_ERROR.into());
    }));
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The command line or the user's files leave nothing to judge.
    Usage,
    /// A jury program, a toolchain, the sandbox or the machine failed.
    Judge,
    /// The user's solution or input is at fault.
    Failed,
}

impl ErrorKind {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Usage => exit::USAGE,
            Self::Judge => exit::JUDGE_ERROR,
            Self::Failed => exit::FAILED,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    message: String,
    remedy: Option<String>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
    span: Option<Box<Span>>,
}

/// The place in one of the user's files that an error is about.
#[derive(Clone, Debug)]
pub struct Span {
    pub path: PathBuf,
    /// From 1.
    pub line_number: usize,
    /// The line, made safe to print.
    pub line: String,
    /// The bytes of `line` to point at.
    pub columns: Range<usize>,
}

impl Error {
    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), remedy: None, source: None, span: None }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub fn judge(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Judge, message)
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// Something is wrong inside one of the user's files.
    pub fn in_file(path: &Path, message: impl Display) -> Self {
        Self::usage(format!("{}: {message}", shown(path)))
    }

    /// What is wrong, without the place or the remedy.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.remedy = Some(remedy.into());
        self
    }

    pub fn caused_by(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.source = Some(Arc::new(source));
        self
    }

    pub fn at(mut self, span: Span) -> Self {
        self.span = Some(Box::new(span));
        self
    }

    /// Puts what the error is about, such as a key's name, before its message.
    pub fn about(mut self, subject: impl Display) -> Self {
        self.message = format!("{subject}: {}", self.message);
        self
    }

    pub fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.kind = kind;
        self
    }

    /// Adds an I/O error as the source, with the remedy that its kind suggests.
    fn caused_by_io(self, source: std::io::Error) -> Self {
        use std::io::ErrorKind as Io;
        let error = match source.kind() {
            Io::NotFound => self.remedy("check the path's spelling"),
            Io::PermissionDenied | Io::ReadOnlyFilesystem => {
                self.remedy("check its permissions and owner")
            }
            Io::StorageFull | Io::QuotaExceeded | Io::FileTooLarge => self.remedy(FULL_DISK_REMEDY),
            _ => self,
        };
        error.caused_by(source)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(span) = &self.span {
            write!(f, "{}:{}: ", shown(&span.path), span.line_number)?;
        }
        f.write_str(&self.message)?;
        if let Some(source) = &self.source {
            write!(f, ": {source}")?;
        }
        if let Some(span) = &self.span {
            write!(f, "\n{}", span.excerpt())?;
        }
        if let Some(remedy) = &self.remedy {
            write!(f, "\nhelp: {remedy}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

impl Span {
    /// The line, with its number before it and a mark under the place.
    fn excerpt(&self) -> String {
        let snippet = Snippet::source(&self.line)
            .line_start(self.line_number)
            .annotation(AnnotationKind::Primary.span(self.columns.clone()));
        Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)])
    }
}

/// An I/O failure with no user file to blame is the machine's.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::judge("input/output failure").caused_by_io(error)
    }
}

/// Names the file in an I/O error.
pub trait OnFile<T> {
    fn reading(self, path: &Path) -> Result<T>;
    fn writing(self, path: &Path) -> Result<T>;
}

impl<T> OnFile<T> for std::io::Result<T> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|error| {
            Error::usage(format!("cannot read {}", shown(path))).caused_by_io(error)
        })
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|error| {
            Error::judge(format!("cannot write {}", shown(path))).caused_by_io(error)
        })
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

/// The candidate closest to `typed`, if one is close.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| {
        // Two swapped letters leave little of a short name in place.
        let is_swap =
            strsim::osa_distance(&typed, name) == 1 && strsim::levenshtein(&typed, name) == 2;
        if is_swap { 1.0 } else { strsim::jaro_winkler(&typed, name) }
    };
    let scored = candidates.into_iter().map(|name| (likeness(&name.to_lowercase()), name));
    let (likeness, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness > 0.78).then_some(best)
}

/// "did you mean …?" for the [`closest`] candidate.
pub fn did_you_mean<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    closest(typed, candidates).map(|best| format!("did you mean `{best}`?"))
}
