//! Turns events into a report, and that into the terminal's text, JSON, JUnit XML, Markdown and HTML.

mod advice;
mod console;
mod convert;
mod destination;
mod explain;
mod github;
mod grid;
mod hardening;
mod html;
mod json;
mod junit;
mod markdown;
mod merge;
mod plot;
mod recorder;
mod rerun;
pub mod scaling;
pub mod scaling_page;
pub mod screen;
mod summary;
mod terminal;
mod totals;
pub mod wording;
mod wrap;

pub use console::{Console, Paint, label, pad};
pub use destination::{Destination, to_json};
pub use explain::{plain_row, with_row};
pub use github::publish as publish_to_github;
pub use hardening::HardeningReport;
pub use json::{CaseResult, Finding, Report, SCHEMA};
pub use merge::merge;
pub use recorder::Recorder;
pub use rerun::Rerun;
pub use terminal::{Terminal, Verbosity};
