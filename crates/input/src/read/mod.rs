//! Holds an input to a format, and gives its values as a `Document`. Start at `reader`.

mod comparisons;
pub mod cursor;
pub mod document;
pub mod novelty;
pub mod reach;
pub mod reader;
pub mod shapes;
pub mod split;
