//! Gives a new input its answer, and has the other accepted solutions confirm it.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use judge_core::cancel::Cancel;
use judge_core::files::Blob;
use judge_core::model::{Attempt, CaseOutcome, Reason, Verdict};
use judge_packages::CaseExtras;
use judge_sandbox::Worker;
use parking_lot::Mutex;

use crate::evaluate::explain;
use crate::evaluate::{Contestant, Execution, Trial, Validators, decide};

/// On an input that may be invalid, a solution gets this long, or ten times what its slowest case took.
const PATIENCE_WITH_GUESSES: Duration = Duration::from_millis(150);

pub struct Named<'a> {
    pub name: String,
    pub contestant: Contestant<'a>,
}

/// A valid input, with the main solution's answer.
pub struct Candidate {
    pub input: Blob,
    pub answer: Blob,
    /// What the main solution took.
    pub time: Duration,
    is_sound: OnceLock<bool>,
}

/// A valid input on which an accepted solution fails.
pub struct Dispute {
    pub input: Blob,
    pub solution: String,
    pub outcome: CaseOutcome,
    pub needs_debug_build: bool,
}

#[derive(Default)]
pub struct Examined {
    /// `None` if the input is invalid, or its answer is in doubt.
    pub candidate: Option<Candidate>,
    pub disputes: Vec<Dispute>,
}

pub struct Examiner<'a> {
    pub main: Named<'a>,
    pub accepted: Vec<Named<'a>>,
    /// The problem's references. They may be slow, so only a different answer counts against an input.
    pub references: Vec<Named<'a>>,
    pub validators: Validators,
    pub extras: CaseExtras,
    /// Inputs may break a rule that nobody wrote down, so a crash on one blames nobody.
    pub are_inputs_guessed: bool,
    /// The main solution's debug build.
    pub sanitized: Option<Contestant<'a>>,
    /// The shortest input that is known to be valid, and on which that build failed.
    pub unsound: Mutex<Option<Dispute>>,
    /// What the main solution's slowest case took.
    pub slowest: Duration,
    /// For each solution, the length of the shortest input on which it ran out of time or memory.
    pub too_heavy: Mutex<HashMap<String, u64>>,
}

impl Examiner<'_> {
    pub fn trial(&self, candidate: &Candidate) -> Trial<'_> {
        Trial {
            answer: Some(candidate.answer.clone().into()),
            ..Trial::of(&self.extras, candidate.input.clone())
        }
    }

    pub fn examine(
        &self,
        input: Blob,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Examined> {
        let mut examined = Examined::default();
        if self.validators.first_rejection(&input, &self.extras, worker, cancel)?.is_some() {
            return Ok(examined);
        }
        let mut trial = Trial::of(&self.extras, input.clone());
        let Some(mut execution) = self.run(&self.main, &trial, worker, cancel)? else {
            return Ok(examined);
        };
        let answer = execution.last.output.clone();
        trial.answer = Some(answer.clone().into());
        // A checker that needs an answer can only be asked whether the output passes as its own.
        if matches!(decide(&execution).verdict, Verdict::Wa | Verdict::Je) {
            execution = self.main.contestant.execute(&trial, worker, cancel)?;
        }
        let outcome = decide(&execution);
        if outcome.verdict.is_failure() {
            if !self.are_inputs_guessed {
                examined.disputes.push(dispute(&self.main, &trial, &execution)?);
            }
            return Ok(examined);
        }
        let is_silent =
            self.main.contestant.rules.needs_answers() && answer.head(16)?.trim_ascii().is_empty();
        if self.are_inputs_guessed && is_silent {
            return Ok(examined);
        }
        let candidate = Candidate { input, answer, time: outcome.cpu(), is_sound: OnceLock::new() };
        let mut is_confirmed = true;
        let accepted = self.accepted.iter().map(|other| (other, true));
        for (other, must_pass) in accepted.chain(self.references.iter().map(|other| (other, false)))
        {
            let Some(execution) = self.run(other, &trial, worker, cancel)? else { continue };
            let verdict = decide(&execution).verdict;
            if verdict != Verdict::Wa && !must_pass {
                continue;
            }
            is_confirmed &= !matches!(verdict, Verdict::Wa | Verdict::Re | Verdict::Je);
            let is_blamed = if self.are_inputs_guessed {
                verdict == Verdict::Wa && self.is_sound(&candidate, worker, cancel)?
            } else {
                verdict.is_failure()
            };
            if is_blamed {
                examined.disputes.push(dispute(other, &trial, &execution)?);
            }
        }
        examined.candidate = is_confirmed.then_some(candidate);
        Ok(examined)
    }

    /// `None` if the solution is known to be too slow for an input this long.
    fn run(
        &self,
        solution: &Named<'_>,
        trial: &Trial<'_>,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Option<Execution>> {
        let bytes = trial.input.blob.len();
        if self.too_heavy.lock().get(&solution.name).is_some_and(|heavy| bytes >= *heavy) {
            return Ok(None);
        }
        let patience = if self.are_inputs_guessed {
            PATIENCE_WITH_GUESSES.max(self.slowest * 10)
        } else {
            Duration::MAX
        };
        let execution = solution.contestant.hurried(patience).execute(trial, worker, cancel)?;
        if matches!(decide(&execution).verdict, Verdict::Tle | Verdict::Mle)
            && !self.are_inputs_guessed
        {
            self.too_heavy.lock().insert(solution.name.clone(), bytes);
        }
        Ok(Some(execution))
    }

    /// A solution can overflow or leave an array, and still answer. Then the input breaks a rule or the
    /// solution is wrong, and either way the answer is not to be kept.
    pub fn is_sound(
        &self,
        candidate: &Candidate,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<bool> {
        let (Some(sanitized), None) = (&self.sanitized, candidate.is_sound.get()) else {
            return Ok(candidate.is_sound.get() != Some(&false));
        };
        let trial = self.trial(candidate);
        let execution = sanitized.execute(&trial, worker, cancel)?;
        let is_sound = !matches!(decide(&execution).verdict, Verdict::Wa | Verdict::Re);
        if !is_sound && !self.are_inputs_guessed {
            let mut shortest = self.unsound.lock();
            if shortest.as_ref().is_none_or(|known| known.input.len() > candidate.input.len()) {
                let solution =
                    Named { name: self.main.name.clone(), contestant: sanitized.clone() };
                *shortest = Some(Dispute {
                    needs_debug_build: true,
                    ..dispute(&solution, &trial, &execution)?
                });
            }
        }
        Ok(*candidate.is_sound.get_or_init(|| is_sound))
    }
}

fn dispute(solution: &Named<'_>, trial: &Trial<'_>, execution: &Execution) -> Attempt<Dispute> {
    let mut outcome = decide(execution);
    if let Some(Reason::Fault(fault)) = outcome.reason.as_deref() {
        return Err(fault.clone().into());
    }
    outcome.explanation =
        Some(explain(&solution.contestant, trial, execution, &outcome, &[])?.into());
    Ok(Dispute {
        input: trial.input.blob.clone(),
        solution: solution.name.clone(),
        outcome,
        needs_debug_build: false,
    })
}
