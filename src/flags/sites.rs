//! The flags of the commands that deal with contest sites.

use clap::Args;

use super::args::{Overrides, Solutions};

#[derive(Debug, Args)]
pub struct Fetch {
    /// The page of an Advent of Code day, or of a problem on Kattis
    pub url: String,
    /// A source file or a problem; it is made if it is not there [default: a problem named as on the site]
    pub target: Option<String>,
    /// The language of a new solution [default: the one you used last]
    #[arg(short, long, value_name = "LANGUAGE")]
    pub lang: Option<String>,
}

#[derive(Debug, Args)]
pub struct Submit {
    /// A source file or a problem; inside a problem's folder this may be left out
    pub problem: Option<String>,
    /// Send it without asking
    #[arg(short, long)]
    pub yes: bool,
    /// The problem's page [default: `url` in problem.toml]
    #[arg(long, value_name = "URL")]
    pub url: Option<String>,
    /// Advent of Code: the part to answer [default: the first that is not solved]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=2))]
    pub part: Option<u8>,
    #[command(flatten)]
    pub solutions: Solutions,
    #[command(flatten)]
    pub overrides: Overrides,
}
