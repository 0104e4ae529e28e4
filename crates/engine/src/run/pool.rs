//! The workers of one command.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use judge_core::cancel::Cancel;
use judge_core::error::Result;
use judge_core::files::Scratch;
use judge_sandbox::{Desk, Isolation, Shortcuts, Worker};
use parking_lot::Mutex;

pub struct Pool<'a> {
    // Fields drop in order: the supervisors must be gone before their folders are removed.
    desks: Vec<Mutex<Desk>>,
    /// Beside a lone worker, it gets the next run ready.
    understudy: Option<Mutex<Desk>>,
    scratch: Scratch,
    pub isolation: Isolation,
    is_cold: AtomicBool,
    pub shortcuts: Arc<Shortcuts>,
    /// Calls off the whole command. Every worker starts out with it.
    pub cancel: Cancel<'a>,
}

impl<'a> Pool<'a> {
    pub fn new(isolation: Isolation, jobs: usize, cancel: Cancel<'a>) -> Result<Self> {
        let mut pool = Self::of(isolation, jobs, cancel, |scratch, number| {
            Desk::new(isolation, scratch.path(), number)
        })?;
        pool.understudy = (jobs == 1).then(|| Desk::new(isolation, pool.scratch.path(), 1).into());
        Ok(pool)
    }

    /// `make` gives each worker's desk, by its number.
    pub fn of(
        isolation: Isolation,
        jobs: usize,
        cancel: Cancel<'a>,
        make: impl Fn(&Scratch, usize) -> Desk,
    ) -> Result<Self> {
        let scratch = Scratch::new()?;
        let shortcuts = Arc::<Shortcuts>::default();
        let desk = |number| {
            let mut desk = make(&scratch, number);
            desk.warming.shortcuts = shortcuts.clone();
            Mutex::new(desk)
        };
        let desks = (0..jobs.max(1)).map(desk).collect();
        let is_cold = false.into();
        Ok(Self { desks, understudy: None, scratch, isolation, is_cold, shortcuts, cancel })
    }

    /// Has every program start afresh.
    pub fn keep_cold(&self) {
        self.is_cold.store(true, Ordering::Relaxed);
        self.desks.iter().chain(&self.understudy).for_each(|desk| desk.lock().warming.forbid());
    }

    /// Has a lone worker take turns with its understudy, who is number 1. Still only one program runs
    /// at a time, but judge's own work lies beside the runs and not between them. Returns whether it could.
    pub fn take_turns(&self) -> bool {
        let has_core_to_spare =
            || std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
        let Some(understudy) = self.understudy.as_ref().filter(|_| has_core_to_spare()) else {
            return false;
        };
        let turn = self.scratch.path().join("turn");
        let is_ready = std::fs::write(&turn, "").is_ok();
        for desk in [&self.desks[0], understudy] {
            desk.lock().turn = is_ready.then(|| turn.clone());
        }
        is_ready
    }

    pub fn is_cold(&self) -> bool {
        self.is_cold.load(Ordering::Relaxed)
    }

    pub fn size(&self) -> usize {
        self.desks.len()
    }

    pub fn worker(&self, number: usize) -> Worker<'_> {
        let understudy = self.understudy.as_ref().filter(|_| number == 1);
        Worker::at(understudy.unwrap_or_else(|| &self.desks[number]).lock(), self.cancel)
    }

    /// The worker for what is not done in parallel.
    pub fn first(&self) -> Worker<'_> {
        self.worker(0)
    }

    /// Calls `work` on up to `most` workers at once, this thread among them.
    pub fn together(&self, most: usize, work: impl Fn(&mut Worker) + Sync) {
        std::thread::scope(|scope| {
            let work = &work;
            for number in 1..most.min(self.size()) {
                scope.spawn(move || work(&mut self.worker(number)));
            }
            work(&mut self.first());
        });
    }

    /// Maps `items` in parallel, keeping their order.
    pub fn map<'t, T: Sync, R: Send>(
        &self,
        items: &'t [T],
        work: impl Fn(&'t T, &mut Worker) -> R + Sync,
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
