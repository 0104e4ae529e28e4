//! The workers and the builder that one command shares among its stages.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::build::Builder;
use crate::cancel::Cancel;
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::evaluate::Worker;
use crate::files::{Scratch, Store};
use crate::problem::Problem;
use crate::sandbox::Isolation;

pub struct Pool {
    // Fields drop in order: the supervisors must be gone before their folders are removed.
    workers: Vec<Mutex<Worker>>,
    _scratch: Scratch,
    pub isolation: Isolation,
}

/// A panic elsewhere is reported by its own thread, and must not become a second one here.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    pub fn new(isolation: Isolation, jobs: usize) -> Result<Self> {
        let scratch = Scratch::new()?;
        let workers = (0..jobs.max(1))
            .map(|number| Mutex::new(Worker::new(isolation, scratch.path(), number)))
            .collect();
        Ok(Self { workers, _scratch: scratch, isolation })
    }

    pub fn size(&self) -> usize {
        self.workers.len()
    }

    /// The worker for what is not done in parallel.
    pub fn first(&self) -> MutexGuard<'_, Worker> {
        lock(&self.workers[0])
    }

    /// Calls `work` on up to `most` workers at once, this thread among them.
    pub fn together(&self, most: usize, work: impl Fn(&mut Worker) + Sync) {
        std::thread::scope(|scope| {
            for worker in self.workers.iter().take(most).skip(1) {
                scope.spawn(|| work(&mut lock(worker)));
            }
            work(&mut self.first());
        });
    }

    /// Maps `items` in parallel, keeping their order.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T, &mut Worker) -> R + Sync,
    ) -> Vec<R> {
        let (next, done) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        self.together(items.len(), |worker| {
            while let Some((index, item)) = Some(next.fetch_add(1, Ordering::Relaxed))
                .and_then(|index| Some((index, items.get(index)?)))
            {
                let result = work(item, worker);
                lock(&done).push((index, result));
            }
        });
        let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
    }
}

pub struct Session<'a> {
    pub workspace: &'a Workspace,
    pub store: &'a Store,
    pub pool: Pool,
    pub builder: Builder,
    pub cache: std::sync::Arc<crate::cache::Cache>,
    pub cancel: Cancel<'a>,
}

impl<'a> Session<'a> {
    /// Programs built in this session cannot read the cases of `problems`, or of the workspace.
    pub fn new(
        workspace: &'a Workspace,
        store: &'a Store,
        pool: Pool,
        problems: &[Problem],
        debug: bool,
        fresh: bool,
        cancel: Cancel<'a>,
    ) -> Result<Self> {
        let of_problems = problems
            .iter()
            .flat_map(|problem| [&problem.dir].into_iter().chain(&problem.linked))
            .cloned();
        let secret = of_problems.chain([store.root().into(), Scratch::base()?]).collect();
        let open = problems.iter().flat_map(|problem| problem.open.clone()).collect();
        let reuse = if fresh { crate::cache::Reuse::NothingOfTheUsers } else { Default::default() };
        let mut cache = crate::cache::Cache::new(store, &workspace.root, pool.isolation, reuse)?;
        cache.collect_dependencies();
        let cache = std::sync::Arc::new(cache);
        let profile = if debug { crate::build::Profile::Debug } else { Default::default() };
        let builder = Builder::new(
            workspace,
            cache.clone(),
            crate::build::Secrets { hidden: secret, open },
            profile,
        );
        Ok(Self { workspace, store, pool, builder, cache, cancel })
    }

    pub fn heed_cancel(&self) -> Result<()> {
        if (self.cancel)() { Err(Error::interrupted()) } else { Ok(()) }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.store.prune();
    }
}
