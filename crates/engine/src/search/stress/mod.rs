//! Searches for an input on which a solution fails, and shrinks it.

mod inputs;
mod oracle;
mod schedule;
mod search;
mod shrinking;
mod tester;

pub use inputs::Inputs;
pub use oracle::Oracle;
pub use schedule::{Schedule, USUAL_ITERATIONS};
pub use search::{Search, Searched};
pub use shrinking::{Shrunk, format_to_shrink, shrink};
pub use tester::{Counterexample, Disagreement, Tester, Tried};
