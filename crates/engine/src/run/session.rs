//! What one command shares among its stages: the workers, the cache and the builder.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use judge_core::error::Result;
use judge_core::files::{Scratch, Store};
use judge_core::model::{Attempt, Fault};
use judge_packages::{Invocation, Problem, Rules, Solution, TimeLimit};
use judge_sandbox::Worker;
use judge_toolchain::build::{Builder, Profile, Program, Secrets, Source};
use judge_toolchain::cache::{Cache, Reuse};
use judge_toolchain::config::Workspace;

use super::pool::Pool;
use crate::evaluate::{Contestant, Jury, Reference, Validators};

pub struct Session<'a> {
    pub workspace: &'a Workspace,
    pub pool: Pool<'a>,
    pub cache: Arc<Cache>,
    pub builder: Builder,
    pub profile: Profile,
    secrets: Secrets,
    debug_builder: OnceLock<Builder>,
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
        pool: Pool<'a>,
        problems: &[Arc<Problem>],
        options: SessionOptions,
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
        let debug_builder = OnceLock::new();
        Ok(Self { workspace, pool, cache, builder, profile, secrets, debug_builder })
    }

    pub fn jury(&self, rules: &Rules) -> Attempt<Jury> {
        Jury::build(rules, &self.builder, &mut self.pool.first())
    }

    pub fn validators(&self, rules: &Rules) -> Attempt<Validators> {
        Validators::build(rules, &self.builder, &mut self.pool.first())
    }

    pub fn reference<'r>(
        &self,
        call: &'r Invocation,
        rules: &'r Rules,
        jury: &'r Jury,
    ) -> Attempt<Reference<'r>> {
        Reference::build(call, rules, jury, &self.builder, &mut self.pool.first())
    }

    /// Builds `sources` on every worker. Failures are met again later, where it is known what they mean.
    pub fn build_ahead(&self, sources: &[&Source]) {
        self.build_ahead_filling(sources, &[]);
    }

    /// As [`Self::build_ahead`]. While the last of them are built, the other workers build `fillers`.
    pub fn build_ahead_filling(&self, sources: &[&Source], fillers: &[&Source]) {
        let mut sources = sources.to_vec();
        sources.sort_by_cached_key(|source| Reverse(source.effort_to_build()));
        let unbuilt = AtomicUsize::new(sources.len());
        let needed = sources.iter().map(|source| (source, true));
        let all = Vec::from_iter(needed.chain(fillers.iter().map(|source| (source, false))));
        self.pool.map(&all, |(source, is_needed), worker| {
            if unbuilt.load(Relaxed) > 0 {
                let _ = self.builder.build_shared(source, worker);
            }
            unbuilt.fetch_sub(usize::from(*is_needed), Relaxed);
        });
    }

    /// Builds the user's solution, whose failure to build is a failed verdict.
    pub fn program(&self, solution: &Solution) -> Attempt<Arc<Program>> {
        self.builder.build(solution.runnable()?, &mut self.pool.first()).or_else(|failure| {
            Err(Fault::SolutionDoesNotBuild(solution.name.clone(), failure.into_compile_error()?)
                .into())
        })
    }

    pub fn contestant<'r>(
        &self,
        solution: &Solution,
        rules: &'r Rules,
        jury: &'r Jury,
    ) -> Attempt<Contestant<'r>> {
        let source = solution.runnable()?;
        let time = rules
            .limits
            .time
            .given()
            .unwrap_or(TimeLimit::USUAL)
            .mul_f64(rules.limits.time_factor(source));
        let limits = rules.limits.for_solution(time, Some(source));
        Ok(Contestant::new(rules, jury, self.program(solution)?, limits))
    }

    /// `contestant` with a debug build of its `source`, if there can be one.
    pub fn sanitized<'r>(
        &self,
        contestant: &Contestant<'r>,
        source: &Source,
        worker: &mut Worker,
    ) -> Option<Contestant<'r>> {
        let worker = &mut worker.with_cancel(self.pool.cancel);
        let program = source.takes_flags().then(|| self.debug_builder().build(source, worker))?;
        Some(contestant.as_debug_build(program.ok()?))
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
