//! Results, as `--json` prints them and `judge report` reads them back.
//!
//! Stored documents must keep loading: a new field needs `#[serde(default)]`, and a place in
//! docs/result.schema.json. That holds for the model's types that are named here, too.

use judge_core::error::exit;
use judge_core::model::{Abort, Crash, Credit, DiffLine, Fault, Mode, Severity, Verdict, words};
use judge_sandbox::Protection;
use serde::{Deserialize, Serialize};

use crate::wording;

/// The fields that it does not write itself are those that every outcome is published with.

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    #[serde(skip_serializing)]
    pub ok: bool,
    pub sandbox: Protection,
    #[serde(default, skip_serializing)]
    pub command: Mode,
    #[serde(default, skip_serializing)]
    pub exit_code: u8,
    /// Why the command could not finish.
    #[serde(default, skip_serializing)]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardResult>,
    #[serde(skip)]
    pub is_error_private: bool,
    pub results: Vec<SolutionResult>,
    /// The same solutions on the unconfirmed cases. These count for nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unconfirmed: Vec<SolutionResult>,
    #[serde(default)]
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShardResult {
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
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
    /// The `index` of the case that `message` is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub culprit: Option<usize>,
    /// What the compiler warned of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warnings: Option<String>,
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: Option<f64>,
    /// Its score, or one of its cases, goes against the expectation.
    #[serde(default, skip_serializing_if = "is_false")]
    pub unexpected: bool,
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
    /// For an answer in parts, `message` without the number of the part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<Box<str>>,
    /// Whether the solution was run on it, now or when it was cached.
    #[serde(default)]
    pub ran: bool,
    /// Its place in the problem's order.
    #[serde(default)]
    pub index: usize,
    /// Close enough to a limit that another run might differ.
    #[serde(default)]
    pub borderline: bool,
    /// The solution was forked from a started interpreter.
    #[serde(default, skip_serializing_if = "is_false")]
    pub warm: bool,
    /// It was killed for its time, and would have taken longer than `cpu_ms`.
    #[serde(default, skip_serializing_if = "is_false")]
    pub stopped: bool,
    /// Its verdict goes against the expectation.
    #[serde(default, skip_serializing_if = "is_false")]
    pub unexpected: bool,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<Crash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtest: Option<Subtest>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_file: Option<String>,
}

/// The one of an input's tests that fails.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subtest {
    pub number: usize,
    pub count: usize,
    /// Where it starts in the input.
    pub line: usize,
    /// Left out for a private input.
    pub input: Option<String>,
    pub answer: Option<String>,
    pub output: Option<String>,
}

/// Something about a problem itself, and not about one solution's run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Finding {
    pub problem: String,
    pub severity: Severity,
    pub file: Option<String>,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposed_time_limit_ms: Option<u64>,
    /// The private case whose input `message` may quote.
    #[serde(skip)]
    pub private_case: Option<String>,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

impl SolutionResult {
    pub fn without_cases(&self) -> Self {
        Self {
            problem: self.problem.clone(),
            solution: self.solution.clone(),
            expected: self.expected.clone(),
            message: self.message.clone(),
            expectation: self.expectation.clone(),
            language: self.language.clone(),
            groups: self.groups.clone(),
            warnings: self.warnings.clone(),
            cases: Vec::new(),
            ..*self
        }
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict.is_failure())
    }

    pub fn slowest(&self) -> Option<&CaseResult> {
        self.cases.iter().filter(|case| case.ran).max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
    }

    pub fn heaviest(&self) -> Option<&CaseResult> {
        self.cases.iter().filter(|case| case.ran).max_by_key(|case| case.memory_kib)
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
    pub fn new(command: Mode) -> Self {
        Self { command, ..Self::default() }
    }

    /// Fills in what a document that an earlier version stored did not say.
    pub fn upgrade(&mut self) {
        if !self.ok && self.exit_code == exit::OK {
            self.exit_code = exit::FAILED;
        }
        for case in self.results.iter_mut().flat_map(|result| &mut result.cases) {
            case.ran |= case.wall_ms > 0.0;
        }
        for result in self.results.iter_mut().filter(|result| !result.ok) {
            for case in result.cases.iter_mut().filter(|case| case.verdict.is_failure()) {
                case.unexpected |= !result.expected.contains(&case.verdict)
                    && result.score.is_none()
                    || Some(case.index) == result.culprit;
            }
        }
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
        // A shard may have nothing to do; the merged report is held to this.
        let is_idle = self.shard.is_none()
            && self.unconfirmed.is_empty()
            && self.results.iter().all(|result| result.verdict == Verdict::Skipped);
        self.exit_code = if self.results.iter().any(broken) || found(Severity::JudgeError) {
            exit::JUDGE_ERROR
        } else if is_idle {
            self.error = Some("nothing could be judged".into());
            exit::USAGE
        } else if self.results.iter().any(|result| self.fails_on(result)) || found(Severity::Error)
        {
            exit::FAILED
        } else {
            exit::OK
        };
        self.ok = self.exit_code == exit::OK;
    }

    /// Records that the command could not finish.
    pub fn fail(&mut self, abort: &Abort) {
        let (exit_code, error) = match abort {
            Abort::Cancelled => (exit::INTERRUPTED, "interrupted".into()),
            Abort::Fault(fault) => (fault.kind().exit_code(), wording::fault(fault)),
        };
        self.ok = false;
        self.exit_code = exit_code;
        self.error = Some(error);
        self.is_error_private =
            matches!(abort, Abort::Fault(fault) if matches!(**fault, Fault::Private(_)));
    }

    /// The results, a slice for each problem.
    pub fn by_problem(&self) -> impl Iterator<Item = &[SolutionResult]> {
        self.results.chunk_by(|a, b| a.problem == b.problem)
    }
}
