//! From code to a program: `plan` says how, and `compile` does it.

pub mod compile;
pub mod depfile;
pub mod diagnose;
pub mod header;
pub mod plan;
pub mod shared_jvm;
pub mod staging;
pub mod stand_in;
