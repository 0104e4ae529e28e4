//! Flags to settings, commands to the layers below, and results to exit codes.

mod args;
mod cases;
mod context;
mod dispatch;
mod doctor;
mod judging;
mod list;
mod merging;
mod select;
mod setup;
mod stress;
mod watch;

pub use dispatch::main;
