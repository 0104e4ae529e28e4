//! Hears a run's events, writes them into its report, and shows them as they come.

use judge_core::model::{self, Attempt, FindingKind, Mode, Severity};
use judge_engine::run::{Event, Header, Sink, Work};

use super::events::Streamed;
use super::merge;
use super::rerun::Rerun;
use super::results::{CaseResult, Finding, Report, ShardResult, SolutionResult};
use crate::publish::SCHEMA;
use crate::terminal::live::Terminal;
use crate::wording::is_log_public;

pub struct Recorder {
    pub report: Report,
    terminal: Option<Terminal>,
    streams_events: bool,
    rerun: Rerun,
    /// The solution that is being reported.
    current: Option<(Box<Header>, SolutionResult)>,
    has_every_case: bool,
}

impl Recorder {
    pub fn new(mode: Mode, terminal: Option<Terminal>, rerun: Rerun) -> Self {
        Self {
            report: Report::new(mode),
            terminal,
            streams_events: false,
            rerun,
            current: None,
            has_every_case: true,
        }
    }

    /// Also streams the run as JSON lines.
    pub fn stream_events(&mut self) {
        self.streams_events = true;
        Streamed::Start { schema: SCHEMA, command: self.report.command }.send();
    }

    fn stream<'a>(&self, event: impl FnOnce() -> Streamed<'a>) {
        if self.streams_events {
            event().send();
        }
    }

    fn show_finding(&mut self, finding: &Finding) {
        self.stream(|| Streamed::Finding { finding: finding.clone() });
        self.show(|terminal| terminal.finding(finding));
    }

    fn show(&mut self, show: impl FnOnce(&mut Terminal)) {
        if let Some(terminal) = &mut self.terminal {
            show(terminal);
        }
    }

    fn finding(&mut self, finding: &model::Finding) {
        self.has_every_case &= !matches!(finding.kind, FindingKind::Filtered);
        let is_for_check = matches!(finding.kind, FindingKind::NotJudged { .. });
        let mut finding = Finding::new(finding, self.report.command);
        if is_log_public() {
            finding.withhold_private_input();
        }
        // Someone who is running one solution need not hear of every helper.
        if is_for_check && self.report.command == Mode::Run && finding.severity == Severity::Note {
            return;
        }
        self.show_finding(&finding);
        self.report.findings.push(finding);
    }

    /// The whole report of a run that `ended` so.
    pub fn finish(mut self, ended: Attempt<()>) -> Report {
        let advice = merge::finish(&mut self.report, self.has_every_case);
        match ended {
            Ok(()) => advice.iter().for_each(|finding| self.show_finding(finding)),
            Err(abort) => self.report.fail(&abort),
        }
        if let Some(terminal) = &mut self.terminal {
            terminal.finish(&self.report);
        }
        self.report
    }
}

impl Sink for Recorder {
    fn event(&mut self, event: Event) {
        match event {
            Event::Working(work) => self.show(|terminal| terminal.working(&status(&work))),
            Event::Sharded { shard, plan } => {
                self.report.shard =
                    Some(ShardResult { index: shard.index + 1, count: shard.count, plan });
            }
            Event::Planned { cases } => {
                self.stream(|| Streamed::Plan { cases });
                self.show(|terminal| terminal.planned(cases));
            }
            Event::Progress(verdict) => {
                self.stream(|| Streamed::Progress { verdict });
                self.show(|terminal| terminal.progress(verdict));
            }
            Event::Finding(finding) => self.finding(&finding),
            Event::Begin(header) => {
                let result = SolutionResult::begun(&header);
                self.stream(|| Streamed::Solution {
                    problem: &result.problem,
                    solution: &result.solution,
                });
                self.show(|terminal| {
                    terminal.begin(&result, header.solutions_of_problem, header.name_width)
                });
                self.current = Some((header, result));
            }
            Event::Case { index, name, outcome } => {
                let Some((header, result)) = &mut self.current else { return };
                let mut case = CaseResult::new(index, name, outcome);
                if case.verdict.is_failure() {
                    case.detail.get_or_insert_default().rerun =
                        Some(self.rerun.command(header, &case.name));
                }
                if is_log_public() {
                    case.withhold_private_input();
                }
                if let Some(terminal) = &mut self.terminal {
                    terminal.case(&case);
                }
                if self.streams_events {
                    Streamed::Case {
                        problem: &result.problem,
                        solution: &result.solution,
                        case: case.clone(),
                    }
                    .send();
                }
                result.cases.push(case);
            }
            Event::End(conclusion) => {
                let Some((header, mut result)) = self.current.take() else { return };
                result.conclude(&header, conclusion);
                self.stream(|| Streamed::Result { result: result.without_cases() });
                self.show(|terminal| terminal.end(&result));
                self.report.results.push(result);
            }
        }
    }
}

fn status(work: &Work) -> String {
    match work {
        Work::Building(solution) => format!("building {solution}"),
        Work::BuildingTools => "building the jury's programs".into(),
        Work::MakingCases(problem) => format!("making the cases of {problem}"),
        Work::Validating(problem) => format!("validating the inputs of {problem}"),
        Work::DerivingTimeLimit(problem) => format!("deriving the time limit of {problem}"),
    }
}
