//! Gathers what explains a verdict. Start at `explain`.

pub mod clues;
pub mod crash;
mod diff;
pub mod explain;
pub mod post_mortem;
pub mod subtest;
