//! Judges one case in three steps.
//!
//! [`Contestant::execute`] runs the solution and the jury's programs, and gives an [`Execution`].
//! [`decide`] is a pure function from that to a verdict. [`explain`] gathers the evidence, and is
//! called only for the cases that someone will look at.

mod contestant;
mod decide;
mod evidence;
mod execute;
mod execution;
mod serving;
mod tasks;
mod tools;
mod tryout;

pub use contestant::{Contestant, Trial};
pub use decide::decide;
pub use evidence::clues::Clues;
pub use evidence::explain::explain;
pub use evidence::post_mortem::Death;
pub use evidence::subtest::failing_subtest;
pub use execution::{Delivery, Execution};
pub use tools::grader::BuiltGrader;
pub use tools::jury::Jury;
pub use tools::making::{BuiltGenerator, Generated, Reference};
pub use tools::private_inputs::PrivateInputs;
pub use tools::probe::Damage;
pub use tools::validators::Validators;
pub use tryout::Tryout;
