//! The flags of the commands that make their own inputs: `stress`, `scale` and `harden`.

use clap::Args;
use judge_core::model::{Count, Seconds};

use super::args::{InputRules, Overrides, Reports, Solutions, Target};

// Where the rules of the input come from, for the commands that make inputs.

// What every search takes.
#[derive(Debug, Args)]
pub struct Searching {
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub solutions: Solutions,
    /// A program that prints one input, and its arguments, with {seed} and {size}
    #[arg(short, long, value_name = "COMMAND")]
    pub generator: Option<String>,
    /// A solution that is surely right (repeatable)
    #[arg(short, long = "reference", value_name = "PATH")]
    pub references: Vec<String>,
    #[command(flatten)]
    pub rules: InputRules,
    /// The same one makes the same inputs [default: 1; for stress, random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How long to search: seconds, or 5m
    #[arg(long, value_name = "TIME")]
    pub duration: Option<Seconds>,
    /// The largest size, such as 2e5 [default: what the format's bounds allow]
    #[arg(long, value_name = "N")]
    pub max_size: Option<Count>,
    /// Show what is found, and save nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub output: Reports,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Debug, Args)]
pub struct Stress {
    /// Shrink this failing case, and do not search
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    /// How many inputs to try [default: 1000, or no limit with --duration]
    #[arg(short = 'n', long, value_name = "N")]
    pub iterations: Option<Count>,
    /// How long to shrink
    #[arg(long, value_name = "TIME", default_value = "60", hide_short_help = true)]
    pub shrink_time: Seconds,
    #[command(flatten)]
    pub searching: Searching,
}

#[derive(Debug, Args)]
pub struct Harden {
    /// The most cases to add
    #[arg(long, value_name = "N", default_value = "15")]
    pub max_cases: Count,
    #[command(flatten)]
    pub searching: Searching,
}
