//! The cases that a format is guessed from.

use judge_core::error::{Error, Result, shown};
use judge_core::files::Decoded;
use judge_core::model::naming::is_private;
use judge_core::model::{MIB, words};
use judge_input::{Format, Guess, Latitude};
use judge_packages::{Problem, Rules};

use super::names::is_find;

const MOST_BYTES: u64 = 16 * MIB;

#[derive(Default)]
pub struct Examples {
    /// Smallest first.
    pub texts: Vec<String>,
    /// So is all that is made from them.
    pub is_private: bool,
}

impl Examples {
    /// What judge itself found is left out if there is anything else, since it would change what a
    /// seed finds. So are private inputs.
    pub fn of(problem: &Problem) -> Result<Self> {
        let mut cases: Vec<_> =
            problem.cases.iter().filter(|case| case.is_present() && !case.is_generated()).collect();
        for is_last_resort in [is_private, is_find] {
            if !cases.iter().all(|case| is_last_resort(&case.name)) {
                cases.retain(|case| !is_last_resort(&case.name));
            }
        }
        let mut sized: Vec<_> = cases
            .iter()
            .map(|case| (case.input.metadata().map_or(0, |meta| meta.len()), &case.input))
            .collect();
        sized.sort();
        let mut texts = Vec::new();
        let mut total = 0;
        for (size, input) in sized {
            total += size;
            if total <= MOST_BYTES {
                texts.push(Decoded::open(input, problem.rules.is_raw)?.blob.to_text()?);
            }
        }
        texts.retain(|text| !text.trim().is_empty());
        Ok(Self { texts, is_private: cases.iter().any(|case| is_private(&case.name)) })
    }
}

/// The guess to show to a person, with a comment that says what it is.
pub fn guessed_format(problem: &Problem) -> Result<Format> {
    let texts = Examples::of(problem)?.texts;
    let guess = Guess::new(texts.iter().map(String::as_str));
    let format =
        guess.format(Latitude::Rounded).filter(|_| !texts.is_empty()).ok_or_else(|| {
            let file = shown(&problem.origin.dir.join(Rules::FORMAT_FILE));
            let handle = problem.handle();
            let remedy =
                format!("add a small one with `judge add {handle}`, or write {file} yourself");
            Error::usage(format!("{} has no case to infer a format from", problem.name))
                .remedy(remedy)
        })?;
    let cases = words::count(texts.len(), "case");
    let comment = if guess.has_structure() {
        format!("Inferred from {cases}. Put in the statement's bounds and rules")
    } else {
        format!("No structure was found in {cases}. Describe the input line for line")
    };
    format.as_guess(&format!("{comment}, and then delete the line above."))
}
