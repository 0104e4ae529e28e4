//! Failures that are not a solution's verdict.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::explanation::Hint;
use super::measurement::Breach;
use super::tool::ToolName;
use crate::cancel::Cancelled;
use crate::error::{Error, ErrorKind};

/// The result of work that runs programs, and so may be cancelled.
pub type Attempt<T> = Result<T, Abort>;

/// Why work ended without its result.
#[derive(Clone, Debug)]
pub enum Abort {
    Cancelled,
    Fault(Box<Fault>),
}

#[derive(Clone, Debug)]
pub enum Fault {
    Error(Error),
    Machine(MachineFault),
    ToolFailed {
        tool: ToolName,
        failure: ToolFailure,
        /// What it printed.
        said: String,
    },
    ToolDoesNotBuild(ToolName, CompileError),
    /// It could not be built or started, through no fault in its source.
    ToolUnavailable(ToolName, Box<Fault>),
    /// A checker failed on a case that has no answer to give it.
    WithoutAnswer(Box<Fault>),
    /// The jury asked for more passes than this.
    TooManyPasses(usize),
    /// A generator made an input that the validator rejects.
    InvalidInput {
        case: Option<String>,
        rejection: Rejection,
    },
    /// It happened on the input that the generator made from these arguments.
    OnGeneratedInput(Vec<String>, Box<Fault>),
    /// Its words may quote a private input.
    Private(Box<Fault>),
    /// A command that needs the user's solution could not build it.
    SolutionDoesNotBuild(String, CompileError),
}

/// Something about the machine may have made a program fail.
#[derive(Clone, Debug, PartialEq)]
pub enum MachineFault {
    /// It ended in `breach` under a hard limit, of `value`, that is lower than what it was due.
    InheritedLimit { limit: Ulimit, value: u64, breach: Breach },
    /// Something outside the run sent it this signal.
    OutsideSignal(i32),
    /// Its files in the cache were deleted.
    FilesVanished,
    /// The disk that holds this folder is full.
    DiskFull(PathBuf),
    /// Even when it was run alone, it got too little of a CPU to finish.
    Overloaded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ulimit {
    Stack,
    AddressSpace,
    Data,
    FileSize,
    CpuTime,
    OpenFiles,
    Tasks,
}

#[derive(Clone, Debug)]
pub enum ToolFailure {
    Breach(Breach),
    /// It died of an exception, or of another mistake of its own.
    Crashed,
    /// It said that the jury's data or program is wrong.
    ReportedFailure,
    /// Its exit code means nothing in its protocol.
    UnknownCode(i32),
    /// Its exit code is one of the Kattis protocol's.
    SpeaksKattis(i32),
    /// Its exit code is not one of the Kattis protocol's.
    NotKattis {
        code: i32,
        error: Option<String>,
    },
    /// It exited with 0 and printed this share, as the CMS protocol has it.
    SpeaksCms(f64),
    /// It gave no number where its protocol calls for one.
    NoNumber,
    /// Its number is more than full credit.
    NumberTooLarge(f64),
    BadFeedback {
        file: &'static str,
        text: String,
    },
    TwoScores,
    /// A grader printed something other than one verdict and one score.
    NoGrade,
    /// The case has no maximum, so its score must be given.
    NoScore,
    WroteNoFile(String),
    /// A generator wrote its case's settings in this file, when they have been read already.
    WroteSettings(String),
    /// The interactor rejected a reference.
    Rejected,
}

/// A validator's word against an input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rejection {
    pub validator: ToolName,
    /// The group whose limits it was asked about.
    pub group: Option<String>,
    pub said: String,
}

/// A build that failed because of its source.
#[derive(Clone, Debug)]
pub struct CompileError {
    /// The start and the end of what the compiler printed.
    pub log: String,
    /// The limit at which the build was stopped.
    pub limit: Option<Breach>,
    pub hints: Vec<Hint>,
}

impl Fault {
    /// Whose fault it is, when it ends a command.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Error(error) => error.kind,
            Self::ToolUnavailable(_, fault)
            | Self::Private(fault)
            | Self::OnGeneratedInput(_, fault) => fault.kind(),
            Self::SolutionDoesNotBuild(..) => ErrorKind::Failed,
            _ => ErrorKind::Judge,
        }
    }
}

impl Abort {
    /// The fault, unless the work was cancelled.
    pub fn into_fault(self) -> Result<Fault, Cancelled> {
        match self {
            Self::Cancelled => Err(Cancelled),
            Self::Fault(fault) => Ok(*fault),
        }
    }

    /// Replaces the remedy, if it is a plain error.
    pub fn with_remedy(self, remedy: &str) -> Self {
        self.map_fault(|fault| match *fault {
            Fault::Error(error) => Fault::Error(error.remedy(remedy)),
            other => other,
        })
    }

    /// Adds to the fault, if it is one.
    pub fn map_fault(self, wrap: impl FnOnce(Box<Fault>) -> Fault) -> Self {
        match self {
            Self::Cancelled => Self::Cancelled,
            Self::Fault(fault) => wrap(fault).into(),
        }
    }
}

impl From<Cancelled> for Abort {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<Fault> for Abort {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

impl From<MachineFault> for Abort {
    fn from(fault: MachineFault) -> Self {
        Fault::Machine(fault).into()
    }
}

impl From<Error> for Abort {
    fn from(error: Error) -> Self {
        Fault::Error(error).into()
    }
}

impl From<std::io::Error> for Abort {
    fn from(error: std::io::Error) -> Self {
        Error::from(error).into()
    }
}

impl std::fmt::Display for Rejection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} rejects it", self.validator)?;
        if let Some(group) = &self.group {
            write!(f, " for the group {group}")?;
        }
        if self.said.is_empty() { Ok(()) } else { write!(f, ": {}", self.said) }
    }
}
