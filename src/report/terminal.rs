//! The report that people watch.
//!
//! A problem with one solution gets a row for each case, as they finish. One with several, and any
//! in `check`, gets a line for each solution.

use std::collections::HashSet;

use super::{Console, Paint, explain, grid, pad, summary};
use crate::model::naming::is_private;
use crate::model::{CaseResult, Finding, Mode, Report, Severity, SolutionResult, Verdict, words};
use crate::run::{Event, Sink};

/// Rows in a run of passing cases before the rest are folded.
const PASSES_SHOWN: usize = 16;
/// Failures of one solution that get their evidence, and that get a row at all.
const FAILURES_EXPLAINED: usize = 3;
const FAILURES_SHOWN: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

pub struct Terminal {
    console: Console,
    mode: Mode,
    verbosity: Verbosity,
    failures_so_far: usize,
    /// Printed before the next row; under `--quiet` there may be none.
    heading: Option<String>,
    rivals: usize,
    /// The finished solutions of a problem that is shown by solution.
    finished: Vec<SolutionResult>,
    rows: Rows,
    noted: HashSet<String>,
}

#[derive(Default)]
struct Rows {
    name_width: usize,
    /// The verdict of the last row, and how many rows in a row have had it.
    streak: (Verdict, usize),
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
            rivals: 0,
            finished: Vec::new(),
            rows: Rows::default(),
            noted: HashSet::new(),
        }
    }

    fn is_by_case(&self) -> bool {
        self.mode == Mode::Run && self.rivals == 1
    }

    fn say(&mut self, lines: impl IntoIterator<Item = String>) {
        let lines: Vec<_> = lines.into_iter().collect();
        if !lines.is_empty() {
            self.console
                .say(self.heading.take().into_iter().chain(lines).collect::<Vec<_>>().join("\n"));
        }
    }

    fn begin(&mut self, result: &SolutionResult, rivals: usize, name_width: usize) {
        (self.rivals, self.rows) =
            (rivals, Rows { name_width: name_width.min(40), ..Rows::default() });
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

    fn case(&mut self, case: &CaseResult) {
        let (is_verbose, is_failure) =
            (self.verbosity == Verbosity::Verbose, case.verdict.is_failure());
        if self.verbosity == Verbosity::Quiet && !is_failure {
            return;
        }
        if self.rows.streak.0 != case.verdict {
            self.unfold();
            self.rows.streak = (case.verdict, 0);
        }
        let rows = &mut self.rows;
        rows.streak.1 += 1;
        rows.failures += usize::from(is_failure);
        rows.unchecked += usize::from(case.verdict == Verdict::Unchecked);
        let is_folded = match case.verdict {
            _ if is_failure => rows.failures > FAILURES_SHOWN,
            Verdict::Skipped => rows.streak.1 > 2,
            _ => rows.streak.1 > PASSES_SHOWN && !case.borderline,
        };
        if is_folded && !is_verbose {
            rows.folded += 1;
            return;
        }
        let in_full = is_verbose
            || if is_failure {
                rows.failures <= FAILURES_EXPLAINED
            } else {
                rows.unchecked <= PASSES_SHOWN
            };
        let mut lines = vec![row(case, rows.name_width)];
        match &case.detail {
            Some(detail) if case.verdict == Verdict::Ac => {
                let only_stderr = crate::model::Detail {
                    stderr: detail.stderr.clone().filter(|_| is_verbose),
                    ..Default::default()
                };
                lines.extend(explain(
                    &CaseResult { detail: Some(only_stderr.into()), ..CaseResult::default() },
                    true,
                ));
            }
            _ => lines.extend(explain(case, in_full)),
        }
        self.unfold();
        self.say(lines);
    }

    fn unfold(&mut self) {
        let (verdict, folded) = (self.rows.streak.0, std::mem::take(&mut self.rows.folded));
        let more = Paint::DIM.on(format!("… {}", words::count(folded, "more case")));
        self.say(
            (folded > 0).then(|| {
                format!("  {} {more}", Paint::verdict(verdict).on(pad(verdict.name(), 3)))
            }),
        );
    }

    /// Each kind of note once, with the first case that has it.
    fn notes(&mut self, result: &SolutionResult) -> Vec<String> {
        let notes =
            result.cases.iter().flat_map(|case| case.notes.iter().map(move |note| (case, note)));
        let new = notes.filter(|(_, note)| {
            self.noted.insert(format!(
                "{} {}",
                result.problem,
                note.split([':', '(']).next().unwrap_or(note)
            ))
        });
        let lines = new.map(|(case, note)| {
            format!(
                "  {} {}",
                Paint::CALM.on("note:"),
                Paint::PLAIN.on(format!("{}: {note}", case.name))
            )
        });
        lines.filter(|_| self.verbosity > Verbosity::Quiet).collect()
    }

    fn end_by_case(&mut self, result: &SolutionResult) {
        self.unfold();
        if self.verbosity == Verbosity::Quiet && !result.verdict.is_failure() {
            return;
        }
        let mut lines = self.notes(result);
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
            lines.push(format!(
                "  {verdict}  {}  {}",
                Paint::BOLD.on(summary::tally(result)),
                Paint::DIM.on(aside)
            ));
        }
        self.say(lines);
    }

    fn end_by_solution(&mut self, result: &SolutionResult) {
        self.finished.push(result.clone());
        let has_grid = self.verbosity == Verbosity::Verbose
            || (self.mode == Mode::Run && self.verbosity == Verbosity::Normal);
        let is_last = self.finished.len() == self.rivals;
        if !has_grid {
            self.solution(result);
        }
        if is_last {
            let results = std::mem::take(&mut self.finished);
            if has_grid {
                self.say(grid::draw(&results, self.verbosity == Verbosity::Verbose));
                results.iter().for_each(|result| self.solution(result));
            }
        }
    }

    fn solution(&mut self, result: &SolutionResult) {
        if self.verbosity == Verbosity::Quiet && result.ok {
            return;
        }
        let standing = summary::standing(result);
        let paint = if !result.ok {
            Paint::BAD
        } else if result.verdict == Verdict::Skipped {
            Paint::DIM
        } else {
            Paint::GOOD
        };
        let expected = if result.expectation == "AC" {
            String::new()
        } else {
            format!("; expected {}", result.expectation)
        };
        let slowest = result
            .slowest()
            .map(|case| format!(", slowest {}", words::time(case.cpu_ms)))
            .unwrap_or_default();
        let aside = match &result.message {
            Some(why) if result.verdict == Verdict::Skipped => why.clone(),
            _ if result.cases.is_empty() => expected.trim_start_matches("; ").into(),
            _ => format!("{}{slowest}{expected}", summary::tally(result)),
        };
        let verdict = Paint::verdict(result.verdict).on(pad(result.verdict.name(), 3));
        let mut lines = vec![format!(
            "  {} {verdict} {}  {}",
            paint.bold().on(pad(standing, 4)),
            Paint::PLAIN.on(&result.solution),
            Paint::DIM.on(aside)
        )];
        lines.extend(groups(result).map(|line| format!("       {line}")));
        if let Some(why) = result.message.as_ref().filter(|_| !result.ok) {
            lines.push(format!("       {}", Paint::PLAIN.lines(why, "       ")));
        }
        let absent: Vec<_> = result
            .cases
            .iter()
            .filter(|case| is_private(&case.name) && case.verdict == Verdict::Skipped)
            .map(|case| &case.name)
            .collect();
        lines.extend(
            (!absent.is_empty())
                .then(|| Paint::DIM.on(format!("       SKIPPED {}", words::some_of(&absent)))),
        );
        if let Some(case) =
            summary::culprit(result).filter(|_| !result.ok || self.mode == Mode::Run)
        {
            let in_full = !result.ok || self.verbosity == Verbosity::Verbose;
            lines.extend(
                [row(case, 0)]
                    .into_iter()
                    .chain(explain(case, in_full))
                    .map(|line| format!("     {line}")),
            );
        }
        lines.extend(self.notes(result));
        self.say(lines);
    }

    fn finding(&mut self, finding: &Finding) {
        if self.verbosity > Verbosity::Quiet || finding.severity <= Severity::Warning {
            let label = Paint::severity(finding.severity)
                .bold()
                .on(format!("{}:", finding.severity.label()));
            self.console.say(format!(
                "{label} {}: {}",
                Paint::BOLD.on(&finding.problem),
                Paint::PLAIN.lines(&finding.message, "    ")
            ));
        }
    }

    fn finish(&mut self, report: &Report) {
        self.console.end_progress();
        let is_worth_saying = self.mode == Mode::Check
            || report.results.len() > 1
            || self.verbosity == Verbosity::Quiet;
        if report.error.is_none() && is_worth_saying {
            self.console.say(
                if report.ok { Paint::GOOD } else { Paint::BAD }
                    .bold()
                    .on(summary::headline(report)),
            );
        }
    }
}

impl Sink for Terminal {
    fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Working(status) => self.console.set_status(status),
            Event::Planned { cases } => self.console.set_total(cases),
            Event::Progress(verdict) => {
                self.failures_so_far += usize::from(verdict.is_failure());
                self.console.advance();
                self.console.set_status(if self.failures_so_far > 0 {
                    format!("{} failed", self.failures_so_far)
                } else {
                    String::new()
                });
            }
            Event::Finding(finding) => self.finding(finding),
            Event::Begin { result, rivals, name_width } => self.begin(result, rivals, name_width),
            Event::Case(case) if self.is_by_case() => self.case(case),
            Event::Case(_) => {}
            Event::End(result) if self.is_by_case() => self.end_by_case(result),
            Event::End(result) => self.end_by_solution(result),
            Event::Finished(report) => self.finish(report),
        }
    }
}

pub fn row(case: &CaseResult, name_width: usize) -> String {
    let [time, memory] = summary::usage(case);
    let usage = if case.ran() { format!("{time:>8} {memory:>9}  ") } else { String::new() };
    let paint = if case.verdict.is_failure() {
        Paint::PLAIN
    } else if case.borderline {
        Paint::WARY
    } else {
        Paint::DIM
    };
    let verdict = Paint::verdict(case.verdict).bold().on(pad(case.verdict.name(), 3));
    format!(
        "  {verdict} {} {}{}",
        Paint::PLAIN.on(pad(&case.name, name_width)),
        Paint::DIM.on(usage),
        paint.on(summary::remark(case))
    )
}

fn groups(result: &SolutionResult) -> impl Iterator<Item = String> {
    let width = result.groups.iter().map(|group| group.name.len()).max().unwrap_or(0);
    result.groups.iter().map(move |group| {
        let verdict = Paint::verdict(group.verdict).on(pad(group.verdict.name(), 3));
        format!(
            "  {} {}  {verdict} {}",
            Paint::DIM.on("group"),
            Paint::PLAIN.on(pad(&group.name, width)),
            group.score_text()
        )
    })
}
