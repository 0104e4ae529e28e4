//! Judges solutions on problems. It sends [`Event`]s, and prints nothing.
//!
//! Problems are first prepared. Then the `dispatcher`, a pure state machine, says what to build and
//! run next; the `crew` has workers do it, and brings back what they report.

mod case;
mod event;
mod header;
mod options;
mod pool;
mod prepare;
mod schedule;
mod session;
mod stages;
#[cfg(test)]
mod tests;

pub use case::conclusion::Conclusion;
pub use event::{Event, Sink, Work};
pub use header::Header;
pub use options::Options;
pub use pool::Pool;
pub use prepare::audit::audit;
pub use prepare::prepared::{CaseState, Prepared, PreparedCase};
pub use prepare::problems::prepare;
pub use prepare::validation::validate;
pub use schedule::shard::Shard;
pub use session::{Session, SessionOptions};
pub use stages::judge;
