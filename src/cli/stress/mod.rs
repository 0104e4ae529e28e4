//! `stress`.

mod command;
mod plan;
mod result;
mod save;

pub use command::stress;
