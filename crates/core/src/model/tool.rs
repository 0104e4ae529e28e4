//! The names of a problem's own programs.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolName {
    pub role: ToolRole,
    /// Its file's name or its command, as the user wrote it.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ToolRole {
    Checker,
    Interactor,
    Manager,
    Grader,
    Validator,
    Format,
    Generator,
    Reference,
}

impl std::fmt::Display for ToolName {
    /// `the checker check.py`
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the {} {}", format!("{:?}", self.role).to_lowercase(), self.name)
    }
}
