//! Adds cases and answers to a problem.

pub mod answers;
pub mod case_guard;
pub mod finds;
pub mod import;
pub mod plain_case;
