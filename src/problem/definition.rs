//! A problem, whatever format it came in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use serde::Serialize;

use super::Solution;
use crate::build::{Overlay, Source};
use crate::compare::Comparison;
use crate::config::{NamedFiles, Protocol, Settings};
use crate::files::digest_file;
use crate::model::{Finding, Group, Limits, MIB, Severity};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[default]
    Native,
    Kattis,
    Polygon,
    LibraryChecker,
}

#[derive(Debug, Default)]
pub struct Problem {
    pub name: String,
    pub title: Option<String>,
    pub dir: PathBuf,
    /// The zip that `dir` was unpacked from.
    pub archive: Option<PathBuf>,
    pub format: Format,

    pub time_limit: Duration,
    /// Set while the time limit is still to be derived from the solutions' times.
    pub derivation: Option<Derivation>,
    /// The solutions that it is derived from.
    pub timekeepers: Vec<Solution>,
    pub memory_limit: u64,
    pub output_limit: Option<u64>,
    /// For each run of a checker, interactor or validator.
    pub tool_time_limit: Duration,

    pub comparison: Comparison,
    /// Files are used byte for byte, even if Windows saved them.
    pub raw: bool,
    pub parts: Option<usize>,
    pub io: NamedFiles,
    /// All must accept.
    pub checkers: Vec<Tool>,
    pub interactor: Option<Tool>,
    /// What the interactor writes down is compared with the answer.
    pub compares_interaction: bool,
    pub validators: Vec<Tool>,
    /// How many times a checker or interactor may have the solution run on one case.
    pub passes: usize,

    pub cases: Vec<Case>,
    /// Some cases were left out on purpose, so what did not happen proves nothing.
    pub is_filtered: bool,
    pub groups: Option<Group>,
    pub solutions: Vec<Solution>,
    /// What the package does to every solution, the user's too.
    pub overlay: Option<std::sync::Arc<Overlay>>,

    pub generator: Option<Invocation>,
    pub reference: Option<Source>,
    pub max_size: Option<u32>,

    /// Answers without an input.
    pub orphans: Vec<PathBuf>,
    /// Where the cases are that are reached through links.
    pub linked: Vec<PathBuf>,
    /// Parts of `dir` that programs may read: a folder given with `-d` can hold code as well as cases.
    pub open: Vec<PathBuf>,
    pub findings: Vec<Finding>,
    /// The feature that keeps it from being judged.
    pub unsupported: Option<String>,
}

/// The time limit is the slowest accepted case times `multiplier`, rounded up to `resolution`.
#[derive(Clone, Copy, Debug)]
pub struct Derivation {
    pub multiplier: f64,
    pub resolution: f64,
}

/// A program and its arguments.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub source: Source,
    pub args: Vec<String>,
}

/// A checker, an interactor or a validator.
#[derive(Clone, Debug)]
pub struct Tool {
    pub call: Invocation,
    pub protocol: Protocol,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub state: State,
    /// Boxed, because most cases have none and there can be very many.
    pub extras: Option<Box<CaseExtras>>,
    pub(super) digests: OnceLock<Box<[Option<String>; 2]>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Ready,
    /// Its input is not here, and is allowed not to be.
    Absent,
    /// Making it failed, for this reason.
    Broken(String),
}

#[derive(Clone, Debug, Default)]
pub struct CaseExtras {
    /// For the solution.
    pub args: Vec<String>,
    pub checker_args: Vec<String>,
    /// By the validator's name; those under "" go to every validator.
    pub validator_args: BTreeMap<String, Vec<String>>,
    /// Replaces the problem's.
    pub comparison: Option<Comparison>,
    /// A folder whose files are put beside the solution.
    pub files: Option<PathBuf>,
    pub recipe: Recipe,
}

/// How the files of a case are made, where they are not given.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub generator: Option<Generator>,
    pub answer_from: Option<Source>,
    /// What the input and the answer must hash to.
    pub sha256: [Option<String>; 2],
}

#[derive(Clone, Debug)]
pub struct Generator {
    pub call: Invocation,
    /// The input is this file that it writes, and not its standard output.
    pub file: Option<String>,
}

impl Invocation {
    pub fn of(source: Source) -> Self {
        Self { source, args: Vec::new() }
    }

    /// The same call, with `{name}` replaced in its arguments.
    pub fn with(&self, name: &str, value: impl ToString) -> Self {
        let args =
            self.args.iter().map(|arg| arg.replace(&format!("{{{name}}}"), &value.to_string()));
        Self { source: self.source.clone(), args: args.collect() }
    }
}

impl Case {
    pub fn new(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        Self { name, input, answer, ..Self::default() }
    }

    pub fn extras(&self) -> &CaseExtras {
        static NONE: OnceLock<CaseExtras> = OnceLock::new();
        self.extras.as_deref().unwrap_or_else(|| NONE.get_or_init(CaseExtras::default))
    }

    pub fn extras_mut(&mut self) -> &mut CaseExtras {
        self.extras.get_or_insert_default()
    }

    /// Of the input and of the answer. Ask only once both are made.
    pub fn digests(&self) -> &[Option<String>; 2] {
        let of = |path: Option<&PathBuf>| digest_file(path?).ok();
        self.digests.get_or_init(|| Box::new([of(Some(&self.input)), of(self.answer.as_ref())]))
    }
}

impl Problem {
    pub fn new(name: &str, dir: &Path, format: Format) -> Self {
        Self {
            name: name.into(),
            dir: dir.into(),
            format,
            time_limit: Duration::from_secs(2),
            memory_limit: 256 * MIB,
            tool_time_limit: Duration::from_secs(if format == Format::Native { 10 } else { 60 }),
            passes: 1,
            ..Self::default()
        }
    }

    /// Takes the limits, files and comparison rules that `settings` sets.
    pub fn apply(&mut self, settings: &Settings) {
        if let Some(limit) = settings.time_limit {
            (self.time_limit, self.derivation) = (limit.0, None);
        }
        if let Some(io) = &settings.io {
            self.io = io.for_problem(&self.name);
        }
        self.memory_limit = settings.memory_limit.map_or(self.memory_limit, |limit| limit.0);
        self.output_limit = settings.output_limit.map(|limit| limit.0).or(self.output_limit);
        self.tool_time_limit =
            settings.tool_time_limit.map_or(self.tool_time_limit, |limit| limit.0);
        let own =
            self.cases.iter_mut().filter_map(|case| case.extras.as_mut()?.comparison.as_mut());
        for comparison in own.chain([&mut self.comparison]) {
            comparison.spacing = settings.compare.unwrap_or(comparison.spacing);
            comparison.ignore_case = settings.ignore_case.unwrap_or(comparison.ignore_case);
            comparison.tolerance = settings
                .tolerance
                .map(|epsilon| crate::compare::Tolerance::new(epsilon.0))
                .or(comparison.tolerance);
        }
    }

    /// A package's limits are its own, so languages stretch only those of the workspace's problems.
    pub fn time_factor(&self, source: &Source) -> f64 {
        source
            .code()
            .filter(|_| self.format == Format::Native)
            .map_or(1.0, |code| code.language.time_factor)
    }

    /// The limits for a solution. With no output limit set, a large answer raises it for its case.
    pub fn limits(&self, source: &Source) -> Limits {
        Limits::new(
            self.time_limit.mul_f64(self.time_factor(source)),
            self.memory_limit,
            self.output_limit.unwrap_or(64 * MIB),
        )
    }

    /// The limits for a checker, interactor or validator.
    pub fn tool_limits(&self) -> Limits {
        let time = self.tool_time_limit;
        Limits {
            cpu: time,
            wall: time,
            memory: self.memory_limit.max(2048 * MIB),
            output: 1024 * MIB,
        }
    }

    /// The limits for a generator or a trusted solution.
    pub fn maker_limits(&self) -> Limits {
        let time = self.tool_time_limit.max(self.time_limit) * 3;
        Limits { cpu: time, wall: time, ..self.tool_limits() }
    }

    /// Whether an output can be judged with no answer to compare it with.
    pub fn needs_no_answers(&self) -> bool {
        !self.checkers.is_empty() || (self.interactor.is_some() && !self.compares_interaction)
    }

    pub fn report(&mut self, severity: Severity, message: impl Into<String>) {
        self.findings.push(Finding::new(&self.name, severity, message));
    }
}
