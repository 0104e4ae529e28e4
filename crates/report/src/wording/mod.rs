//! Puts the domain's facts into words. Every sentence about a verdict is made here.

mod fault;
mod finding;
mod hardening;
mod hint;
mod outcome;
mod run;
mod scaling;
pub mod scaling_table;
pub mod summary;
mod withheld;

pub use fault::{compile_error, fault};
pub use finding::{finding, stray, unsupported};
pub use hardening::{checker_flaw, dispute, gap, hardening_notes, stage};
pub use hint::hint;
pub use outcome::{case_message, difference, note, objection, obstacle, transcript};
pub use scaling::{run_time, scaling, scaling_notes, shape};
pub use withheld::is_log_public;
