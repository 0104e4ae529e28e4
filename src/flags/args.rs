//! The flags and arguments of each command.

use std::num::NonZeroU16;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use judge_author::export::Destination;
use judge_core::compare::Spacing;
use judge_core::model::{Bytes, Seconds};
use judge_engine::run::Shard;
use judge_input::Aim;
use judge_sandbox::SandboxMode;
use judge_toolchain::build::Profile;
use judge_toolchain::config::{NamedFiles, NonNegative, Settings};

use super::choices::{AIMS, DESTINATIONS, SANDBOX_MODES, SPACINGS};
use crate::debugger::Debugger;

#[derive(Debug, Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = ValueHint::DirPath, hide_short_help = true)]
    pub directory: Vec<PathBuf>,
    /// Print one JSON document, and nothing else, on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Show only failures
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Show every case, and what solutions print on stderr
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", default_missing_value = "always", num_args = 0..=1, hide_short_help = true)]
    pub color: clap::ColorChoice,
    /// Programs to run at once [default: the number of cores]
    #[arg(short, long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), hide_short_help = true)]
    pub jobs: Option<u16>,
    /// Whether programs are isolated [default: auto]
    #[arg(long, global = true, value_name = "MODE", value_parser = SANDBOX_MODES.parser(), hide_short_help = true)]
    pub sandbox: Option<SandboxMode>,
    /// Start every program afresh: no warm starts, and no shortcuts in searches
    #[arg(long, global = true, hide_short_help = true)]
    pub cold: bool,
    /// Advent of Code: give a program that can run any day this day's input, and N as its argument
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=25), hide_short_help = true)]
    pub day: Option<u32>,
    /// Replace files that exist
    #[arg(long, global = true)]
    pub force: bool,
}

#[derive(Debug, Default, Args)]
pub struct Problems {
    /// Source files; or problems, by name or by its start [default: the one whose folder this is, or else all]
    #[arg(value_name = "PROBLEM")]
    pub names: Vec<String>,
    /// A folder of cases or a package, anywhere, in place of a problem
    #[arg(short, long = "dir", value_name = "DIR", conflicts_with = "names", value_hint = ValueHint::AnyPath)]
    pub dir: Option<PathBuf>,
}

impl Problems {
    pub fn named(name: Option<&String>) -> Self {
        Self { names: name.into_iter().cloned().collect(), dir: None }
    }
}

// The problem of a command that works on just one. A doc comment here would replace its help.
#[derive(Debug, Args)]
pub struct Target {
    /// A source file or a problem; inside a problem's folder this may be left out
    pub problem: Option<String>,
    /// A folder of cases or a package, anywhere, in place of a problem
    #[arg(short, long, value_name = "DIR", conflicts_with = "problem")]
    pub dir: Option<PathBuf>,
}

impl Target {
    pub fn problems(&self) -> Problems {
        Problems { names: self.problem.iter().cloned().collect(), dir: self.dir.clone() }
    }
}

#[derive(Clone, Debug, Default, Args)]
pub struct Solutions {
    /// Judge this source or executable, and not the problem's own (repeatable)
    #[arg(short, long = "solution", value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub solutions: Vec<PathBuf>,
    /// Judge this command; its relative paths start from the current folder
    #[arg(short, long, value_name = "COMMAND", value_hint = ValueHint::CommandString)]
    pub command: Option<String>,
    /// Build with overflow checks, backtraces and sanitizers
    #[arg(long)]
    pub debug: bool,
    /// Add these flags to the solution's build
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, hide_short_help = true)]
    pub flags: Option<String>,
    /// Take the solution for this language, whatever its extension
    #[arg(long, value_name = "LANGUAGE", hide_short_help = true)]
    pub lang: Option<String>,
}

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Limits, comparison and files (these beat problem.toml)")]
pub struct Overrides {
    /// CPU time for each case: seconds, or 1500ms
    #[arg(short, long, value_name = "TIME")]
    pub time_limit: Option<Seconds>,
    /// Peak memory: MiB, or 1GiB
    #[arg(long, value_name = "SIZE", hide_short_help = true)]
    pub memory_limit: Option<Bytes>,
    /// Output for each case: MiB, or 64KiB
    #[arg(long, value_name = "SIZE", hide_short_help = true)]
    pub output_limit: Option<Bytes>,
    /// What the comparison forgives [default: lines]
    #[arg(long, value_name = "MODE", value_parser = SPACINGS.parser(), hide_short_help = true)]
    pub compare: Option<Spacing>,
    /// Accept numbers within this absolute or relative error
    #[arg(short = 'e', long, value_name = "ERROR")]
    pub tolerance: Option<NonNegative>,
    /// Apply the tolerance to integers too
    #[arg(long, hide_short_help = true)]
    pub tolerate_integers: bool,
    /// Accept any letter case
    #[arg(long, hide_short_help = true)]
    pub ignore_case: bool,
    /// The solution reads NAME.in and writes NAME.out
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub io: Option<NamedFiles>,
    /// This program decides whether an output is right; or std::wcmp and the like
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub checker: Option<String>,
    /// The solution talks with this program
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath, hide_short_help = true)]
    pub interactor: Option<String>,
    /// The solution's arguments; {input} is the path of the case's input
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true, hide_short_help = true)]
    pub args: Option<Words>,
    /// The input format, in place of input.format
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub format: Option<PathBuf>,
}

/// As a shell would split them.
#[derive(Clone, Debug)]
pub struct Words(pub Vec<String>);

impl std::str::FromStr for Words {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        shlex::split(text).map(Self).ok_or("a quote is not closed")
    }
}

impl Solutions {
    pub fn profile(&self) -> Profile {
        if self.debug { Profile::Debug } else { Profile::Release }
    }
}

impl Overrides {
    pub fn settings(&self) -> Settings {
        Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            compare: self.compare,
            tolerance: self.tolerance,
            tolerate_integers: self.tolerate_integers.then_some(true),
            ignore_case: self.ignore_case.then_some(true),
            io: self.io.clone(),
            args: self.args.clone().map(|args| args.0),
            ..Settings::default()
        }
    }
}

#[derive(Debug, Default, Args)]
pub struct Reports {
    /// Also write FILE, in the format that its extension names (repeatable)
    #[arg(long = "report", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub reports: Vec<PathBuf>,
}

// What `run` and `check` share.
#[derive(Debug, Default, Args)]
pub struct Judging {
    #[command(flatten)]
    pub problems: Problems,
    #[command(flatten)]
    pub solutions: Solutions,
    /// Only the cases whose name or folder matches (repeatable)
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<String>,
    /// Print the run as it happens, one JSON object to a line
    #[arg(long, hide_short_help = true)]
    pub events: bool,
    #[command(flatten)]
    pub output: Reports,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Debug, Args)]
pub struct Run {
    /// Judge every variant too, and show a table
    #[arg(short, long)]
    pub all: bool,
    /// Judge again whenever a source, case or setting changes
    #[arg(short, long)]
    pub watch: bool,
    /// Skip a solution's cases after its first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Run each case N times, and report the worst
    #[arg(long, value_name = "N")]
    pub repeat: Option<NonZeroU16>,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Debug, Args)]
pub struct Exec {
    /// A source file or a problem; inside a problem's folder this may be left out
    pub problem: Option<String>,
    /// Give it this case's input, and not standard input
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    /// Run a debug build under gdb, or else lldb
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true)]
    pub debugger: Option<Option<Debugger>>,
    #[command(flatten)]
    pub solutions: Solutions,
    /// The solution reads NAME.in and writes NAME.out
    #[arg(long, value_name = "NAME")]
    pub io: Option<NamedFiles>,
    /// Arguments for the program
    #[arg(last = true)]
    pub args: Vec<String>,
}

#[derive(Debug, Args)]
pub struct Bundle {
    /// A source file or a problem; inside a problem's folder this may be left out
    pub problem: Option<String>,
    /// Write it to FILE [default: standard output]
    #[arg(short, long, alias = "out", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub solutions: Solutions,
}

#[derive(Debug, Args)]
pub struct Check {
    /// Build, generate and judge everything again
    #[arg(long)]
    pub fresh: bool,
    /// Do only share K of N; `judge report` merges the shares
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Debug, Args)]
pub struct List {
    #[command(flatten)]
    pub problems: Problems,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Debug, Args)]
pub struct Generate {
    #[command(flatten)]
    pub problems: Problems,
    /// Write every case into DIR, as NAME.in and NAME.out
    #[arg(short, long, alias = "out", value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub output: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Init {
    /// Also copy the built-in templates to templates/, to be edited
    #[arg(long)]
    pub templates: bool,
}

#[derive(Debug, Args)]
pub struct New {
    /// Its folder will be problems/PROBLEM; with --checker or --interactor, it may be a source file
    pub problem: String,
    /// Such as cpp, rust or python; `judge doctor` lists them [default: the one you used last]
    #[arg(short, long, value_name = "LANGUAGE")]
    pub lang: Option<String>,
    /// `aoc` for Advent of Code, or a folder in templates/
    #[arg(long, value_name = "NAME")]
    pub template: Option<String>,
    /// Add a checker to fill in; the problem may exist already
    #[arg(long)]
    pub checker: bool,
    /// Add an interactor to fill in; the problem may exist already
    #[arg(long)]
    pub interactor: bool,
}

#[derive(Debug, Args)]
pub struct Add {
    /// A source file or a problem; inside a problem's folder this may be left out
    pub problem: Option<String>,
    /// The case's name [default: the next free number]
    pub name: Option<String>,
    /// The input [default: standard input]
    #[arg(short, long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The answer; - is standard input
    #[arg(short, long, value_name = "FILE")]
    pub answer: Option<PathBuf>,
    /// Take this solution's output as the answer
    #[arg(long, value_name = "SOLUTION", conflicts_with = "answer")]
    pub answer_from: Option<PathBuf>,
    /// Make the input from the format
    #[arg(long, value_name = "KIND", value_parser = AIMS.parser(), conflicts_with = "input")]
    pub generate: Option<Aim>,
    /// For --generate; the same one makes the same input [default: random]
    #[arg(long, value_name = "N", requires = "generate")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub rules: InputRules,
    /// The input format, in place of input.format
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub format: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Cases {
    /// A source file or a problem; inside a problem's folder this may be left out
    pub problem: Option<String>,
    /// The cases; `unconfirmed/` may be left out of a name
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// A folder of cases or a package, anywhere, in place of a problem
    #[arg(short, long, value_name = "DIR")]
    pub dir: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct FormatArgs {
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub rules: InputRules,
    /// Save it as input.format, beside the cases
    #[arg(long)]
    pub write: bool,
}

#[derive(Debug, Args)]
pub struct Accept {
    /// A source file or a problem; inside a problem's folder this may be left out
    pub problem: Option<String>,
    /// Only these cases; with --force, their answers are replaced
    #[arg(value_name = "CASE")]
    pub cases: Vec<String>,
    /// Trust this solution, and not the main one
    #[arg(short, long, value_name = "PATH")]
    pub solution: Option<PathBuf>,
    /// Do not ask at a terminal
    #[arg(short, long)]
    pub yes: bool,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Debug, Args)]
pub struct Import {
    /// A zip or a folder
    pub source: PathBuf,
    /// The problem to put it in [default: the source's name]
    #[arg(long = "as", value_name = "PROBLEM")]
    pub problem: Option<String>,
    /// Solutions read NAME.in and write NAME.out
    #[arg(long, value_name = "NAME")]
    pub io: Option<NamedFiles>,
}

#[derive(Debug, Args)]
pub struct Listen {
    /// The extension posts to this one without being told; 0 takes any free port
    #[arg(short, long, value_name = "N", default_value = "10043")]
    pub port: u16,
    /// Where each solution goes, such as '{contest}/{letter}.{extension}' [default: solutions/]
    #[arg(long, value_name = "PATTERN")]
    pub path: Option<String>,
    /// The language of new solutions [default: the one you used last]
    #[arg(short, long, value_name = "LANGUAGE")]
    pub lang: Option<String>,
}

#[derive(Debug, Args)]
pub struct Merge {
    /// The JSON results of one run, or of all its shards
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub output: Reports,
}

#[derive(Debug, Args)]
pub struct Export {
    #[command(flatten)]
    pub target: Target,
    /// The kind of package
    #[arg(long, value_name = "FORMAT", value_parser = DESTINATIONS.parser())]
    pub to: Destination,
    /// A new folder, or a file that ends in .zip
    #[arg(short, long, alias = "out", value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub output: PathBuf,
    /// Also put in the cases under private/
    #[arg(long)]
    pub private: bool,
}

#[derive(Debug, Args)]
pub struct Grade {
    /// A folder or a zip with PERSON/PROBLEM.EXT for everyone, or as Moodle, Canvas or GitHub Classroom deliver it
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub people: PathBuf,
    #[command(flatten)]
    pub problems: Problems,
    #[command(flatten)]
    pub output: Reports,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Debug, Args)]
pub struct InputRules {
    /// Read the input's rules from this statement, and keep it; - takes a paste
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub statement: Option<PathBuf>,
    /// One more rule, such as "n <= 2e5"; a bound replaces the field's own (repeatable)
    #[arg(long = "require", value_name = "RULE", allow_hyphen_values = true)]
    pub requires: Vec<String>,
}
