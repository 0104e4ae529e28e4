//! Judges solutions on problems. It sends [`Event`]s, and prints nothing.

mod advice;
mod audit;
mod entry;
mod event;
mod generated;
mod judging;
mod keep;
mod memo;
mod merge;
mod prepare;
mod schedule;
mod session;
mod shard;

pub use audit::audit;
pub use event::{Event, Sink, replay};
pub use judging::{Options, judge};
pub use keep::Rerun;
pub use merge::merge;
pub use prepare::prepare;
pub use session::{Pool, Session};
pub use shard::Share;
