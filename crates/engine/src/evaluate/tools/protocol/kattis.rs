//! Kattis: `validator INPUT ANSWER FEEDBACK/ < OUTPUT`, exiting with 42 or 43, with the rest in files.

use std::ffi::OsString;
use std::ops::RangeInclusive;

use judge_core::files::{Blob, visible};
use judge_core::model::{Award, ToolFailure};

use super::contract::{CheckerCall, Ending, Handover, KATTIS_CODES, ToolFiles, ToolProtocol};
use crate::evaluate::execution::Decision;

const ACCEPTED: i32 = KATTIS_CODES[0];
const REJECTED: i32 = KATTIS_CODES[1];
/// How much of a feedback file is read.
const LONGEST: u64 = 256 * 1024;

pub struct Kattis;

impl ToolProtocol for Kattis {
    fn checker_call(&self, files: &ToolFiles) -> CheckerCall {
        CheckerCall { arguments: self.interactor_arguments(files), output: Handover::OnStdin }
    }

    fn interactor_arguments(&self, files: &ToolFiles) -> Vec<OsString> {
        [&files.input, &files.answer, &files.feedback].map(OsString::from).into()
    }

    fn interactor_case_arguments<'a>(&self, arguments: &'a [String]) -> &'a [String] {
        arguments
    }

    fn decision(
        &self,
        ending: &Ending<'_>,
        files: &ToolFiles,
    ) -> Result<(Decision, Option<String>), ToolFailure> {
        let decision = match ending.code {
            REJECTED => Decision::Rejected,
            ACCEPTED => award(files)?.map_or(Decision::Accepted, Decision::Awarded),
            code => {
                return Err(ToolFailure::NotKattis {
                    code,
                    error: feedback(files, "judgeerror.txt"),
                });
            }
        };
        let message =
            feedback(files, "judgemessage.txt").or_else(|| feedback(files, "teammessage.txt"));
        Ok((decision, message.or_else(|| Some(ending.printed.clone()))))
    }

    fn is_valid(&self, code: i32) -> Result<bool, ToolFailure> {
        // Exiting with 0 is no objection to the input, and no approval.
        if code == 0 {
            Err(ToolFailure::NotKattis { code, error: None })
        } else {
            Ok(code == ACCEPTED)
        }
    }

    fn validators_get_case_arguments(&self) -> bool {
        true
    }
}

fn feedback(files: &ToolFiles, name: &str) -> Option<String> {
    let bytes = Blob::head_of(&files.feedback.join(name), LONGEST).ok()?;
    Some(String::from_utf8_lossy(bytes.trim_ascii()).into_owned()).filter(|text| !text.is_empty())
}

fn award(files: &ToolFiles) -> Result<Option<Award>, ToolFailure> {
    let read = |file: &'static str, range: RangeInclusive<f64>| {
        let Some(text) = feedback(files, file) else { return Ok(None) };
        match text.parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => Err(ToolFailure::BadFeedback {
                file,
                text: visible::clip(&visible::line(text), 40),
            }),
        }
    };
    match (read("score.txt", f64::MIN..=f64::MAX)?, read("score_multiplier.txt", 0.0..=1.0)?) {
        (Some(_), Some(_)) => Err(ToolFailure::TwoScores),
        (points, share) => Ok(points.map(Award::Points).or(share.map(Award::Share))),
    }
}
