//! Searches for an input on which a solution fails, and shrinks it.

mod document;
mod lowering;
mod search;
mod shape;
mod shrink;

pub use search::{Counterexample, Plan, Searched, Shrunk, StressSearch};
