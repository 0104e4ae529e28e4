//! What each command ends with.

pub mod hardening;
pub mod scaling;
pub mod scoreboard;
