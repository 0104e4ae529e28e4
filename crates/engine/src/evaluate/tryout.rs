//! The three steps together, for whatever tries a program on one input at a time.

use judge_core::model::{Attempt, CaseOutcome, Reason, Verdict};
use judge_sandbox::Worker;

use super::contestant::{Contestant, Trial};
use super::decide::decide;
use super::evidence::explain::explain;
use super::execution::Execution;

/// How a program did on one input.
pub struct Tryout {
    pub execution: Execution,
    pub outcome: CaseOutcome,
}

impl Contestant<'_> {
    pub fn try_on(&self, trial: &Trial<'_>, worker: &mut Worker) -> Attempt<Tryout> {
        let execution = self.execute(trial, worker)?;
        Ok(Tryout { outcome: decide(&execution), execution })
    }

    /// For a program that is to give the answer. A checker that needs one can only be asked whether
    /// the output passes as its own answer, which `trial` then has.
    pub fn try_answering(&self, trial: &mut Trial<'_>, worker: &mut Worker) -> Attempt<Tryout> {
        let first = self.try_on(trial, worker)?;
        if !matches!(first.outcome.verdict, Verdict::Wa | Verdict::Je) || !self.jury.has_tools() {
            return Ok(first);
        }
        trial.answer = Some(first.execution.last.output.into());
        self.try_on(trial, worker)
    }
}

impl Tryout {
    /// Whether it gave a wrong answer or crashed, as opposed to being slow.
    pub fn is_wrong(&self) -> bool {
        matches!(self.outcome.verdict, Verdict::Wa | Verdict::Re)
    }

    /// Fails if the jury or the machine did.
    pub fn unless_fault(self) -> Attempt<Self> {
        match self.outcome.reason.as_deref() {
            Some(Reason::Fault(fault)) => Err(fault.clone().into()),
            _ => Ok(self),
        }
    }

    /// The outcome, with its evidence.
    pub fn explained(
        &self,
        contestant: &Contestant<'_>,
        trial: &Trial<'_>,
    ) -> Attempt<CaseOutcome> {
        let explanation = explain(contestant, trial, &self.execution, &self.outcome, &[])?;
        Ok(CaseOutcome { explanation: Some(explanation.into()), ..self.outcome.clone() })
    }
}
