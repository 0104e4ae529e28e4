//! The searches.

pub mod harden;
pub mod scale;
pub mod stress;
