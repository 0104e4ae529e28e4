//! The commands, and the examples in their help.

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use judge_report::Report;

use super::args::{
    Accept, Add, Bundle, Cases, Check, Exec, Export, FormatArgs, Generate, Global, Grade, Import,
    Init, List, Listen, Merge, New, Run,
};
use super::search::{Harden, Searching, Stress};
use super::sites::{Fetch, Submit};

const OVERVIEW: &str = "\
Examples:
  judge a.cpp                       Judge a source on the cases near it: a1.in, tests/a/ and more
  judge exec a.cpp                  Build it, and run it here
  judge init && judge new sum       A workspace, and a problem that runs at once
  judge run sum                     Judge solutions/sum.* on the cases in problems/sum/
  judge run -d tests -c ./a.out     Any folder of cases and any command
  judge stress a.cpp -r brute.cpp   Find the smallest input that it fails on

Exit codes:
  0    Everything passed
  1    A verdict or an expectation failed
  2    Nothing could be judged: usage, configuration, no case or no solution
  3    JE: a checker, generator, toolchain or the sandbox failed
  130  Interrupted";

const FORMAT_HELP: &str = "\
A format describes the input line for line. It validates, generates and shrinks inputs:
  n: 2..2e5, q: 1..n
  a[n]: -1e9..1e9
  s: [a-z]{n}
  repeat n-1
    u: 1..n, v: 1..n
  end
  require tree(n, u, v)

Examples:
  judge format a.cpp
  judge format a.cpp --statement -
  judge format a.cpp --write";

/// Every command, under its heading in the help.
const HEADINGS: [(&str, &[&str]); 7] = [
    ("Solve", &["run", "exec"]),
    ("Deal with sites", &["listen", "fetch", "bundle", "submit"]),
    ("Find the case you lack", &["stress", "scale", "harden", "format"]),
    ("Keep cases", &["add", "accept", "confirm", "remove", "gen", "import", "list"]),
    ("Set problems", &["init", "new", "check", "report", "export", "grade"]),
    ("Look after judge", &["doctor", "clean"]),
    ("Get help", &["help", "completions", "man"]),
];

impl Cli {
    /// The command line's definition, with the commands under headings.
    pub fn definition() -> clap::Command {
        let definition = Self::command();
        let (header, literal) =
            (definition.get_styles().get_header(), definition.get_styles().get_literal());
        let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
        for (heading, names) in HEADINGS {
            template += &format!("\n{header}{heading}:{header:#}\n");
            for name in names {
                let about = definition.find_subcommand(name).and_then(clap::Command::get_about);
                let about = about.map_or("Print a command's help".into(), ToString::to_string);
                template += &format!("  {literal}{name:11}{literal:#}  {about}\n");
            }
        }
        template += &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}");
        definition.help_template(template)
    }
}

impl Command {
    /// The files of `--report`, and the extensions that they may have.
    pub fn reports(&self) -> (&[PathBuf], &[&str]) {
        match self {
            Self::Run(Run { judging, .. }) | Self::Check(Check { judging, .. }) => {
                (&judging.output.reports, Report::EXTENSIONS)
            }
            Self::Report(args) => (&args.output.reports, Report::EXTENSIONS),
            Self::Stress(Stress { searching, .. }) | Self::Harden(Harden { searching, .. }) => {
                (&searching.output.reports, &["json"])
            }
            Self::Scale(searching) => (&searching.output.reports, &["html", "json"]),
            Self::Grade(args) => (&args.output.reports, &["csv", "html", "json"]),
            _ => (&[], &[]),
        }
    }
}

/// A competitive-programming judge: runs solutions under limits, and explains their verdicts
#[derive(Debug, Parser)]
#[command(name = "judge", version, after_help = OVERVIEW, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

// Only the command that is used has its flags declared, which shortens every start.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Judge a source file, or the main solutions of problems
    #[command(
        after_help = "Examples:\n  judge run a.cpp --watch\n  judge run barnjump\n  judge run barnjump --all\n  judge run barnjump -s mine.cpp --case 'large/*'\n  judge run -d tests -c 'python3 sol.py'"
    )]
    Run(Run),
    /// Build a solution and run it here, with no limits and no comparison
    #[command(
        after_help = "It exits as the program does. The program runs outside the sandbox.\n\nExamples:\n  judge exec a.cpp < big.txt\n  judge exec a.cpp --case 2 --debugger"
    )]
    Exec(Exec),
    /// Make one file of a solution and its own libraries, and judge that file
    #[command(
        after_help = "Examples:\n  judge bundle a.cpp -o submit.cpp\n  judge bundle src/bin/a.rs | wl-copy"
    )]
    Bundle(Bundle),
    /// Hold every solution to its expectation, and every input to its validator
    #[command(
        after_help = "A solution is expected to be accepted, unless a comment in its first 20 lines says otherwise:\n  judge: expect WA|RE     judge: expect TLE in large/*     judge: expect score 40..60\n\nA report ends in .json, .xml (JUnit), .md or .html.\n\nExamples:\n  judge check\n  judge check --shard 2/3 --report shard-2.json\n  judge check -d downloads/package"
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
    /// Add a case, or a problem's whole page
    #[command(
        after_help = "Examples:\n  judge add sum                     Paste the input and the answer\n  judge add a.cpp --statement -     Paste a page: its samples, limits and rules\n  judge add sum big --input big.txt --answer big-answer.txt\n  echo '1 5' | judge add sum --answer-from problems/sum/brute.rs\n  judge add a.cpp --generate max"
    )]
    Add(Add),
    /// Record the main solution's output as the missing answers
    #[command(after_help = "Examples:\n  judge accept sum\n  judge accept day01 private/real")]
    Accept(Accept),
    /// Make unconfirmed finds ordinary cases, once you know that they are valid
    #[command(
        after_help = "Examples:\n  judge confirm a.cpp               All of them\n  judge confirm a.cpp stress-1"
    )]
    Confirm(Cases),
    /// Delete cases, with their answers
    #[command(
        after_help = "Examples:\n  judge remove a.cpp unconfirmed/stress-1\n  judge remove sum 3 4"
    )]
    Remove(Cases),
    /// Make the generated cases now
    #[command(
        name = "gen",
        after_help = "Cases come from tables like this one in problem.toml:\n  [[generate]]\n  name = \"large\"\n  command = \"gen.rs {seed} 750\"\n  count = 5\n  answer_from = \"brute.rs\"\n\nExamples:\n  judge gen barnjump\n  judge gen barnjump -o tests"
    )]
    Generate(Generate),
    /// Find, shrink and save an input that a solution fails on
    #[command(
        after_help = "Inputs come from a generator, or else from input.format or the statement, or else are like the cases.\nWith no reference, the problem's other accepted solutions are used.\n\nExamples:\n  judge stress a.cpp -r brute.cpp\n  judge stress a.cpp -r brute.cpp --case big\n  judge stress sum --generator 'gen.py {seed} {size}' --reference brute.py --duration 30"
    )]
    Stress(Stress),
    /// Measure how time and memory grow, and whether the largest input fits the limits
    #[command(
        after_help = "It exits with 1, and saves the input as a case, if a limit is passed.\n\nExamples:\n  judge scale a.cpp --max-size 2e5\n  judge scale barnjump -s solutions/barnjump/naive.rs --report growth.html"
    )]
    Scale(Searching),
    /// Find what the cases miss, and add a few that catch it, under harden/
    #[command(
        after_help = "It exits with 1 if it finds something.\n\nExamples:\n  judge harden a.cpp --dry-run\n  judge harden barnjump --duration 5m --max-cases 5"
    )]
    Harden(Harden),
    /// Show the input format: as written, as the statement gives it, or as the cases suggest
    #[command(after_help = FORMAT_HELP)]
    Format(FormatArgs),
    /// Write a problem, or the whole contest, for Kattis, BAPCtools or DOMjudge
    #[command(
        after_help = "Examples:\n  judge export barnjump --to kattis -o packages/barnjump\n  judge export barnjump --to domjudge -o barnjump.zip\n  judge export --to domjudge -o contest"
    )]
    Export(Export),
    /// Judge many people's solutions, and show a scoreboard
    #[command(
        after_help = "A report ends in .csv, .html or .json.\n\nExamples:\n  judge grade class\n  judge grade class sum barnjump --report marks.csv"
    )]
    Grade(Grade),
    /// Take cases, or a whole package, from a zip or a folder
    #[command(
        after_help = "Example:\n  judge import ~/Downloads/hopscotch_gold.zip --as hopscotch"
    )]
    Import(Import),
    /// Receive problems from the Competitive Companion browser extension
    #[command(
        after_help = "A pattern may have {site}, {contest}, {letter}, {LETTER}, {problem} and {extension}.\n\nExamples:\n  judge listen --lang cpp\n  judge listen --path '{contest}/{letter}.cpp'"
    )]
    Listen(Listen),
    /// Get an Advent of Code day, or a problem from Kattis
    #[command(
        after_help = "Examples:\n  judge fetch https://adventofcode.com/2024/day/1\n  judge fetch https://open.kattis.com/problems/hello hello.cpp"
    )]
    Fetch(Fetch),
    /// Judge a solution, and send it to the problem's site
    #[command(
        after_help = "With --force, it is sent even if it fails its cases.\n\nExamples:\n  judge submit a.cpp\n  judge submit day01 --part 2 --yes"
    )]
    Submit(Submit),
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
