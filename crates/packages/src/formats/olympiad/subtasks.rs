//! Subtasks, and the validators' calls for their cases.

use std::collections::HashSet;
use std::sync::Arc;

use crate::problem::case::Validation;
use crate::problem::specification::Problem;

#[derive(Default)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub cases: Vec<String>,
}

impl Subtask {
    /// Adds those of `cases` that it lacks.
    pub fn include<'a>(&mut self, cases: impl IntoIterator<Item = &'a String>) {
        let mut own: HashSet<_> = self.cases.iter().cloned().collect();
        self.cases.extend(cases.into_iter().filter(|case| own.insert(case.to_string())).cloned());
    }
}

/// Adds to each of `cases` the validators' calls that `calls` gives for its name.
pub fn validate(
    cases: &[String],
    calls: impl Fn(&String) -> Vec<Arc<Validation>>,
    problem: &mut Problem,
) {
    let wanted: HashSet<_> = cases.iter().collect();
    for case in problem.cases.iter_mut().filter(|case| wanted.contains(&case.name)) {
        let calls = calls(&case.name);
        case.extras_mut().validations.extend(calls);
    }
}
