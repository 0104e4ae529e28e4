//! Why a program, or a whole problem, cannot be judged.

use std::fmt::{self, Display};

use super::tool::ToolName;

/// Why a file or folder is no program that can be run. It is an error where the user named it.
#[derive(Clone, Debug, PartialEq)]
pub enum Unusable {
    NoSuchFile,
    NoExtension,
    /// No language is declared for this extension.
    UnknownExtension(String),
    /// No language is declared for what the package calls this.
    UnknownLanguage(String),
    NoSources,
    MixedLanguages,
    /// This compiler or interpreter is missing, or does not work.
    NotInstalled(String),
    /// A package holds an executable where a source belongs.
    NotASource,
    /// Nothing says what a submission in this folder should get.
    UnknownFolder(String),
    UnknownTag(String),
    /// The package says, with this tag, that it is not to be judged.
    Excluded(String),
}

impl Unusable {
    /// Whether `check` can pass without a package's submission that is unusable in this way.
    pub fn is_excusable(&self) -> bool {
        !matches!(
            self,
            Self::NoSuchFile | Self::MixedLanguages | Self::UnknownFolder(_) | Self::UnknownTag(_)
        )
    }
}

impl Display for Unusable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchFile => f.write_str("there is no such file"),
            Self::NoExtension => f.write_str("it has no extension and is not executable"),
            Self::UnknownExtension(extension) => {
                write!(f, "no language is declared for .{extension} files")
            }
            Self::UnknownLanguage(name) => {
                write!(f, "it is {name}, and no language is declared for that")
            }
            Self::NoSources => f.write_str("it holds no source in a declared language"),
            Self::MixedLanguages => f.write_str("it mixes languages"),
            Self::NotInstalled(name) => write!(f, "`{name}` is not installed"),
            Self::NotASource => f.write_str("it is not a source in a declared language"),
            Self::UnknownFolder(folder) => {
                write!(f, "nothing says what a submission in {folder}/ should get")
            }
            Self::UnknownTag(tag) | Self::Excluded(tag) => write!(f, "it is tagged `{tag}`"),
        }
    }
}

impl std::error::Error for Unusable {}

/// The feature that keeps a problem from being judged.
#[derive(Clone, Debug, PartialEq)]
pub enum Unsupported {
    ProblemType(String),
    FormatVersion(String),
    /// What the task has, such as a file.
    Part(String),
    /// Another tool's file judges in this way, and no setting of judge's takes its place.
    OtherToolsSetting(String),
    RunTwice,
    /// A program without which no verdict is possible cannot be run.
    Tool(ToolName, Unusable),
}
