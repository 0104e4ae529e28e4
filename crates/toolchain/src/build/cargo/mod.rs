//! Programs that Cargo builds.

pub mod binary;
pub mod run;
pub mod targets;
