//! What is remembered of a solution's runs: results for `check` to reuse, and which cases are slow.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::SystemTime;

use super::Session;
use crate::evaluate::Contestant;
use crate::files::{Decoded, Digest, Stamp, Store, digest_file, entries, name_of, visible};
use crate::model::{CaseResult, Detail, Verdict};
use crate::problem::Case;

const RESULTS: crate::files::Part = crate::files::Part::Results;
const TIMES: crate::files::Part = crate::files::Part::Times;
/// A case that takes less than this is not worth starting early.
const SLOW_MS: f64 = 50.0;

/// The results of one program on one problem.
pub struct Memo {
    /// Covers everything that decides a result, except the case's own files.
    record: String,
    results: HashMap<String, (String, CaseResult)>,
    explains_passes: bool,
    opened: SystemTime,
}

impl Memo {
    /// `None` for a command, which can depend on anything.
    pub fn open(session: &Session<'_>, contestant: &Contestant<'_>) -> Option<Self> {
        let problem = contestant.problem;
        if matches!(contestant.source.kind, crate::build::Kind::Command(_)) {
            return None;
        }
        let rules = (
            problem.comparison,
            problem.parts,
            problem.raw,
            &problem.io,
            problem.passes,
            problem.compares_interaction,
        );
        let limits =
            (contestant.limits, problem.output_limit, problem.tool_time_limit, contestant.overrun);
        let record = Digest::of(&(
            &problem.name,
            &contestant.program.identity,
            contestant.jury.identity(),
            rules,
            limits,
        ));
        Some(Self {
            results: load(&session.cache, &record).0,
            record,
            explains_passes: contestant.explains_passes,
            opened: SystemTime::now(),
        })
    }

    pub fn recall(&self, case: &Case) -> Option<CaseResult> {
        let (_, result) = self.results.get(&case.name).filter(|(key, _)| *key == key_of(case))?;
        let mut result = CaseResult { cached: true, ..result.clone() };
        if let Some(detail) = &mut result.detail {
            detail.output_file.take_if(|file| !Path::new(file).exists());
        } else if self.explains_passes {
            let input = Decoded::open(&case.input, false)
                .ok()
                .and_then(|input| visible::head(&input.blob, Detail::INPUT_LINES).ok());
            result.detail = Some(Box::new(Detail { input, ..Detail::default() }));
        }
        Some(result)
    }

    /// Keeps what is new and certain among `results`, and forgets what they supersede.
    pub fn save(
        mut self,
        cache: &crate::cache::Cache,
        observed: &crate::sandbox::Observed,
        cases: &[Case],
        results: &[CaseResult],
    ) {
        let mut fresh = results.iter().filter(|result| !result.cached && result.ran()).peekable();
        if fresh.peek().is_none() {
            return;
        }
        let _lock = cache.store.lock(RESULTS, &self.record);
        // Another shard may have saved in the meantime.
        let earlier;
        (self.results, earlier) = load(cache, &self.record);
        let Some(reads) = cache.read_set(observed).and_then(|reads| reads.join(&earlier)) else {
            return;
        };
        for result in fresh {
            let case = &cases[result.index];
            // A file that changed during the run may have been read in either state.
            let files = [Some(&case.input), case.answer.as_ref()];
            let is_unchanged = || {
                *case.digests() == files.map(|path| digest_file(path?).ok())
                    && files
                        .iter()
                        .flatten()
                        .filter_map(|path| Stamp::of(path))
                        .all(|stamp| stamp.changed_at() <= self.opened)
            };
            if result.borderline || result.verdict == Verdict::Je || !is_unchanged() {
                self.results.remove(&case.name);
            } else {
                self.results.insert(case.name.clone(), (key_of(case), result.clone()));
            }
        }
        cache.save(
            RESULTS,
            &self.record,
            &crate::cache::Entry {
                value: serde_json::to_string(&self.results).unwrap_or_default(),
                reads,
            },
        );
    }
}

fn key_of(case: &Case) -> String {
    let extras = case.extras();
    let files: Vec<_> = extras
        .files
        .iter()
        .flat_map(|folder| entries(folder))
        .map(|file| (name_of(&file), digest_file(&file).ok()))
        .collect();
    Digest::of(&(case.digests(), &extras.args, &extras.checker_args, extras.comparison, files))
}

/// How long the slow cases of one solution took last time, in milliseconds.
pub struct Times {
    record: String,
    slow: BTreeMap<String, u64>,
}

impl Times {
    pub fn open(store: &Store, problem: &str, solution: &str) -> Self {
        let record = Digest::of(&(problem, solution));
        Self { slow: store.load(TIMES, &record).unwrap_or_default(), record }
    }

    /// Sorts samples first, since they are shown first, and then the slowest.
    pub fn urgency(&self, case: &Case) -> std::cmp::Reverse<u64> {
        std::cmp::Reverse(if case.name.starts_with("sample") {
            u64::MAX
        } else {
            self.slow.get(&case.name).copied().unwrap_or(0)
        })
    }

    pub fn save(mut self, store: &Store, results: &[CaseResult]) {
        let before = self.slow.clone();
        for result in results.iter().filter(|result| result.ran()) {
            if result.wall_ms >= SLOW_MS {
                self.slow.insert(result.name.clone(), result.wall_ms as u64);
            } else {
                self.slow.remove(&result.name);
            }
        }
        if self.slow != before {
            store.save(TIMES, &self.record, &self.slow);
        }
    }
}

fn load(
    cache: &crate::cache::Cache,
    record: &str,
) -> (HashMap<String, (String, CaseResult)>, crate::cache::ReadSet) {
    let entry = cache.load::<String>(RESULTS, record);
    entry
        .and_then(|entry| Some((serde_json::from_str(&entry.value).ok()?, entry.reads)))
        .unwrap_or_default()
}
