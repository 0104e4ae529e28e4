//! Builds each source once, whoever asks.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use judge_core::error::Error;
use judge_sandbox::Worker;
use parking_lot::Mutex;

use super::cargo::binary;
use super::cargo::run::CargoRun;
use super::cargo::targets::cargo_source;
use super::checktestdata;
use super::commands::command;
use super::commands::environment::{ProgramEnvironment, Secrets};
use super::commands::toolchain::Toolchain;
use super::compiling::diagnose::BuildFailure;
use super::compiling::{compile, staging};
use super::context::{BuildContext, SharedJvms};
use super::profile::Profile;
use super::program::Program;
use super::sources::source::{Code, Kind, Source};
use super::sources::{graders, project};
use crate::cache::Cache;
use crate::config::Workspace;

type BuildResult = Result<Arc<Program>, BuildFailure>;

pub struct Builder {
    workspace: Workspace,
    cache: Arc<Cache>,
    environment: ProgramEnvironment,
    profile: Profile,
    shared_jvms: SharedJvms,
    toolchains: Mutex<HashMap<String, Toolchain>>,
    built: Mutex<HashMap<Source, Arc<OnceLock<BuildResult>>>>,
}

impl Builder {
    pub fn new(
        workspace: &Workspace,
        cache: Arc<Cache>,
        secrets: Secrets,
        profile: Profile,
    ) -> Self {
        Self {
            workspace: workspace.clone(),
            environment: ProgramEnvironment::new(workspace, &cache, secrets, profile),
            cache,
            profile,
            shared_jvms: SharedJvms::default(),
            toolchains: Mutex::default(),
            built: Mutex::default(),
        }
    }

    /// For a program that several callers need: the first builds it, and the others wait.
    pub fn build_shared(&self, source: &Source, worker: &mut Worker) -> BuildResult {
        let slot = self.built.lock().entry(source.clone()).or_default().clone();
        slot.get_or_init(|| self.make(source, worker)).clone()
    }

    /// For a program that is needed once, and so need not stay in memory.
    pub fn build(&self, source: &Source, worker: &mut Worker) -> BuildResult {
        let shared = self.built.lock().get(source).and_then(|slot| slot.get().cloned());
        shared.unwrap_or_else(|| self.make(source, worker))
    }

    fn make(&self, source: &Source, worker: &mut Worker) -> BuildResult {
        let cancel = worker.cancel;
        let context = &mut BuildContext {
            workspace: &self.workspace,
            cache: &self.cache,
            environment: &self.environment,
            profile: self.profile,
            shared_jvms: &self.shared_jvms,
            toolchains: &self.toolchains,
            worker: worker.with_cancel(cancel),
        };
        let program = match &source.kind {
            Kind::Code(code)
                if code.overlay.as_ref().is_some_and(|overlay| !overlay.task.is_empty()) =>
            {
                graders::program(context, source, code)?
            }
            Kind::Code(code) if code.overlay.is_some() => staging::overlaid(context, source, code)?,
            Kind::Code(code) if source.path == code.main => in_its_project(context, source, code)?,
            Kind::Code(code) => compile::program(context, source, code, None)?,
            Kind::Checktestdata => checktestdata::program(context, source)?,
            Kind::Executable => command::executable(context, &source.path),
            Kind::Command(text) => match CargoRun::parse(text) {
                Some(cargo_run) => cargo_run.program(context, &source.path)?,
                None => command::program(context, text, &source.path)?,
            },
            Kind::Cargo { manifest, target } => binary::program(context, source, manifest, target)?,
            Kind::Scripted(overlay) => staging::scripted(context, &source.path, overlay)?,
        };
        if context.worker.isolation.confines() && program.is_of_32_bits() {
            let message =
                format!("{} is a 32-bit program, which the sandbox cannot run", source.label());
            return Err(Error::judge(message)
                .remedy("build it for 64 bits, or pass --sandbox off")
                .into());
        }
        Ok(Arc::new(program.trusted_with(&source.trusted_with, &self.cache)))
    }
}

/// Builds a single file as its own project would.
fn in_its_project(
    context: &mut BuildContext<'_>,
    source: &Source,
    code: &Code,
) -> Result<Program, BuildFailure> {
    if let Some(Source { kind: Kind::Cargo { manifest, target }, .. }) =
        cargo_source(&code.main, &context.cache.store)?
    {
        return binary::program(context, source, &manifest, &target);
    }
    let mut code = code.clone();
    if code.language.build.iter().any(|word| word == "{sources}") {
        code.others.extend(project::companions(&code.main));
    }
    compile::program(context, source, &code, None)
}
