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
#[cfg(target_os = "linux")]
mod linux;
mod monitor;
mod os;
mod platform;
mod policy;
mod portable;
mod process_group;
mod protocol;
mod server;
mod spawn;

pub use client::{Cancel, Finished, Supervisor};
pub use isolation::{Isolation, SandboxMode};
pub use os::widen_pipe;
pub fn is_asleep(pid: i32) -> Option<bool> {
    match platform::Backend::choose().activity(pid) {
        platform::Activity::Unknown => None,
        activity => Some(activity != platform::Activity::Running),
    }
}
pub use policy::Policy;
pub use protocol::{Job, MAX_PROCESSES, MAX_THREADS};
pub use server::serve_if_asked;
