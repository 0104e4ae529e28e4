//! The evidence that explains a verdict. Every text is an excerpt with its control characters made
//! visible.

use serde::{Deserialize, Serialize};

use super::crash::Crash;
use super::naming::Role;
use super::transcript::Transcript;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Explanation {
    pub input: Option<String>,
    pub output: Option<String>,
    pub diff: Vec<DiffLine>,
    pub transcript: Option<Transcript>,
    pub stderr: Option<String>,
    pub crash: Option<Crash>,
    pub subtest: Option<Subtest>,
    pub hints: Vec<Hint>,
    /// Where the whole output is kept.
    pub output_file: Option<String>,
}

/// The one of an input's tests that fails.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subtest {
    /// From 1, as `line` is.
    pub number: usize,
    pub count: usize,
    pub line: usize,
    pub input: String,
    pub answer: Option<String>,
    pub output: Option<String>,
    /// It does not fail as an input's only test.
    pub passes_alone: bool,
}

impl Explanation {
    /// How much of the input is shown.
    pub const INPUT_LINES: usize = 8;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiffLine {
    pub change: Change,
    pub line: u64,
    pub spans: Vec<DiffSpan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Same,
    /// Only in the answer.
    Answer,
    /// Only in the output.
    Output,
    /// Lines were left out here.
    Gap,
}

impl Change {
    pub fn sign(self) -> char {
        match self {
            Self::Same => ' ',
            Self::Answer => '-',
            Self::Output => '+',
            Self::Gap => '…',
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiffSpan {
    pub text: String,
    pub changed: bool,
}

/// A likely cause of a failure. Each is something that was seen or tried, and never a guess.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Hint {
    EmptyOutput,
    /// The output passes when it is compared by tokens.
    OnlySpacing,
    /// It passes when letter case is ignored.
    OnlyLetterCase,
    /// It passes with a tolerance of ten to this power.
    OnlyRounding(i32),
    /// The answer has this many more bytes.
    CutShort(u64),
    GoesOn,
    /// The test of this number passes as an input's only one.
    PassesAlone(usize),
    BareCarriageReturns(Role),
    /// The answer ends in the byte with which DOS ended files.
    EndsInCtrlZ,
    /// Both sides of an interaction were waiting.
    Deadlock,
    /// The checker was given an empty answer, because the case has none.
    CheckerHadNoAnswer,
    /// The statement allows several answers, and the problem has no checker.
    NeedsChecker,
    /// A puzzle's solution ended with an error, and had not taken its input.
    FailedBeforeReading,
    /// It read this other case's file, and not its input.
    ReadInstead(String),
    /// The case's input is not one that the format allows.
    BreaksFormat {
        format: String,
        why: String,
    },
    /// The solution tried to open a named file that it was not offered.
    NamedFiles {
        input: Option<String>,
        output: Option<String>,
        /// The input file that the problem does offer.
        offered: Option<String>,
        /// The `problem.toml` to set `io` in.
        settings: String,
    },
    Denied {
        path: String,
        denial: Denial,
    },
    /// A file beside the script was imported in place of the library's module of that name.
    HidesLibrary {
        file: String,
    },
    PastedCharacter {
        file: String,
        line: usize,
        character: Pasted,
    },
}

/// What the sandbox kept a program from doing with a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Denial {
    /// Reading a path that the configuration can open.
    Read,
    /// Reading cases, or something else that is never opened.
    ReadHidden,
    Write,
}

/// Characters that come along when code is pasted from a web page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pasted {
    NonBreakingSpace,
    CurlyQuote,
    ZeroWidthSpace,
    Minus,
}
