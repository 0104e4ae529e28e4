//! Compares an output with an answer as streams of bytes, and explains the difference.

mod cursor;
mod diff;
mod hints;
mod numbers;
mod parts;
#[cfg(test)]
mod properties;
mod rules;
mod stream;

pub use diff::explain;
pub use parts::{compare_parts, known_parts};
pub use rules::{Comparison, Spacing, Tolerance};
pub use stream::{Difference, compare};
