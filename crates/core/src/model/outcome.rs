//! How one case came out, or why a solution was run on none.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::credit::{Award, Credit};
use super::explanation::Explanation;
use super::fault::{CompileError, Fault};
use super::measurement::Breach;
use super::naming::Role;
use super::tool::ToolName;
use super::unusable::{Unsupported, Unusable};
use super::verdict::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseOutcome {
    pub verdict: Verdict,
    pub reason: Option<Box<Reason>>,
    /// `None` if the solution was not run.
    pub usage: Option<Usage>,
    pub is_cached: bool,
    /// The solution was forked from a started interpreter.
    pub is_warm: bool,
    /// Close enough to a limit that another run might differ.
    pub is_borderline: bool,
    /// The pass that decided, from 1, in a problem that has several.
    pub pass: Option<u8>,
    pub parts: Vec<Verdict>,
    pub award: Option<Award>,
    pub credit: Option<Credit>,
    pub notes: Vec<Note>,
    pub spread: Option<Box<Spread>>,
    pub explanation: Option<Box<Explanation>>,
}

/// The most that any pass of a run used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
}

/// Why a case has its verdict.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reason {
    Breach(Breach),
    Mismatch(Mismatch),
    /// A checker or an interactor ruled, perhaps with a message.
    Ruling {
        tool: ToolName,
        message: Option<String>,
    },
    NoAnswer,
    /// The output differs from the answer, and the statement allows several.
    AnotherAnswer,
    /// The solution read neither its standard input nor the case's file. It may have read another case's.
    InputUnread {
        instead: Option<String>,
    },
    /// It failed on an example that has no answer, and may be meant for the other part.
    MayBeForAnotherPart(Breach),
    /// The answer to this part, from 1, is not known.
    UnknownPart(usize),
    /// The solution had to write this file, and did not.
    NoOutputFile(String),
    /// It is a link, a pipe or the like.
    OddOutputFile(String),
    Skipped(CaseSkip),
    /// Never cached.
    #[serde(skip)]
    Fault(Fault),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CaseSkip {
    PrivateInputAbsent,
    /// An earlier case settled the verdict.
    Settled,
    /// Earlier cases lost every group that it is in.
    LostGroups,
    /// It requires this group, which did not pass.
    RequiredGroup(String),
}

/// The first place where an output differs from its answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Mismatch {
    At {
        line: u64,
        column: u64,
        expected: Found,
        got: Found,
    },
    /// The order is free, so there is no one place.
    OtherTokens,
}

/// What one side has at a difference.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Found {
    pub word: String,
    /// What ends the word, if the difference is at its end.
    pub then: Option<Boundary>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Boundary {
    End,
    LineBreak,
    Space,
    Tab,
    CarriageReturn,
    Control,
}

/// Something worth knowing about a case, whatever its verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    /// Windows saved the file, and it was read as UTF-8 with LF.
    Converted(Role, Conversion),
    /// Standard output was judged in place of this file.
    WantsOutputFile(String),
    /// Its time was in doubt, so it was run again alone.
    RunAgainAlone,
    /// The checker accepted, and printed a number, which may have been meant as a score.
    CheckerPrintedNumber,
    /// It failed in a warm start, and passed every cold one.
    FailedOnlyWarm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Conversion {
    Utf16,
    ByteOrderMark,
    Crlf,
}

/// The CPU times of a case that was run several times.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spread {
    pub runs: usize,
    pub failures: usize,
    pub least: Duration,
    pub median: Duration,
    pub most: Duration,
}

/// What kept a solution from being run on any case.
#[derive(Clone, Debug)]
pub enum Obstacle {
    DoesNotBuild(CompileError),
    Fault(Fault),
    Unusable(Unusable),
    Unsupported(Unsupported),
    NoCases,
}

impl CaseOutcome {
    pub fn skipped(why: CaseSkip) -> Self {
        Self {
            verdict: Verdict::Skipped,
            reason: Some(Reason::Skipped(why).into()),
            ..Self::default()
        }
    }

    pub fn faulted(fault: Fault) -> Self {
        Self { verdict: Verdict::Je, reason: Some(Reason::Fault(fault).into()), ..Self::default() }
    }

    pub fn skip(&self) -> Option<&CaseSkip> {
        match self.reason.as_deref() {
            Some(Reason::Skipped(why)) => Some(why),
            _ => None,
        }
    }

    /// Whether the run printed its whole output for the case's own input.
    pub fn gives_an_answer(&self) -> bool {
        !self.verdict.is_failure()
            && !matches!(
                self.reason.as_deref(),
                Some(Reason::InputUnread { .. } | Reason::MayBeForAnotherPart(_))
            )
    }

    /// What the checker or interactor said.
    pub fn tool_message(&self) -> Option<&str> {
        match self.reason.as_deref() {
            Some(Reason::Ruling { message, .. }) => message.as_deref(),
            _ => None,
        }
    }

    pub fn cpu(&self) -> Duration {
        self.usage.map_or(Duration::ZERO, |usage| usage.cpu)
    }
}

impl Obstacle {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::DoesNotBuild(_) => Verdict::Ce,
            Self::Fault(_) => Verdict::Je,
            Self::Unusable(_) | Self::Unsupported(_) | Self::NoCases => Verdict::Skipped,
        }
    }
}
