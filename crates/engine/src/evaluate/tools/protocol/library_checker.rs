//! Library Checker: testlib's arguments, and any exit code but 0 is a wrong answer.

use judge_core::model::ToolFailure;

use super::contract::{CheckerCall, Ending, ToolFiles, ToolProtocol};
use super::testlib::Testlib;
use crate::evaluate::execution::Decision;

pub struct LibraryChecker;

impl ToolProtocol for LibraryChecker {
    fn checker_call(&self, files: &ToolFiles) -> CheckerCall {
        Testlib.checker_call(files)
    }

    fn decision(
        &self,
        ending: &Ending<'_>,
        _: &ToolFiles,
    ) -> Result<(Decision, Option<String>), ToolFailure> {
        let decision = if ending.code == 0 { Decision::Accepted } else { Decision::Rejected };
        Ok((decision, Some(ending.printed.clone())))
    }
}
