//! The programs that make cases: generators for inputs, and references for answers.

use std::sync::Arc;

use super::contestant::{Contestant, Trial};
use super::execution::{Decision, Delivery};
use super::jury::Jury;
use super::tool::{build_tool, failed};
use crate::build::{Builder, Program, Source};
use crate::cancel::Cancel;
use crate::files::{Blob, visible};
use crate::model::{Attempt, Fault, Limits, Reason, ToolFailure, ToolName, ToolRole, breach_of};
use crate::problem::{Generator, Invocation, Rules};
use crate::sandbox::Worker;

pub struct BuiltGenerator {
    pub program: Arc<Program>,
    pub limits: Limits,
}

/// A solution whose output is taken as the answer, and which has the time for it.
pub struct Reference<'a> {
    pub name: ToolName,
    pub contestant: Contestant<'a>,
}

impl BuiltGenerator {
    pub fn build(
        source: &Source,
        rules: &Rules,
        builder: &Builder,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Self> {
        let program = build_tool(builder, ToolRole::Generator, source, worker, cancel)?;
        Ok(Self { program, limits: rules.limits.for_maker() })
    }

    /// The input that it makes when it is called as `generator` says.
    pub fn generate(
        &self,
        generator: &Generator,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Blob> {
        let call = &generator.call;
        let folder = worker.tool_folder.fresh()?;
        let finished = worker.run(
            self.program.job(&call.args, &folder, self.limits),
            &Blob::default(),
            cancel,
        )?;
        let fail = |failure| {
            let name = [&[call.source.label()], call.args.as_slice()].concat().join(" ");
            failed(ToolName { role: ToolRole::Generator, name }, failure, &finished).into()
        };
        if let Some(breach) = breach_of(&finished.run, &self.limits) {
            return Err(fail(ToolFailure::Breach(breach)));
        }
        match &generator.file {
            Some(name) => Blob::open(&folder.join(name))
                .map_err(|_| fail(ToolFailure::WroteNoFile(name.clone()))),
            None => Ok(finished.stdout),
        }
    }
}

impl<'a> Reference<'a> {
    pub fn build(
        call: &'a Invocation,
        rules: &'a Rules,
        jury: &'a Jury,
        builder: &Builder,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Self> {
        let program = build_tool(builder, ToolRole::Reference, &call.source, worker, cancel)?;
        let contestant = Contestant {
            args: &call.args,
            ..Contestant::new(rules, jury, program, rules.limits.for_maker())
        };
        Ok(Self {
            name: ToolName { role: ToolRole::Reference, name: call.source.label() },
            contestant,
        })
    }

    /// Its output for `trial`. Anything but a clean run is a fault.
    pub fn answer(
        &self,
        trial: &Trial<'_>,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Blob> {
        let Contestant { jury, limits, .. } = self.contestant;
        if jury.interactor.is_some() {
            worker.tool_folder.fresh()?;
        }
        let pass =
            self.contestant.run_pass(trial, trial.input.blob.clone(), limits, worker, cancel)?;
        let mut said = visible::ends(&pass.stderr, 2, 6);
        let failure = match (pass.delivery, breach_of(&pass.run, &limits)) {
            (Delivery::Dialogue { ruling: Some(Err(fault)), .. }, _) => return Err(fault.into()),
            (Delivery::Dialogue { ruling: Some(Ok(ruling)), .. }, _)
                if ruling.decision == Decision::Rejected =>
            {
                said = visible::ends(ruling.message.unwrap_or_default().as_bytes(), 6, 4);
                ToolFailure::Rejected
            }
            (_, Some(breach)) => ToolFailure::Breach(breach),
            (Delivery::Failed(Reason::NoOutputFile(name) | Reason::OddOutputFile(name)), _) => {
                ToolFailure::WroteNoFile(name)
            }
            _ => return Ok(pass.output),
        };
        Err(Fault::ToolFailed { tool: self.name.clone(), failure, said }.into())
    }
}
