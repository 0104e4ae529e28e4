//! The command line.

use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};

use crate::build::Profile;
use crate::compare::Spacing;
use crate::config::{NamedFiles, NonNegative, Settings};
use crate::model::{Bytes, Seconds};
use crate::run::Shard;
use crate::sandbox::SandboxMode;

const OVERVIEW: &str = "\
Examples:
  judge init && judge new sum       A workspace, and a problem that runs at once
  judge run sum                     Judge solutions/sum.* on the cases in problems/sum/
  judge run -d tests -c ./a.out     Any folder of cases and any command
  judge stress sum                  Find the smallest input that it fails on

Exit codes:
  0    Everything passed
  1    A verdict or an expectation failed
  2    Nothing could be judged: usage, configuration, no case or no solution
  3    JE: a checker, generator, toolchain or the sandbox failed
  130  Interrupted";

/// A competitive-programming judge: runs solutions under limits, and explains their verdicts
#[derive(Debug, Parser)]
#[command(name = "judge", version, after_help = OVERVIEW, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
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
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", default_missing_value = "always", num_args = 0..=1)]
    pub color: clap::ColorChoice,
    /// Programs to run at once [default: the number of cores]
    #[arg(short, long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Whether programs are isolated [default: auto]
    #[arg(long, global = true, value_name = "MODE")]
    pub sandbox: Option<SandboxMode>,
    /// Replace files that exist
    #[arg(long, global = true)]
    pub force: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Judge the main solutions
    #[command(
        after_help = "Examples:\n  judge run barnjump\n  judge run barnjump --all\n  judge run barnjump -s mine.cpp --case 'large/*'\n  judge run -d tests -c 'python3 sol.py'"
    )]
    Run(Run),
    /// Hold every solution to its expectation, and every input to its validator
    #[command(
        after_help = "A solution is expected to be accepted, unless a comment in its first 20 lines says otherwise:\n  judge: expect WA|RE     judge: expect TLE in large/*     judge: expect score 40..60\n\nExamples:\n  judge check\n  judge check --shard 2/3 --report shard-2.json\n  judge check -d downloads/package"
    )]
    Check(Check),
    /// Show the problems, cases, solutions and limits as judge understands them
    #[command(after_help = "Examples:\n  judge list\n  judge list barnjump")]
    List(List),
    /// Make the current folder a workspace
    #[command(after_help = "Examples:\n  judge init\n  judge init --templates")]
    Init(Init),
    /// Make a problem, with a solution from a template
    #[command(
        after_help = "Examples:\n  judge new sum --lang cpp\n  judge new day01 --template aoc"
    )]
    New(New),
    /// Add a case
    #[command(
        after_help = "Examples:\n  judge add sum                     Paste the input and the answer\n  judge add sum big --input big.txt --answer big-answer.txt\n  echo '1 5' | judge add sum --answer-from problems/sum/brute.rs"
    )]
    Add(Add),
    /// Record the main solution's output as the missing answers
    #[command(after_help = "Examples:\n  judge accept sum\n  judge accept day01 private/real")]
    Accept(Accept),
    /// Make the generated cases now
    #[command(
        name = "gen",
        after_help = "Cases come from tables like this one in problem.toml:\n  [[generate]]\n  name = \"large\"\n  command = \"gen.rs {seed} 750\"\n  count = 5\n  answer_from = \"brute.rs\"\n\nExample:\n  judge gen barnjump"
    )]
    Generate(Problems),
    /// Find, shrink and save an input that a solution fails on
    #[command(
        after_help = "The generator and the reference come from [stress] in problem.toml, or from the flags.\n\nExamples:\n  judge stress sum\n  judge stress sum --generator 'gen.py {seed} {size}' --reference brute.py --duration 30"
    )]
    Stress(Stress),
    /// Take cases, or a whole package, from a zip or a folder
    #[command(
        after_help = "Example:\n  judge import ~/Downloads/hopscotch_gold.zip --as hopscotch"
    )]
    Import(Import),
    /// Receive problems from the Competitive Companion browser extension
    #[command(after_help = "Example:\n  judge listen --lang cpp")]
    Listen(Listen),
    /// Merge JSON results, and render them
    #[command(after_help = "Example:\n  judge report shard-*.json --report results.html")]
    Report(Merge),
    /// Show the toolchains and the sandbox's protections, with remedies
    #[command(after_help = "Example:\n  judge doctor")]
    Doctor,
    /// Drop the builds and caches
    #[command(after_help = "Example:\n  judge clean")]
    Clean,
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  judge completions bash > ~/.local/share/bash-completion/completions/judge"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(after_help = "Example:\n  judge man > ~/.local/share/man/man1/judge.1")]
    Man,
}

#[derive(Debug, Default, Args)]
pub struct Problems {
    /// Problems, by name [default: the one whose folder this is, or else all]
    #[arg(value_name = "PROBLEM")]
    pub names: Vec<String>,
    /// A folder of cases or a package, anywhere, in place of a problem
    #[arg(short, long = "dir", value_name = "DIR", conflicts_with = "names", value_hint = ValueHint::AnyPath)]
    pub dir: Option<PathBuf>,
}

#[derive(Debug, Default, Args)]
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
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub flags: Option<String>,
    /// Take the solution for this language, whatever its extension
    #[arg(long, value_name = "LANGUAGE")]
    pub lang: Option<String>,
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Limits, comparison and files (these beat problem.toml)")]
pub struct Overrides {
    /// CPU time for each case: seconds, or 1500ms
    #[arg(short, long, value_name = "TIME")]
    pub time_limit: Option<Seconds>,
    /// Peak memory: MiB, or 1GiB
    #[arg(long, value_name = "SIZE")]
    pub memory_limit: Option<Bytes>,
    /// Output for each case: MiB, or 64KiB
    #[arg(long, value_name = "SIZE")]
    pub output_limit: Option<Bytes>,
    /// What the comparison forgives [default: lines]
    #[arg(long, value_name = "MODE")]
    pub compare: Option<Spacing>,
    /// Accept numbers within this absolute or relative error
    #[arg(short = 'e', long, value_name = "ERROR")]
    pub tolerance: Option<NonNegative>,
    /// Apply the tolerance to integers too
    #[arg(long)]
    pub tolerate_integers: bool,
    /// Accept any letter case
    #[arg(long)]
    pub ignore_case: bool,
    /// The solution reads NAME.in and writes NAME.out
    #[arg(long, value_name = "NAME")]
    pub io: Option<NamedFiles>,
    /// This program decides whether an output is right; or std::wcmp and the like
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub checker: Option<String>,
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
            ..Settings::default()
        }
    }
}

#[derive(Debug, Default, Args)]
pub struct Reports {
    /// Also write FILE: .json, .xml (JUnit), .md or .html (repeatable)
    #[arg(long = "report", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub reports: Vec<PathBuf>,
}

/// What `run` and `check` share.
#[derive(Debug, Default, Args)]
pub struct Judging {
    #[command(flatten)]
    pub problems: Problems,
    #[command(flatten)]
    pub solutions: Solutions,
    /// Only the cases whose name or folder matches (repeatable)
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<String>,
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
pub struct Init {
    /// Also copy the built-in templates to templates/, to be edited
    #[arg(long)]
    pub templates: bool,
}

#[derive(Debug, Args)]
pub struct New {
    /// Its folder will be problems/PROBLEM
    pub problem: String,
    /// Such as cpp, rust or python; `judge doctor` lists them [default: the one you used last]
    #[arg(short, long, value_name = "LANGUAGE")]
    pub lang: Option<String>,
    /// `aoc` for Advent of Code, or a folder in templates/
    #[arg(long, value_name = "NAME")]
    pub template: Option<String>,
}

#[derive(Debug, Args)]
pub struct Add {
    /// The problem; inside its folder this may be left out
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
}

#[derive(Debug, Args)]
pub struct Accept {
    /// The problem; inside its folder this may be left out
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
pub struct Stress {
    /// The problem; inside its folder this may be left out
    pub problem: Option<String>,
    /// A folder of cases or a package, anywhere, in place of a problem
    #[arg(short, long, value_name = "DIR", conflicts_with = "problem")]
    pub dir: Option<PathBuf>,
    #[command(flatten)]
    pub solutions: Solutions,
    /// A program that prints one input, and its arguments, with {seed} and {size}
    #[arg(short, long, value_name = "COMMAND")]
    pub generator: Option<String>,
    /// A solution that is surely right
    #[arg(short, long, value_name = "PATH")]
    pub reference: Option<String>,
    /// The first seed; the same one finds the same input [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many inputs to try [default: 1000, or no limit with --duration]
    #[arg(short = 'n', long, value_name = "N")]
    pub iterations: Option<NonZeroU32>,
    /// How long to search: seconds, or 5m
    #[arg(long, value_name = "TIME")]
    pub duration: Option<Seconds>,
    /// The largest {size} [default: 100]
    #[arg(long, value_name = "N")]
    pub max_size: Option<NonZeroU32>,
    /// How long to shrink
    #[arg(long, value_name = "TIME", default_value = "60")]
    pub shrink_time: Seconds,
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
}

#[derive(Debug, Args)]
pub struct Listen {
    /// The extension posts to this one without being told; 0 takes any free port
    #[arg(short, long, value_name = "N", default_value = "10043")]
    pub port: u16,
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
