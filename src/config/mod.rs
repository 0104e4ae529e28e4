//! `judge.toml` and `problem.toml`.

mod language;
mod parse;
mod runtime;
mod settings;
mod workspace;

pub use language::{Language, Languages};
pub use parse::read_toml;
pub use runtime::{Probe, Runtime};
pub use settings::{
    GenerateTable, GroupTable, NamedFiles, NonNegative, Protocol, ScoringRule, Settings,
};
pub use workspace::Workspace;
