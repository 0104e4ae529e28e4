//! Where in the user's code a program died.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crash {
    /// As the user would type it.
    pub file: String,
    /// From 1, as `column` is.
    pub line: usize,
    pub column: usize,
    /// The text of that line.
    pub source: String,
    pub cause: String,
    /// It was found by running a debug build, after the run that has the verdict.
    pub from_rerun: bool,
}
