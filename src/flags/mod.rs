//! What the command line may say.

pub mod args;
pub mod commands;
pub mod jury;
pub mod search;
