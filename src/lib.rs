//! `judge` is a command-line program; its manual is the README and the pages under `docs/`.
//! The only public item is [`main`].

mod author;
mod build;
mod cache;
mod cancel;
mod cli;
mod compare;
mod config;
mod error;
mod evaluate;
mod files;
mod harden;
mod input;
mod model;
mod problem;
mod report;
mod run;
mod sandbox;
mod scale;
mod stress;
#[cfg(test)]
mod testing;

use std::process::ExitCode;

/// Runs the program on this process's arguments.
///
/// Call it first thing in `main`: judge starts its own executable again to supervise runs.
pub fn main() -> ExitCode {
    if sandbox::serve_if_asked() { ExitCode::SUCCESS } else { cli::main() }
}
