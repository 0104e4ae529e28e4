//! The programs that make cases: generators for inputs, and references for answers.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use judge_core::files::{Blob, Digest, visible};
use judge_core::model::{
    Abort, Attempt, Breach, Fault, Limits, Reason, ToolFailure, ToolName, ToolRole, breach_of,
};
use judge_packages::{Generator, Invocation, Rules, Writes};
use judge_sandbox::Worker;
use judge_toolchain::build::{Builder, Program, Source};

use super::jury::Jury;
use super::private_inputs::PrivateInputs;
use super::tool::{Furnishing, build_tool, failed};
use crate::evaluate::contestant::{Contestant, Trial};
use crate::evaluate::execution::{Decision, Delivery};

pub struct BuiltGenerator {
    pub program: Arc<Program>,
    pub limits: Limits,
    furnishing: Furnishing,
    /// [`Self::generate`] watches for these.
    pub private_inputs: PrivateInputs,
    has_read_private: AtomicBool,
}

/// What one call of a generator made.
pub struct Generated {
    pub input: Blob,
    pub answer: Option<Blob>,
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
    ) -> Attempt<Self> {
        let program = build_tool(builder, ToolRole::Generator, source, worker)?;
        Ok(Self {
            program,
            limits: rules.limits.for_maker(),
            furnishing: Furnishing::new(rules, rules.jury_folder.as_deref()),
            private_inputs: PrivateInputs::default(),
            has_read_private: false.into(),
        })
    }

    /// Of all that decides what it makes, apart from its arguments and the files that it reads.
    pub fn identity(&self) -> String {
        Digest::of(&(&self.program.identity, self.limits, &self.furnishing))
    }

    /// The input that it makes when it is called as `generator` says.
    pub fn generate(&self, generator: &Generator, worker: &mut Worker) -> Attempt<Blob> {
        if self.private_inputs.is_empty() {
            return Ok(self.generate_case(generator, worker)?.input);
        }
        let (made, observed) = worker.observe(|worker| self.generate_case(generator, worker));
        self.has_read_private
            .fetch_or(self.private_inputs.one_read_in(&observed).is_some(), Relaxed);
        Ok(made?.input)
    }

    pub fn has_read_a_private_input(&self) -> bool {
        self.has_read_private.load(Relaxed)
    }

    pub fn generate_case(&self, generator: &Generator, worker: &mut Worker) -> Attempt<Generated> {
        let mut attempt = |args: &[String]| {
            worker.warmly(|worker| self.attempt(generator, args, worker), |_| true)
        };
        let mut made = attempt(&generator.call.args);
        for args in &generator.retries {
            let Err(Abort::Fault(fault)) = &made else { break };
            if !matches!(
                **fault,
                Fault::ToolFailed { failure: ToolFailure::Breach(Breach::Crash(_)), .. }
            ) {
                break;
            }
            made = attempt(args);
        }
        made
    }

    fn attempt(
        &self,
        generator: &Generator,
        args: &[String],
        worker: &mut Worker,
    ) -> Attempt<Generated> {
        let output = if let Writes::File(name) = &generator.writes {
            std::slice::from_ref(name)
        } else {
            &[]
        };
        let folder = self.furnishing.folder(worker, output)?;
        let finished =
            worker.run(self.program.job(args, &folder, self.limits), &Blob::default())?;
        let fail = |failure| {
            let name = [&[generator.call.source.label()], args].concat().join(" ");
            Abort::from(failed(ToolName { role: ToolRole::Generator, name }, failure, &finished))
        };
        if let Some(breach) = breach_of(&finished.run, &self.limits) {
            return Err(fail(ToolFailure::Breach(breach)));
        }
        let written = |name: &str| Blob::open(&folder.join(name)).ok();
        let printed = finished.stdout.clone();
        let mut answer = None;
        let input = match &generator.writes {
            Writes::Stdout => printed,
            Writes::Framed(frame) => {
                Blob::collect(frame[0].as_bytes().chain(printed).chain(frame[1].as_bytes()))?
            }
            Writes::File(name) => {
                written(name).ok_or_else(|| fail(ToolFailure::WroteNoFile(name.clone())))?
            }
            Writes::Case { stem } => {
                let name = format!("{stem}.in");
                let settings = format!("{stem}.yaml");
                if written(&settings).is_some() {
                    return Err(fail(ToolFailure::WroteSettings(settings)));
                }
                answer = written(&format!("{stem}.ans"));
                let input = written(&name).or(Some(printed).filter(|printed| !printed.is_empty()));
                input.ok_or_else(|| fail(ToolFailure::WroteNoFile(name)))?
            }
        };
        Ok(Generated { input, answer })
    }
}

impl<'a> Reference<'a> {
    pub fn build(
        call: &'a Invocation,
        rules: &'a Rules,
        jury: &'a Jury,
        builder: &Builder,
        worker: &mut Worker,
    ) -> Attempt<Self> {
        let program = build_tool(builder, ToolRole::Reference, &call.source, worker)?;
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
    pub fn answer(&self, trial: &Trial<'_>, worker: &mut Worker) -> Attempt<Blob> {
        worker.warmly(|worker| self.answer_once(trial, worker), |_| true)
    }

    fn answer_once(&self, trial: &Trial<'_>, worker: &mut Worker) -> Attempt<Blob> {
        let Contestant { jury, limits, .. } = self.contestant;
        if jury.interactor.is_some() {
            worker.tool_folder.fresh()?;
        }
        let pass = self.contestant.run_pass(trial, trial.input.blob.clone(), limits, worker)?;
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
