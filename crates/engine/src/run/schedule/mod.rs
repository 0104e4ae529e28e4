//! Decides what runs next. The `dispatcher` is a pure state machine, and the `crew` carries out what it says.

pub mod crew;
pub mod dispatcher;
pub mod entry;
pub mod lost_groups;
pub mod progress;
pub mod shard;
pub mod times;
