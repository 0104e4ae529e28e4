//! Which runs start warm, and whether a warm one can stand.
//!
//! A warm run of a Python program is forked from an interpreter that was started just as the program
//! would be, in its sandbox. That stops in `sitecustomize.py`, before it reads the script, and forks
//! there for each run. The child goes on as if nothing had happened.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use judge_core::files::{Digest, Hash, write_atomically};
use judge_core::model::Measurement;

use crate::protocol::Job;

/// Starting a host costs a run, so a program first has to be run this often.
const COLD_RUNS_FIRST: u32 = 3;
/// After a run this long, a start is too small a part of the time to be worth saving.
const LONG_RUN: Duration = Duration::from_millis(400);
/// A host reads a request in one piece.
const LONGEST_ARGUMENTS: usize = 4096;
const PATH_VARIABLE: &[u8] = b"PYTHONPATH=";

pub struct Warming {
    /// Where the hook is to be; `None` if no run may be warm.
    folder: Option<PathBuf>,
    has_hook: bool,
    cold_runs_first: u32,
    programs: HashMap<Hash, History>,
    /// The work in hand, while it may use warm runs.
    attempt: Option<WarmAttempt>,
}

/// How it has gone with one program.
struct History {
    cold_runs_due: u32,
    /// What the next warm run that does not stand adds to those. It doubles each time.
    penalty: u32,
    warm_runs: u32,
}

#[derive(Default)]
pub struct WarmAttempt {
    programs: Vec<Hash>,
    is_doubtful: bool,
}

impl Warming {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            has_hook: false,
            cold_runs_first: COLD_RUNS_FIRST,
            programs: HashMap::new(),
            attempt: None,
        }
    }

    pub fn forbid(&mut self) {
        self.folder = None;
    }

    /// Has even a program's first run be warm.
    pub fn hurry(&mut self) {
        self.cold_runs_first = 0;
    }

    /// The runs from now until `end` may be warm.
    pub fn begin(&mut self) {
        self.attempt = Some(WarmAttempt::default());
    }

    /// Sets the work in hand aside, so that the next runs are no part of it.
    pub fn suspend(&mut self) -> Option<WarmAttempt> {
        self.attempt.take()
    }

    pub fn resume(&mut self, attempt: Option<WarmAttempt>) {
        self.attempt = attempt;
    }

    /// Returns whether the work must be done again, which is then cold. `stands` is asked only if it had a warm run.
    pub fn end(&mut self, stands: impl FnOnce() -> bool) -> bool {
        let Some(attempt) = self.attempt.take().filter(|attempt| !attempt.programs.is_empty())
        else {
            return false;
        };
        let stands = !attempt.is_doubtful && stands();
        for key in &attempt.programs {
            self.programs.entry(*key).and_modify(|history| {
                history.cold_runs_due += if stands { 0 } else { history.penalty };
                history.penalty = if stands {
                    history.penalty.saturating_sub(1)
                } else {
                    (2 * history.penalty + 1).min(1024)
                };
            });
        }
        !stands
    }

    /// Makes `job` a warm one if that is worth trying. Returns what its program is known by, if it could ever be.
    pub fn choose(&mut self, job: &mut Job) -> Option<Hash> {
        let words = job.own_words?;
        let (folder, attempt) = (self.folder.as_ref()?, self.attempt.as_mut()?);
        let limits = (job.stack, job.file_limit, job.cpu_cutoff.as_secs());
        let key = Digest::hash(&(
            &job.argv[..words],
            &job.env,
            &job.folder,
            &job.policy,
            limits,
            job.is_observed,
        ));
        let history = self.programs.entry(key).or_insert(History {
            cold_runs_due: self.cold_runs_first,
            penalty: 0,
            warm_runs: 0,
        });
        if history.cold_runs_due > 0
            || job.argv[words..].iter().map(|word| word.len() + 1).sum::<usize>()
                > LONGEST_ARGUMENTS
        {
            history.cold_runs_due = history.cold_runs_due.saturating_sub(1);
            return Some(key);
        }
        // A host's forks share its hash seed, so it is replaced whenever the count of runs has doubled.
        history.warm_runs += 1;
        let host = Digest::hash(&(key, (history.warm_runs / 4 + 1).ilog2()));
        if !self.has_hook {
            std::fs::create_dir_all(folder).ok()?;
            write_atomically(
                &folder.join("sitecustomize.py"),
                &include_bytes!("sitecustomize.py")[..],
            )
            .ok()?;
            self.has_hook = true;
        }
        let mut variable = OsString::from_iter(["PYTHONPATH=".as_ref(), folder.as_os_str()]);
        for given in
            job.env.extract_if(.., |given| given.as_encoded_bytes().starts_with(PATH_VARIABLE))
        {
            variable.push(":");
            variable.push(OsStr::from_bytes(&given.as_bytes()[PATH_VARIABLE.len()..]));
        }
        job.env.push(variable);
        job.policy = Arc::new(Arc::unwrap_or_clone(job.policy.clone()).reveal([folder]));
        job.host = Some(host);
        attempt.programs.push(key);
        Some(key)
    }

    pub fn note(&mut self, key: Hash, job: &Job, run: &Measurement) {
        if let Some(history) = self.programs.get_mut(&key).filter(|_| run.cpu > LONG_RUN) {
            history.cold_runs_due = history.cold_runs_due.max(1);
        }
        if let Some(attempt) = self.attempt.as_mut().filter(|_| run.is_warm) {
            let limits = &job.limits;
            let is_comfortable = run.cpu <= limits.cpu / 2
                && run.wall <= limits.wall / 2
                && run.memory <= limits.memory / 4 * 3;
            attempt.is_doubtful |= run.stop.is_some() || !is_comfortable;
        }
    }
}
