//! The result of `run` and `check`, which every view of it is made from. The `recorder` writes it.

pub mod advice;
pub mod convert;
pub mod events;
pub mod failures;
pub mod merge;
pub mod privacy;
pub mod recorder;
pub mod rerun;
pub mod results;
