//! What the user asks of any search.

use std::time::Duration;

use judge_packages::{Case, Invocation, Selection, Solution};

pub struct Request {
    /// One problem, with at least one solution, of which the first is meant.
    pub selection: Selection,
    pub generator: Option<Invocation>,
    /// Those that the user named.
    pub references: Vec<Invocation>,
    /// The case to start from, in place of new inputs.
    pub case: Option<Case>,
    pub seed: u64,
    pub duration: Option<Duration>,
    pub max_size: Option<u64>,
    /// The format was changed with `--require`, so the problem's own cases need not keep it.
    pub has_own_bounds: bool,
    /// Otherwise finds are only shown.
    pub saves: bool,
}

impl Request {
    pub fn solution(&self) -> &Solution {
        &self.selection.solutions[0]
    }

    /// The problem's accepted solutions, apart from the one that is meant.
    pub fn other_accepted(&self) -> impl Iterator<Item = &Solution> {
        let solutions = self.selection.problem.solutions.iter();
        solutions.filter(|other| {
            other.path != self.solution().path
                && other.source.is_ok()
                && other.is_expected_to_pass()
        })
    }
}
