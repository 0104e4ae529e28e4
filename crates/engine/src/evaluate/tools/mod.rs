//! A problem's own programs, built, and the protocols that they speak.

pub mod grader;
pub mod jury;
pub mod making;
pub mod private_inputs;
pub mod probe;
pub mod protocol;
pub mod tool;
pub mod validators;
