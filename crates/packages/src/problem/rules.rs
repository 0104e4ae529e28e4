//! How a problem's solutions are run and judged.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_core::compare::{Comparison, Spacing, Tolerance, without_labels};
use judge_core::error::Result;
use judge_core::files::{Blob, read_text};
use judge_core::model::{CreditRules, MIB, Unsupported};
use judge_statement::CommonToAnswers;
use judge_toolchain::build::outline;
use judge_toolchain::build::tokens::Token;
use judge_toolchain::config::{NamedFiles, Protocol, Settings};

use super::case::{CaseExtras, Validation};
use super::invocation::{Invocation, Tool};
use super::limit_rules::{LimitRules, TimeLimit};
use super::puzzle_files::PuzzleFiles;

#[derive(Clone, Debug)]
pub struct Rules {
    pub limits: LimitRules,
    pub task: Task,
    pub check: OutputCheck,
    pub validators: Vec<Tool>,
    /// Each gets an answer on stdin, and the path of its input.
    pub answer_validators: Vec<Tool>,
    /// Their calls for an input that is in no group. With none, each is called once.
    pub usual_validations: Vec<Arc<Validation>>,
    /// It validates inputs if no program does.
    pub format: Option<Arc<judge_input::Format>>,
    /// If the format was read from a statement, or could not be, the sentences that were left unread.
    pub unread: Option<Vec<String>>,
    /// The statement allows several answers, and nothing can check one. So a difference proves nothing.
    pub has_many_answers: bool,
    /// A difference in this proves something even then.
    pub common_to_answers: CommonToAnswers,
    /// How many times a checker or interactor may have the solution run on one case.
    pub passes: usize,
    pub credit: CreditRules,
    /// The program that scores the groups which call for one.
    pub grader: Option<Invocation>,
    /// Each group earns what its worst case does, so `check` need not finish one that is lost.
    pub skips_lost_groups: bool,
    /// The names and texts of files that generators and validators find in their working folder.
    pub jury_files: Vec<(String, String)>,
    /// Its own tools run generators in this folder, so they may open its files by relative paths.
    pub jury_folder: Option<PathBuf>,
    /// Files are used byte for byte, even if Windows saved them.
    pub is_raw: bool,
    /// The parts of an output may be labelled, as in `Part 1: 11`.
    pub has_labels: bool,
    /// The files that the solution may open by name.
    pub puzzle: Option<Arc<PuzzleFiles>>,
    /// For the solution, on every case. `{input}` is still to be filled in.
    pub args: Vec<String>,
    /// How a checker is called that is named on the command line.
    pub(crate) protocol: Protocol,
    adjustments: Adjustments,
}

/// How a solution gets its input.
#[derive(Clone, Debug)]
pub enum Task {
    /// All at once, on the standard streams or in named files.
    Batch(NamedFiles),
    /// From this interactor.
    Interactive(Tool),
    /// From this manager, through FIFOs.
    Managed(Tool, Wiring),
    /// In the first of two runs, which leaves a file for the second.
    TwoSteps,
    Unsupported(Unsupported),
}

/// How a solution's processes are joined to a manager.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Wiring {
    pub processes: usize,
    /// The FIFOs are a process's standard streams, and not its arguments.
    pub uses_streams: bool,
    /// A process's last argument is its number, from 0.
    pub numbers_processes: bool,
    /// The manager's last argument is a file to log to.
    pub has_log: bool,
}

impl Wiring {
    /// Each process has a supervisor, a folder and two FIFOs.
    pub const MOST_PROCESSES: usize = 64;

    /// For formats that do not say how a solution is joined: by its standard streams, unless one of
    /// the `stubs` that it is built with reads its arguments.
    pub(crate) fn for_stubs(processes: usize, stubs: &[PathBuf]) -> Self {
        let reads_arguments = |stub: &PathBuf| {
            // `char *argv[]` only declares them.
            let is_indexed = |tokens: &[Token<'_>]| {
                tokens.windows(3).any(|run| {
                    ["argv", "args"].contains(&run[0].text)
                        && run[1].text == "["
                        && run[2].text != "]"
                })
            };
            let signs: [&[&str]; 3] =
                [&["paramstr", "("], &["ParamStr", "("], &["env", "::", "args"]];
            outline::with_tokens(stub, is_indexed)
                || signs.iter().any(|sign| outline::has_tokens(stub, sign))
        };
        Self {
            processes,
            uses_streams: !stubs.iter().any(reads_arguments),
            numbers_processes: processes > 1,
            has_log: false,
        }
    }
}

/// What decides whether an output is right. In an interactive task, the output is what the
/// interactor wrote down.
#[derive(Clone, Debug)]
pub enum OutputCheck {
    Compare {
        comparison: Comparison,
        parts: Option<usize>,
    },
    /// All must accept.
    Checkers(Vec<Tool>),
    /// The interactor's word is final.
    None,
}

/// What the user changes in every comparison, even one that a package sets for a single case.
#[derive(Clone, Copy, Debug, Default)]
struct Adjustments {
    spacing: Option<Spacing>,
    ignore_case: Option<bool>,
    tolerance: Option<f64>,
    tolerate_integers: Option<bool>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            limits: LimitRules {
                time: TimeLimit::Given(TimeLimit::USUAL),
                stretches_by_language: true,
                memory: 256 * MIB,
                output: None,
                counts_stderr: false,
                tool_time: Duration::from_secs(10),
                tool_memory: None,
                tool_output: None,
            },
            task: Task::Batch(NamedFiles::default()),
            check: OutputCheck::by(Comparison::default()),
            validators: Vec::new(),
            answer_validators: Vec::new(),
            usual_validations: Vec::new(),
            format: None,
            unread: None,
            has_many_answers: false,
            common_to_answers: CommonToAnswers::default(),
            puzzle: None,
            passes: 1,
            credit: CreditRules::default(),
            grader: None,
            skips_lost_groups: false,
            jury_files: Vec::new(),
            jury_folder: None,
            is_raw: false,
            has_labels: false,
            args: Vec::new(),
            protocol: Protocol::default(),
            adjustments: Adjustments::default(),
        }
    }
}

/// How judge knows what a valid input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum InputRules {
    /// A validator accepts it, or the user's generator made it.
    Validator,
    /// It keeps a format that the user vouches for.
    Written,
    /// It keeps a statement of which every rule was read.
    Statement,
    /// It keeps what was understood of a statement.
    Partial,
    /// It is only like the cases.
    Guessed,
}

impl InputRules {
    pub fn confirm(self) -> bool {
        !matches!(self, Self::Partial | Self::Guessed)
    }
}

impl OutputCheck {
    pub(crate) fn by(comparison: Comparison) -> Self {
        Self::Compare { comparison, parts: None }
    }
}

impl Rules {
    /// The name of the file that holds a problem's input format.
    pub const FORMAT_FILE: &str = "input.format";

    pub fn read_format(&mut self, path: &Path) -> Result<()> {
        self.format = Some(judge_input::Format::parse(&read_text(path)?, path)?.into());
        Ok(())
    }

    /// The sentences of the statement that the format may not do justice to.
    pub fn unread(&self) -> &[String] {
        let of_format =
            self.format.as_ref().map(|format| &format.unread).filter(|unread| !unread.is_empty());
        of_format.or(self.unread.as_ref()).map_or(&[], Vec::as_slice)
    }

    /// What the format alone says of an input that keeps it.
    pub fn format_rules(&self) -> InputRules {
        match &self.format {
            _ if !self.unread().is_empty() => InputRules::Partial,
            Some(format) if format.is_vouched_for() && self.unread.is_some() => {
                InputRules::Statement
            }
            Some(format) if format.is_vouched_for() => InputRules::Written,
            _ => InputRules::Guessed,
        }
    }

    /// A package's limits are its own, whatever the language.
    pub(crate) fn for_package() -> Self {
        let mut rules = Self::default();
        rules.limits.stretches_by_language = false;
        rules.limits.tool_time = Duration::from_secs(60);
        rules
    }

    /// These rules with the limits, files and comparison that `settings` sets for `problem`.
    pub(crate) fn with(mut self, settings: &Settings, problem: &str) -> Self {
        let limits = &mut self.limits;
        limits.time = settings.time_limit.map_or(limits.time, |time| TimeLimit::Given(time.0));
        limits.memory = settings.memory_limit.map_or(limits.memory, |size| size.0);
        limits.output = settings.output_limit.map(|size| size.0).or(limits.output);
        limits.tool_time = settings.tool_time_limit.map_or(limits.tool_time, |time| time.0);
        if let (Task::Batch(files), Some(io)) = (&mut self.task, &settings.io) {
            *files = io.for_problem(problem);
        }
        self.has_many_answers &= settings.compare.is_none();
        self.args = settings.args.clone().unwrap_or(self.args);
        self.credit.points_are = settings.points_are.or(self.credit.points_are);
        self.adjustments = Adjustments {
            spacing: settings.compare.or(self.adjustments.spacing),
            ignore_case: settings.ignore_case.or(self.adjustments.ignore_case),
            tolerance: settings.tolerance.map(|error| error.0).or(self.adjustments.tolerance),
            tolerate_integers: settings.tolerate_integers.or(self.adjustments.tolerate_integers),
        };
        self
    }

    /// The keys in `settings` that have no effect under these rules.
    pub(crate) fn ignores(&self, settings: &Settings) -> Vec<&'static str> {
        let compares = matches!(self.check, OutputCheck::Compare { .. });
        let is_interactive = self.interactor().is_some();
        let keys = [
            ("compare", settings.compare.is_some() && !compares),
            ("tolerance", settings.tolerance.is_some() && !compares),
            ("ignore_case", settings.ignore_case.is_some() && !compares),
            ("parts", settings.parts.is_some() && !compares),
            ("labels", settings.labels == Some(true) && self.parts().is_none()),
            ("io", settings.io.is_some() && is_interactive),
        ];
        keys.into_iter().filter(|(_, is_ignored)| *is_ignored).map(|(key, _)| key).collect()
    }

    /// How a case's output is compared with its answer, if it is.
    pub fn comparison(&self, case: &CaseExtras) -> Option<Comparison> {
        let OutputCheck::Compare { comparison, .. } = self.check else { return None };
        let own = case.comparison.unwrap_or(comparison);
        let mut tolerance = self.adjustments.tolerance.map(Tolerance::new).or(own.tolerance);
        if let (Some(tolerance), Some(choice)) =
            (&mut tolerance, self.adjustments.tolerate_integers)
        {
            tolerance.integers_too = choice;
        }
        if let Some(tolerance) = tolerance.as_mut().filter(|_| case.is_answer_approximate) {
            tolerance.absolute *= 2.0;
            tolerance.relative *= 2.0 / (1.0 - tolerance.relative.min(0.5));
        }
        Some(Comparison {
            is_one_of_many: self.has_many_answers,
            spacing: self.adjustments.spacing.unwrap_or(own.spacing),
            ignore_case: self.adjustments.ignore_case.unwrap_or(own.ignore_case),
            tolerance,
            ..own
        })
    }

    pub fn parts(&self) -> Option<usize> {
        match self.check {
            OutputCheck::Compare { parts, .. } => parts,
            _ => None,
        }
    }

    /// All that decides how a solution gets a case, and what is taken for its output.
    pub fn handover(&self) -> impl serde::Serialize {
        (
            self.named_files(),
            self.wiring(),
            self.has_two_steps(),
            self.is_raw,
            &self.args,
            self.puzzle.as_ref().map(|puzzle| puzzle.identity()),
            self.parts(),
            self.has_labels,
        )
    }

    /// `text` as its parts are compared.
    pub fn unlabelled(&self, text: Blob) -> std::io::Result<Blob> {
        match self.parts() {
            Some(parts) if self.has_labels => without_labels(text, parts),
            _ => Ok(text),
        }
    }

    pub fn named_files(&self) -> Option<&NamedFiles> {
        match &self.task {
            Task::Batch(files) => Some(files),
            _ => None,
        }
    }

    pub fn wiring(&self) -> Option<Wiring> {
        match self.task {
            Task::Managed(_, wiring) => Some(wiring),
            _ => None,
        }
    }

    pub fn has_two_steps(&self) -> bool {
        matches!(self.task, Task::TwoSteps)
    }

    /// The interactor or the manager.
    pub fn interactor(&self) -> Option<&Tool> {
        match &self.task {
            Task::Interactive(tool) | Task::Managed(tool, _) => Some(tool),
            _ => None,
        }
    }

    pub fn unsupported(&self) -> Option<&Unsupported> {
        match &self.task {
            Task::Unsupported(why) => Some(why),
            _ => None,
        }
    }

    pub fn checkers(&self) -> &[Tool] {
        match &self.check {
            OutputCheck::Checkers(checkers) => checkers,
            _ => &[],
        }
    }

    /// Whether an output can be judged only by comparing it with an answer.
    pub fn needs_answers(&self) -> bool {
        matches!(self.check, OutputCheck::Compare { .. })
    }
}
