//! A problem's checkers, interactor and validators, built and ready.

use super::execution::{Decision, Ruling};
use super::protocol::{Handover, ToolFiles};
use super::tool::{BuiltTool, build_tool, failed, printed};
use crate::build::Builder;
use crate::cancel::Cancel;
use crate::error::{Error, OnFile};
use crate::files::{Blob, Digest, copy_tree, stem_of, visible};
use crate::input::Format;
use crate::model::{Attempt, Exit, Rejection, ToolFailure, ToolName, ToolRole};
use crate::problem::{CaseExtras, Rules, Tool};
use crate::sandbox::{Finished, Worker};
use std::sync::Arc;

/// The programs that decide verdicts.
#[derive(Clone, Debug, Default)]
pub struct Jury {
    pub(super) checkers: Vec<BuiltTool>,
    pub(super) interactor: Option<BuiltTool>,
}

/// What decides whether an input is valid: programs, or else a format.
#[derive(Clone, Debug, Default)]
pub struct Validators {
    programs: Vec<BuiltTool>,
    format: Option<Arc<Format>>,
}

fn build_all<'a>(
    role: ToolRole,
    tools: impl IntoIterator<Item = &'a Tool>,
    rules: &Rules,
    builder: &Builder,
    worker: &mut Worker,
    cancel: Cancel<'_>,
) -> Attempt<Vec<BuiltTool>> {
    let build = |tool: &Tool| {
        let program = build_tool(builder, role, &tool.call.source, worker, cancel)?;
        Ok(BuiltTool::new(role, tool, program, rules))
    };
    tools.into_iter().map(build).collect()
}

fn identity<'a>(tools: impl Iterator<Item = &'a BuiltTool>) -> String {
    let describe = |built: &'a BuiltTool| {
        (
            &built.name,
            &built.program.identity,
            &built.tool.call.args,
            built.tool.protocol,
            built.limits,
        )
    };
    Digest::of(&tools.map(describe).collect::<Vec<_>>())
}

impl Jury {
    pub fn build(
        rules: &Rules,
        builder: &Builder,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Self> {
        Ok(Self {
            checkers: build_all(
                ToolRole::Checker,
                rules.checkers(),
                rules,
                builder,
                worker,
                cancel,
            )?,
            interactor: build_all(
                ToolRole::Interactor,
                rules.interactor(),
                rules,
                builder,
                worker,
                cancel,
            )?
            .pop(),
        })
    }

    pub fn identity(&self) -> String {
        identity(self.checkers.iter().chain(&self.interactor))
    }

    pub(super) fn has_tools(&self) -> bool {
        self.interactor.is_some() || !self.checkers.is_empty()
    }

    /// Asks each checker in turn, until one rejects. Otherwise the first to give credit has the last word.
    pub(super) fn check(
        &self,
        files: &ToolFiles,
        output: &Blob,
        case: &CaseExtras,
        worker: &mut Worker,
        cancel: Cancel<'_>,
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
            let ruling = checker.ruling(&worker.run(job, &stdin, cancel)?, files, case)?;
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

impl Validators {
    pub fn build(
        rules: &Rules,
        builder: &Builder,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Self> {
        let programs =
            build_all(ToolRole::Validator, &rules.validators, rules, builder, worker, cancel)?;
        Ok(Self { format: rules.format.clone().filter(|_| programs.is_empty()), programs })
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty() && self.format.is_none()
    }

    pub fn identity(&self) -> String {
        Digest::of(&(
            identity(self.programs.iter()),
            self.format.as_ref().map(|format| (&format.name, &format.text)),
        ))
    }

    /// The first objection to `input`, if there is one.
    pub fn first_rejection(
        &self,
        input: &Blob,
        case: &CaseExtras,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Option<Rejection>> {
        if let Some(format) = &self.format {
            let violation = format.validate(&input.to_text()?).err();
            let validator = ToolName { role: ToolRole::Format, name: format.name.clone() };
            return Ok(
                violation.map(|violation| Rejection { validator, said: violation.to_string() })
            );
        }
        for validator in &self.programs {
            let folder = worker.tool_folder.fresh()?;
            if let Some(files) = &case.files {
                copy_tree(files, &folder).writing(&folder)?;
            }
            let names = [String::new(), stem_of(&validator.tool.call.source.path)];
            let mut args: Vec<_> = names
                .iter()
                .filter_map(|name| case.validator_args.get(name))
                .flatten()
                .cloned()
                .collect();
            if validator.protocol().validators_get_case_arguments() {
                args.extend_from_slice(&case.args);
            }
            let finished = worker.run(validator.job(Vec::new(), &args, &folder), input, cancel)?;
            if !is_valid(validator, &finished)? {
                let said = reason(validator, &finished);
                return Ok(Some(Rejection { validator: validator.name.clone(), said }));
            }
        }
        Ok(None)
    }
}

/// A validator rejects an input by failing, so its own mistakes have to be told from that.
fn is_valid(validator: &BuiltTool, finished: &Finished) -> Attempt<bool> {
    let fail = |failure| failed(validator.name.clone(), failure, finished);
    let has_a_bug = validator.program.runtime.reports_bug(&printed(finished));
    // A failed assertion is the usual way to reject an input.
    if finished.run.exit == Exit::Signal(libc::SIGABRT) && !has_a_bug {
        return Ok(false);
    }
    let ending = validator.ending(finished)?;
    let is_valid = validator.protocol().is_valid(ending.code).map_err(fail)?;
    if !is_valid && (has_a_bug || ending.could_not_start()) {
        return Err(fail(ToolFailure::Crashed).into());
    }
    Ok(is_valid)
}

/// What a validator printed; of a traceback, only the exception, which is how it gives its reason.
fn reason(validator: &BuiltTool, finished: &Finished) -> String {
    let printed = printed(finished);
    let reason = validator.program.runtime.uncaught_exception(&printed).unwrap_or(&printed);
    visible::ends(reason.as_bytes(), 6, 4)
}
