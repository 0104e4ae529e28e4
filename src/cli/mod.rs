//! Flags to settings, commands to the layers below, and results to exit codes.

mod accept;
mod add;
mod args;
mod common;
mod context;
mod dispatch;
mod doctor;
mod generate;
mod judging;
mod list;
mod logging;
mod merging;
mod select;
mod setup;
mod stress;
mod watch;

pub use dispatch::main;
