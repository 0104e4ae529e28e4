//! The ways in which a solution is run on one case.

pub mod batch;
pub mod conversation;
mod delivery;
pub mod interactive;
pub mod managed;
pub mod plan;
pub mod two_steps;
