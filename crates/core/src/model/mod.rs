//! The domain: limits, verdicts, expectations, scores, and the facts behind them. No I/O.
//!
//! Facts are values here. `report` puts them into words.

mod crash;
mod credit;
mod expectation;
mod explanation;
mod fault;
mod finding;
mod measurement;
pub mod naming;
mod objection;
mod outcome;
mod pattern;
pub mod role_words;
mod score;
mod tool;
mod transcript;
mod units;
mod unusable;
mod verdict;
pub mod words;

pub use crash::Crash;
pub use credit::{Award, Credit, CreditRules, PointsAre};
pub use expectation::{BadExpectation, Expectation, GroupGoal, Rule, Scope, ScoreGoal};
pub use explanation::{Change, Denial, DiffLine, DiffSpan, Explanation, Hint, Pasted, Subtest};
pub use fault::{
    Abort, Attempt, CompileError, Fault, MachineFault, Rejection, ToolFailure, Ulimit,
};
pub use finding::{Claim, Duplicate, Finding, FindingKind, Mode, Severity, Stray};
pub use measurement::{Breach, Exit, Limits, Measurement, MemoryUse, Stop, breach_of};
pub use objection::{Judged, JudgedCase, Objection};
pub use outcome::{
    Boundary, CaseOutcome, CaseSkip, Conversion, Found, Mismatch, Note, Obstacle, Reason, Spread,
    Usage,
};
pub use pattern::Pattern;
pub use score::{
    Aggregate, Grader, Group, Leniency, Member, Score, Scoring, lets_through, reject_cycles,
};
pub use tool::{ToolName, ToolRole};
pub use transcript::{Side, Transcript};
pub use units::{Bytes, Count, MIB, Seconds};
pub use unusable::{Unsupported, Unusable};
pub use verdict::{Verdict, Verdicts};
