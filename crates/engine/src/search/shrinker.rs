//! Makes an input small for as long as it shows the same thing, by a format that is written or else inferred.

use std::sync::Arc;

use judge_core::cancel::Cancel;
use judge_core::files::Blob;
use judge_core::model::Attempt;
use judge_input::{Format, Guess, Latitude};
use judge_sandbox::Worker;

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

impl Search<'_> {
    /// Offers ever smaller valid inputs to `keeps`, at most `most_tries` of them. Being cancelled only
    /// ends the shrinking.
    pub(super) fn shrink<T>(
        &self,
        input: &Blob,
        most_tries: usize,
        worker: &mut Worker,
        cancel: Cancel<'_>,
        keeps: &dyn Fn(Blob, &mut Worker) -> Attempt<Option<T>>,
    ) -> Shrunk<T> {
        let text = input.to_vec().ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let readable = text.and_then(|text| {
            let format = self.format_to_shrink(&text, worker, cancel)?;
            Some((format.read(&text).ok()?, format))
        });
        let Some((document, format)) = readable else {
            return Shrunk { best: None, is_minimal: false };
        };
        let mut best = None;
        let mut tries = 0..most_tries;
        let is_minimal = judge_input::shrink(&format, document, &mut |smaller| {
            tries.next().filter(|_| !cancel())?;
            let smaller = smaller.into();
            let is_valid = matches!(self.is_valid(&smaller, worker, cancel), Ok(true));
            let Some(Ok(Some(kept))) = is_valid.then(|| keeps(smaller, worker)) else {
                return if cancel() { None } else { Some(false) };
            };
            best = Some(kept);
            Some(true)
        });
        Shrunk { best, is_minimal }
    }

    /// The written format if `text` keeps it, and else the narrowest that can be inferred.
    fn format_to_shrink(
        &self,
        text: &str,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Option<Arc<Format>> {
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
            self.inputs.make(&endless, *index, Latitude::Widest, worker, cancel).ok()?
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
