//! Flags to settings, commands to the layers below, and results to exit codes.

mod accept;
mod add;
mod args;
mod bundle;
mod changes;
mod commands;
mod common;
mod context;
mod debugger;
mod dispatch;
mod doctor;
mod exec;
mod format;
mod generate;
mod judgement;
mod list;
mod logging;
mod outlets;
mod report;
mod run_and_check;
mod select;
mod setup;
mod signals;
mod stress;
mod trials;
mod watch;

pub use dispatch::main;
