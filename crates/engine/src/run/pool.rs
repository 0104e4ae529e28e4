//! The workers of one command.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::{AtomicUsize, Ordering};

use judge_core::error::Result;
use judge_core::files::Scratch;
use judge_sandbox::{Isolation, Shortcuts, Worker};
use parking_lot::{Mutex, MutexGuard};

pub struct Pool {
    // Fields drop in order: the supervisors must be gone before their folders are removed.
    workers: Vec<Mutex<Worker>>,
    _scratch: Scratch,
    pub isolation: Isolation,
    is_cold: AtomicBool,
    pub shortcuts: Arc<Shortcuts>,
}

impl Pool {
    pub fn new(isolation: Isolation, jobs: usize) -> Result<Self> {
        Self::of(isolation, jobs, |scratch, number| Worker::new(isolation, scratch.path(), number))
    }

    /// `make` gives each worker, by its number.
    pub fn of(
        isolation: Isolation,
        jobs: usize,
        make: impl Fn(&Scratch, usize) -> Worker,
    ) -> Result<Self> {
        let scratch = Scratch::new()?;
        let shortcuts = Arc::<Shortcuts>::default();
        let worker = |number| {
            let mut worker = make(&scratch, number);
            worker.warming.shortcuts = shortcuts.clone();
            Mutex::new(worker)
        };
        let workers = (0..jobs.max(1)).map(worker).collect();
        Ok(Self { workers, _scratch: scratch, isolation, is_cold: false.into(), shortcuts })
    }

    /// Has every program start afresh.
    pub fn keep_cold(&self) {
        self.is_cold.store(true, Ordering::Relaxed);
        self.workers.iter().for_each(|worker| worker.lock().warming.forbid());
    }

    pub fn is_cold(&self) -> bool {
        self.is_cold.load(Ordering::Relaxed)
    }

    pub fn size(&self) -> usize {
        self.workers.len()
    }

    pub fn worker(&self, number: usize) -> MutexGuard<'_, Worker> {
        self.workers[number].lock()
    }

    /// The worker for what is not done in parallel.
    pub fn first(&self) -> MutexGuard<'_, Worker> {
        self.worker(0)
    }

    /// Calls `work` on up to `most` workers at once, this thread among them.
    pub fn together(&self, most: usize, work: impl Fn(&mut Worker) + Sync) {
        std::thread::scope(|scope| {
            for worker in self.workers.iter().take(most).skip(1) {
                scope.spawn(|| work(&mut worker.lock()));
            }
            work(&mut self.first());
        });
    }

    /// Maps `items` in parallel, keeping their order.
    pub fn map<'a, T: Sync, R: Send>(
        &self,
        items: &'a [T],
        work: impl Fn(&'a T, &mut Worker) -> R + Sync,
    ) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let done = Mutex::new(Vec::new());
        self.together(items.len(), |worker| {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else { break };
                let result = work(item, worker);
                done.lock().push((index, result));
            }
        });
        let mut done = done.into_inner();
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
    }
}
