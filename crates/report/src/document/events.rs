//! `--events`: the run as it happens, one JSON object to a line. docs/events.schema.json describes them.

use judge_core::model::{Mode, Verdict};
use serde::Serialize;

use super::results::{CaseResult, Finding, SolutionResult};
use crate::terminal::console::Console;

/// The last event, `end`, is sent when the outcome is published.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Streamed<'a> {
    Start { schema: u32, command: Mode },
    Plan { cases: usize },
    Progress { verdict: Verdict },
    Finding { finding: Finding },
    Solution { problem: &'a str, solution: &'a str },
    Case { problem: &'a str, solution: &'a str, case: CaseResult },
    Result { result: SolutionResult },
    Unconfirmed { result: &'a SolutionResult },
}

impl Streamed<'_> {
    pub fn send(mut self) {
        match &mut self {
            Self::Finding { finding } => finding.withhold_private_input(),
            Self::Case { case, .. } => case.withhold_private_input(),
            _ => {}
        }
        Console::emit_json(&self);
    }
}
