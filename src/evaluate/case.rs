//! From a program and a case to a verdict with its explanation.

use std::sync::{Arc, OnceLock};

use super::ruling::{FEEDBACK, Ruling};
use super::{Jury, Worker, batch, hints, interactive};
use crate::build::{Program, Source};
use crate::cancel::Cancel;
use crate::compare::{compare, compare_parts, explain};
use crate::error::{Error, Result};
use crate::files::{Blob, Decoded, name_of, visible};
use crate::model::{CaseResult, Detail, Limits, Measurement, Verdict, breach_of};
use crate::problem::{Case, Problem};

/// A built solution, before the problem that it is judged on.
pub struct Contestant<'a> {
    pub problem: &'a Problem,
    pub jury: &'a Jury,
    pub source: &'a Source,
    pub program: Arc<Program>,
    pub limits: Limits,
    /// It may run to this many times the time limit, to show how slow it is.
    pub overrun: f64,
    /// A passing case gets its `detail` too.
    pub explains_passes: bool,
    source_hints: OnceLock<Vec<String>>,
}

/// A case with its files read.
pub struct Trial<'a> {
    pub case: &'a Case,
    pub input: Decoded,
    pub answer: Option<Decoded>,
}

pub struct Outcome {
    pub result: CaseResult,
    pub output: Blob,
    /// A second run, on a quieter machine, might get another verdict.
    pub time_in_doubt: bool,
}

/// One run of the solution.
pub(super) struct Pass {
    /// In an interaction, what the interactor wrote down.
    pub output: Blob,
    pub run: Measurement,
    pub stderr: Vec<u8>,
    /// Set when the run itself produced one.
    pub ruling: Option<Ruling>,
    pub transcript: Option<String>,
    pub hint: Option<String>,
    pub note: Option<String>,
}

impl<'a> Trial<'a> {
    pub fn open(case: &'a Case, raw: bool) -> Result<Self> {
        let answer = case.answer.as_ref().map(|path| Decoded::open(path, raw)).transpose()?;
        Ok(Self { case, input: Decoded::open(&case.input, raw)?, answer })
    }

    pub(super) fn answer_or_empty(&self) -> Blob {
        self.answer.as_ref().map(|answer| answer.blob.clone()).unwrap_or_default()
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let files = [
            (Some(&self.input), Some(&self.case.input)),
            (self.answer.as_ref(), self.case.answer.as_ref()),
        ];
        let first = files.into_iter().find_map(|(text, path)| Some((text?.from?, name_of(path?))));
        first.into_iter().map(|(from, name)| format!("saved by Windows ({from}), and read as UTF-8 with LF; `raw = true` turns that off: {name}"))
    }
}

impl<'a> Contestant<'a> {
    pub fn new(
        problem: &'a Problem,
        jury: &'a Jury,
        source: &'a Source,
        program: Arc<Program>,
    ) -> Self {
        Self {
            problem,
            jury,
            source,
            program,
            limits: problem.limits(source),
            overrun: 1.0,
            explains_passes: false,
            source_hints: OnceLock::new(),
        }
    }

    /// A solution whose output is taken as the answer, and which has the time for it.
    pub fn trusted(
        problem: &'a Problem,
        jury: &'a Jury,
        source: &'a Source,
        program: Arc<Program>,
    ) -> Self {
        Self { limits: problem.maker_limits(), ..Self::new(problem, jury, source, program) }
    }

    /// Its output for `trial`. Anything but a clean run is an error.
    pub fn answer(
        &self,
        trial: &Trial<'_>,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Result<Blob> {
        if self.jury.interactor.is_some() {
            worker.tool_folder.fresh()?;
        }
        let pass = self.run(trial, &trial.input.blob, self.limits, worker, cancel)?;
        let breach = breach_of(&pass.run, &self.limits)
            .map(|breach| hints::describe(breach, &pass.run, &self.limits));
        let rejection = pass.ruling.filter(|ruling| ruling.verdict != Verdict::Ac).map(|ruling| {
            format!("got {}: {}", ruling.verdict, ruling.message.unwrap_or_default())
        });
        match breach.or(rejection) {
            Some(what) => Err(Error::judge(
                format!(
                    "the reference {} {what}\n{}",
                    name_of(&self.source.path),
                    visible::ends(&pass.stderr, 2, 6)
                )
                .trim_end(),
            )),
            None => Ok(pass.output),
        }
    }

    fn run(
        &self,
        trial: &Trial<'_>,
        input: &Blob,
        limits: Limits,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Result<Pass> {
        let mut pass = match &self.jury.interactor {
            Some(interactor) => {
                interactive::run(self, interactor, trial, input, limits, worker, cancel)?
            }
            None => batch::run(self, trial, input, limits, worker, cancel)?,
        };
        pass.run.out_of_memory = self.program.ran_out_of_memory(&pass.stderr);
        Ok(pass)
    }

    /// An error is the judge's or the machine's, or an interrupt.
    pub fn judge(
        &self,
        trial: &Trial<'_>,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Result<Outcome> {
        let mut limits = self.limits;
        if self.problem.output_limit.is_none() {
            limits.output =
                limits.output.max(trial.answer.as_ref().map_or(0, |answer| 2 * answer.blob.len()));
        }
        if self.jury.interactor.is_some() || !self.jury.checkers.is_empty() {
            worker.tool_folder.fresh()?;
        }
        let (mut result, mut detail, mut input, mut time_in_doubt) =
            (CaseResult::default(), Detail::default(), trial.input.blob.clone(), false);
        let mut number = 0;
        let pass = loop {
            number += 1;
            let pass = self.run(trial, &input, limits, worker, cancel)?;
            let in_ms = |time: std::time::Duration| time.as_micros() as f64 / 1000.0;
            result.cpu_ms = result.cpu_ms.max(in_ms(pass.run.cpu));
            result.wall_ms = result.wall_ms.max(in_ms(pass.run.wall));
            result.memory_kib = result.memory_kib.max(pass.run.memory / 1024);
            time_in_doubt |= limits.time_in_doubt(&pass.run);
            result.borderline |= time_in_doubt || limits.memory_in_doubt(&pass.run);

            let ruling = match self.rule(&pass, trial, &input, &limits, worker, cancel) {
                Ok(Some(ruling)) => ruling,
                Ok(None) => self.compare(&pass.output, trial, &mut result, &mut detail)?,
                Err(error) if error.is_interrupt() => return Err(error),
                Err(error) => {
                    Ruling { verdict: Verdict::Je, message: Some(error.to_string()), credit: None }
                }
            };
            (result.verdict, result.message, result.credit) =
                (ruling.verdict, ruling.message, ruling.credit);
            match self.next_input(worker, number, &mut result) {
                Some(next) => input = next,
                None => break pass,
            }
        };
        if result.verdict.is_failure() {
            batch::rule_out_full_disk(worker.solution_folder.path())?;
            result.message = result.message.map(|message| {
                if self.problem.passes > 1 { format!("pass {number}: {message}") } else { message }
            });
        }
        result.notes = trial.notes().chain(pass.note.clone()).collect();
        if result.verdict.is_failure() {
            detail.hints.extend(hints::from_files(&input, &trial.answer_or_empty()));
        }
        if result.verdict != Verdict::Ac || self.explains_passes {
            result.detail =
                Some(Box::new(self.fill_in(detail, &pass, &input, result.verdict, worker)?));
        }
        Ok(Outcome { result, output: pass.output, time_in_doubt })
    }

    /// The ruling on a pass, unless it is for the comparison to make.
    fn rule(
        &self,
        pass: &Pass,
        trial: &Trial<'_>,
        input: &Blob,
        limits: &Limits,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Result<Option<Ruling>> {
        if let Some(breach) = breach_of(&pass.run, limits) {
            return Ok(Some(Ruling {
                verdict: breach.verdict(),
                message: Some(hints::describe(breach, &pass.run, limits)),
                credit: None,
            }));
        }
        let has_more_to_pass = !self.jury.checkers.is_empty() || self.problem.compares_interaction;
        match &pass.ruling {
            Some(ruling) if ruling.verdict != Verdict::Ac || !has_more_to_pass => {
                Ok(Some(ruling.clone()))
            }
            _ if self.jury.checkers.is_empty() => Ok(None),
            _ => self
                .jury
                .check(
                    self.problem,
                    trial.case,
                    [input, &pass.output, &trial.answer_or_empty()],
                    worker,
                    cancel,
                )
                .map(Some),
        }
    }

    fn compare(
        &self,
        output: &Blob,
        trial: &Trial<'_>,
        result: &mut CaseResult,
        detail: &mut Detail,
    ) -> Result<Ruling> {
        let ruling = |verdict, message| Ok(Ruling { verdict, message, credit: None });
        let Some(Decoded { blob: answer, .. }) = &trial.answer else {
            result.parts = vec![Verdict::Unchecked; self.problem.parts.unwrap_or(0)];
            return ruling(Verdict::Unchecked, Some("there is no answer to compare with".into()));
        };
        let rules = trial.case.extras().comparison.unwrap_or(self.problem.comparison);
        let difference;
        (result.parts, difference) = match self.problem.parts {
            Some(parts) => compare_parts(output, answer, parts, &rules)?,
            None => (Vec::new(), compare(output, answer, &rules)?),
        };
        let part = |verdict| {
            result
                .parts
                .iter()
                .position(|part| *part == verdict)
                .map(|index| format!("part {}", index + 1))
        };
        let Some(difference) = difference else {
            let unknown = part(Verdict::Unchecked)
                .map(|part| format!("the answer to {part} is not known yet"));
            return ruling(
                if unknown.is_some() { Verdict::Unchecked } else { Verdict::Ac },
                unknown,
            );
        };
        let explanation = explain(output, answer, difference, &rules)?;
        (detail.diff, detail.hints) = (explanation.diff, explanation.hints);
        ruling(
            Verdict::Wa,
            Some(
                part(Verdict::Wa).map(|part| part + ", ").unwrap_or_default()
                    + &explanation.message,
            ),
        )
    }

    /// The input for another pass, if the jury left one. Leaving one out of turn is its error.
    fn next_input(&self, worker: &Worker, passes: usize, result: &mut CaseResult) -> Option<Blob> {
        if self.problem.passes == 1 {
            return None;
        }
        let path = worker.tool_folder.path().join(FEEDBACK).join("nextpass.in");
        let next = Blob::open(&path).ok()?;
        let is_removed = std::fs::remove_file(&path).is_ok();
        let complaint = match result.verdict {
            Verdict::Ac if passes < self.problem.passes && is_removed => return Some(next),
            Verdict::Ac => {
                format!("the jury asked for more than the {} passes allowed", self.problem.passes)
            }
            _ => return None,
        };
        (result.verdict, result.message) = (Verdict::Je, Some(complaint));
        None
    }

    fn fill_in(
        &self,
        mut detail: Detail,
        pass: &Pass,
        input: &Blob,
        verdict: Verdict,
        worker: &Worker,
    ) -> Result<Detail> {
        detail.input = Some(visible::head(input, Detail::INPUT_LINES)?);
        if detail.diff.is_empty() && pass.transcript.is_none() && !pass.output.is_empty() {
            detail.output = Some(visible::head(
                &pass.output,
                if verdict == Verdict::Unchecked { 20 } else { 6 },
            )?);
        }
        detail.transcript.clone_from(&pass.transcript);
        let stderr = visible::ends(&pass.stderr, 8, 16);
        if verdict.is_failure() && verdict != Verdict::Je {
            let sandboxed = worker.isolation.confines();
            let suspected = self.source_hints.get_or_init(|| {
                hints::from_source(self.source, &self.program, self.problem, sandboxed)
            });
            let denial = hints::from_stderr(&stderr).filter(|_| sandboxed);
            let causes: Vec<_> =
                suspected.iter().cloned().chain(denial).chain(pass.hint.clone()).collect();
            // With a cause in hand, remarks on an empty output would only mislead.
            if !causes.is_empty() && pass.output.is_empty() {
                detail.hints.clear();
            }
            detail.hints.splice(..0, causes);
        }
        detail.stderr = Some(stderr).filter(|stderr| !stderr.is_empty());
        Ok(detail)
    }
}
