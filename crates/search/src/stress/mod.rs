//! The strategy that looks for an input on which a solution fails, and shrinks it. Start at `steps`.

mod oracle;
mod steps;
mod sweep;
mod tester;

pub use steps::{Failure, Options, Progress, Stressed, stress};
pub use sweep::Swept;
pub use tester::Disagreement;
