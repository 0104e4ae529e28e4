//! Judges one case in three steps.
//!
//! [`Contestant::execute`] runs the solution and the jury's programs, and gives an [`Execution`].
//! [`decide`] is a pure function from that to a verdict. [`explain`] gathers the evidence, and is
//! called only for the cases that someone will look at.

mod batch;
mod clues;
mod contestant;
mod conversation;
mod crash;
mod decide;
mod execute;
mod execution;
mod explain;
mod grader;
mod interactive;
mod jury;
mod making;
mod managed;
mod post_mortem;
mod probe;
mod protocol;
mod subtest;
mod tool;
mod two_steps;
mod validators;

pub use clues::Clues;
pub use contestant::{Contestant, Trial};
pub use decide::decide;
pub use execution::Execution;
pub use explain::explain;
pub use grader::BuiltGrader;
pub use jury::Jury;
pub use making::{BuiltGenerator, Generated, Reference};
pub use post_mortem::Death;
pub use probe::Damage;
pub use subtest::failing_subtest;
pub use validators::Validators;
