//! Something ready to run.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::error::{Error, OnFile, Result};
use judge_core::files::{Blob, Digest, is_executable, name_of, visible};
use judge_core::model::{Limits, MIB};
use judge_sandbox::{HostKind, Hosting, Job, Policy};

use super::artifact::{DEPFILE, WARNINGS};
use super::commands::template;
use super::compiling::depfile;
use crate::cache::Cache;
use crate::config::Runtime;

/// A JVM needs about this much besides its heap, and all of it counts.
const JVM_OVERHEAD_MIB: u64 = 40;
/// A shorter one may be in a program by chance.
const SHORTEST_TELLING_TEXT: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// `{cwd}` and the sizes are still to be filled in.
    pub(super) argv: Vec<OsString>,
    pub(super) env: Vec<OsString>,
    pub policy: Arc<Policy>,
    /// A digest of all that decides its behaviour, apart from the files that it reads as it runs. It
    /// is the same in another checkout.
    pub identity: String,
    /// What its build left in the cache.
    pub files: Arc<[PathBuf]>,
    pub(super) out_of_memory: Vec<String>,
    /// The part of its memory limit that was added for its runtime.
    pub(super) memory_allowance: u64,
    pub(super) has_own_stack: bool,
    pub(super) host_kind: Option<HostKind>,
    /// A folder whose files a solution finds in its working folder.
    pub companions: Option<PathBuf>,
    pub runtime: Arc<Runtime>,
    /// Where it was built.
    pub(super) folder: Option<PathBuf>,
    pub code: Option<CodePlace>,
}

/// Where a program's code is, to make sense of the paths that it prints when it crashes.
#[derive(Clone, Debug)]
pub struct CodePlace {
    pub main: PathBuf,
    /// What the compiler knew `main` as, if it was given a copy.
    pub copy_name: Option<String>,
    /// The folder that relative paths start from.
    pub base: PathBuf,
}

impl Program {
    pub fn job(
        &self,
        args: impl IntoIterator<Item = impl Into<OsString>>,
        folder: &Path,
        limits: Limits,
    ) -> Job {
        let mib = (limits.memory / MIB).max(8);
        let heap_mib = match self.memory_allowance {
            0 => mib.saturating_sub(JVM_OVERHEAD_MIB).max(mib / 2),
            allowance => mib.saturating_sub(allowance / MIB).max(8),
        };
        let value = |name: &str| match name {
            "cwd" => Some(folder.into()),
            "memory_mib" => Some(mib.to_string().into()),
            "heap_mib" => Some(heap_mib.to_string().into()),
            // The most that a JVM accepts.
            "stack_mib" => Some(mib.min(1024).to_string().into()),
            "stack_kib" => Some((mib.min(1024) * 1024).to_string().into()),
            _ => None,
        };
        let own = self.argv.iter().map(|word| template::fill(word, &value));
        let argv = own.chain(args.into_iter().map(Into::into)).collect();
        let mut job =
            Job::new(argv, with_folder(&self.env, folder), folder, self.policy.clone(), limits);
        job.needs = self.files.clone();
        job.has_own_stack = self.has_own_stack;
        job.hosting = self.host_kind.map(|kind| Hosting { kind, words: self.argv.len() });
        job
    }

    /// The same program, which may also read `paths`.
    pub(super) fn trusted_with(mut self, paths: &[PathBuf], cache: &Cache) -> Self {
        let portable: Vec<_> = paths.iter().map(|path| cache.portable(path)).collect();
        self.identity = Digest::of(&(&self.identity, portable));
        self.policy = Arc::new(Arc::unwrap_or_clone(self.policy).reveal(paths));
        self
    }

    /// The same program as one of the problem's own, with the variables that make its runs repeatable.
    pub fn for_jury(&self) -> Self {
        let runtime = &self.runtime;
        let mut program = self.clone();
        for (name, value) in &runtime.jury_env {
            let prefix = template::variable(name, "");
            if !self
                .env
                .iter()
                .any(|set| set.as_encoded_bytes().starts_with(prefix.as_encoded_bytes()))
            {
                program.env.push(template::variable(name, value));
            }
        }
        program.identity = Digest::of(&(&self.identity, &runtime.jury_env));
        program
    }

    pub(super) fn is_of_32_bits(&self) -> bool {
        let head = self.argv.first().and_then(|file| Blob::head_of(file.as_ref(), 5).ok());
        cfg!(target_pointer_width = "64") && head.is_some_and(|head| head == b"\x7fELF\x01")
    }

    /// The start of what its compiler warned of.
    pub fn warnings(&self) -> Option<String> {
        Some(visible::ends(&std::fs::read(self.folder.as_ref()?.join(WARNINGS)).ok()?, 12, 0))
    }

    /// The real paths of the user's files that its compiler says that it read.
    pub fn own_sources(&self) -> Vec<PathBuf> {
        let Some(folder) = &self.folder else { return Vec::new() };
        let listed =
            depfile::prerequisites(&std::fs::read(folder.join(DEPFILE)).unwrap_or_default());
        let store = folder.ancestors().nth(2).unwrap_or(folder);
        let real = listed.iter().filter_map(|path| folder.join(path).canonicalize().ok());
        real.filter(|path| !self.is_installed(path) && !path.starts_with(store)).collect()
    }

    /// Whether the text of `file` went into it, as by `include_str!` or by being pasted into its source.
    pub fn has_built_in(&self, file: &Path) -> bool {
        let Ok(head) = Blob::head_of(file, 256) else { return false };
        let text = head.trim_ascii();
        let holds_it = |own: &PathBuf| {
            std::fs::read(own).is_ok_and(|bytes| memchr::memmem::find(&bytes, text).is_some())
        };
        let mut files = self.files.iter().chain(self.code.as_ref().map(|code| &code.main));
        file.canonicalize().is_ok_and(|real| self.own_sources().contains(&real))
            || (text.len() >= SHORTEST_TELLING_TEXT && files.any(holds_it))
    }

    /// Whether `path` belongs to the system or to a toolchain.
    pub fn is_installed(&self, path: &Path) -> bool {
        let is_own =
            |folder: &Path| self.code.as_ref().is_some_and(|code| code.main.starts_with(folder));
        let system = ["/usr", "/nix/store", "/Library", "/Applications"].map(Path::new);
        self.policy
            .installed_paths()
            .chain(system)
            .any(|folder| path.starts_with(folder) && !is_own(folder))
    }

    /// Whether the end of `stderr` is its runtime's report of running out of memory.
    pub fn ran_out_of_memory(&self, stderr: &[u8]) -> bool {
        let end = &stderr[stderr.len().saturating_sub(4096)..];
        self.out_of_memory.iter().any(|mark| memchr::memmem::find(end, mark.as_bytes()).is_some())
    }
}

/// `shared`, with the run's folder as its home and its place for temporary files.
pub(super) fn with_folder(shared: &[OsString], folder: &Path) -> Vec<OsString> {
    let own = ["HOME", "TMPDIR"].map(|name| template::variable(name, folder));
    shared.iter().cloned().chain(own).collect()
}

/// Some caches and archives lose the executable bit.
pub(super) fn make_runnable(binary: &Path, language: &str) -> Result<()> {
    if !binary.is_file() {
        let message =
            format!("the build for {language} succeeded, but made no {}", name_of(binary));
        return Err(Error::judge(message).remedy("make its `build` command write {binary}"));
    }
    if !is_executable(binary) {
        std::fs::set_permissions(binary, std::fs::Permissions::from_mode(0o755)).writing(binary)?;
    }
    Ok(())
}
