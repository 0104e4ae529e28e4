//! `judge.toml` and `problem.toml`.

mod language;
mod parse;
mod settings;
mod workspace;

pub use language::{Language, Languages};
pub use parse::{parse_toml, read_toml};
pub use settings::{
    GenerateTable, GroupTable, NamedFiles, NonNegative, Protocol, ScoringRule, Settings,
};
pub use workspace::Workspace;
