//! Limits, units, verdicts, expectations, scores and results. No I/O.

mod expectation;
pub mod naming;
mod pattern;
mod result;
mod score;
mod transcript;
mod units;
mod verdict;
pub mod words;

pub use expectation::{Expectation, Rule, Scope, ScoreGoal};
pub use pattern::Pattern;
pub use result::{
    CaseResult, Change, Detail, DiffLine, Finding, GroupResult, Mode, Protection, Report, SCHEMA,
    Severity, Shard, SolutionResult, Span,
};
pub use score::{Aggregate, Credit, Group, Member, Scoring, reject_cycles};
pub use transcript::{Side, Transcript};
pub use units::{Bytes, MIB, Seconds};
pub use verdict::{Breach, Exit, Limits, Measurement, Stop, Verdict, Verdicts, breach_of};

/// The result of work that runs programs, and so may be cancelled.
pub type Attempt<T> = crate::error::Result<T>;
