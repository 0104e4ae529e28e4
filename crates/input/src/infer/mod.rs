//! Writes a format from examples.
//!
//! `search` finds the `layout` of lines and loops that explains the examples most simply. `evidence`
//! gathers the tokens in each of its slots. `values` and `relations` say what those have in common,
//! as narrowly or as widely as a `latitude` asks, and `writer` writes that down.

mod bounds;
mod evidence;
mod fit;
mod guess;
mod latitude;
mod layout;
mod relations;
mod search;
#[cfg(test)]
mod tests;
mod values;
mod writer;

pub use guess::Guess;
pub use latitude::Latitude;
pub use search::starts_of_tests;
