//! What `submit` ends with.

use std::path::PathBuf;

use judge_core::error::exit;
use serde::Serialize;

use super::changes::{file_lines, names};
use crate::publish::Outcome;
use crate::terminal::console::{Paint, Verbosity};

#[derive(Default, Serialize)]
pub struct Submitted {
    /// `kattis`, `aoc`, `extension` or `clipboard`.
    pub route: &'static str,
    /// The page to look at.
    pub url: String,
    /// These two are `None` where no verdict comes back.
    pub accepted: Option<bool>,
    pub verdict: Option<String>,
    pub written: Vec<String>,
    #[serde(skip)]
    pub headline: String,
    #[serde(skip)]
    pub details: String,
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

impl Submitted {
    pub fn new(route: &'static str, url: String, headline: String) -> Self {
        Self { route, url, headline, ..Self::default() }
    }

    pub fn add_written(&mut self, files: &[PathBuf]) {
        self.written.extend(names(files));
        self.files.extend_from_slice(files);
    }

    pub fn outcome(self) -> Outcome<'static, Self> {
        let (paint, exit_code, shown_from) = match self.accepted {
            Some(true) => (Paint::GOOD.bold(), exit::OK, Verbosity::Normal),
            Some(false) => (Paint::BAD.bold(), exit::FAILED, Verbosity::Quiet),
            None => (Paint::PLAIN, exit::OK, Verbosity::Normal),
        };
        let mut lines = vec![paint.on(&self.headline)];
        lines.extend(file_lines("wrote", &self.files));
        lines.extend(self.details.lines().map(|line| Paint::PLAIN.on(line)));
        Outcome::new(self).exit_code(exit_code).lines(shown_from, lines)
    }
}
