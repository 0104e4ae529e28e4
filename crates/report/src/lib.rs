//! Words and output. A command ends with one of the `outcomes`, and `publish` sends that out.

mod document;
mod files;
pub mod outcomes;
mod publish;
mod terminal;
pub mod wording;

pub use document::merge::merge;
pub use document::recorder::Recorder;
pub use document::rerun::Rerun;
pub use document::results::{CaseResult, Finding, Report, SolutionResult};
pub use publish::{Outcome, Outlets, Stdout};
pub use terminal::console::{Console, Paint, Verbosity};
pub use terminal::explain::with_row;
pub use terminal::live::Terminal;
pub use terminal::screen;
