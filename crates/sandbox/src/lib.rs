//! Runs one process under limits, isolated. All `unsafe` lives here.
//!
//! There are three processes. A judge thread holds a [`Worker`], and through it one end of a socket. At the
//! other end is a supervisor: the judge's own executable, as a small single-threaded server. That
//! starts each program, drains its output, measures it, and kills whatever it leaves behind. When
//! the socket closes, for any reason, the server kills the program and exits.
#![allow(unsafe_code)]

mod host;
mod isolation;
mod os;
mod policy;
mod protocol;
mod supervisor;

pub use host::birth::judge_or_supervise;
pub use host::blame::{free_space, rule_out_lost_files};
pub use host::denials::denials;
pub use host::desk::Desk;
pub use host::inherited::InheritedLimits;
pub use host::observed::Observed;
pub use host::runner::{
    Dialogue, Finished, FinishedDialogue, FinishedTeam, Link, Moment, Player, Runner,
};
pub use host::team::make_fifo;
pub use host::warm::shortcuts::Shortcuts;
pub use host::warm::warming::Pace;
pub use host::worker::Worker;
pub use isolation::{Isolation, Protection, SandboxMode};
pub use os::own_executable;
pub use policy::Policy;
pub use protocol::{HostKind, Hosting, Job, MAX_PROCESSES, MAX_THREADS, Reads, may_mean};
pub use supervisor::platform::Activity;
