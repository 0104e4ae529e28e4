//! Reuses a build, a generated case or a result only while all that went into it is unchanged.
//!
//! A key covers what the judge chose: commands, limits and arguments. A [`ReadSet`] covers what the
//! programs chose: every path that they were seen to ask about. Where they cannot be observed, it
//! covers every file of the user's that the sandbox let them read. Where neither is known, nothing
//! is cached.

mod digests;
mod read_set;
mod readable;
mod records;
mod table;

pub use digests::FileDigest;
pub use read_set::ReadSet;
pub use records::{Cache, Record, Reuse};
pub use table::Table;
