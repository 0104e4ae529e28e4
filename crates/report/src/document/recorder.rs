//! Hears a run's events, writes them into its report, and shows them as they come.

use judge_core::model::{self, Attempt, FindingKind, Mode, Severity};
use judge_engine::run::{Event, Header, Sink, Work};

use super::events::Events;
use super::merge;
use super::rerun::Rerun;
use super::results::{CaseResult, Finding, Report, ShardResult, SolutionResult};
use crate::terminal::live::Terminal;
use crate::wording::is_log_public;

pub struct Recorder {
    pub report: Report,
    terminal: Option<Terminal>,
    events: Option<Events>,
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
            events: None,
            rerun,
            current: None,
            has_every_case: true,
        }
    }

    /// Also streams the run as JSON lines.
    pub fn with_events(self, events: Option<Events>) -> Self {
        Self { events, ..self }
    }

    fn show_finding(&mut self, finding: &Finding) {
        self.events.iter().for_each(|events| events.finding(finding));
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
                self.events.iter().for_each(|events| events.planned(cases));
                self.show(|terminal| terminal.planned(cases));
            }
            Event::Progress(verdict) => {
                self.events.iter().for_each(|events| events.progress(verdict));
                self.show(|terminal| terminal.progress(verdict));
            }
            Event::Finding(finding) => self.finding(&finding),
            Event::Begin(header) => {
                let result = SolutionResult::begun(&header);
                self.events.iter().for_each(|events| events.begin(&result));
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
                self.events.iter().for_each(|events| events.case(result, &case));
                result.cases.push(case);
            }
            Event::End(conclusion) => {
                let Some((header, mut result)) = self.current.take() else { return };
                result.conclude(&header, conclusion);
                self.events.iter().for_each(|events| events.end(&result));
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
