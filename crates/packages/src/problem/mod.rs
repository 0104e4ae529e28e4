//! What every loader returns.

pub mod case;
mod helpers;
pub mod invocation;
pub mod limit_rules;
pub mod puzzle_files;
pub mod rules;
pub mod selection;
pub mod solution;
pub mod specification;
pub mod statement;
