//! Flags to settings, commands to the layers below, and results to exit codes.

mod changes;
mod commands;
mod context;
mod debugger;
mod dispatch;
mod flags;
mod judgement;
mod keys;
mod logging;
mod prompt;
mod select;
mod signals;
mod statement;
mod watch;

/// Judge starts its own executable again to supervise runs, so that comes first.
fn main() -> std::process::ExitCode {
    if judge_sandbox::serve_if_asked() { std::process::ExitCode::SUCCESS } else { dispatch::main() }
}
