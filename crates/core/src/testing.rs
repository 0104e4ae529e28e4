//! Shared by the unit tests.

use proptest::test_runner::{Config, RngSeed};

/// Property tests draw the same `cases` inputs on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2015), failure_persistence: None, ..Config::default() }
}
