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

fn main() -> std::process::ExitCode {
    judge_sandbox::judge_or_supervise(dispatch::main)
}
