//! Turns events into a report, and that into the terminal's text, JSON, JUnit XML, Markdown and HTML.

mod document;
mod files;
mod outcomes;
mod terminal;
pub mod wording;

pub use document::events::Events;
pub use document::merge::merge;
pub use document::recorder::Recorder;
pub use document::rerun::Rerun;
pub use document::results::{CaseResult, Finding, Report, SCHEMA, SolutionResult};
pub use files::destination::{Destination, to_json};
pub use files::github::publish as publish_to_github;
pub use files::scaling_page;
pub use outcomes::hardening::HardeningReport;
pub use outcomes::scaling;
pub use outcomes::scoreboard::Scoreboard;
pub use terminal::console::{Console, Paint, label, pad};
pub use terminal::explain::{plain_row, with_row};
pub use terminal::live::{Terminal, Verbosity};
pub use terminal::screen;
pub use wording::{WITHHELD, is_log_public};
