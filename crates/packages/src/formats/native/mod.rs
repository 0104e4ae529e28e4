//! A folder of cases, with an optional `problem.toml`.

mod generated;
mod groups;
mod keys;
mod loader;
mod rejects;
mod rules;

pub use loader::{assemble, load, settings_in};
pub use rules::standard_checker;
