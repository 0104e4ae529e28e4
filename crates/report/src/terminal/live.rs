//! The report that people watch.
//!
//! A problem with one solution gets a row for each case, as they finish. One with several, and any
//! in `check`, gets a line for each solution.

use std::collections::HashSet;

use judge_core::model::naming::is_private;
use judge_core::model::{Mode, Severity, Verdict, words};

use super::console::{Console, Paint, Verbosity, label, pad};
use super::explain::{self, Evidence, explain, row};
use super::lines::{failure_list, groups, standing_line};
use super::matrix::Matrix;
use super::{grid, totals};
use crate::document::results::{CaseResult, Finding, Report, SolutionResult};
use crate::wording::summary;

/// Rows in a run of passing cases before the rest are folded.
const ACCEPTED_SHOWN: usize = 16;
/// Failures of one solution that get their evidence, and that get a row at all.
const FAILURES_EXPLAINED: usize = 3;
const FAILURES_SHOWN: usize = 20;

pub struct Terminal {
    console: Console,
    mode: Mode,
    verbosity: Verbosity,
    failures_so_far: usize,
    /// Printed before the next row; under `--quiet` there may be none.
    heading: Option<String>,
    solutions_of_problem: usize,
    /// The finished solutions of a problem that is shown by solution.
    finished: Vec<SolutionResult>,
    rows: Rows,
    /// The problems and notes that have been shown.
    noted: HashSet<(String, String)>,
}

#[derive(Default)]
struct Rows {
    name_width: usize,
    last_verdict: Verdict,
    /// How many rows in a row have had it.
    streak: usize,
    folded: usize,
    failures: usize,
    unchecked: usize,
}

impl Terminal {
    pub fn new(mode: Mode, verbosity: Verbosity) -> Self {
        let console = if verbosity == Verbosity::Quiet {
            Console::default()
        } else {
            Console::with_progress()
        };
        Self {
            console,
            mode,
            verbosity,
            failures_so_far: 0,
            heading: None,
            solutions_of_problem: 0,
            finished: Vec::new(),
            rows: Rows::default(),
            noted: HashSet::new(),
        }
    }

    /// What it would print for `report`.
    pub(crate) fn render(report: &Report, verbosity: Verbosity) -> String {
        let mut terminal = Self::new(report.command, Verbosity::Quiet);
        terminal.console = Console::keeping();
        terminal.verbosity = verbosity;
        terminal.replay(report);
        terminal.console.kept()
    }

    fn is_by_case(&self) -> bool {
        self.mode == Mode::Run && self.solutions_of_problem == 1
    }

    fn say(&mut self, lines: impl IntoIterator<Item = String>) {
        let lines: Vec<_> = lines.into_iter().collect();
        if !lines.is_empty() {
            self.console
                .say(self.heading.take().into_iter().chain(lines).collect::<Vec<_>>().join("\n"));
        }
    }

    pub(crate) fn begin(
        &mut self,
        result: &SolutionResult,
        solutions_of_problem: usize,
        name_width: usize,
    ) {
        self.solutions_of_problem = solutions_of_problem;
        self.rows = Rows { name_width: name_width.min(40), ..Rows::default() };
        let problem = Paint::BOLD.on(&result.problem);
        if self.is_by_case() {
            self.heading = Some(format!(
                "{problem}  {}  {}",
                Paint::PLAIN.on(&result.solution),
                Paint::DIM.on(summary::limits(result))
            ));
        } else if self.finished.is_empty() {
            let unscaled = words::time(result.time_limit_ms / result.time_factor.max(0.01));
            self.heading = Some(format!(
                "{problem}  {}",
                Paint::DIM.on(format!("{unscaled}, {}", words::memory(result.memory_limit_kib)))
            ));
        }
    }

    pub(crate) fn case(&mut self, case: &CaseResult) {
        let is_verbose = self.verbosity == Verbosity::Verbose;
        let is_failure = case.verdict.is_failure();
        if !self.is_by_case() || (self.verbosity == Verbosity::Quiet && !is_failure) {
            return;
        }
        if self.rows.last_verdict != case.verdict {
            self.unfold();
            self.rows.last_verdict = case.verdict;
            self.rows.streak = 0;
        }
        let rows = &mut self.rows;
        rows.streak += 1;
        rows.failures += usize::from(is_failure);
        rows.unchecked += usize::from(case.verdict == Verdict::Unchecked);
        let is_folded = match case.verdict {
            _ if is_failure => rows.failures > FAILURES_SHOWN,
            Verdict::Skipped => rows.streak > 2,
            _ => rows.streak > ACCEPTED_SHOWN && !case.borderline,
        };
        if is_folded && !is_verbose {
            rows.folded += 1;
            return;
        }
        let is_early = if is_failure {
            rows.failures <= FAILURES_EXPLAINED
        } else {
            rows.unchecked <= ACCEPTED_SHOWN
        };
        let mut lines = vec![row(case, rows.name_width)];
        match &case.detail {
            Some(detail) if case.verdict == Verdict::Ac && is_verbose => {
                lines.extend(explain::stderr(detail))
            }
            Some(_) if case.verdict == Verdict::Ac => {}
            _ if is_verbose || is_early => lines.extend(explain(case, Evidence::Shown)),
            _ => lines.extend(explain(case, Evidence::Omitted)),
        }
        self.unfold();
        self.say(lines);
    }

    fn unfold(&mut self) {
        let folded = std::mem::take(&mut self.rows.folded);
        if folded > 0 {
            let verdict = self.rows.last_verdict;
            let more = Paint::DIM.on(format!("… {}", words::count(folded, "more case")));
            self.say([format!("  {} {more}", Paint::verdict(verdict).on(pad(verdict.name(), 3)))]);
        }
    }

    fn warnings(&self, result: &SolutionResult, has_failed: bool) -> Vec<String> {
        match &result.warnings {
            Some(warnings) if has_failed || self.verbosity == Verbosity::Verbose => {
                explain::warnings(warnings).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Each of a problem's notes once, with the first case that has it.
    fn notes(&mut self, result: &SolutionResult) -> Vec<String> {
        let mut lines = Vec::new();
        if self.verbosity == Verbosity::Quiet {
            return lines;
        }
        for case in &result.cases {
            for note in &case.notes {
                if self.is_news(result, note) {
                    let text = Paint::PLAIN.on(format!("{}: {note}", case.name));
                    lines.push(format!("  {} {text}", Paint::CALM.on("note:")));
                }
            }
        }
        lines
    }

    fn end_by_case(&mut self, result: &SolutionResult) {
        self.unfold();
        if self.verbosity == Verbosity::Quiet && !result.verdict.is_failure() {
            return;
        }
        let mut lines = self.warnings(result, result.verdict.is_failure());
        lines.extend(self.notes(result));
        lines.extend(groups(result));
        if self.rows.failures > FAILURES_EXPLAINED {
            // By now the first explanation has scrolled away.
            let hints = result
                .first_failure()
                .and_then(|case| case.detail.as_ref())
                .into_iter()
                .flat_map(|detail| &detail.hints);
            lines
                .extend(hints.map(|hint| format!("  {}", Paint::CALM.on(format!("hint: {hint}")))));
        }
        let verdict = Paint::verdict(result.verdict).bold().on(result.verdict);
        if result.cases.is_empty() {
            lines.push(format!(
                "  {verdict} {}",
                Paint::PLAIN.lines(result.message.as_deref().unwrap_or_default(), "    ")
            ));
        } else {
            let expected = (result.expectation != "AC" && !result.expectation.is_empty())
                .then(|| format!("expected {}", result.expectation));
            let aside = summary::extremes(result)
                .into_iter()
                .chain(expected)
                .collect::<Vec<_>>()
                .join("; ");
            let tally = Paint::BOLD.on(summary::tally(result));
            lines.push(format!("  {verdict}  {tally}  {}", Paint::DIM.on(aside)));
        }
        self.say(lines);
    }

    fn end_by_solution(&mut self, result: &SolutionResult) {
        let has_grid = self.verbosity == Verbosity::Verbose
            || (self.mode == Mode::Run && self.verbosity == Verbosity::Normal);
        // Only a grid needs the cases again.
        self.finished.push(if has_grid { result.clone() } else { result.without_cases() });
        if !has_grid {
            self.solution(result);
        }
        if self.finished.len() < self.solutions_of_problem {
            return;
        }
        let results = std::mem::take(&mut self.finished);
        if has_grid {
            self.say(grid::draw(&results, self.verbosity == Verbosity::Verbose));
            results.iter().for_each(|result| self.solution(result));
        }
        if self.verbosity > Verbosity::Quiet {
            self.say(Matrix::of(&results).iter().flat_map(Matrix::draw));
        }
    }

    fn solution(&mut self, result: &SolutionResult) {
        if self.verbosity == Verbosity::Quiet && result.ok {
            return;
        }
        let mut lines = vec![standing_line(result)];
        let culprit = summary::culprit(result).filter(|_| !result.ok || self.mode == Mode::Run);
        let cause =
            culprit.map_or(&result.message, |case| &case.message).as_deref().unwrap_or_default();
        if result.verdict == Verdict::Je && !self.is_news(result, cause) {
            lines.push(Paint::DIM.on("       for the same reason"));
            return self.say(lines);
        }
        if !result.ok
            && let Some(why) = &result.message
        {
            lines.push(format!("       {}", Paint::PLAIN.lines(why, "       ")));
        }
        let absent = result
            .cases
            .iter()
            .filter(|case| is_private(&case.name) && case.verdict == Verdict::Skipped);
        let absent = words::some_of(&Vec::from_iter(absent.map(|case| &case.name)));
        if !absent.is_empty() && self.is_news(result, &absent) {
            lines.push(Paint::DIM.on(format!("       SKIPPED {absent}")));
        }
        if let Some(case) = culprit {
            let is_shown = !result.ok || self.verbosity == Verbosity::Verbose;
            let evidence = if is_shown { Evidence::Shown } else { Evidence::Omitted };
            let explained = [row(case, 0)].into_iter().chain(explain(case, evidence));
            lines.extend(explained.map(|line| format!("     {line}")));
        }
        lines.extend(self.warnings(result, !result.ok).iter().map(|line| format!("     {line}")));
        lines.extend(self.notes(result));
        self.say(lines);
    }

    fn unconfirmed(&mut self, result: &SolutionResult) {
        let heading = format!(
            "{}  {}  unconfirmed cases, which count for nothing",
            result.problem, result.solution
        );
        self.heading = Some(Paint::WARY.on(heading));
        let width = result.cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
        let mut failures = 0;
        for case in &result.cases {
            if case.verdict.is_failure() {
                failures += 1;
                let evidence = if failures <= FAILURES_EXPLAINED {
                    Evidence::Shown
                } else {
                    Evidence::Omitted
                };
                self.say([row(case, width)].into_iter().chain(explain(case, evidence)));
            } else if self.verbosity > Verbosity::Quiet {
                self.say([row(case, width)]);
            }
        }
        if failures > 0 {
            self.say([Paint::DIM.on("  if the statement allows such an input, `judge confirm` it; if not, `judge remove` it")]);
        }
    }

    /// Whether `text` is still to be said of the problem of `result`.
    fn is_news(&mut self, result: &SolutionResult, text: &str) -> bool {
        self.noted.insert((result.problem.clone(), text.into()))
    }

    pub(crate) fn finding(&mut self, finding: &Finding) {
        if self.verbosity > Verbosity::Quiet || finding.severity <= Severity::Warning {
            let label = Paint::severity(finding.severity)
                .bold()
                .on(format!("{}:", label(finding.severity)));
            self.console.say(format!(
                "{label} {}: {}",
                Paint::BOLD.on(&finding.problem),
                Paint::PLAIN.lines(&finding.message, "    ")
            ));
        }
    }

    pub(crate) fn finish(&mut self, report: &Report) {
        self.console.end_progress();
        report.unconfirmed.iter().for_each(|result| self.unconfirmed(result));
        let is_worth_saying = self.mode == Mode::Check
            || report.results.len() > 1
            || self.verbosity == Verbosity::Quiet;
        if report.error.is_none() && is_worth_saying {
            if self.verbosity > Verbosity::Quiet {
                self.heading = None;
                self.say(totals::draw(report));
            }
            let paint = if report.ok { Paint::GOOD } else { Paint::BAD };
            self.console.say(paint.bold().on(summary::headline(report)));
            if self.mode == Mode::Check || report.results.len() > 1 {
                self.heading = None;
                self.say(failure_list(report));
            }
        }
    }

    pub(crate) fn working(&self, status: &str) {
        self.console.set_status(status);
    }

    pub(crate) fn planned(&self, cases: usize) {
        self.console.set_total(cases);
    }

    pub(crate) fn progress(&mut self, verdict: Verdict) {
        self.failures_so_far += usize::from(verdict.is_failure());
        self.console.advance();
        match self.failures_so_far {
            0 => self.console.set_status(""),
            failures => self.console.set_status(format!("{failures} failed")),
        }
    }

    pub(crate) fn end(&mut self, result: &SolutionResult) {
        if self.is_by_case() { self.end_by_case(result) } else { self.end_by_solution(result) }
    }

    /// Shows a stored report, as if it were being judged.
    pub fn replay(&mut self, report: &Report) {
        for results in report.by_problem() {
            for result in results {
                let name_width =
                    result.cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
                self.begin(result, results.len(), name_width);
                for case in &result.cases {
                    self.case(case);
                }
                self.end(result);
            }
        }
        for finding in &report.findings {
            self.finding(finding);
        }
        self.finish(report);
    }
}
