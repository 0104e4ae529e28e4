//! `--events`: the run as it happens, one JSON object to a line. docs/events.schema.json describes them.

use serde_json::{Value, json};

use super::console::Console;
use super::destination::to_json;
use super::json::{CaseResult, Finding, Report, SCHEMA, SolutionResult};
use crate::model::{Mode, Verdict};

pub struct Events;

fn send(event: &str, mut fields: Value) {
    fields["event"] = event.into();
    if let Ok(line) = to_json(&fields) {
        Console::emit(line.as_bytes());
    }
}

impl Events {
    pub fn start(command: Mode) -> Self {
        send("start", json!({ "schema": SCHEMA, "command": command }));
        Self
    }

    pub(super) fn planned(&self, cases: usize) {
        send("plan", json!({ "cases": cases }));
    }

    pub(super) fn progress(&self, verdict: Verdict) {
        send("progress", json!({ "verdict": verdict }));
    }

    pub(super) fn finding(&self, finding: &Finding) {
        let mut finding = finding.clone();
        finding.withhold_private_input();
        send("finding", json!({ "finding": finding }));
    }

    pub(super) fn begin(&self, result: &SolutionResult) {
        send("solution", json!({ "problem": result.problem, "solution": result.solution }));
    }

    pub(super) fn case(&self, result: &SolutionResult, case: &CaseResult) {
        let mut case = case.clone();
        case.withhold_private_input();
        send(
            "case",
            json!({ "problem": result.problem, "solution": result.solution, "case": case }),
        );
    }

    pub(super) fn end(&self, result: &SolutionResult) {
        send("result", json!({ "result": result.without_cases() }));
    }

    pub fn finish(report: &Report) {
        for result in &report.unconfirmed {
            send("unconfirmed", json!({ "result": result }));
        }
        send(
            "end",
            json!({ "ok": report.ok, "exit_code": report.exit_code, "error": report.error }),
        );
    }
}
