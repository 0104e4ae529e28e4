//! `judge.toml` and `problem.toml`.

mod language;
mod languages;
mod parse;
mod runtime;
mod settings;
pub mod sites;
mod workspace;

pub use language::Language;
pub use languages::Languages;
pub use parse::read_toml;
pub use runtime::{CrashReport, Probe, Runtime};
pub use settings::{
    GenerateTable, GroupTable, NamedFiles, NonNegative, Protocol, ScoringRule, Settings,
};
pub use workspace::{Personal, Workspace};
