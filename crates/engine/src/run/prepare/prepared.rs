//! A problem that is ready to be judged on: its jury is built, and its cases are made.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use judge_core::error::Result;
use judge_core::files::{Digest, Hash};
use judge_core::model::{Attempt, CaseOutcome, Fault, Finding, Scoring};
use judge_packages::{Availability, Case, Selection, TimeLimit};
use judge_toolchain::cache::{Cache, FileDigest};

use crate::evaluate::{Jury, Trial};

pub type Timed = HashMap<String, HashMap<usize, CaseOutcome>>;

pub struct Prepared<'a> {
    pub selection: &'a Selection,
    pub jury: Result<Jury, Fault>,
    pub cases: Vec<PreparedCase<'a>>,
    pub scoring: Option<Scoring<'a>>,
    pub time_limit: Duration,
    /// If the limit was derived, the outcomes that it came from, by the solution's name and the case's index.
    pub timed: Timed,
    /// What preparing it brought to light.
    pub findings: Vec<Finding>,
}

pub struct PreparedCase<'a> {
    pub case: &'a Case,
    pub state: CaseState,
    /// Boxed, because most cases are given whole and there can be very many.
    made: Option<Box<MadeFiles>>,
    digests: OnceLock<Box<CaseDigests>>,
}

#[derive(Clone, Debug)]
pub enum CaseState {
    Ready,
    /// Its input is private, and is not here.
    Absent,
    Broken(Box<Fault>),
}

#[derive(Default)]
struct MadeFiles {
    input: Option<PathBuf>,
    answer: Option<PathBuf>,
}

/// `None` for a file that is absent or cannot be read.
pub struct CaseDigests {
    input: Option<FileDigest>,
    answer: Option<FileDigest>,
    /// Of the files that are put beside the solution.
    files: Option<Hash>,
}

impl<'a> Prepared<'a> {
    /// With nothing made or derived yet.
    pub fn new(selection: &'a Selection, jury: Result<Jury, Fault>) -> Self {
        Self {
            selection,
            jury,
            cases: selection.cases().map(PreparedCase::new).collect(),
            scoring: selection.problem.groups.as_ref().map(Scoring::new),
            time_limit: selection.rules.limits.time.given().unwrap_or(TimeLimit::USUAL),
            timed: Timed::new(),
            findings: Vec::new(),
        }
    }

    pub fn name(&self) -> &'a str {
        &self.selection.problem.name
    }

    pub fn worth(&self, case: &Case) -> Option<f64> {
        self.scoring.as_ref()?.worth(&case.name)
    }

    /// As [`Self::open`], for a case that may not have been made.
    pub fn open_ready(&self, index: usize) -> Attempt<Trial<'a>> {
        match (&self.cases[index].state, &self.jury) {
            (CaseState::Broken(fault), _) => Err((**fault).clone().into()),
            (_, Err(fault)) => Err(fault.clone().into()),
            _ => Ok(self.open(index)?),
        }
    }

    /// Reads the files of the case at `index`.
    pub fn open(&self, index: usize) -> Result<Trial<'a>> {
        let case = &self.cases[index];
        let trial =
            Trial::open(case.case.extras(), case.input(), case.answer(), &self.selection.rules)?;
        Ok(Trial { worth: self.worth(case.case), ..trial })
    }
}

impl<'a> PreparedCase<'a> {
    fn new(case: &'a Case) -> Self {
        let state = match &case.availability {
            Availability::Present => CaseState::Ready,
            Availability::Absent => CaseState::Absent,
            Availability::Broken(error) => CaseState::Broken(Fault::Error(*error.clone()).into()),
        };
        Self { case, state, made: None, digests: OnceLock::new() }
    }

    pub fn name(&self) -> &'a str {
        &self.case.name
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.state, CaseState::Ready)
    }

    pub fn input(&self) -> &Path {
        self.made.as_ref().and_then(|made| made.input.as_ref()).unwrap_or(&self.case.input)
    }

    pub fn answer(&self) -> Option<&Path> {
        let Some(made) = &self.made else { return self.case.answer.as_deref() };
        // Where a reference makes the answer, a kept one goes with the kept input.
        let is_outdated = made.input.is_some() && self.case.extras().answer_from.is_some();
        made.answer.as_deref().or(self.case.answer.as_deref().filter(|_| !is_outdated))
    }

    pub(crate) fn set_input(&mut self, path: PathBuf) {
        self.made.get_or_insert_default().input = Some(path);
        self.digests.take();
    }

    pub(crate) fn set_answer(&mut self, path: PathBuf) {
        self.made.get_or_insert_default().answer = Some(path);
        self.digests.take();
    }

    /// Of its files, as they were when this was first asked.
    pub fn digests(&self, cache: &Cache) -> &CaseDigests {
        self.digests.get_or_init(|| {
            Box::new(CaseDigests {
                input: cache.digest(self.input()),
                answer: self.answer().and_then(|path| cache.digest(path)),
                files: self.case.extras().files.as_ref().map(|folder| cache.digest_tree(folder)),
            })
        })
    }

    /// Whether its files still have those digests. One that changed may have been read in either state.
    pub fn is_unchanged(&self, cache: &Cache) -> bool {
        let digests = self.digests(cache);
        let holds = |path, digest: Option<FileDigest>| {
            digest.is_some_and(|digest| cache.is_unchanged(path, digest))
        };
        holds(self.input(), digests.input)
            && self.answer().is_none_or(|path| holds(path, digests.answer))
            && self.case.extras().files.as_ref().map(|folder| cache.digest_tree(folder))
                == digests.files
    }

    /// Of all that a solution is given.
    pub fn input_key(&self, cache: &Cache) -> Hash {
        let digests = self.digests(cache);
        let input = digests.input.map(|file| file.hash);
        Digest::hash(&(input, digests.files, &self.case.extras().args))
    }

    /// Of all that a solution and the jury are given.
    pub fn key(&self, cache: &Cache) -> Hash {
        let extras = self.case.extras();
        let answer = (self.answer().is_some(), self.digests(cache).answer.map(|file| file.hash));
        Digest::hash(&(self.input_key(cache), answer, &extras.checker_args, extras.needs_score))
    }
}
