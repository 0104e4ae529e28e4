//! What reporters hear.

use crate::model::{CaseResult, Finding, Report, SolutionResult, Verdict};

/// `Begin`, `Case` and `End` come in the report's order, whatever order the work was done in.
pub enum Event<'a> {
    /// Slow work that has no result of its own to show: a build, or generating cases.
    Working(&'a str),
    Planned {
        cases: usize,
    },
    /// A case is done, in any order.
    Progress(Verdict),
    Finding(&'a Finding),
    /// `result` has no cases and no verdict yet. `rivals` counts the problem's solutions, and
    /// `name_width` is that of its longest case name.
    Begin {
        result: &'a SolutionResult,
        rivals: usize,
        name_width: usize,
    },
    Case(&'a CaseResult),
    End(&'a SolutionResult),
    Finished(&'a Report),
}

pub trait Sink: Send {
    fn event(&mut self, event: Event<'_>);
}

/// Hears nothing.
impl Sink for () {
    fn event(&mut self, _: Event<'_>) {}
}

/// Sends the events of a stored report.
pub fn replay(report: &Report, sink: &mut dyn Sink) {
    for results in report.by_problem() {
        for result in results {
            let name_width =
                result.cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
            sink.event(Event::Begin { result, rivals: results.len(), name_width });
            result.cases.iter().for_each(|case| sink.event(Event::Case(case)));
            sink.event(Event::End(result));
        }
    }
    report.findings.iter().for_each(|finding| sink.event(Event::Finding(finding)));
    sink.event(Event::Finished(report));
}
