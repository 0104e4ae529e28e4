//! What is wrong with a problem itself, or worth knowing about it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::expectation::BadExpectation;
use super::fault::{Fault, Rejection};
use super::unusable::{Unsupported, Unusable};
use crate::error::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Run,
    Check,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// A checker, generator or validator failed.
    JudgeError,
    Error,
    Warning,
    Advice,
    Note,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub problem: String,
    /// The file that it is about, as reports name it.
    pub file: Option<String>,
    pub kind: FindingKind,
}

#[derive(Clone, Debug)]
pub enum FindingKind {
    Unloadable(Error),
    Unsupported(Unsupported),
    NoCases,
    NoSolutions,
    /// The finding's file calls for these cases, which are not there.
    MissingCases(Vec<String>),
    /// The inputs that are kept for these cases are not what their generators now make.
    OutdatedCases(Vec<String>),
    /// These could not be made again, the first for this reason, so their kept files are used.
    UnmadeCases {
        cases: Vec<String>,
        why: Fault,
    },
    AnswerWithoutInput,
    /// The format calls for an answer to each of these cases.
    MissingAnswers(Vec<String>),
    /// The finding's file has this key, which names nothing in the package.
    IdleKey(String),
    /// These files look like case data, and belong to no case.
    Unpaired(Vec<String>),
    /// The cases of a source file are in these places.
    CasesFrom(Vec<String>),
    /// This program is used since a flag once named it.
    Remembered(String),
    /// These inputs are named almost as a source file's cases are. They would count in `home`.
    NotTaken {
        files: Vec<String>,
        stem: String,
        home: String,
    },
    InvalidInput {
        case: String,
        rejection: Rejection,
    },
    InvalidAnswer {
        case: String,
        rejection: Rejection,
    },
    CannotValidate {
        case: String,
        fault: Fault,
    },
    /// The jury does not bear out what the files of this name are there to show.
    SelfTestFailed {
        name: String,
        claim: Claim,
        /// What got in the way, if the jury gave no verdict on them.
        why: Option<Fault>,
    },
    /// The checker accepts an empty output on this case, whose answer is not empty.
    AcceptsEmptyOutput(String),
    /// `is_alone`: no other validator looks at the inputs.
    ValidatorSkipped {
        name: String,
        why: Unusable,
        is_alone: bool,
    },
    /// It is skipped, and another output validator is used.
    CheckerSkipped {
        name: String,
        why: Unusable,
    },
    /// This part of a package could reject a submission or a case, and is not run.
    PartNotRun(String),
    /// This part of a package decides no verdict, and is not used.
    PartIgnored(String),
    /// These settings have no effect on this problem.
    IgnoredSettings(Vec<&'static str>),
    /// A package's submission is skipped for a reason other than its language.
    SubmissionSkipped(Unusable),
    /// A file under `solutions/` is not judged.
    NotJudged {
        why: Stray,
        is_a_solution: bool,
    },
    BadExpectation(BadExpectation),
    /// The expectation has this pattern, which matches no case.
    IdlePattern(String),
    /// Only some cases are judged.
    Filtered,
    Ungrouped(Vec<String>),
    /// Each case has the input of an earlier one.
    Duplicates(Vec<Duplicate>),
    /// The checker's numbers could be shares or points.
    AmbiguousPoints,
    /// They were read as shares for one solution and as points for another.
    InconsistentPoints,
    /// The tolerance is so large that its minus sign may be missing.
    HugeTolerance(f64),
    NoCommonFolder,
    NoHashes,
    DerivedTimeLimit(Duration),
    /// There is no time limit and nothing to derive one from, so this is used.
    AssumedTimeLimit(Duration),
}

#[derive(Clone, Debug)]
pub struct Duplicate {
    pub case: String,
    pub original: String,
}

/// What a test of the jury's own programs says of its files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Claim {
    InvalidInput,
    InvalidOutput,
    ValidOutput,
}

/// Why a file under `solutions/` is not judged.
#[derive(Clone, Debug, PartialEq)]
pub enum Stray {
    Unusable(Unusable),
    /// A file beside it imports it, or its name starts with `_`.
    Helper,
    /// It is in a folder below a problem's variants.
    TooDeep,
    /// With the problem whose name is closest.
    NoProblem(Option<String>),
}

impl Severity {
    pub fn fails(self) -> bool {
        self <= Self::Error
    }
}

impl Finding {
    pub fn new(problem: &str, kind: FindingKind) -> Self {
        Self { problem: problem.into(), file: None, kind }
    }

    pub fn on(self, file: String) -> Self {
        Self { file: Some(file), ..self }
    }

    /// What could have changed the outcome fails `check`, and is a warning in `run`.
    pub fn severity(&self, mode: Mode) -> Severity {
        use FindingKind as Kind;
        let could_matter = if mode == Mode::Check { Severity::Error } else { Severity::Warning };
        match &self.kind {
            Kind::Unloadable(error) if error.kind == ErrorKind::Judge => Severity::JudgeError,
            Kind::CannotValidate { .. } | Kind::SelfTestFailed { why: Some(_), .. } => {
                Severity::JudgeError
            }
            Kind::Unloadable(_)
            | Kind::InvalidInput { .. }
            | Kind::InvalidAnswer { .. }
            | Kind::SelfTestFailed { .. } => Severity::Error,
            Kind::Unsupported(_)
            | Kind::NoCases
            | Kind::NoSolutions
            | Kind::MissingCases(_)
            | Kind::AnswerWithoutInput
            | Kind::MissingAnswers(_)
            | Kind::IdleKey(_)
            | Kind::Unpaired(_)
            | Kind::NotTaken { .. }
            | Kind::PartNotRun(_)
            | Kind::SubmissionSkipped(_)
            | Kind::BadExpectation(_)
            | Kind::IdlePattern(_)
            | Kind::InconsistentPoints
            | Kind::AmbiguousPoints
            | Kind::HugeTolerance(_)
            | Kind::CheckerSkipped { .. }
            | Kind::NotJudged { is_a_solution: true, .. }
            | Kind::ValidatorSkipped { is_alone: true, .. } => could_matter,
            Kind::OutdatedCases(_)
            | Kind::UnmadeCases { .. }
            | Kind::AcceptsEmptyOutput(_)
            | Kind::IgnoredSettings(_)
            | Kind::Filtered
            | Kind::NoCommonFolder
            | Kind::NoHashes
            | Kind::AssumedTimeLimit(_) => Severity::Warning,
            Kind::Ungrouped(_) | Kind::Duplicates(_) => Severity::Advice,
            Kind::ValidatorSkipped { .. }
            | Kind::PartIgnored(_)
            | Kind::CasesFrom(_)
            | Kind::Remembered(_)
            | Kind::NotJudged { .. }
            | Kind::DerivedTimeLimit(_) => Severity::Note,
        }
    }
}
