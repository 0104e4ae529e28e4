//! `stress`.

mod command;
mod plan;
mod result;

pub use command::stress;
