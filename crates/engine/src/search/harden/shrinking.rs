//! Makes an input small for as long as it shows the same thing.

use judge_core::cancel::Cancel;
use judge_core::files::Blob;
use judge_core::model::Attempt;
use judge_sandbox::Worker;

use super::examiner::{Examined, Examiner};
use crate::search::stress::{Inputs, Schedule, format_to_shrink};

/// Candidates are counted, and not timed, so that a seed gives the same cases on any machine.
const MOST_TRIES: usize = 60;

pub struct Shrinker<'a> {
    pub examiner: &'a Examiner<'a>,
    pub inputs: &'a Inputs,
    pub schedule: Schedule,
    pub case_texts: &'a [String],
}

impl Shrinker<'_> {
    /// What `keeps` made of the smallest input that it took, if it took any. Being cancelled only ends the shrinking.
    pub fn shrink<T>(
        &self,
        input: &Blob,
        worker: &mut Worker,
        cancel: Cancel<'_>,
        keeps: impl Fn(Examined, &mut Worker) -> Attempt<Option<T>>,
    ) -> Option<T> {
        let text = String::from_utf8(input.to_vec().ok()?).ok()?;
        let rules = self.examiner.main.contestant.rules;
        let format = format_to_shrink(
            &text,
            rules,
            (self.inputs, &self.schedule),
            self.case_texts,
            worker,
            cancel,
        )?;
        let mut best = None;
        let mut tries = 0..MOST_TRIES;
        judge_input::shrink(&format, format.read(&text).ok()?, &mut |smaller| {
            tries.next().filter(|_| !cancel())?;
            let kept = self
                .examiner
                .examine(smaller.into(), worker, cancel)
                .and_then(|examined| keeps(examined, worker));
            let Ok(Some(kept)) = kept else { return Some(false) };
            best = Some(kept);
            Some(true)
        });
        best
    }
}
