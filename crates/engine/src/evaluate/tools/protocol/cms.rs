//! CMS: `checker INPUT ANSWER OUTPUT`, with the share on stdout and the message on stderr.

use std::ffi::OsString;

use judge_core::model::{Award, Breach, Exit, ToolFailure};

use super::contract::{CheckerCall, Ending, Handover, ToolFiles, ToolProtocol};
use crate::evaluate::execution::Decision;

pub struct Cms;

impl ToolProtocol for Cms {
    fn checker_call(&self, files: &ToolFiles) -> CheckerCall {
        let arguments = [&files.input, &files.answer, &files.output].map(OsString::from).into();
        CheckerCall { arguments, output: Handover::InFile }
    }

    fn decision(
        &self,
        ending: &Ending<'_>,
        _: &ToolFiles,
    ) -> Result<(Decision, Option<String>), ToolFailure> {
        if ending.code != 0 {
            return Err(ToolFailure::Breach(Breach::Crash(Exit::Code(ending.code))));
        }
        let share = ending.number_on_stdout().ok_or(ToolFailure::NoNumber)?;
        if share > 1.0 {
            return Err(ToolFailure::NumberTooLarge(share));
        }
        let stderr = String::from_utf8_lossy(&ending.finished.stderr);
        let message = match stderr.lines().next().unwrap_or_default().trim() {
            "translate:success" => "the output is correct",
            "translate:wrong" => "the output is not correct",
            "translate:partial" => "the output is partially correct",
            own => own,
        };
        Ok((Decision::Awarded(Award::Share(share)), Some(message.into())))
    }
}
