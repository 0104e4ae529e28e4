//! A built solution, and a case to try it on.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use judge_core::error::{OnFile, Result};
use judge_core::files::{Blob, Decoded, copy_tree};
use judge_core::model::Limits;
use judge_packages::{Case, CaseExtras, Rules};
use judge_sandbox::{Job, Worker};
use judge_toolchain::build::Program;

use super::tools::jury::Jury;

/// A built solution, with the rules and the jury that it is judged by.
#[derive(Clone)]
pub struct Contestant<'a> {
    pub rules: &'a Rules,
    pub jury: &'a Jury,
    pub program: Arc<Program>,
    /// Its own arguments, which come before a case's.
    pub args: &'a [String],
    pub limits: Limits,
    /// It may run to this many times the time limit, to show how slow it is.
    pub overrun: f64,
    /// In place of a stack that can fill the memory limit.
    pub stack: Option<u64>,
    /// Even a long interaction is written down, though that slows it.
    pub relays_all: bool,
    /// It is declared wrong, and a cold run has borne that out. So a warm run's wrong answer stands too.
    pub is_proved_wrong: bool,
}

/// A case with its files read.
pub struct Trial<'a> {
    pub extras: &'a CaseExtras,
    pub input: Decoded,
    pub answer: Option<Decoded>,
    /// The points for full credit, if it is in a group that gives any.
    pub worth: Option<f64>,
}

impl<'a> Contestant<'a> {
    pub fn new(rules: &'a Rules, jury: &'a Jury, program: Arc<Program>, limits: Limits) -> Self {
        Self {
            rules,
            jury,
            program,
            args: &[],
            limits,
            overrun: 1.0,
            stack: None,
            relays_all: false,
            is_proved_wrong: false,
        }
    }

    /// The same contestant, with no more time than `patience`.
    pub fn hurried(&self, patience: Duration) -> Self {
        let Limits { cpu, memory, output, .. } = self.limits;
        Self { limits: Limits::new(patience.min(cpu), memory, output), ..self.clone() }
    }

    /// With no output limit set, a large answer raises the usual one.
    pub(super) fn limits_for(&self, trial: &Trial<'_>) -> Limits {
        match &trial.answer {
            Some(answer) if self.rules.limits.output.is_none() => {
                Limits { output: self.limits.output.max(2 * answer.blob.len()), ..self.limits }
            }
            _ => self.limits,
        }
    }

    /// The solution's job on `input`, in a fresh folder.
    pub(super) fn job(
        &self,
        trial: &Trial<'_>,
        input: &Blob,
        limits: Limits,
        worker: &Worker,
    ) -> Result<Job> {
        self.job_in(&worker.solution_folder.fresh()?, trial, input, limits)
    }

    /// Puts into `folder` the files that the solution is to find there, and returns its job.
    pub fn job_in(
        &self,
        folder: &Path,
        trial: &Trial<'_>,
        input: &Blob,
        limits: Limits,
    ) -> Result<Job> {
        for files in self.program.companions.iter().chain(&trial.extras.files) {
            copy_tree(files, folder).writing(folder)?;
        }
        let named = self.rules.named_files().and_then(|io| io.input.as_deref());
        let copy = folder.join(named.unwrap_or("input.txt"));
        if named.is_some() || self.rules.args.iter().any(|arg| arg.contains("{input}")) {
            std::fs::create_dir_all(copy.parent().unwrap_or(folder)).writing(&copy)?;
            input.save(&copy).writing(&copy)?;
        }
        let shared =
            self.rules.args.iter().map(|arg| arg.replace("{input}", &copy.to_string_lossy()));
        let args = self.args.iter().cloned().chain(shared).chain(trial.extras.args.iter().cloned());
        let mut job = self.program.job(args, folder, limits);
        if let Some(puzzle) = &self.rules.puzzle {
            job.redirects = super::serving::serve(puzzle, input, folder)?;
        }
        job.cpu_cutoff = job.cpu_cutoff.max(limits.cpu.mul_f64(self.overrun));
        job.stack = self.stack.unwrap_or(job.stack);
        job.counts_stderr = self.rules.limits.counts_stderr;
        Ok(job)
    }
}

impl<'a> Trial<'a> {
    pub fn open(
        extras: &'a CaseExtras,
        input: &Path,
        answer: Option<&Path>,
        rules: &Rules,
    ) -> Result<Self> {
        let open = |path| Decoded::open(path, rules.is_raw);
        let mut answer = answer.map(open).transpose()?;
        if let Some(answer) = &mut answer {
            answer.blob = rules.unlabelled(answer.blob.clone())?;
        }
        Ok(Self { extras, input: open(input)?, answer, worth: None })
    }

    pub fn of_case(case: &'a Case, rules: &Rules) -> Result<Self> {
        Self::open(case.extras(), &case.input, case.answer.as_deref(), rules)
    }

    /// An input that has no answer.
    pub fn of(extras: &'a CaseExtras, input: Blob) -> Self {
        Self { extras, input: input.into(), answer: None, worth: None }
    }

    pub(crate) fn answer_or_empty(&self) -> Blob {
        self.answer.as_ref().map(|answer| answer.blob.clone()).unwrap_or_default()
    }
}
