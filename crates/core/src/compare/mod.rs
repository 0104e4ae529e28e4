//! Compares an output with an answer as streams of bytes, and names the first difference.

mod causes;
mod cursor;
mod labels;
mod mismatch;
mod numbers;
mod parts;
#[cfg(test)]
mod properties;
mod rules;
mod stream;

pub use causes::FailedComparison;
pub use cursor::Position;
pub use labels::without_labels;
pub use mismatch::mismatch;
pub use parts::{Compared, compare_parts, known_parts};
pub use rules::{Comparison, Spacing, Tolerance};
pub use stream::{Difference, compare};
