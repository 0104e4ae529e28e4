//! Judges solutions: one case in `evaluate`, many in `run`, and new inputs in `search`. It prints nothing.

pub mod evaluate;
#[cfg(test)]
mod fake_runner;
pub mod run;
pub mod search;
pub mod self_check;
