//! Which runs start warm, and whether a warm one can stand.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use judge_core::files::{Blob, Digest, Hash, write_atomically};

use super::hosting::add_host;
use super::shortcuts::{Shortcuts, Trace};
use crate::host::runner::Finished;
use crate::policy::Policy;
use crate::protocol::{HostKind, Hosting, Job};

/// Starting a host costs a run, so a program first has to be run this often.
const COLD_RUNS_FIRST: u32 = 3;
/// After a run this long, a start is too small a part of the time to be worth saving.
const LONG_RUN: Duration = Duration::from_millis(400);

/// On a longer input, time and memory matter, and a shortcut measures them only roughly.
const LONGEST_SHORTCUT_INPUT: u64 = 64 * 1024;
/// A shortcut is held to a plain run at runs 1, 2, 4 and so on, and in the end this often.
const RUNS_PER_CHECK: u32 = 64;

/// How runs may start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    Cold,
    /// From a host that gives just what a cold run gives.
    Exact,
    /// From any host.
    Shortcuts,
}

pub struct Warming {
    /// Where Python's hook is to be; `None` if no run may be warm.
    folder: Option<PathBuf>,
    has_hook: bool,
    cold_runs_first: u32,
    programs: HashMap<Hash, History>,
    pub shortcuts: Arc<Shortcuts>,
    pub pace: Pace,
    /// How many pieces of work have rested on a shortcut.
    pub shortcuts_taken: u64,
    /// The work in hand, while it may use warm runs.
    attempt: Option<WarmAttempt>,
}

/// How it has gone with one program.
struct History {
    cold_runs_due: u32,
    /// What the next warm run that does not stand adds to those. It doubles each time.
    penalty: u32,
    warm_runs: u32,
    /// Its own policy, and the same with the host's code in it.
    policies: [Arc<Policy>; 2],
}

#[derive(Default)]
pub struct WarmAttempt {
    /// The programs that started warm.
    programs: Vec<Hash>,
    pub is_doubtful: bool,
    /// It is to be done again cold even if it stands, to test a shortcut.
    pub is_check_due: bool,
    /// Of each run that took a shortcut. In a repeat, of each that could have.
    traces: Vec<Trace>,
    is_repeat: bool,
}

impl Warming {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            has_hook: false,
            cold_runs_first: COLD_RUNS_FIRST,
            programs: HashMap::new(),
            shortcuts: Arc::default(),
            pace: Pace::Exact,
            shortcuts_taken: 0,
            attempt: None,
        }
    }

    pub fn forbid(&mut self) {
        self.folder = None;
    }

    pub fn is_allowed(&self) -> bool {
        self.folder.is_some()
    }

    /// Has even a program's first run be warm.
    pub fn hurry(&mut self) {
        self.cold_runs_first = 0;
    }

    /// The runs from now until `end` may be warm.
    pub fn begin(&mut self) {
        self.attempt = Some(WarmAttempt::default());
    }

    /// The runs from now until `settle` do the work of `first` again, cold.
    pub fn begin_repeat(&mut self, first: &WarmAttempt) {
        self.attempt = Some(WarmAttempt {
            is_repeat: true,
            is_check_due: first.is_check_due,
            ..WarmAttempt::default()
        });
    }

    /// Sets the work in hand aside, so that the next runs are no part of it.
    pub fn suspend(&mut self) -> Option<WarmAttempt> {
        self.attempt.take()
    }

    pub fn resume(&mut self, attempt: Option<WarmAttempt>) {
        self.attempt = attempt;
    }

    /// The work that was in hand, if it had a warm run.
    pub fn end(&mut self) -> Option<WarmAttempt> {
        self.attempt.take().filter(|attempt| !attempt.programs.is_empty())
    }

    /// Learns from `first`, and from its repeat if there was one.
    pub fn settle(&mut self, first: &WarmAttempt, stands: bool) {
        let mut is_borne_out = !first.traces.is_empty() && !first.is_doubtful;
        match self.attempt.take() {
            None => self.shortcuts_taken += u64::from(!first.traces.is_empty()),
            Some(repeat) => {
                let mut plain_runs = repeat.traces.iter();
                for warm in first.traces.iter().filter(|trace| trace.effects.is_some()) {
                    let plain = plain_runs.find(|plain| plain.program == warm.program);
                    is_borne_out &= plain == Some(warm);
                    if plain.is_some_and(|plain| plain != warm) {
                        tracing::debug!("a shortcut differed from a plain run, and is dropped");
                        self.shortcuts.drop_for(warm.program);
                    }
                }
            }
        }
        // A shortcut that showed a true failure has done its job.
        let was_useful = stands || is_borne_out;
        for key in &first.programs {
            self.programs.entry(*key).and_modify(|history| {
                if was_useful {
                    history.penalty = history.penalty.saturating_sub(1);
                } else {
                    history.cold_runs_due += history.penalty;
                    history.penalty = (2 * history.penalty + 1).min(1024);
                }
            });
        }
    }

    /// Makes `job` a warm one if that is worth trying. Returns what its program is known by, if it could be.
    pub fn choose(&mut self, job: &mut Job, stdin: &Blob) -> Option<Hash> {
        let Hosting { kind, words } = job.hosting?;
        let folder = self.folder.as_ref().filter(|_| self.pace != Pace::Cold)?;
        let attempt = self.attempt.as_mut().filter(|attempt| !attempt.is_repeat)?;
        let code = if kind == HostKind::Python {
            folder.clone()
        } else if self.pace == Pace::Shortcuts && stdin.len() <= LONGEST_SHORTCUT_INPUT {
            self.shortcuts.code_for(kind, Trace::program_of(job))?
        } else {
            return None;
        };
        let limits = (job.stack, job.file_limit, job.cpu_cutoff.as_secs());
        let mut key =
            Digest::hash(&(&job.argv[..words], &job.env, &job.folder, limits, job.is_observed));
        // A policy is long, so it goes into the key only where two programs differ in nothing else.
        if self.programs.get(&key).is_some_and(|history| history.policies[0] != job.policy) {
            key = Digest::hash(&(key, &job.policy));
        }
        let history = self.programs.entry(key).or_insert_with(|| History {
            cold_runs_due: self.cold_runs_first,
            penalty: 0,
            warm_runs: 0,
            policies: [job.policy.clone(), Arc::new(Policy::clone(&job.policy).reveal([&code]))],
        });
        if history.cold_runs_due > 0 || !job.fits_a_request() {
            history.cold_runs_due = history.cold_runs_due.saturating_sub(1);
            return Some(key);
        }
        if kind == HostKind::Python && !self.has_hook {
            std::fs::create_dir_all(folder).ok()?;
            let hook = &include_bytes!("sitecustomize.py")[..];
            write_atomically(&folder.join("sitecustomize.py"), hook).ok()?;
            self.has_hook = true;
        }
        add_host(job, &code)?;
        job.policy = history.policies[1].clone();
        history.warm_runs += 1;
        let runs = history.warm_runs;
        // Python's forks share their host's hash seed, so it is replaced whenever the count of runs has doubled.
        let generation = if kind == HostKind::Python { (runs / 4 + 1).ilog2() } else { 0 };
        job.host = Some(Digest::hash(&(key, generation)));
        attempt.programs.push(key);
        attempt.is_check_due |= kind != HostKind::Python
            && (runs.is_power_of_two() || runs.is_multiple_of(RUNS_PER_CHECK));
        Some(key)
    }

    /// `key` is what `choose` returned for `job`.
    pub fn note(&mut self, key: Option<Hash>, job: &Job, finished: &Finished) {
        let run = &finished.run;
        if let Some(history) =
            key.filter(|_| run.cpu > LONG_RUN).and_then(|key| self.programs.get_mut(&key))
        {
            history.cold_runs_due = history.cold_runs_due.max(1);
        }
        let Some(attempt) =
            self.attempt.as_mut().filter(|attempt| run.is_warm || attempt.is_repeat)
        else {
            return;
        };
        let limits = &job.limits;
        let is_comfortable =
            limits.has_time_to_spare(run.cpu, run.wall) && limits.has_memory_to_spare(run.memory);
        attempt.is_doubtful |= run.stop.is_some() || !is_comfortable;
        if self.pace == Pace::Shortcuts
            && job.hosting.is_some_and(|hosting| hosting.kind != HostKind::Python)
        {
            attempt.traces.push(Trace::of(job, finished, attempt.is_check_due));
        }
    }
}
