//! The input format: one description of an input, from which it is checked, made, shrunk and split.
//!
//! `language` turns text into a [`Format`]. `read` holds an input to one, `generate` makes inputs, and
//! `shrink` changes them. `infer` writes a format from examples. Nothing here runs a program or reads a file.

mod generate;
mod infer;
mod language;
#[cfg(test)]
mod properties;
mod read;
mod shrink;

pub use generate::arrangement::Arrangement;
pub use generate::chooser::{Aim, Recipe};
pub use generate::extremes::{Dimension, Extreme};
pub use infer::{Guess, Latitude};
pub use language::format::{DECIMAL_UNIT, Format};
pub use language::interval::Operator;
pub use language::tree;
pub use read::document::Document;
pub use read::novelty::novelties;
pub use read::reach::Bound;
pub use read::split::Tests;
pub use shrink::shrinker::shrink;
pub use shrink::vary::{vary, vary_text};
