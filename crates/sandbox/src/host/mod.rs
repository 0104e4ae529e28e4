//! The part that runs in judge's own process. Start at `worker`.

pub mod birth;
pub mod blame;
pub mod client;
pub mod denials;
pub mod desk;
pub mod detection;
pub mod dialogue;
pub mod inherited;
pub mod observed;
pub mod processes;
pub mod relay;
pub mod runner;
pub mod team;
pub mod warm;
pub mod worker;
