//! What the command line may say.

pub mod args;
pub mod choices;
pub mod commands;
pub mod search;
pub mod sites;
