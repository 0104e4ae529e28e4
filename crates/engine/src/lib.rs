//! Judges solutions: one case in `evaluate`, and many in `run`. It prints nothing.

pub mod evaluate;
#[cfg(test)]
mod fake_runner;
pub mod run;
pub mod self_check;
