//! Flags to settings, commands to the layers below, and results to exit codes.

mod accept;
mod add;
mod args;
mod bundle;
mod changes;
mod commands;
mod common;
mod confirm;
mod context;
mod debugger;
mod dispatch;
mod doctor;
mod exec;
mod export;
mod format;
mod generate;
mod grade;
mod harden;
mod judgement;
mod jury_args;
mod keep;
mod list;
mod logging;
mod outlets;
mod report;
mod run_and_check;
mod scale;
mod search;
mod search_args;
mod select;
mod setup;
mod signals;
mod stress;
mod trials;
mod watch;

pub use dispatch::main;
