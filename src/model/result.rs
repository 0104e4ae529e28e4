//! Results, as `--json` prints them and `judge report` reads them back.
//!
//! Stored documents must keep loading: a new field needs `#[serde(default)]`, and a place in
//! docs/result.schema.json.

use serde::{Deserialize, Serialize};

use super::naming::is_private;
use super::{Credit, Verdict, words};
use crate::error::{Error, exit};

pub const SCHEMA: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub schema: u32,
    pub ok: bool,
    pub sandbox: Protection,
    #[serde(default)]
    pub command: Mode,
    #[serde(default)]
    pub exit_code: u8,
    /// Why the command could not finish.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub results: Vec<SolutionResult>,
    #[serde(default)]
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protection {
    #[default]
    Off,
    Partial,
    Full,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Run,
    Check,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// A digest of the work that was split, equal in shards that belong together.
    pub plan: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SolutionResult {
    pub problem: String,
    pub solution: String,
    pub verdict: Verdict,
    pub expected: Vec<Verdict>,
    /// Whether the expectation holds.
    pub ok: bool,
    pub score: Option<f64>,
    pub message: Option<String>,
    /// Its place in the unsharded run.
    #[serde(default)]
    pub index: usize,
    #[serde(default)]
    pub expectation: String,
    #[serde(default)]
    pub max_score: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// The problem's limit times `time_factor`.
    #[serde(default)]
    pub time_limit_ms: f64,
    #[serde(default)]
    pub time_factor: f64,
    #[serde(default)]
    pub memory_limit_kib: u64,
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub cached: bool,
    pub message: Option<String>,
    /// Its place in the problem's order.
    #[serde(default)]
    pub index: usize,
    /// Close enough to a limit that another run might differ.
    #[serde(default)]
    pub borderline: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Verdict>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

/// What explains a case. Every text is an excerpt with its control characters made visible.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<DiffLine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_file: Option<String>,
}

impl Detail {
    /// How much of the input is shown.
    pub const INPUT_LINES: usize = 8;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiffLine {
    pub change: Change,
    pub line: u64,
    pub spans: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Same,
    /// Only in the answer.
    Answer,
    /// Only in the output.
    Output,
    /// Lines were left out here.
    Gap,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Span {
    pub text: String,
    pub changed: bool,
}

/// Something about a problem itself, and not about one solution's run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Finding {
    pub problem: String,
    pub severity: Severity,
    pub file: Option<String>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// A checker, generator or validator failed.
    JudgeError,
    Error,
    Warning,
    Advice,
    Note,
}

impl Severity {
    pub fn fails(self) -> bool {
        self <= Self::Error
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::JudgeError => "JE",
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Advice => "advice",
            Self::Note => "note",
        }
    }
}

impl Finding {
    pub fn new(problem: &str, severity: Severity, message: impl Into<String>) -> Self {
        Self { problem: problem.into(), severity, file: None, message: message.into() }
    }

    pub fn on(self, file: String) -> Self {
        Self { file: Some(file), ..self }
    }
}

impl Change {
    pub fn sign(self) -> char {
        match self {
            Self::Same => ' ',
            Self::Answer => '-',
            Self::Output => '+',
            Self::Gap => '…',
        }
    }
}

impl CaseResult {
    pub fn unrun(verdict: Verdict, why: impl Into<String>) -> Self {
        Self { verdict, message: Some(why.into()), ..Self::default() }
    }

    pub fn ran(&self) -> bool {
        self.wall_ms > 0.0
    }
}

impl SolutionResult {
    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict.is_failure())
    }

    pub fn slowest(&self) -> Option<&CaseResult> {
        self.cases.iter().filter(|case| case.ran()).max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
    }

    pub fn heaviest(&self) -> Option<&CaseResult> {
        self.cases.iter().filter(|case| case.ran()).max_by_key(|case| case.memory_kib)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|case| case.verdict == verdict).count()
    }

    pub fn score_text(&self) -> Option<String> {
        self.score.map(|score| out_of(score, self.max_score))
    }
}

impl GroupResult {
    pub fn score_text(&self) -> String {
        out_of(self.score, self.max_score)
    }
}

fn out_of(score: f64, max: Option<f64>) -> String {
    let max = max.map(|max| format!("/{}", words::points(max)));
    words::points(score) + &max.unwrap_or_default()
}

impl Report {
    pub fn new(command: Mode, sandbox: Protection) -> Self {
        Self { schema: SCHEMA, command, sandbox, ..Self::default() }
    }

    /// Whether `result` makes this report's command fail.
    pub fn fails_on(&self, result: &SolutionResult) -> bool {
        match self.command {
            Mode::Run => result.verdict.is_failure(),
            Mode::Check => !result.ok,
        }
    }

    /// Sets `exit_code` and `ok` from the results and findings.
    pub fn conclude(&mut self) {
        let broken = |result: &SolutionResult| {
            result.verdict == Verdict::Je || result.count(Verdict::Je) > 0
        };
        let found = |severity| self.findings.iter().any(|finding| finding.severity == severity);
        let idle = self.results.iter().all(|result| result.verdict == Verdict::Skipped);
        self.exit_code = if self.results.iter().any(broken) || found(Severity::JudgeError) {
            exit::JUDGE_ERROR
        } else if self.results.iter().any(|result| self.fails_on(result)) || found(Severity::Error)
        {
            exit::FAILED
        } else if idle && self.command == Mode::Run && self.shard.is_none() {
            exit::USAGE
        } else {
            exit::OK
        };
        self.ok = self.exit_code == exit::OK;
    }

    /// Reports get uploaded, and an input under `private/` must not go with them.
    pub fn withhold_private_inputs(&mut self) {
        let cases = self.results.iter_mut().flat_map(|result| &mut result.cases);
        for detail in
            cases.filter(|case| is_private(&case.name)).filter_map(|case| case.detail.as_mut())
        {
            detail.input = None;
        }
    }

    /// Records that the command could not finish.
    pub fn fail(&mut self, error: &Error) {
        (self.ok, self.exit_code, self.error) =
            (false, error.kind.exit_code(), Some(error.to_string()));
    }

    /// The results, a slice for each problem.
    pub fn by_problem(&self) -> impl Iterator<Item = &[SolutionResult]> {
        self.results.chunk_by(|a, b| a.problem == b.problem)
    }
}
