//! `--events`: the run as it happens, one JSON object to a line. docs/events.schema.json describes them.

use judge_core::model::{Mode, Verdict};
use serde_json::{Value, json};

use super::results::{CaseResult, Finding, Report, SCHEMA, SolutionResult};
use crate::files::destination::to_json;
use crate::terminal::console::Console;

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

    pub(crate) fn planned(&self, cases: usize) {
        send("plan", json!({ "cases": cases }));
    }

    pub(crate) fn progress(&self, verdict: Verdict) {
        send("progress", json!({ "verdict": verdict }));
    }

    pub(crate) fn finding(&self, finding: &Finding) {
        let mut finding = finding.clone();
        finding.withhold_private_input();
        send("finding", json!({ "finding": finding }));
    }

    pub(crate) fn begin(&self, result: &SolutionResult) {
        send("solution", json!({ "problem": result.problem, "solution": result.solution }));
    }

    pub(crate) fn case(&self, result: &SolutionResult, case: &CaseResult) {
        let mut case = case.clone();
        case.withhold_private_input();
        send(
            "case",
            json!({ "problem": result.problem, "solution": result.solution, "case": case }),
        );
    }

    pub(crate) fn end(&self, result: &SolutionResult) {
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
