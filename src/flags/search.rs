//! The flags of the commands that make their own inputs: `stress`, `scale` and `harden`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use judge_core::model::{Count, Seconds};

use super::args::{Overrides, Solutions, Target};

#[derive(Debug, Args)]
pub struct Stress {
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub solutions: Solutions,
    /// A program that prints one input, and its arguments, with {seed} and {size}
    #[arg(short, long, value_name = "COMMAND")]
    pub generator: Option<String>,
    /// A solution that is surely right (repeatable; they must agree)
    #[arg(short, long = "reference", value_name = "PATH")]
    pub references: Vec<String>,
    /// Shrink this failing case, and do not search
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    /// The first seed; the same one finds the same input [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many inputs to try [default: 1000, or no limit with --duration]
    #[arg(short = 'n', long, value_name = "N")]
    pub iterations: Option<Count>,
    /// How long to search: seconds, or 5m
    #[arg(long, value_name = "TIME")]
    pub duration: Option<Seconds>,
    /// The largest {size} [default: 100; for a format, what its bounds allow]
    #[arg(long, value_name = "N")]
    pub max_size: Option<Count>,
    /// How long to shrink
    #[arg(long, value_name = "TIME", default_value = "60")]
    pub shrink_time: Seconds,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Debug, Args)]
pub struct Scale {
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub solutions: Solutions,
    /// A program that prints one input, and its arguments, with {size} and {seed}
    #[arg(short, long, value_name = "COMMAND")]
    pub generator: Option<String>,
    /// The largest size, such as 2e5 [default: what the format's bounds allow]
    #[arg(long, value_name = "N")]
    pub max_size: Option<Count>,
    /// The same one makes the same inputs
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: u64,
    /// Also write FILE: .html or .json (repeatable)
    #[arg(long = "report", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub reports: Vec<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Debug, Args)]
pub struct Harden {
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub solutions: Solutions,
    /// A program that prints one input, and its arguments, with {seed} and {size}
    #[arg(short, long, value_name = "COMMAND")]
    pub generator: Option<String>,
    /// Say what the cases lack, and add none
    #[arg(long)]
    pub dry_run: bool,
    /// The most cases to add
    #[arg(long, value_name = "N", default_value = "15")]
    pub max_cases: NonZeroU32,
    /// The most time to take: seconds, or 5m
    #[arg(long, value_name = "TIME", default_value = "60")]
    pub duration: Seconds,
    /// The same one finds the same cases
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: u64,
    #[command(flatten)]
    pub overrides: Overrides,
}
