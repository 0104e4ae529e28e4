//! Runs one process under limits, isolated. All `unsafe` lives here.
//!
//! There are three processes. A judge thread holds a [`Supervisor`], its end of a socket. At the
//! other end is the judge's own executable, started again as a small single-threaded server. That
//! starts each program, drains its output, measures it, and kills whatever it leaves behind. When
//! the socket closes, for any reason, the server kills the program and exits.
#![allow(unsafe_code)]

mod capture;
mod client;
mod isolation;
mod policy;
mod protocol;
mod server;
mod spawn;
mod watch;

#[cfg(target_os = "linux")]
#[path = "linux/mod.rs"]
mod platform;
#[cfg(not(target_os = "linux"))]
#[path = "posix.rs"]
mod platform;

pub use client::{Cancel, Finished, Supervisor};
pub use isolation::{Isolation, SandboxMode};
pub use platform::{is_asleep, widen_pipe};
pub use policy::Policy;
pub use protocol::{Job, MAX_PROCESSES, MAX_THREADS};
pub use server::serve_if_asked;
