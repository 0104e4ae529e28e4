//! Shares the time among the stages of a search.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use judge_core::cancel::stop_if;
use judge_core::model::{Abort, Attempt};
use judge_engine::run::Pool;
use judge_sandbox::Worker;

#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Cases,
    WrongSolutions,
    Inputs,
    Mutants,
    Witnesses,
    Choosing,
    Shrinking,
    Variety,
    Usefulness,
}

impl Stage {
    /// The share of the time by which it must end. What one stage leaves over goes to the next.
    fn deadline(self) -> f64 {
        match self {
            Self::Cases => 1.0,
            Self::WrongSolutions => 0.25,
            Self::Inputs => 0.4,
            Self::Mutants => 0.65,
            Self::Witnesses => 0.8,
            Self::Choosing => 0.88,
            Self::Shrinking => 0.93,
            Self::Variety => 0.97,
            Self::Usefulness => 1.0,
        }
    }
}

pub struct Budget<'a> {
    started: Instant,
    duration: Duration,
    pool: &'a Pool<'a>,
    /// Hears the stage, and the share of the time that is gone.
    tick: &'a (dyn Fn(Stage, f64) + Sync),
    has_run_out: AtomicBool,
}

impl<'a> Budget<'a> {
    pub fn new(
        started: Instant,
        duration: Duration,
        pool: &'a Pool<'a>,
        tick: &'a (dyn Fn(Stage, f64) + Sync),
    ) -> Self {
        Self { started, duration, pool, tick, has_run_out: AtomicBool::new(false) }
    }

    /// Does a piece of `stage`. `None` if the stage's time ran out first.
    pub fn within<T>(
        &self,
        stage: Stage,
        work: impl FnOnce(&mut Worker) -> Attempt<T>,
    ) -> Attempt<Option<T>> {
        self.on(&mut self.pool.first(), stage, work)
    }

    /// As [`Self::within`], for each of `items`, in parallel.
    pub fn map<'t, T: Sync, R: Send>(
        &self,
        stage: Stage,
        items: &'t [T],
        work: impl Fn(&'t T, &mut Worker) -> Attempt<R> + Sync,
    ) -> Attempt<Vec<Option<R>>> {
        let one = |item, worker: &mut Worker| self.on(worker, stage, |worker| work(item, worker));
        self.pool.map(items, one).into_iter().collect()
    }

    fn on<T>(
        &self,
        worker: &mut Worker,
        stage: Stage,
        work: impl FnOnce(&mut Worker) -> Attempt<T>,
    ) -> Attempt<Option<T>> {
        let spent = || self.started.elapsed().div_duration_f64(self.duration);
        (self.tick)(stage, spent());
        let is_over = || (self.pool.cancel)() || spent() > stage.deadline();
        let worker = &mut worker.with_cancel(&is_over);
        match stop_if(&is_over).map_err(Abort::from).and_then(|()| work(worker)) {
            Err(Abort::Cancelled) if !(self.pool.cancel)() => {
                self.has_run_out.store(true, Relaxed);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Whether any work was left undone.
    pub fn has_run_out(&self) -> bool {
        self.has_run_out.load(Relaxed)
    }
}
