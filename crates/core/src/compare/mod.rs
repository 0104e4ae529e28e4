//! Compares an output with an answer as streams of bytes, and explains the difference.

mod causes;
mod cursor;
mod diff;
mod labels;
mod numbers;
mod parts;
#[cfg(test)]
mod properties;
mod rules;
mod stream;

pub use causes::FailedComparison;
pub use diff::{diff, mismatch};
pub use labels::without_labels;
pub use parts::{Compared, compare_parts, known_parts};
pub use rules::{Comparison, Spacing, Tolerance};
pub use stream::{Difference, compare};
