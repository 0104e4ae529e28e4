//! What one command shares among its stages: the workers, the cache and the builder.

use std::sync::Arc;

use super::pool::Pool;
use crate::build::{Builder, Profile, Secrets};
use crate::cache::{Cache, Reuse};
use crate::cancel::Cancel;
use crate::config::Workspace;
use crate::error::Result;
use crate::files::{Scratch, Store};
use crate::problem::Problem;

pub struct Session<'a> {
    pub workspace: &'a Workspace,
    pub pool: Pool,
    pub cache: Arc<Cache>,
    pub builder: Builder,
    pub cancel: Cancel<'a>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct SessionOptions {
    pub profile: Profile,
    pub reuse: Reuse,
    /// The cache keeps a list of every path that the work depends on.
    pub collects_dependencies: bool,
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
        let builder = Builder::new(workspace, cache.clone(), secrets, options.profile);
        Ok(Self { workspace, pool, cache, builder, cancel })
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.cache.store.prune();
    }
}
