//! What every build works with.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_core::error::{Error, OnFile};
use judge_core::files::{Blob, entries, remove_tree};
use judge_core::model::{Exit, Limits, MIB, breach_of};
use judge_sandbox::{Finished, Job, Observed, Policy, Worker, denials};
use parking_lot::Mutex;

use super::artifact::{Artifact, WARNINGS};
use super::commands::environment::ProgramEnvironment;
use super::commands::toolchain::Toolchain;
use super::compiling::diagnose::{self, BuildFailure};
use super::profile::Profile;
use super::program::Program;
use crate::cache::Cache;
use crate::config::Workspace;

pub const BUILD_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(60),
    memory: 2048 * MIB,
    output: 16 * MIB,
};

/// For each compiler that has been used, whether its next build may share a JVM.
#[derive(Default)]
pub struct SharedJvms(Mutex<HashMap<PathBuf, bool>>);

impl SharedJvms {
    /// A compiler's first build never does, since most commands have only one.
    pub fn may_serve(&self, compiler: &Path) -> bool {
        let mut compilers = self.0.lock();
        let known = compilers.get(compiler).copied();
        compilers.insert(compiler.into(), known.unwrap_or(true));
        known.unwrap_or(false)
    }

    pub fn give_up(&self, compiler: &Path) {
        self.0.lock().insert(compiler.into(), false);
    }
}

pub struct BuildContext<'a> {
    pub workspace: &'a Workspace,
    pub cache: &'a Cache,
    pub environment: &'a ProgramEnvironment,
    pub profile: Profile,
    pub shared_jvms: &'a SharedJvms,
    /// Those that this command has found so far, by name.
    pub toolchains: &'a Mutex<HashMap<String, Toolchain>>,
    pub worker: Worker<'a>,
}

impl BuildContext<'_> {
    pub fn toolchain(&self, name: &str) -> Result<Toolchain, BuildFailure> {
        if let Some(known) = self.toolchains.lock().get(name) {
            return Ok(known.clone());
        }
        let found = Toolchain::resolve(name, self.workspace, &self.cache.store)
            .map_err(|error| BuildFailure::NoToolchain(name.into(), error))?;
        self.toolchains.lock().insert(name.into(), found.clone());
        Ok(found)
    }

    /// A key for a build that is made from `choices`, in this environment.
    pub fn key(&self, choices: &impl serde::Serialize) -> String {
        self.cache.key(&(&self.environment.identity, self.profile, choices))
    }

    /// Runs a build's command, which must succeed, and returns what it read. `sources` are searched
    /// for the cause if it fails.
    pub fn run(&mut self, job: Job, sources: &[PathBuf]) -> Result<Observed, BuildFailure> {
        self.run_for(&PathBuf::from(&job.folder), job, sources)
    }

    /// As [`Self::run`], for a command that does not work in the folder of its `artifact`.
    pub fn run_for(
        &mut self,
        artifact: &Path,
        mut job: Job,
        sources: &[PathBuf],
    ) -> Result<Observed, BuildFailure> {
        let folder = PathBuf::from(&job.folder);
        job.needs = job.needs.iter().cloned().chain([folder.clone()]).collect();
        let given = entries(&folder);

        let mut is_first_try = true;
        let (finished, observed) = self.worker.observe(|worker| {
            if !std::mem::take(&mut is_first_try) && !job.folder_is_shared {
                for made in entries(&folder).iter().filter(|path| !given.contains(path)) {
                    let _ = remove_tree(made);
                }
            }
            worker.run(job.clone(), &Blob::default())
        });
        let failure = match finished {
            Ok(finished) => {
                self.keep_warnings(&finished, artifact)?;
                diagnose::failure(&finished, &job, sources, self.root())
            }
            Err(abort) => Some(abort.into()),
        };
        let Some(mut failure) = failure else { return Ok(observed) };
        self.cache.note(&observed);
        if let BuildFailure::Compile(error) = &mut failure
            && self.worker.isolation.restricts_files()
            && !job.is_trusted
            && error.log.contains("Permission denied")
        {
            error.hints.extend(denials(&observed, &job.policy, &folder, &error.log));
        }
        Err(failure)
    }

    pub fn succeeds_unobserved(&mut self, job: Job) -> Result<bool, BuildFailure> {
        let finished = self.worker.run(job.clone(), &Blob::default())?;
        self.keep_warnings(&finished, job.folder.as_ref())?;
        Ok(breach_of(&finished.run, &job.limits).is_none())
    }

    pub fn keep_warnings(&self, build: &Finished, artifact: &Path) -> Result<(), Error> {
        let log = diagnose::log(build, artifact, self.root());
        if build.run.exit != Exit::Code(0) || !log.to_lowercase().contains("warning") {
            return Ok(());
        }
        std::fs::write(artifact.join(WARNINGS), log).writing(artifact)
    }

    /// A program of no known language, which may die of any runtime's lack of memory. `choices` is
    /// all that decides its behaviour, apart from the user's files that it reads as it runs.
    pub fn program(
        &self,
        argv: Vec<OsString>,
        policy: Policy,
        artifact: Option<&Artifact>,
        choices: &impl serde::Serialize,
    ) -> Program {
        let languages = self.workspace.languages.iter();
        let built = artifact.map(|artifact| &artifact.identity);
        Program {
            argv,
            env: self.environment.variables.clone(),
            policy: Arc::new(policy.reveal(artifact.map(|artifact| &artifact.folder))),
            identity: self.key(&(built, choices)),
            files: artifact.map(|artifact| artifact.files.clone()).unwrap_or_default(),
            out_of_memory: languages.flat_map(|language| language.out_of_memory.clone()).collect(),
            memory_allowance: 0,
            has_own_stack: false,
            host_kind: None,
            companions: None,
            folder: artifact.map(|artifact| artifact.folder.clone()),
            code: None,
            runtime: self.workspace.languages.shared_runtime(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.workspace.root
    }
}
