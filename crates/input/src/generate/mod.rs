//! Makes inputs from a format. Start at `generator`; `extremes` has the largest ones.

pub mod arrangement;
pub mod chooser;
mod collisions;
pub mod columns;
pub mod dice;
pub mod extremes;
pub mod generator;
pub mod graph;
