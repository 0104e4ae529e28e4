//! Keeps private inputs, and all that is made from them, out of what gets uploaded.

use judge_core::model::naming::is_private;
use judge_core::model::words::WITHHELD;
use judge_core::model::{Crash, Verdict};

use super::results::{CaseResult, Finding, Report};

impl CaseResult {
    pub fn withhold_private_input(&mut self) {
        if is_private(&self.name) {
            self.withhold();
        }
    }

    /// Leaves only what no program printed: the verdict, the figures, and where to look.
    pub fn withhold(&mut self) {
        // The other verdicts' messages are about limits and exit codes.
        if matches!(self.verdict, Verdict::Ac | Verdict::Wa | Verdict::Je) && self.message.is_some()
        {
            self.message = Some(WITHHELD.into());
        }
        self.difference = None;
        if let Some(detail) = &mut self.detail {
            let whole = std::mem::take(&mut **detail);
            (detail.rerun, detail.output_file) = (whole.rerun, whole.output_file);
            detail.crash = whole.crash.map(|crash| Crash { cause: WITHHELD.into(), ..crash });
        }
    }
}

impl Finding {
    pub fn withhold_private_input(&mut self) {
        if let Some(case) = self.private_case.take() {
            self.message =
                format!("the case {case} does not pass the problem's own checks; {WITHHELD}");
        }
    }
}

impl Report {
    pub fn withhold_private_inputs(&mut self) {
        let results = self.results.iter_mut().chain(&mut self.unconfirmed);
        results.flat_map(|result| &mut result.cases).for_each(CaseResult::withhold_private_input);
        self.findings.iter_mut().for_each(Finding::withhold_private_input);
        if self.is_error_private {
            self.error = Some(WITHHELD.into());
        }
    }
}
