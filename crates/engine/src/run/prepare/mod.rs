//! Gets problems ready to be judged on. Start at `problems`.

pub mod audit;
pub mod generated;
pub mod prepared;
pub mod problems;
pub mod self_tests;
pub mod time_limit;
pub mod validation;
