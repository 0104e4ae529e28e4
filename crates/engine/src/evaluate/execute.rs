//! The first step: runs a solution on a case, and has its output looked at.

use judge_core::compare::{Compared, compare, compare_parts, mismatch};
use judge_core::error::Result;
use judge_core::files::Blob;
use judge_core::model::naming::Role;
use judge_core::model::{
    Attempt, Exit, Fault, Limits, Measurement, Mismatch, Note, Stop, Verdict, breach_of,
};
use judge_packages::OutputCheck;
use judge_sandbox::{Pace, Worker, rule_out_lost_files};

use super::contestant::{Contestant, Trial};
use super::decide::decide;
use super::execution::{Assessment, Decision, Delivery, Execution, Pass, Ruling};
use super::tasks::managed::Managed;
use super::tasks::plan::PassPlan;
use super::tasks::{batch, interactive, two_steps};
use super::tools::protocol::ToolFiles;

/// A case that fails warm and passes cold must pass this many more cold runs.
const RUNS_AFTER_A_WARM_FAILURE: usize = 20;

/// No checker that reads its answer takes this for one.
const NONSENSE: &str = "?! ?! ?!\n?! ?! ?!\n";

impl Contestant<'_> {
    /// It fails only if the machine does, or the work is cancelled.
    pub fn execute(&self, trial: &Trial<'_>, worker: &mut Worker) -> Attempt<Execution> {
        // A search often has no answer yet, and wants just the output.
        let is_searching = worker.warming.pace == Pace::Shortcuts;
        let is_accepted = |execution: &Execution| match decide(execution).verdict {
            Verdict::Unchecked => is_searching,
            verdict => verdict == Verdict::Ac,
        };
        let mut has_failed_warm = false;
        let mut execution = worker.warmly(
            |worker| {
                let execution = self.execute_once(trial, worker)?;
                let run = &execution.last.run;
                // An inexact run is repeated whatever it printed, so that is no second chance.
                let is_void = run.stop == Some(Stop::Inexact) && run.exit == Exit::Code(0);
                has_failed_warm |= run.is_warm
                    && !is_void
                    && matches!(decide(&execution).verdict, Verdict::Wa | Verdict::Re);
                Ok(execution)
            },
            |execution| {
                is_accepted(execution)
                    || (self.is_proved_wrong && decide(execution).verdict == Verdict::Wa)
            },
        )?;
        if has_failed_warm && is_accepted(&execution) {
            // Either it can tell a warm start, or it fails only now and then. A second chance must not hide that.
            worker.warming.forbid();
            for _ in 0..RUNS_AFTER_A_WARM_FAILURE {
                execution = self.execute_once(trial, worker)?;
                if !is_accepted(&execution) {
                    return Ok(execution);
                }
            }
            execution.notes.push(Note::FailedOnlyWarm);
        }
        Ok(execution)
    }

    fn execute_once(&self, trial: &Trial<'_>, worker: &mut Worker) -> Attempt<Execution> {
        let limits = self.limits_for(trial);
        if self.jury.has_tools() {
            worker.tool_folder.fresh()?;
        }
        let mut earlier = Vec::new();
        let mut input = trial.input.blob.clone();
        loop {
            let pass = self.run_pass(trial, input, limits, worker)?;
            let mut assessment = self.assess(&pass, trial, &limits, worker)?;
            let is_accepted = match &assessment {
                Assessment::Ruled(ruling) => {
                    ruling.decision.lets_it_go_on(&self.rules.credit, trial.worth)
                }
                Assessment::Compared { difference, .. } => difference.is_none(),
                _ => false,
            };
            if !is_accepted {
                // A program that lost its files can exit cleanly and be wrong.
                rule_out_lost_files(&self.program.files, worker.solution_folder.path())?;
            } else if let Some(next) = self.next_input(worker)? {
                if earlier.len() + 1 < self.rules.passes {
                    earlier.push(pass.run);
                    input = next;
                    continue;
                }
                assessment = Assessment::Failed(Fault::TooManyPasses(self.rules.passes));
            }
            return Ok(Execution {
                limits,
                earlier,
                last: pass,
                has_passes: self.rules.passes > 1,
                assessment,
                credit: self.rules.credit,
                worth: trial.worth,
                may_be_for_another_part: trial.extras.may_be_for_another_part
                    && trial.answer.is_none(),
                notes: Vec::from_iter(conversion_note(trial)),
            });
        }
    }

    /// Runs the solution once within `limits`, and does not look at its output.
    pub fn measure(
        &self,
        trial: &Trial<'_>,
        limits: Limits,
        worker: &mut Worker,
    ) -> Attempt<Measurement> {
        if self.jury.interactor.is_some() {
            worker.tool_folder.fresh()?;
        }
        Ok(self.run_pass(trial, trial.input.blob.clone(), limits, worker)?.run)
    }

    pub(super) fn run_pass(
        &self,
        trial: &Trial<'_>,
        input: Blob,
        limits: Limits,
        worker: &mut Worker,
    ) -> Attempt<Pass> {
        let plan = || PassPlan { contestant: self, trial, input: input.clone(), limits };
        let mut pass = worker.confirming_signals(|worker| {
            match (&self.jury.interactor, self.rules.wiring()) {
                (Some(manager), Some(wiring)) => {
                    Managed { plan: plan(), manager, wiring }.run(worker)
                }
                (Some(interactor), None) => interactive::run(plan(), interactor, worker),
                (None, _) if self.rules.has_two_steps() => two_steps::run(plan(), worker),
                (None, _) => batch::run(plan(), worker),
            }
        })?;
        pass.output = self.rules.unlabelled(pass.output)?;
        pass.run.out_of_memory = self.program.ran_out_of_memory(&pass.stderr);
        Ok(pass)
    }

    fn assess(
        &self,
        pass: &Pass,
        trial: &Trial<'_>,
        limits: &Limits,
        worker: &mut Worker,
    ) -> Attempt<Assessment> {
        let interactors_ruling = match &pass.delivery {
            Delivery::InputUnread { may_be_right: true, .. } => return Ok(Assessment::NotNeeded),
            _ if breach_of(&pass.run, limits).is_some() => return Ok(Assessment::NotNeeded),
            Delivery::AsAsked | Delivery::InPlaceOf(_) | Delivery::InputUnread { .. } => None,
            Delivery::Dialogue { ruling: Some(Ok(ruling)), .. }
                if ruling.decision.lets_it_go_on(&self.rules.credit, trial.worth) =>
            {
                Some(ruling)
            }
            Delivery::Failed(_) | Delivery::Dialogue { .. } => return Ok(Assessment::NotNeeded),
        };
        match &self.rules.check {
            OutputCheck::None => {
                Ok(interactors_ruling.cloned().map_or(Assessment::NotNeeded, Assessment::Ruled))
            }
            OutputCheck::Compare { parts, .. } => Ok(self.compare(&pass.output, trial, *parts)?),
            OutputCheck::Checkers(_) => {
                Ok(match self.ask_checkers(pass, trial, &trial.answer_or_empty(), worker) {
                    Ok(ruling) if self.hangs_on_missing_answer(&ruling, pass, trial, worker)? => {
                        Assessment::NoAnswer { parts: 0 }
                    }
                    Ok(ruling) => Assessment::Ruled(ruling),
                    Err(abort) => match abort.into_fault()? {
                        fault @ Fault::ToolFailed { .. } if trial.answer.is_none() => {
                            Assessment::Failed(Fault::WithoutAnswer(fault.into()))
                        }
                        fault => Assessment::Failed(fault),
                    },
                })
            }
        }
    }

    /// Whether the case has no answer, and another one in place of the empty one changes `ruling`.
    fn hangs_on_missing_answer(
        &self,
        ruling: &Ruling,
        pass: &Pass,
        trial: &Trial<'_>,
        worker: &mut Worker,
    ) -> Attempt<bool> {
        // A checker that hands out the next pass cannot be asked twice.
        if trial.answer.is_some() || self.rules.passes > 1 {
            return Ok(false);
        }
        let is_rejected = ruling.decision == Decision::Rejected;
        let other_answer = if is_rejected { pass.output.clone() } else { NONSENSE.into() };
        match self.ask_checkers(pass, trial, &other_answer, worker) {
            Ok(second) => Ok(second.decision != ruling.decision),
            Err(abort) => match abort.into_fault()? {
                Fault::ToolFailed { .. } => Ok(!is_rejected),
                fault => Err(fault.into()),
            },
        }
    }

    /// Where a warm checker's ruling does not stand, the checker alone is run again, on the same output.
    fn ask_checkers(
        &self,
        pass: &Pass,
        trial: &Trial<'_>,
        answer: &Blob,
        worker: &mut Worker,
    ) -> Attempt<Ruling> {
        let ask = |worker: &mut Worker| {
            let files = ToolFiles::write(worker.tool_folder.path(), &pass.input, answer)?;
            self.jury.check(&files, &pass.output, trial.extras, worker)
        };
        // Then its folder holds what earlier runs left for it, and a second run would find that changed.
        if self.jury.interactor.is_some() || self.rules.passes > 1 {
            return worker.coldly(ask);
        }
        let ask_afresh = |worker: &mut Worker| {
            worker.tool_folder.fresh()?;
            ask(worker)
        };
        worker.warmly(ask_afresh, |ruling| ruling.decision != Decision::Rejected)
    }

    fn compare(
        &self,
        output: &Blob,
        trial: &Trial<'_>,
        parts: Option<usize>,
    ) -> Result<Assessment> {
        let (Some(answer), Some(rules)) = (&trial.answer, self.rules.comparison(trial.extras))
        else {
            return Ok(Assessment::NoAnswer { parts: parts.unwrap_or(0) });
        };
        let answer = &answer.blob;
        let compared = match parts {
            Some(parts) => compare_parts(output, answer, parts, &rules)?,
            None => Compared { parts: Vec::new(), difference: compare(output, answer, &rules)? },
        };
        let difference = match compared.difference {
            Some(at) => Some((at, mismatch(output, answer, at, &rules)?)),
            None => None,
        };
        let common = &self.rules.common_to_answers;
        let is_ruled_out = || -> Result<bool> {
            Ok(matches!(
                &difference,
                Some((_, Mismatch::At { column: 1, expected, got, .. })) if common.rules_out_one([&expected.word, &got.word])
            ) || common.rules_out_one_start([&output.head(64)?, &answer.head(64)?]))
        };
        let is_one_of_many = rules.is_one_of_many && !output.is_empty() && !is_ruled_out()?;
        Ok(Assessment::Compared { parts: compared.parts, difference, is_one_of_many })
    }

    /// The input for another pass, if the jury left one.
    fn next_input(&self, worker: &Worker) -> Result<Option<Blob>> {
        if self.rules.passes == 1 {
            return Ok(None);
        }
        let path = ToolFiles::feedback_in(worker.tool_folder.path()).join("nextpass.in");
        let Ok(next) = Blob::open(&path) else { return Ok(None) };
        std::fs::remove_file(&path)?;
        Ok(Some(next))
    }
}

fn conversion_note(trial: &Trial<'_>) -> Option<Note> {
    let of_input = trial.input.from.map(|conversion| Note::Converted(Role::Input, conversion));
    of_input.or_else(|| Some(Note::Converted(Role::Answer, trial.answer.as_ref()?.from?)))
}
