//! Makes an input small for as long as it shows the same thing, by a format that is written or else inferred.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use judge_core::cancel::Cancel;
use judge_core::files::Blob;
use judge_core::model::Attempt;
use judge_engine::run::Pool;
use judge_input::{Document, Format, Guess, Latitude};
use judge_sandbox::{Pace, Worker};

use super::inputs::Inputs;
use super::schedule::Schedule;
use super::setup::Search;

/// The inputs of a generator that its format is inferred from, besides the one to shrink.
const EXAMPLES: [u64; 8] = [0, 1, 4, 5, 9, 14, 22, 34];

pub struct Shrunk<T> {
    /// What was made of the smallest input that was kept, if any was.
    pub best: Option<T>,
    /// No single step is left. Otherwise the shrinking was cut short.
    pub is_minimal: bool,
}

/// What is made of a candidate, if it shows the same thing.
type Keeps<'a, T> = &'a (dyn Fn(Blob, &mut Worker) -> Attempt<Option<T>> + Sync);

pub struct Shrinking<'a, T> {
    pub search: &'a Search<'a>,
    pub most_tries: usize,
    /// This only ends the shrinking.
    pub cancel: Cancel<'a>,
    pub keeps: Keeps<'a, T>,
    /// Is told of each smaller one.
    pub show: &'a (dyn Fn(&T) + Sync),
}

pub enum Workers<'a, 'w> {
    One(&'a mut Worker<'w>),
    /// They try the next few candidates at once, and the result is the same as with one.
    All,
}

impl Workers<'_, '_> {
    fn with_one<R>(
        &mut self,
        pool: &Pool,
        cancel: Cancel<'_>,
        work: impl FnOnce(&mut Worker) -> R,
    ) -> R {
        match self {
            Self::One(worker) => work(&mut worker.with_cancel(cancel)),
            Self::All => work(&mut pool.first().with_cancel(cancel)),
        }
    }
}

impl<T: Send> Shrinking<'_, T> {
    /// Offers ever smaller valid inputs to `keeps`.
    pub fn run(&self, input: &Blob, mut workers: Workers<'_, '_>) -> Shrunk<T> {
        let Search { session, .. } = self.search;
        let text = input.to_vec().ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let readable = text.and_then(|text| {
            let format = workers.with_one(&session.pool, self.cancel, |worker| {
                self.search.format_to_shrink(&text, worker)
            })?;
            Some((format.read(&text).ok()?, format))
        });
        let Some((document, format)) = readable else {
            return Shrunk { best: None, is_minimal: false };
        };
        let Shrunk { best, is_minimal } =
            self.at_pace(Pace::Shortcuts, &format, document.clone(), &mut workers);
        let Some(Smaller { input, kept, took_shortcut }) = best else {
            return Shrunk { best: None, is_minimal };
        };
        if !took_shortcut {
            return Shrunk { best: Some(kept), is_minimal };
        }
        // Even a shrinking that was cut short has its result proved.
        let proof = workers
            .with_one(&session.pool, &|| false, |worker| self.try_one(input, Pace::Cold, worker));
        if let Some(Smaller { kept, .. }) = proof {
            return Shrunk { best: Some(kept), is_minimal };
        }
        let Shrunk { best, is_minimal } = self.at_pace(Pace::Cold, &format, document, &mut workers);
        Shrunk { best: best.map(|smaller| smaller.kept), is_minimal }
    }

    fn at_pace(
        &self,
        pace: Pace,
        format: &Format,
        document: Document,
        workers: &mut Workers<'_, '_>,
    ) -> Shrunk<Smaller<T>> {
        let pool = &self.search.session.pool;
        let at_once = if matches!(workers, Workers::All) { pool.size() } else { 1 };
        let (mut best, mut tries) = (None, 0);
        let is_minimal = judge_input::shrink(format, document, at_once, &mut |candidates| {
            if tries >= self.most_tries || (self.cancel)() {
                return None;
            }
            tries += candidates.len();
            let first = match workers {
                Workers::One(worker) => {
                    let worker = &mut worker.with_cancel(self.cancel);
                    self.try_one(candidates[0].as_str().into(), pace, worker)
                        .map(|smaller| (0, smaller))
                }
                Workers::All => self.first_kept(candidates, pace),
            };
            let Some((place, smaller)) = first else { return (!(self.cancel)()).then_some(None) };
            (self.show)(&smaller.kept);
            best = Some(smaller);
            Some(Some(place))
        });
        Shrunk { best, is_minimal }
    }

    fn first_kept(&self, candidates: &[String], pace: Pace) -> Option<(usize, Smaller<T>)> {
        let first = AtomicUsize::new(usize::MAX);
        let numbered = Vec::from_iter(candidates.iter().enumerate());
        let tried = self.search.session.pool.map(&numbered, |(place, text), worker| {
            let is_unneeded = || (self.cancel)() || first.load(Relaxed) < *place;
            let worker = &mut worker.with_cancel(&is_unneeded);
            let smaller = self.try_one(text.as_str().into(), pace, worker)?;
            first.fetch_min(*place, Relaxed);
            Some((*place, smaller))
        });
        tried.into_iter().flatten().next()
    }

    fn try_one(&self, input: Blob, pace: Pace, worker: &mut Worker) -> Option<Smaller<T>> {
        let taken = worker.warming.shortcuts_taken;
        let kept = worker.at_pace(pace, |worker| {
            let is_valid = self.search.is_valid(&input, worker).ok()?;
            is_valid.then(|| (self.keeps)(input.clone(), worker))?.ok()?
        })?;
        Some(Smaller { input, kept, took_shortcut: worker.warming.shortcuts_taken > taken })
    }
}

struct Smaller<T> {
    input: Blob,
    kept: T,
    took_shortcut: bool,
}

impl Search<'_> {
    /// The written format if `text` keeps it, and else the narrowest that can be inferred.
    fn format_to_shrink(&self, text: &str, worker: &mut Worker) -> Option<Arc<Format>> {
        let rules = self.solution.rules;
        if let Some(written) = rules.format.as_ref().filter(|format| format.validate(text).is_ok())
        {
            return Some(written.clone());
        }
        if let Some(inferred) = self.inputs.format_for(text).filter(|_| rules.validators.is_empty())
        {
            return Some(inferred);
        }
        let indices = EXAMPLES.iter().filter(|_| matches!(self.inputs, Inputs::Generator(..)));
        let endless = Schedule::of(self.request, u64::MAX);
        let made = indices.filter_map(|index| {
            self.inputs.make(&endless, *index, Latitude::Widest, worker).ok()?
        });
        let made: Vec<_> = made.filter_map(|made| made.input.to_text().ok()).collect();
        let own = made.iter().map(String::as_str).chain([text]);
        let with_cases =
            Guess::new(own.clone().chain(self.examples.texts.iter().map(String::as_str)));
        let guess = if with_cases.has_structure() { with_cases } else { Guess::new(own) };
        guess
            .format(if rules.validators.is_empty() { Latitude::Fewer } else { Latitude::Lowest })
            .map(Arc::new)
    }
}
