//! Every format loads into one [`Problem`], and the flags make a [`Selection`] of it.

mod cases;
mod formats;
mod problem;
mod workspace;

pub use cases::new_cases::{
    Named, add_setting, answer_path, check_name, free_name, free_number, keep_shared_cases,
};
pub use cases::pairing::find_cases;
pub use formats::bare::remembered::{Helper, remember};
pub use formats::native::settings_in;
pub use problem::case::{Availability, Case, CaseExtras, Generator, Validation, Writes};
pub use problem::invocation::{Invocation, Tool};
pub use problem::limit_rules::{Derivation, TimeLimit};
pub use problem::puzzle_files::PuzzleFiles;
pub use problem::rules::{InputRules, OutputCheck, Rules, Task, Wiring};
pub use problem::selection::Selection;
pub use problem::solution::Solution;
pub use problem::specification::{PackageKind, Problem, SelfTest};
pub use problem::statement::{FoundStatement, statement_files, statement_in_comment};
pub use workspace::catalog::{Catalog, Loaded, only_source_named};
pub use workspace::discovery::package_format;
pub use workspace::people::{HandedIn, Person, people_in};
