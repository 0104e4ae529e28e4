//! How a command wants its solutions judged.

use std::time::Duration;

use judge_core::model::Mode;

use super::schedule::shard::Shard;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub mode: Mode,
    pub fail_fast: bool,
    pub repeat: usize,
    /// No run may start warm, and no result of one that did is reused.
    pub is_cold: bool,
    /// Results are kept, and reused.
    pub caches_results: bool,
    /// What the programs read is wanted even if no result is kept.
    pub observes: bool,
    pub shard: Option<Shard>,
    /// An accepted case is explained too.
    pub explains_accepted: bool,
    /// A crash that names no line is run again in a debug build.
    pub locates_crashes: bool,
    /// Cases to judge and show before the others.
    pub first: Vec<String>,
    /// In place of the problems' own.
    pub time_limit: Option<Duration>,
}
