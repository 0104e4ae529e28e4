//! Judges solutions on problems. It sends [`Event`]s, and prints nothing.
//!
//! Problems are first prepared. Then the `dispatcher`, a pure state machine, says what to build and
//! run next; the `crew` has workers do it, and brings back what they report.

mod audit;
mod case_run;
mod conclusion;
mod crew;
mod dispatcher;
mod entry;
mod event;
mod generated;
mod grading;
mod header;
mod kept_output;
mod lost_groups;
mod options;
mod pool;
mod prepare;
mod prepared;
mod progress;
mod result_cache;
mod self_tests;
mod session;
mod shard;
mod stages;
#[cfg(test)]
mod tests;
mod time_limit;
mod times;
mod validation;

pub use audit::audit;
pub use conclusion::Conclusion;
pub use event::{Event, Sink, Work};
pub use header::Header;
pub use options::Options;
pub use pool::Pool;
pub use prepare::prepare;
pub use prepared::{CaseState, Prepared, PreparedCase};
pub use session::{Session, SessionOptions};
pub use shard::Shard;
pub use stages::judge;
pub use validation::validate;
