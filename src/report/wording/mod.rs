//! Puts the domain's facts into words. Every sentence about a verdict is made here.

mod fault;
mod finding;
mod hint;
mod outcome;
mod run;

pub use fault::{compile_error, fault, rejection};
pub use finding::{finding, stray, unsupported};
pub use hint::hint;
pub use outcome::{case_message, difference, note, objection, obstacle, transcript};
pub use run::tool;
