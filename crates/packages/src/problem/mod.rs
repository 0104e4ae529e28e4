//! What every loader returns.

pub mod case;
pub mod invocation;
pub mod rules;
pub mod selection;
pub mod solution;
pub mod specification;
pub mod statement;
