//! The part that runs in a supervisor process. Start at `server`.

pub mod capture;
pub mod interpreter;
#[cfg(target_os = "linux")]
pub mod linux;
pub mod monitor;
pub mod platform;
pub mod portable;
pub mod process_group;
pub mod server;
pub mod spawn;
