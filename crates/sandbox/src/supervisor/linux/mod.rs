//! Linux: Landlock for files and signals, seccomp for the rest, and /proc for measurements.

mod activity;
mod backend;
mod broker;
mod filter;
mod footprint;
mod observer;
mod redirects;
mod request;
mod rules;
mod tree;

pub use activity::{activity, traffic};
pub use backend::Linux;
pub use filter::{can_listen, is_available as has_seccomp};
pub use rules::version as landlock_version;
pub use tree::{Stat, proportional_memory};
