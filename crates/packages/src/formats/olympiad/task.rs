//! A task while it is being loaded: the steps that its formats share.

use std::path::Path;

use judge_core::compare::{Comparison, Spacing};
use judge_core::error::{Error, Result};
use judge_core::files::name_of;
use judge_core::model::{
    Aggregate, Expectation, FindingKind, Group, ToolName, ToolRole, Unsupported, Unusable,
};
use judge_toolchain::build::Source;
use judge_toolchain::config::{Protocol, Workspace};

use super::programs::Programs;
use super::subtasks::Subtask;
use crate::problem::invocation::{Invocation, Tool};
use crate::problem::rules::{OutputCheck, Task, Wiring};
use crate::problem::solution::Solution;
use crate::problem::specification::{PackageKind, Problem};

pub struct Draft<'a> {
    pub programs: Programs<'a>,
    pub problem: Problem,
}

/// The count that `num_processes` in `file` gives.
pub fn process_count(given: Option<usize>, file: &Path) -> Result<usize> {
    Some(given.unwrap_or(1))
        .filter(|count| (1..=Wiring::MOST_PROCESSES).contains(count))
        .ok_or_else(|| {
            Error::in_file(file, "`num_processes` is out of range")
                .remedy(format!("use 1 to {}", Wiring::MOST_PROCESSES))
        })
}

impl<'a> Draft<'a> {
    pub fn new(
        name: &str,
        dir: &'a Path,
        workspace: &'a Workspace,
        format: PackageKind,
        cpp_standard: &'static str,
    ) -> Self {
        let mut problem = Problem::package(name, dir, format);
        problem.rules.check = OutputCheck::by(Comparison::by(Spacing::Words));
        problem.rules.protocol = Protocol::Cms;
        Self { programs: Programs { dir, workspace, cpp_standard }, problem }
    }

    /// The task, which needs something that judge lacks.
    pub fn unsupported(mut self, why: Unsupported) -> Problem {
        self.problem.rules.task = Task::Unsupported(why);
        self.problem
    }

    /// No verdict is possible without the program at `path`, so the task is unsupported if that cannot be run.
    pub fn required(
        &mut self,
        role: ToolRole,
        path: &Path,
        source: Result<Source, Unusable>,
    ) -> Option<Invocation> {
        let refuse = |why| {
            self.problem.rules.task =
                Task::Unsupported(Unsupported::Tool(ToolName { role, name: name_of(path) }, why))
        };
        source.map(Invocation::of).map_err(refuse).ok()
    }

    fn tool(&mut self, role: ToolRole, path: &Path) -> Option<Tool> {
        self.required(role, path, self.programs.jury(path))
            .map(|call| Tool { call, protocol: Protocol::Cms })
    }

    pub fn set_checker(&mut self, path: &Path) {
        if let Some(checker) = self.tool(ToolRole::Checker, path) {
            self.problem.rules.check = OutputCheck::Checkers(vec![checker]);
        }
    }

    /// Its word is final, unless a checker is set afterwards.
    pub fn set_manager(&mut self, path: &Path, wiring: Wiring) {
        if let Some(manager) = self.tool(ToolRole::Manager, path) {
            self.problem.rules.task = Task::Managed(manager, wiring);
            self.problem.rules.check = OutputCheck::None;
        }
    }

    /// The place of the validator at `path` among the task's; `None`, and a finding, if it cannot be run.
    pub fn validator(&mut self, path: &Path) -> Option<usize> {
        let validators = &mut self.problem.rules.validators;
        if let Some(place) = validators.iter().position(|known| known.call.source.path == path) {
            return Some(place);
        }
        match self.programs.jury(path) {
            Ok(source) => {
                validators.push(Tool { call: Invocation::of(source), protocol: Protocol::Cms });
                Some(validators.len() - 1)
            }
            Err(why) => {
                let name = name_of(path);
                let is_its = |kind: &FindingKind| matches!(kind, FindingKind::ValidatorSkipped { name: known, .. } if *known == name);
                if !self.problem.findings.iter().any(|finding| is_its(&finding.kind)) {
                    self.problem.report(FindingKind::ValidatorSkipped {
                        name,
                        why,
                        is_alone: true,
                    });
                }
                None
            }
        }
    }

    /// Has the task scored by `subtasks`, which `file` declares.
    pub fn score_by(&mut self, subtasks: &[Subtask], aggregate: Aggregate, file: &Path) {
        for empty in
            subtasks.iter().filter(|subtask| subtask.cases.is_empty() && subtask.points > 0.0)
        {
            let kind =
                FindingKind::MissingCases(vec![format!("those of the subtask {}", empty.name)]);
            self.problem.report_on(self.programs.workspace.name(file), kind);
        }
        let group = |subtask: &Subtask| {
            Group::worth(&subtask.name, subtask.points, aggregate, subtask.cases.clone())
        };
        self.problem.groups = Some(Group::total(subtasks.iter().map(group).collect()));
        self.problem.rules.skips_lost_groups = aggregate == Aggregate::Min;
    }

    fn as_solution(&self, path: &Path) -> Result<Source, Unusable> {
        self.programs.source(path).map(|source| self.problem.as_solution(source))
    }

    pub fn solution(&self, path: &Path, expectation: Expectation) -> Solution {
        Solution::submission(self.programs.workspace, path, self.as_solution(path), expectation)
    }

    /// Puts the model solution at `path` first, and has it answer the cases that lack an answer.
    pub fn set_model(&mut self, path: &Path) {
        for solution in &mut self.problem.solutions {
            solution.is_main = solution.path == path;
        }
        self.problem
            .solutions
            .sort_by_key(|solution| (!solution.is_main, !solution.is_expected_to_pass()));
        let needs_none = matches!(self.problem.rules.check, OutputCheck::None);
        if needs_none || self.problem.cases.iter().all(|case| case.answer.is_some()) {
            return;
        }
        let model = self.required(ToolRole::Reference, path, self.as_solution(path));
        for case in self.problem.cases.iter_mut().filter(|case| case.answer.is_none()) {
            case.extras_mut().answer_from.clone_from(&model);
        }
    }
}
