//! A problem's checkers and interactor, built and ready.

use judge_core::error::{Error, OnFile};
use judge_core::files::{Blob, Digest};
use judge_core::model::{Attempt, ToolRole};
use judge_packages::{CaseExtras, Rules, Tool};
use judge_sandbox::Worker;
use judge_toolchain::build::Builder;

use super::protocol::{Handover, ToolFiles};
use super::tool::{BuiltTool, build_tool};
use crate::evaluate::execution::{Decision, Ruling};

/// The programs that decide verdicts.
#[derive(Clone, Debug, Default)]
pub struct Jury {
    pub(crate) checkers: Vec<BuiltTool>,
    pub(crate) interactor: Option<BuiltTool>,
}

pub(crate) fn build_all<'a>(
    role: ToolRole,
    tools: impl IntoIterator<Item = &'a Tool>,
    rules: &Rules,
    builder: &Builder,
    worker: &mut Worker,
) -> Attempt<Vec<BuiltTool>> {
    let build = |tool: &Tool| {
        let program = build_tool(builder, role, &tool.call.source, worker)?;
        Ok(BuiltTool::new(role, tool, program, rules))
    };
    tools.into_iter().map(build).collect()
}

pub(crate) fn identity<'a>(tools: impl Iterator<Item = &'a BuiltTool>) -> String {
    let describe = |built: &'a BuiltTool| {
        let BuiltTool { name, program, tool, limits, .. } = built;
        (name, &program.identity, &tool.call.args, tool.protocol, limits)
    };
    Digest::of(&tools.map(describe).collect::<Vec<_>>())
}

impl Jury {
    pub fn build(rules: &Rules, builder: &Builder, worker: &mut Worker) -> Attempt<Self> {
        let checkers = build_all(ToolRole::Checker, rules.checkers(), rules, builder, worker)?;
        let role = if rules.wiring().is_some() { ToolRole::Manager } else { ToolRole::Interactor };
        let interactor = build_all(role, rules.interactor(), rules, builder, worker)?.pop();
        Ok(Self { checkers, interactor })
    }

    pub fn identity(&self) -> String {
        identity(self.checkers.iter().chain(&self.interactor))
    }

    pub(crate) fn has_tools(&self) -> bool {
        self.interactor.is_some() || !self.checkers.is_empty()
    }

    /// Asks each checker in turn, until one rejects. Otherwise the first to give credit has the last word.
    pub(crate) fn check(
        &self,
        files: &ToolFiles,
        output: &Blob,
        case: &CaseExtras,
        worker: &mut Worker,
    ) -> Attempt<Ruling> {
        let mut last: Option<Ruling> = None;
        for checker in &self.checkers {
            let call = checker.protocol().checker_call(files);
            let stdin = match call.output {
                Handover::OnStdin => output.clone(),
                Handover::InFile => {
                    output.save(&files.output).writing(&files.output)?;
                    Blob::default()
                }
            };
            let job = checker.job(call.arguments, &case.checker_args, &files.folder);
            let ruling = checker.ruling(&worker.run(job, &stdin)?, files, case)?;
            if ruling.decision == Decision::Rejected {
                return Ok(ruling);
            }
            if !last
                .as_ref()
                .is_some_and(|earlier| matches!(earlier.decision, Decision::Awarded(_)))
            {
                last = Some(ruling);
            }
        }
        Ok(last.ok_or_else(|| Error::judge("the problem has no checker"))?)
    }
}
