//! From the domain's outcomes to the JSON documents, which every report is made from.

use std::collections::HashSet;
use std::time::Duration;

use judge_core::model::naming::is_private;
use judge_core::model::{
    self, CaseOutcome, Explanation, FindingKind, Mode, Objection, Reason, Verdict,
};
use judge_engine::run::{Conclusion, Header};

use super::results::{CaseResult, Detail, Finding, GroupResult, SolutionResult, Subtest};
use crate::wording;

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

impl SolutionResult {
    /// With no cases and no verdict yet.
    pub(crate) fn begun(header: &Header) -> Self {
        let expectation = &header.solution.expectation;
        Self {
            index: header.index,
            problem: header.problem.name.clone(),
            solution: header.solution.name.clone(),
            expected: expectation.verdicts().iter().collect(),
            expectation: expectation.text.clone(),
            language: header
                .solution
                .source
                .as_ref()
                .ok()
                .map(|source| source.language_name().into()),
            time_limit_ms: milliseconds(header.limits.cpu),
            time_factor: header.time_factor,
            memory_limit_kib: header.limits.memory / 1024,
            ..Self::default()
        }
    }

    pub(crate) fn conclude(&mut self, header: &Header, conclusion: Conclusion) {
        self.verdict = conclusion.verdict;
        self.warnings = conclusion.warnings;
        self.ok = conclusion.objection.is_none();
        self.culprit = conclusion.objection.as_ref().and_then(|objection| objection.case());
        self.message = match (&conclusion.obstacle, &conclusion.objection) {
            (Some(obstacle), _) => Some(wording::obstacle(obstacle)),
            (None, objection) => {
                objection.as_ref().map(|why| wording::objection(why, &self.expectation))
            }
        };
        for case in self.cases.iter_mut().filter(|_| !self.ok) {
            let is_forbidden = case.verdict == Verdict::Je
                || !header.solution.expectation.permits(&case.name, case.verdict);
            case.unexpected =
                Some(case.index) == self.culprit || (case.verdict.is_failure() && is_forbidden);
        }
        let Some(score) = conclusion.score else { return };
        let unexpected: HashSet<_> = self
            .cases
            .iter()
            .filter(|case| case.unexpected)
            .map(|case| case.name.as_str())
            .collect();
        let is_unexpected = |name: &str| {
            let mut cases = header
                .problem
                .groups
                .iter()
                .filter(|_| !unexpected.is_empty())
                .flat_map(|all| all.cases_of(name));
            matches!(&conclusion.objection, Some(Objection::GroupScore { group, .. }) if group == name)
                || cases.any(|case| unexpected.contains(case))
        };
        self.score = Some(score.points);
        self.max_score = score.max;
        for group in score.groups {
            let result = GroupResult {
                unexpected: is_unexpected(&group.name),
                name: group.name,
                verdict: group.verdict,
                score: group.points,
                max_score: group.max,
            };
            self.groups.push(result);
        }
    }
}

impl CaseResult {
    pub fn new(index: usize, name: String, outcome: CaseOutcome) -> Self {
        let usage = outcome.usage.unwrap_or_default();
        Self {
            name,
            index,
            verdict: outcome.verdict,
            ran: outcome.usage.is_some(),
            cpu_ms: milliseconds(usage.cpu),
            wall_ms: milliseconds(usage.wall),
            memory_kib: usage.memory / 1024,
            cached: outcome.is_cached,
            message: wording::case_message(&outcome),
            difference: wording::difference(&outcome).map(Into::into),
            borderline: outcome.is_borderline,
            warm: outcome.is_warm,
            stopped: matches!(outcome.reason.as_deref(), Some(Reason::Breach(breach)) if breach.cut_its_time_short()),
            unexpected: false,
            notes: outcome.notes.iter().map(wording::note).collect(),
            credit: outcome.credit,
            parts: outcome.parts,
            detail: outcome.explanation.map(|explanation| Box::new(detail(*explanation))),
        }
    }
}

fn detail(explanation: Explanation) -> Detail {
    let carried_over = explanation
        .subtest
        .as_ref()
        .filter(|subtest| subtest.passes_alone)
        .map(|subtest| model::Hint::PassesAlone(subtest.number));
    Detail {
        subtest: explanation.subtest.map(|test| Subtest {
            number: test.number,
            count: test.count,
            line: test.line,
            input: Some(test.input),
            answer: test.answer,
            output: test.output,
        }),
        input: explanation.input,
        output: explanation.output,
        diff: explanation.diff,
        transcript: explanation.transcript.as_ref().map(wording::transcript),
        stderr: explanation.stderr,
        crash: explanation.crash,
        hints: explanation.hints.iter().chain(&carried_over).map(wording::hint).collect(),
        rerun: None,
        output_file: explanation.output_file,
    }
}

impl Finding {
    pub fn new(finding: &model::Finding, mode: Mode) -> Self {
        Self {
            problem: finding.problem.clone(),
            severity: finding.severity(mode),
            file: finding.file.clone(),
            message: wording::finding(finding),
            proposed_time_limit_ms: None,
            private_case: match &finding.kind {
                FindingKind::InvalidInput { case, .. }
                | FindingKind::InvalidAnswer { case, .. }
                | FindingKind::CannotValidate { case, .. }
                | FindingKind::SelfTestFailed { name: case, .. }
                    if is_private(case) =>
                {
                    Some(case.clone())
                }
                _ => None,
            },
        }
    }
}
