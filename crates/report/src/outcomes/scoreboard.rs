//! The people × problems table of `grade`, for a terminal, a page, a spreadsheet and as JSON.

use std::collections::HashMap;

use judge_core::error::{Error, Result, exit};
use judge_core::files::visible::{block, line};
use judge_core::model::{Verdict, words};
use judge_packages::HandedIn;
use maud::html;
use serde::Serialize;

use crate::document::results::{Finding, Report, SolutionResult};
use crate::files::html::{document, table_of};
use crate::publish::Outcome;
use crate::terminal::console::{Paint, Verbosity};
use crate::terminal::explain;
use crate::terminal::matrix::{Cell, Matrix};
use crate::terminal::tone::Tone;
use crate::wording::summary;

#[derive(Serialize)]
pub struct Scoreboard {
    problems: Vec<String>,
    /// The best first.
    people: Vec<Standing>,
    results: Vec<SolutionResult>,
    findings: Vec<Finding>,
    #[serde(skip)]
    exit_code: u8,
}

#[derive(Serialize)]
struct Standing {
    name: String,
    solved: usize,
    /// The sum over the scored problems, if there are any.
    score: Option<f64>,
    /// One for each problem.
    problems: Vec<Mark>,
    /// The person's files that are a solution to no problem.
    ungraded: Vec<String>,
}

#[derive(Default, Serialize)]
struct Mark {
    problem: String,
    /// `judged`, or why not.
    state: &'static str,
    solution: Option<String>,
    verdict: Option<Verdict>,
    score: Option<f64>,
    message: Option<String>,
    /// How many cases it passed, and how many the problem has.
    passed: usize,
    cases: usize,
}

impl Mark {
    fn of(
        problem: &str,
        handed_in: &HandedIn,
        results: &HashMap<(&str, &str), &SolutionResult>,
    ) -> Self {
        let (state, message) = match handed_in {
            HandedIn::Missing => ("missing", None),
            HandedIn::Ambiguous(files) => {
                ("ambiguous", Some(format!("it could be any of {}", words::some_of(files))))
            }
            HandedIn::Link(file) => {
                ("unusable", Some(format!("{file} is a link to no file in the person's folder")))
            }
            HandedIn::Unusable(file, why) => ("unusable", Some(format!("{file}: {why}"))),
            HandedIn::Solution(solution) => match results.get(&(problem, &solution.name)) {
                Some(result) => return Self::judged(result),
                None => ("unjudged", None),
            },
        };
        Self { problem: problem.into(), state, message, ..Self::default() }
    }

    fn judged(result: &SolutionResult) -> Self {
        let case = summary::culprit(result)
            .map(|case| format!("{} on {}: {}", case.verdict, case.name, explain::plain(case)));
        Self {
            problem: result.problem.clone(),
            state: "judged",
            solution: Some(result.solution.clone()),
            verdict: Some(result.verdict),
            score: result.score,
            message: case.or(result.message.clone()),
            passed: result.cases.iter().filter(|case| case.verdict == Verdict::Ac).count(),
            cases: result.cases.len(),
        }
    }

    fn text(&self) -> String {
        match (self.verdict, self.score) {
            (None, _) => self.state.into(),
            (Some(Verdict::Ce), _) => Verdict::Ce.to_string(),
            (_, Some(score)) => words::points(score),
            (Some(verdict), None) => verdict.to_string(),
        }
    }

    /// Such as `7 of 8`, which no spreadsheet takes for a date.
    fn tally(&self) -> String {
        if self.cases == 0 { String::new() } else { format!("{} of {}", self.passed, self.cases) }
    }

    /// Whether whoever grades has to look at it.
    fn needs_attention(&self) -> bool {
        self.verdict.map_or(self.state != "missing", |verdict| {
            matches!(verdict, Verdict::Ce | Verdict::Je | Verdict::Skipped | Verdict::Unchecked)
        })
    }
}

impl Scoreboard {
    /// `people` has each one's name, what they handed in for each of `problems`, and their other files.
    pub fn new(
        problems: Vec<String>,
        people: &[(String, Vec<HandedIn>, Vec<String>)],
        report: Report,
    ) -> Self {
        let results = report
            .results
            .iter()
            .map(|result| ((result.problem.as_str(), result.solution.as_str()), result))
            .collect();
        let is_scored = report.results.iter().any(|result| result.score.is_some());
        let standing = |(name, handed_in, ungraded): &(String, Vec<HandedIn>, Vec<String>)| {
            let marks: Vec<_> = problems
                .iter()
                .zip(handed_in)
                .map(|(problem, file)| Mark::of(problem, file, &results))
                .collect();
            Standing {
                name: name.clone(),
                solved: marks.iter().filter(|mark| mark.verdict == Some(Verdict::Ac)).count(),
                score: is_scored.then(|| {
                    marks.iter().filter_map(|mark| mark.score).fold(0.0, |sum, score| sum + score)
                }),
                problems: marks,
                ungraded: ungraded.clone(),
            }
        };
        let mut people: Vec<_> = people.iter().map(standing).collect();
        people.sort_by(|a, b| {
            b.score.unwrap_or(0.0).total_cmp(&a.score.unwrap_or(0.0)).then(b.solved.cmp(&a.solved))
        });
        // A wrong solution is no failure of the command, but one that could not be judged is.
        let is_unjudged = |result: &SolutionResult| {
            matches!(result.verdict, Verdict::Skipped | Verdict::Unchecked)
        };
        let exit_code = match report.exit_code {
            exit::JUDGE_ERROR => exit::JUDGE_ERROR,
            _ if report.results.iter().any(is_unjudged) => exit::FAILED,
            _ => exit::OK,
        };
        Self { problems, people, results: report.results, findings: report.findings, exit_code }
    }

    pub fn outcome(&self, verbosity: Verbosity) -> Outcome<'_, &Self> {
        let table = self.matrix(true).draw().join("\n").trim_matches('\n').to_owned();
        let explanations = self.explanations(verbosity == Verbosity::Verbose);
        let gap = (!explanations.is_empty()).then(String::new);
        Outcome::new(self)
            .exit_code(self.exit_code)
            .lines(Verbosity::Normal, [table].into_iter().chain(gap))
            .lines(Verbosity::Quiet, explanations)
            .file("csv", || self.csv())
            .file("html", || Ok(self.page().into_bytes()))
    }

    /// With `shows_tallies`, a solution that fails has the count of its passed cases beside it.
    fn matrix(&self, shows_tallies: bool) -> Matrix {
        let is_scored = self.people.iter().any(|person| person.score.is_some());
        let totals = ["solved"].into_iter().chain(is_scored.then_some("score")).map(String::from);
        let row = |person: &Standing| {
            let marks = person.problems.iter().map(|mark| Cell {
                text: if shows_tallies
                    && mark.passed < mark.cases
                    && mark.verdict != Some(Verdict::Ce)
                {
                    format!("{} {}/{}", mark.text(), mark.passed, mark.cases)
                } else {
                    mark.text()
                },
                tone: Tone::of(mark.verdict.unwrap_or_default(), mark.needs_attention()),
            });
            let totals =
                [person.solved.to_string()].into_iter().chain(person.score.map(words::points));
            (
                person.name.clone(),
                marks.chain(totals.map(|text| Cell { text, tone: Tone::Foreseen })).collect(),
            )
        };
        Matrix {
            columns: self.problems.iter().cloned().chain(totals).collect(),
            rows: self.people.iter().map(row).collect(),
        }
    }

    /// Each person's name, with each of their marks that has a message.
    fn messages(&self) -> impl Iterator<Item = (&str, &Mark, &str)> {
        self.people.iter().flat_map(|person| {
            person
                .problems
                .iter()
                .filter_map(|mark| Some((person.name.as_str(), mark, mark.message.as_deref()?)))
        })
    }

    /// What whoever grades has to look at, or with `explains_all` every failure.
    fn explanations(&self, explains_all: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for (name, mark, message) in
            self.messages().filter(|(_, mark, _)| explains_all || mark.needs_attention())
        {
            let first_error = message
                .lines()
                .find(|line| line.to_lowercase().contains("error"))
                .or(message.lines().next());
            let message =
                if explains_all { message } else { first_error.unwrap_or_default().trim() };
            lines.push(format!(
                "{} {}",
                Paint::BOLD.on(format!("{name}, {}:", mark.problem)),
                Paint::PLAIN.lines(message, "    ")
            ));
        }
        for person in self.people.iter().filter(|person| !person.ungraded.is_empty()) {
            lines.push(format!(
                "{} not graded: {}",
                Paint::BOLD.on(format!("{}:", person.name)),
                Paint::PLAIN.on(person.ungraded.join(", "))
            ));
        }
        lines
    }

    fn page(&self) -> String {
        let body = html! {
            h1 { "Scoreboard" }
            (table_of(&self.matrix(true), "Person"))
            @for person in self.people.iter().filter(|person| !person.ungraded.is_empty()) {
                p { (line(&person.name)) ": not graded: " (line(person.ungraded.join(", "))) }
            }
            @for (name, mark, message) in self.messages() {
                details { summary { (line(name)) ", " (line(&mark.problem)) ": " (mark.text()) } pre { (block(message)) } }
            }
        };
        document("scoreboard", body)
    }

    fn csv(&self) -> Result<Vec<u8>> {
        let Matrix { mut columns, rows } = self.matrix(false);
        columns.extend(self.problems.iter().map(|problem| format!("{problem} passed")));
        let write = || -> csv::Result<Vec<u8>> {
            let mut table = csv::Writer::from_writer(Vec::new());
            table.write_record(
                ["person".into()].into_iter().chain(columns.iter().map(|name| as_text(name))),
            )?;
            for ((name, cells), person) in rows.iter().zip(&self.people) {
                let texts = cells.iter().map(|cell| cell.text.clone());
                let tallies = person.problems.iter().map(Mark::tally);
                table.write_record([as_text(name)].into_iter().chain(texts).chain(tallies))?;
            }
            Ok(table.into_inner().map_err(csv::IntoInnerError::into_error)?)
        };
        write().map_err(|error| Error::judge("cannot write CSV").caused_by(error))
    }
}

/// A spreadsheet runs what starts as a formula does, and drops a number's leading zeros.
fn as_text(name: &str) -> String {
    let name = line(name);
    let is_padded_number =
        name.len() > 1 && name.starts_with('0') && name.bytes().all(|byte| byte.is_ascii_digit());
    if name.trim_start().starts_with(['=', '+', '-', '@']) || is_padded_number {
        format!("'{name}")
    } else {
        name
    }
}
