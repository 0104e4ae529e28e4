//! What one command shares among its stages: the workers, the cache and the builder.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use judge_core::cancel::Cancel;
use judge_core::error::Result;
use judge_core::files::{Scratch, Store};
use judge_packages::Problem;
use judge_toolchain::build::{Builder, Profile, Secrets};
use judge_toolchain::cache::{Cache, Reuse};
use judge_toolchain::config::Workspace;

use super::pool::Pool;

pub struct Session<'a> {
    pub workspace: &'a Workspace,
    pub pool: Pool,
    pub cache: Arc<Cache>,
    pub builder: Builder,
    pub profile: Profile,
    secrets: Secrets,
    debug_builder: OnceLock<Builder>,
    pub cancel: Cancel<'a>,
}

#[derive(Clone, Debug, Default)]
pub struct SessionOptions {
    pub profile: Profile,
    pub reuse: Reuse,
    /// The cache keeps a list of every path that the work depends on.
    pub collects_dependencies: bool,
    /// More folders that programs may not read.
    pub hidden: Vec<PathBuf>,
}

impl<'a> Session<'a> {
    /// Programs built in this session cannot read the cases of `problems`, or of the workspace.
    pub fn new(
        workspace: &'a Workspace,
        store: &Store,
        pool: Pool,
        problems: &[Arc<Problem>],
        options: SessionOptions,
        cancel: Cancel<'a>,
    ) -> Result<Self> {
        let mut secrets =
            Secrets { hidden: vec![store.root().into(), Scratch::base()?], open: Vec::new() };
        secrets.hidden.extend(options.hidden);
        for problem in problems {
            secrets.hidden.push(problem.origin.dir.clone());
            secrets.hidden.extend_from_slice(&problem.origin.linked);
            secrets.open.extend_from_slice(&problem.origin.open);
        }
        let mut cache = Cache::new(store, &workspace.root, pool.isolation, options.reuse)?;
        if options.collects_dependencies {
            cache.collect_dependencies();
        }
        let cache = Arc::new(cache);
        let builder = Builder::new(workspace, cache.clone(), secrets.clone(), options.profile);
        let profile = options.profile;
        Ok(Self {
            workspace,
            pool,
            cache,
            builder,
            profile,
            secrets,
            debug_builder: OnceLock::new(),
            cancel,
        })
    }

    /// Builds for debugging, whatever the session's profile is.
    pub fn debug_builder(&self) -> &Builder {
        self.debug_builder.get_or_init(|| {
            Builder::new(self.workspace, self.cache.clone(), self.secrets.clone(), Profile::Debug)
        })
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.cache.store.prune();
    }
}
