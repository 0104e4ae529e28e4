//! What a worker does with a case, and what a solution's cases add up to.

pub mod case_run;
pub mod conclusion;
pub mod grading;
pub mod kept_output;
pub mod result_cache;
