//! The part that runs in a supervisor process. Start at `server`.

pub mod capture;
#[cfg(target_os = "linux")]
pub mod linux;
pub mod monitor;
pub mod platform;
pub mod portable;
pub mod process_group;
pub mod program_host;
pub mod server;
pub mod spawn;
