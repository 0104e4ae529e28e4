//! The flags of the commands that hand a contest over and grade it.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use judge_author::export::Destination;

use super::args::{Overrides, Problems, Target};

#[derive(Debug, Args)]
pub struct Export {
    #[command(flatten)]
    pub target: Target,
    /// The kind of package
    #[arg(long, value_name = "FORMAT")]
    pub to: Destination,
    /// A new folder, or a file that ends in .zip
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub output: PathBuf,
    /// Also put in the cases under private/
    #[arg(long)]
    pub private: bool,
}

#[derive(Debug, Args)]
pub struct Grade {
    /// The folder that has PERSON/PROBLEM.EXT for everyone
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub people: PathBuf,
    #[command(flatten)]
    pub problems: Problems,
    /// Also write FILE: .csv, .html or .json (repeatable)
    #[arg(long = "report", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub reports: Vec<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}
