//! The part of a problem that a command is about, under the rules that its flags make.

use std::sync::Arc;

use judge_core::model::FindingKind;
use judge_toolchain::config::Settings;

use super::case::Case;
use super::limit_rules::TimeLimit;
use super::rules::{InputRules, Rules};
use super::solution::Solution;
use super::specification::Problem;

#[derive(Debug)]
pub struct Selection {
    pub problem: Arc<Problem>,
    /// The problem's, with the flags applied.
    pub rules: Rules,
    /// The flags that have no effect on this problem, by their keys.
    pub ignored_flags: Vec<&'static str>,
    pub solutions: Vec<Solution>,
    /// Indices into the problem's cases, in order.
    cases: Vec<usize>,
}

impl Selection {
    /// Every case of `problem`, for `solutions`.
    pub fn new(problem: Arc<Problem>, flags: &Settings, mut solutions: Vec<Solution>) -> Self {
        if let Some(groups) = &problem.groups {
            for solution in solutions.iter_mut().filter(|solution| !solution.is_submission) {
                solution.expectation.name_groups(|name| groups.cases_of(name));
            }
        }
        Self {
            rules: problem.rules.clone().with(flags, &problem.name),
            ignored_flags: problem.rules.ignores(flags),
            solutions,
            cases: (0..problem.cases.len()).collect(),
            problem,
        }
    }

    /// Narrows it to the cases that are `wanted`.
    pub fn only(mut self, wanted: impl Fn(&Case) -> bool) -> Self {
        self.cases.retain(|index| wanted(&self.problem.cases[*index]));
        self
    }

    /// The same solutions and rules, on the problem's unconfirmed cases alone.
    pub fn unconfirmed(&self) -> Option<Self> {
        let own = &self.problem;
        if own.unconfirmed.is_empty() {
            return None;
        }
        let problem = Problem {
            name: own.name.clone(),
            origin: own.origin.clone(),
            named: own.named.clone(),
            cases: own.unconfirmed.clone(),
            ..Problem::default()
        };
        let mut rules = self.rules.clone();
        rules.limits.time = TimeLimit::Given(rules.limits.time.given().unwrap_or(TimeLimit::USUAL));
        Some(Self {
            problem: problem.into(),
            rules,
            ignored_flags: Vec::new(),
            solutions: self.solutions.clone(),
            cases: (0..own.unconfirmed.len()).collect(),
        })
    }

    /// What an input that judge makes is held to.
    pub fn input_rules(&self) -> InputRules {
        let lacks_one = self
            .problem
            .findings
            .iter()
            .any(|finding| matches!(finding.kind, FindingKind::ValidatorSkipped { .. }));
        match self.rules.validators[..] {
            [] => self.rules.format_rules(),
            _ if lacks_one => InputRules::Guessed,
            _ => InputRules::Validator,
        }
    }

    pub fn with_every_case(&self) -> Self {
        Self {
            problem: self.problem.clone(),
            rules: self.rules.clone(),
            ignored_flags: self.ignored_flags.clone(),
            solutions: self.solutions.clone(),
            cases: (0..self.problem.cases.len()).collect(),
        }
    }

    pub fn cases(&self) -> impl ExactSizeIterator<Item = &Case> + Clone {
        self.cases.iter().map(|index| &self.problem.cases[*index])
    }

    pub fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }

    /// Whether some cases were left out on purpose, so that what did not happen proves nothing.
    pub fn is_filtered(&self) -> bool {
        self.cases.len() < self.problem.cases.len()
    }
}
