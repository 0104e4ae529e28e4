//! testlib: `checker INPUT OUTPUT ANSWER`, with the verdict in the exit code and the message on stderr.

use std::ffi::OsString;

use judge_core::model::{Award, ToolFailure};

use super::contract::{
    CheckerCall, Ending, Handover, KATTIS_CODES, ToolFiles, ToolProtocol, number,
};
use crate::evaluate::execution::Decision;

const OK: i32 = 0;
const WRONG_ANSWER: i32 = 1;
const PRESENTATION_ERROR: i32 = 2;
const FAIL: i32 = 3;
const EXTRA_OUTPUT: i32 = 4;
const POINTS: i32 = 7;
const UNEXPECTED_END: i32 = 8;
/// A build for TESTSYS adds this to the exit code of a partial verdict.
const PARTIAL_BASE: i32 = 50;

const PARTIAL: &str = "partially correct (";
/// How testlib starts its last message.
const OPENINGS: [&str; 6] = ["ok", "wrong ", "FAIL", "points ", PARTIAL, "unexpected eof"];

pub struct Testlib;

impl ToolProtocol for Testlib {
    fn checker_call(&self, files: &ToolFiles) -> CheckerCall {
        let arguments = [&files.input, &files.output, &files.answer].map(OsString::from).into();
        CheckerCall { arguments, output: Handover::InFile }
    }

    fn decision(
        &self,
        ending: &Ending<'_>,
        _: &ToolFiles,
    ) -> Result<(Decision, Option<String>), ToolFailure> {
        // A traceback ends with what the checker has to say.
        let assertion =
            ending.runtime.uncaught_exception(&ending.printed).map(|line| format!("{line}\n"));
        Ok((decide(ending)?, Some(assertion.unwrap_or_default() + &ending.printed)))
    }
}

fn decide(ending: &Ending<'_>) -> Result<Decision, ToolFailure> {
    // Debugging prints may come before the verdict's line, and the solution's output may be quoted
    // after it. So the first line that opens as a verdict does is the checker's own word.
    let mut lines = ending.printed.lines().enumerate();
    let opening = lines.find(|(_, line)| OPENINGS.iter().any(|opening| line.starts_with(opening)));
    let (line_index, verdict_line) = opening.unwrap_or_default();
    let number_after =
        |start: &str| number(verdict_line.strip_prefix(start)?.split([' ', ')']).next()?);

    // A partial verdict's exit code is its number, and so collides with the other codes.
    if let Some(percent) = number_after(PARTIAL) {
        let codes = [percent as i32, percent as i32 + PARTIAL_BASE].map(|code| code & 0xff);
        if line_index == 0 || ending.code == OK || codes.contains(&ending.code) {
            return Ok(Decision::Awarded(Award::Share((percent / 100.0).min(1.0))));
        }
    }
    match ending.code {
        OK => match number_after("points ") {
            Some(points) => Ok(Decision::Awarded(Award::Number(points))),
            None => accepted(ending),
        },
        WRONG_ANSWER if !verdict_line.starts_with("wrong ") && died_of_a_mistake(ending) => {
            Err(ToolFailure::Crashed)
        }
        PRESENTATION_ERROR if opening.is_none() && ending.runtime.reports_bug(&ending.printed) => {
            Err(ToolFailure::Crashed)
        }
        WRONG_ANSWER | PRESENTATION_ERROR | EXTRA_OUTPUT | UNEXPECTED_END => Ok(Decision::Rejected),
        FAIL => Err(ToolFailure::ReportedFailure),
        POINTS => {
            let mut lines = ending.printed.lines();
            let labelled = lines.clone().find_map(|line| line.strip_prefix("points "));
            let points = labelled
                .into_iter()
                .chain(&mut lines)
                .find_map(|text| number(text.split(' ').next()?));
            points
                .map(|points| Decision::Awarded(Award::Number(points)))
                .ok_or(ToolFailure::NoNumber)
        }
        code if KATTIS_CODES.contains(&code) => Err(ToolFailure::SpeaksKattis(code)),
        code => Err(ToolFailure::UnknownCode(code)),
    }
}

/// Olympiad checkers always exit with 0, and print the share that the output earns.
fn accepted(ending: &Ending<'_>) -> Result<Decision, ToolFailure> {
    let says_ok = ending.printed.starts_with("ok");
    let printed = ending.number_on_stdout().or_else(|| number(ending.printed.lines().next()?));
    match printed {
        Some(share) if share < 1.0 && !says_ok => Err(ToolFailure::SpeaksCms(share)),
        Some(_) if !says_ok => Ok(Decision::AcceptedWithNumber),
        _ => Ok(Decision::Accepted),
    }
}

/// Python and Java die of an exception with the exit code that means a wrong answer. A failed
/// assertion does mean that: it is how checkers written for oj reject.
fn died_of_a_mistake(ending: &Ending<'_>) -> bool {
    let is_assertion =
        |exception: &str| ending.runtime.assertions.iter().any(|name| exception.contains(name));
    ending
        .runtime
        .uncaught_exception(&ending.printed)
        .is_some_and(|exception| !is_assertion(exception))
}
