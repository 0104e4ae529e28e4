//! Builds each source once, whoever asks.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::cache::{Cache, Digests};
use super::environment::ProgramEnvironment;
use super::{
    Kind, Program, Source, Toolchain, cargo, command, compile, diagnose, neighbours, staging,
};
use crate::cancel::Cancel;
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::files::{Blob, Digest, Stamp, Store, digest_file, relative};
use crate::model::{Limits, MIB};
use crate::sandbox::{Finished, Job, Policy, Worker};

pub(super) const BUILD_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(60),
    memory: 2048 * MIB,
    output: 16 * MIB,
};

#[derive(Clone, Debug)]
pub enum BuildFailure {
    /// The source is at fault. The text is the compiler's, with any hints.
    Compile(String),
    /// The toolchain or the machine is.
    Judge(Error),
}

impl From<Error> for BuildFailure {
    fn from(error: Error) -> Self {
        Self::Judge(error)
    }
}

type Built = Result<Arc<Program>, BuildFailure>;

pub struct Builder {
    pub(super) workspace: Workspace,
    pub(super) store: Store,
    pub(super) site: ProgramEnvironment,
    pub(super) debug: bool,
    built: Mutex<HashMap<String, Arc<OnceLock<Built>>>>,
    digests: Mutex<Digests>,
}

/// A builder at work on one thread.
pub(super) struct Bench<'a> {
    pub builder: &'a Builder,
    pub worker: &'a mut Worker,
    pub cancel: Cancel<'a>,
}

impl Builder {
    /// No program can read what is in `secret`, at build time or later, except its parts in `open`.
    pub fn new(
        workspace: &Workspace,
        store: &Store,
        secret: Vec<PathBuf>,
        open: Vec<PathBuf>,
        debug: bool,
    ) -> Self {
        let site = ProgramEnvironment::new(workspace, secret, open, debug);
        Self {
            workspace: workspace.clone(),
            store: store.clone(),
            site,
            debug,
            built: Mutex::default(),
            digests: Mutex::default(),
        }
    }

    pub fn build(&self, source: &Source, worker: &mut Worker, cancel: Cancel<'_>) -> Built {
        let slot = self
            .built
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(format!("{source:?}"))
            .or_default()
            .clone();
        let build = || {
            let mut bench = Bench { builder: self, worker, cancel };
            let mut program = match &source.kind {
                Kind::Code(code) if code.overlay.is_some() => {
                    compile::program(&mut bench, &staging::overlaid(self, source, code)?)?
                }
                Kind::Code(_) => compile::program(&mut bench, source)?,
                Kind::Executable => command::executable(self, &source.path)?,
                Kind::Command(text) => command::program(self, text, &source.path)?,
                Kind::Cargo { manifest, target } => cargo::program(&mut bench, manifest, target)?,
                Kind::Scripted => staging::scripted(&mut bench, &source.path)?,
            };
            // What a program may read or see is part of what it does.
            let sandbox = &self.workspace.sandbox;
            let read: Vec<_> = sandbox.read.iter().map(|path| self.workspace.name(path)).collect();
            let seen: Vec<_> = sandbox.env.iter().map(std::env::var_os).collect();
            program.identity = Digest::of(&(&program.identity, read, seen, self.debug));
            Ok(Arc::new(program.revealing(source.trusted_with.iter().cloned())))
        };
        slot.get_or_init(build).clone()
    }

    /// The user's files behind every program built so far.
    pub fn sources(&self) -> Vec<PathBuf> {
        let built = self.built.lock().unwrap_or_else(PoisonError::into_inner);
        built
            .values()
            .filter_map(|slot| slot.get()?.as_ref().ok())
            .flat_map(|program| program.sources.clone())
            .collect()
    }

    pub(super) fn root(&self) -> &Path {
        &self.workspace.root
    }

    pub(super) fn toolchain(&self, name: &str) -> Result<Toolchain> {
        Toolchain::resolve(name, &self.workspace, &self.store)
    }

    pub(super) fn cache(&self, part: &'static str) -> Cache<'_> {
        Cache { store: &self.store, root: self.root(), part, digests: &self.digests }
    }

    /// `sources`, and the files under `folders` that they seem to use.
    pub(super) fn used_by(
        &self,
        sources: &[PathBuf],
        folders: &[PathBuf],
        policy: &Policy,
    ) -> Vec<PathBuf> {
        neighbours::used_by(sources, folders, policy, &self.workspace.languages)
    }

    /// A digest of the names and contents of `files`.
    pub(super) fn digest(&self, files: &[PathBuf]) -> String {
        let described: Vec<_> = files
            .iter()
            .map(|file| (relative(file, self.root()), digest_file(file).ok()))
            .collect();
        Digest::of(&described)
    }

    /// A program of no known language, which may die of any runtime's lack of memory.
    pub(super) fn program(
        &self,
        argv: Vec<OsString>,
        policy: Policy,
        identity: String,
        sources: Vec<PathBuf>,
    ) -> Program {
        let out_of_memory = self
            .workspace
            .languages
            .iter()
            .flat_map(|language| language.out_of_memory.clone())
            .collect();
        Program {
            argv,
            env: self.site.env.clone(),
            policy: Arc::new(policy),
            identity,
            opaque: false,
            stamps: sources.iter().map(|source| Stamp::of(source)).collect(),
            sources,
            out_of_memory,
        }
    }
}

impl Bench<'_> {
    /// Runs one step of a build of `sources`, which must succeed.
    pub fn step(&mut self, job: Job, sources: &[PathBuf]) -> Result<Finished, BuildFailure> {
        let (limits, folder) = (job.limits, PathBuf::from(&job.folder));
        let finished = self.worker.run(job, &Blob::default(), self.cancel)?;
        match diagnose::failure(&finished, &limits, sources, &folder, self.builder.root()) {
            Some(failure) => Err(failure),
            None => Ok(finished),
        }
    }
}
