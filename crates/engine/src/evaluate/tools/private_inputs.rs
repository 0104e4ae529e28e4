//! Sees whether a program read a private input, so that what it made is private too.

use std::path::PathBuf;

use judge_core::files::Access;
use judge_core::model::naming::is_private;
use judge_packages::Problem;
use judge_sandbox::Observed;

/// Their real paths.
#[derive(Default)]
pub struct PrivateInputs(Vec<PathBuf>);

impl PrivateInputs {
    pub fn of(problem: &Problem) -> Self {
        let private = problem.cases.iter().filter(|case| is_private(&case.name));
        Self(private.filter_map(|case| case.input.canonicalize().ok()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn one_read_in(&self, observed: &Observed) -> Option<PathBuf> {
        let read = observed
            .sightings
            .iter()
            .filter(|seen| !self.is_empty() && seen.access == Access::Read);
        read.filter_map(|seen| seen.path().canonicalize().ok()).find(|file| self.0.contains(file))
    }
}
