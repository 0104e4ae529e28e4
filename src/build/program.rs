//! Something ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::template;
use crate::files::Stamp;
use crate::model::{Limits, MIB};
use crate::sandbox::{Job, Policy};

#[derive(Clone, Debug)]
pub struct Program {
    /// `{cwd}` and the sizes are still to be filled in.
    pub(super) argv: Vec<OsString>,
    pub(super) env: Vec<OsString>,
    pub policy: Arc<Policy>,
    /// A digest of all that decides its behaviour, the same in another checkout.
    pub identity: String,
    /// A command can depend on anything, so `identity` is not the whole story.
    pub opaque: bool,
    /// The user's files that it was made from.
    pub sources: Vec<PathBuf>,
    /// Of `sources`, when `identity` was taken.
    pub(super) stamps: Vec<Option<Stamp>>,
    pub(super) out_of_memory: Vec<String>,
}

impl Program {
    pub fn job(
        &self,
        args: impl IntoIterator<Item = impl Into<OsString>>,
        folder: &Path,
        limits: Limits,
    ) -> Job {
        let mib = (limits.memory / MIB).max(8);
        let value = |name: &str| match name {
            "cwd" => Some(folder.into()),
            "memory_mib" => Some(mib.to_string().into()),
            // A JVM needs about this much besides its heap, and all of it counts.
            "heap_mib" => Some(mib.saturating_sub(40).max(mib / 2).to_string().into()),
            // The most that a JVM accepts.
            "stack_mib" => Some(mib.min(1024).to_string().into()),
            _ => None,
        };
        let own = self.argv.iter().map(|word| template::fill(word, &value));
        let argv = own.chain(args.into_iter().map(Into::into)).collect();
        Job::new(argv, environment(&self.env, folder), folder, self.policy.clone(), limits)
    }

    /// Whether its sources are untouched. A script is read anew by every run, so after an edit its
    /// results no longer belong to `identity`.
    pub fn is_current(&self) -> bool {
        self.sources.iter().map(|source| Stamp::of(source)).eq(self.stamps.iter().copied())
    }

    /// A copy that may also read `paths`.
    pub fn revealing(&self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { policy: Arc::new((*self.policy).clone().reveal(paths)), ..self.clone() }
    }

    /// Whether the end of `stderr` is its runtime's report of running out of memory.
    pub fn ran_out_of_memory(&self, stderr: &[u8]) -> bool {
        let end = &stderr[stderr.len().saturating_sub(4096)..];
        self.out_of_memory.iter().any(|mark| memchr::memmem::find(end, mark.as_bytes()).is_some())
    }
}

/// `shared`, with the run's folder as its home and its place for temporary files.
pub(super) fn environment(shared: &[OsString], folder: &Path) -> Vec<OsString> {
    let own = ["HOME", "TMPDIR"].map(|name| template::variable(name, folder));
    shared.iter().cloned().chain(own).collect()
}
