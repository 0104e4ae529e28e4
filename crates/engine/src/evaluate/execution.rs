//! All that happened when a solution was tried on a case.

use judge_core::compare::Difference;
use judge_core::files::Blob;
use judge_core::model::{
    Award, CreditRules, Fault, Limits, Measurement, Mismatch, Note, Reason, ToolName, Transcript,
    Verdict,
};

#[derive(Debug)]
pub struct Execution {
    pub limits: Limits,
    /// The passes before the last, all of which were accepted.
    pub earlier: Vec<Measurement>,
    pub last: Pass,
    pub has_passes: bool,
    /// What was made of the last pass's output.
    pub assessment: Assessment,
    pub credit: CreditRules,
    pub worth: Option<f64>,
    /// It is an example with no answer, which the solution may not be meant to run on.
    pub may_be_for_another_part: bool,
    pub notes: Vec<Note>,
}

/// One run of the solution.
#[derive(Debug)]
pub struct Pass {
    pub input: Blob,
    /// In an interaction, what the interactor wrote down.
    pub output: Blob,
    pub stderr: Vec<u8>,
    pub run: Measurement,
    pub delivery: Delivery,
}

/// How a pass's output came about.
#[derive(Debug)]
pub enum Delivery {
    /// It is where it was asked for.
    AsAsked,
    /// It is standard output, though this file was asked for.
    InPlaceOf(String),
    /// The solution never took its input, so it is the output for some other one, such as this file.
    InputUnread {
        instead: Option<String>,
        /// That other one may be the real input, so even a different output is not wrong.
        may_be_right: bool,
    },
    /// There is none that can be judged.
    Failed(Reason),
    Dialogue {
        transcript: Transcript,
        /// `None` if the interactor had not made up its mind when the solution failed.
        ruling: Option<Result<Ruling, Fault>>,
    },
}

#[derive(Debug)]
pub enum Assessment {
    /// The pass itself settled the matter, so its output was not looked at.
    NotNeeded,
    /// By a checker, or by an interactor whose word is final.
    Ruled(Ruling),
    Compared {
        parts: Vec<Verdict>,
        difference: Option<(Difference, Mismatch)>,
        /// A difference proves nothing, since other answers are right too.
        is_one_of_many: bool,
    },
    /// There is no answer to compare with. The problem has this many parts.
    NoAnswer {
        parts: usize,
    },
    Failed(Fault),
}

/// What a checker or an interactor decided.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub tool: ToolName,
    pub decision: Decision,
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Accepted,
    /// It accepted, and printed a number, which its protocol gives no meaning to.
    AcceptedWithNumber,
    Rejected,
    Awarded(Award),
}

impl Execution {
    /// The measurements of all the passes.
    pub fn runs(&self) -> impl Iterator<Item = &Measurement> {
        self.earlier.iter().chain([&self.last.run])
    }

    /// Whether a second run, on a quieter machine, might get another verdict.
    pub fn is_time_in_doubt(&self) -> bool {
        self.runs().any(|run| self.limits.time_in_doubt(run))
    }
}

impl Decision {
    /// Whether the solution may go on: to the checker, to another pass, or to its own end.
    pub fn lets_it_go_on(self, credit: &CreditRules, worth: Option<f64>) -> bool {
        match self {
            Self::Accepted | Self::AcceptedWithNumber => true,
            Self::Rejected => false,
            Self::Awarded(award) => credit.verdict(credit.credit(award), worth) == Verdict::Ac,
        }
    }
}
