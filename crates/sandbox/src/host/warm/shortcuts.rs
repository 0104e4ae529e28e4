//! What the workers of one search know of its shortcuts.

use std::collections::HashSet;
use std::path::PathBuf;

use judge_core::files::{Digest, Hash, entries, hash_blob, hash_file};
use parking_lot::Mutex;

use crate::host::runner::Finished;
use crate::protocol::{HostKind, Job};

#[derive(Default)]
pub struct Shortcuts {
    /// Where each kind of host has its code, once that is built.
    code: Mutex<Vec<(HostKind, PathBuf)>>,
    /// The programs that have done something else in a host than in a plain run.
    dropped: Mutex<HashSet<Hash>>,
}

impl Shortcuts {
    pub fn offer(&self, kind: HostKind, code: PathBuf) {
        self.code.lock().push((kind, code));
    }

    /// How many programs have lost their shortcut. What those did before is in doubt.
    pub fn dropped(&self) -> usize {
        self.dropped.lock().len()
    }

    pub(super) fn code_for(&self, kind: HostKind, program: Hash) -> Option<PathBuf> {
        let code = self.code.lock().iter().find(|(offered, _)| *offered == kind)?.1.clone();
        (!self.dropped.lock().contains(&program)).then_some(code)
    }

    pub(super) fn drop_for(&self, program: Hash) {
        self.dropped.lock().insert(program);
    }
}

/// What a run did, to hold against another run of the same work.
#[derive(PartialEq)]
pub struct Trace {
    /// The same for every worker.
    pub program: Hash,
    /// `None` if it was stopped.
    pub effects: Option<Hash>,
}

impl Trace {
    pub fn program_of(job: &Job) -> Hash {
        Digest::hash(&job.needs)
    }

    pub fn of(job: &Job, finished: &Finished, with_files: bool) -> Self {
        let files = if with_files { entries(job.folder.as_ref()) } else { Vec::new() };
        let files = Vec::from_iter(
            files.iter().filter(|file| file.is_file()).map(|file| hash_file(file).ok()),
        );
        let effects = (finished.run.exit, hash_blob(&finished.stdout).ok(), files);
        Self {
            program: Self::program_of(job),
            effects: finished.run.stop.is_none().then(|| Digest::hash(&effects)),
        }
    }
}
