//! The input format: one description of an input, from which it is checked, made, shrunk and split.
//!
//! `syntax` and `compile` turn text into a [`Format`]. `read` checks an input against one, and gives
//! a [`Document`], which `edit` can change. `infer` writes a format from examples. Nothing here runs a
//! program or reads a file.

mod arrangement;
mod chooser;
mod compile;
mod conditions;
mod cursor;
mod document;
mod draw;
mod edit;
mod extremes;
mod format;
mod generate;
mod graph;
mod infer;
mod interval;
mod names;
mod novelty;
mod plan;
#[cfg(test)]
mod properties;
mod python;
mod reach;
mod read;
mod scope;
mod shapes;
mod shrink;
mod split;
mod syntax;
mod vary;

pub use arrangement::Arrangement;
pub use chooser::{Aim, Recipe};
pub use document::Document;
pub use extremes::{Dimension, Extreme};
pub use format::Format;
pub use infer::{Guess, Latitude};
pub use novelty::novelties;
pub use reach::Bound;
pub use shrink::shrink;
pub use split::Tests;
pub use vary::{vary, vary_text};
