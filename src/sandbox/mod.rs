//! Runs one process under limits, isolated. All `unsafe` lives here.
//!
//! There are three processes. A judge thread holds a [`Worker`], and through it one end of a socket. At the
//! other end is the judge's own executable, started again as a small single-threaded server. That
//! starts each program, drains its output, measures it, and kills whatever it leaves behind. When
//! the socket closes, for any reason, the server kills the program and exits.
#![allow(unsafe_code)]

mod blame;
mod capture;
mod client;
mod denials;
mod detection;
mod dialogue;
#[cfg(test)]
pub mod fake;
mod inherited;
mod isolation;
#[cfg(target_os = "linux")]
mod linux;
mod monitor;
mod observed;
mod os;
mod platform;
mod policy;
mod portable;
mod process_group;
mod processes;
mod protocol;
mod relay;
mod runner;
mod server;
mod spawn;
mod team;
mod warm;
mod worker;

pub use blame::{free_space, rule_out_lost_files};
pub use denials::denials;
pub use inherited::InheritedLimits;
pub use isolation::{Isolation, Protection, SandboxMode};
pub use observed::Observed;
pub use os::own_executable;
pub use platform::Activity;
pub use policy::Policy;
pub use protocol::{Job, MAX_PROCESSES, MAX_THREADS};
pub use runner::{Dialogue, Finished, FinishedTeam, Link, Moment, Player};
pub use server::serve_if_asked;
pub use team::make_fifo;
pub use worker::Worker;
