//! The references of a search, and the inputs that they are too slow for.

use std::sync::Arc;
use std::time::{Duration, Instant};

use judge_core::files::Blob;
use judge_core::model::{
    Abort, Attempt, Breach, CaseOutcome, Fault, Reason, ToolFailure, ToolName,
};
use judge_engine::evaluate::{Reference, Trial};
use judge_input::{Format, Tests};
use judge_packages::Case;
use judge_sandbox::Worker;
use parking_lot::Mutex;

/// A reference may die on an input longer than this, as one that has room only for small ones does.
const SMALL_BYTES: u64 = 1024;
/// No pack of tiny tests is longer than this.
const LONGEST_SPLIT: u64 = 256 * 1024;
/// References are tried on the cases, smallest first, for this long.
const VETTING: Duration = Duration::from_secs(5);
/// A reference gets this many times what it took on the cases.
const HEADROOM: u32 = 10;

/// What makes a program slow on an input: its length and that of its longest test, or else its largest number.
#[derive(Clone, Copy, Default)]
struct Weight {
    bytes: u64,
    longest_test: u64,
    digits: usize,
}

impl Weight {
    /// `tests` is the format by which an input is several tests, if there is one.
    fn of(input: &Blob, tests: Option<&Format>) -> Self {
        let longest_test = tests.filter(|_| input.len() <= LONGEST_SPLIT).and_then(|format| {
            let text = input.to_text().ok()?;
            let tests = Tests::of(&text, Some(format))?;
            (0..tests.count()).map(|test| tests.text(test..test + 1).len() as u64).max()
        });
        let head = input.head(SMALL_BYTES).unwrap_or_default();
        let digits = head.split(|byte| !byte.is_ascii_digit()).map(<[u8]>::len).max().unwrap_or(0);
        Self { bytes: input.len(), longest_test: longest_test.unwrap_or(input.len()), digits }
    }

    fn is_about(self, heavy: Self) -> bool {
        4 * self.bytes >= 3 * heavy.bytes
            && 4 * self.longest_test >= 3 * heavy.longest_test
            && (heavy.bytes > SMALL_BYTES / 8 || self.digits >= heavy.digits)
    }
}

pub struct Oracle<'a> {
    /// The first gives the answers, and the others must agree.
    pub references: Vec<Reference<'a>>,
    /// The inputs on which one passed its limits.
    too_heavy: Mutex<Vec<Weight>>,
    /// The most of each that an input has had which the first one answered.
    borne: Mutex<Weight>,
    format_of_tests: Option<Arc<Format>>,
    /// The time that each gets on an input.
    patience: Duration,
    /// They passed some cases, and none of those has an empty answer.
    pub always_answers: bool,
}

pub enum Consulted {
    Answer(Blob),
    /// There is no reference, or the input is too much for it.
    Unknown,
    /// This reference fails by the first one's answer.
    Dissent(ToolName, Box<CaseOutcome>),
}

fn is_out_of_room(breach: Breach, input: &Blob) -> bool {
    !matches!(breach, Breach::Crash(_)) || input.len() > SMALL_BYTES
}

impl<'a> Oracle<'a> {
    /// Each reference gets at least `patience`.
    pub fn new(patience: Duration, format_of_tests: Option<Arc<Format>>) -> Self {
        Self {
            format_of_tests,
            references: Vec::new(),
            too_heavy: Mutex::default(),
            borne: Mutex::default(),
            patience,
            always_answers: false,
        }
    }

    /// Takes `reference` on if it passes the `cases` that it has the time and the room for. Otherwise
    /// returns the case that it fails, and how.
    pub fn admit(
        &mut self,
        mut reference: Reference<'a>,
        cases: &[&Case],
        worker: &mut Worker,
    ) -> Attempt<Option<(String, CaseOutcome)>> {
        let started = Instant::now();
        let rules = reference.contestant.rules;
        let mut are_answers_filled = !cases.is_empty();
        for (number, case) in cases.iter().enumerate().take_while(|_| started.elapsed() < VETTING) {
            let trial = Trial::of_case(case, rules)?;
            are_answers_filled &= trial.answer.as_ref().is_some_and(|answer| answer.blob.len() > 1);
            // The smallest case shows how long the reference takes, so for that it has all the time of a jury program.
            let is_first = number == 0 && trial.input.blob.len() <= SMALL_BYTES;
            let contestant = if is_first {
                reference.contestant.clone()
            } else {
                reference.contestant.hurried(self.patience)
            };
            let tryout = contestant.try_on(&trial, worker)?.unless_fault()?;
            let outcome = &tryout.outcome;
            match outcome.reason.as_deref() {
                Some(Reason::Breach(breach)) if is_out_of_room(*breach, &trial.input.blob) => {
                    self.too_heavy.lock().push(self.weight(&trial.input.blob));
                    break;
                }
                _ if outcome.verdict.is_failure() => {
                    return Ok(Some((case.name.clone(), tryout.explained(&contestant, &trial)?)));
                }
                _ => self.bear(self.weight(&trial.input.blob)),
            }
            if is_first {
                self.patience = self.patience.max(outcome.usage.unwrap_or_default().cpu * HEADROOM);
            }
        }
        if !cases.is_empty() {
            reference.contestant = reference.contestant.hurried(self.patience);
        }
        self.always_answers = are_answers_filled;
        self.references.push(reference);
        Ok(None)
    }

    fn weight(&self, input: &Blob) -> Weight {
        Weight::of(input, self.format_of_tests.as_deref())
    }

    fn bear(&self, weight: Weight) {
        let mut borne = self.borne.lock();
        *borne = Weight {
            bytes: borne.bytes.max(weight.bytes),
            longest_test: borne.longest_test.max(weight.longest_test),
            digits: borne.digits.max(weight.digits),
        };
    }

    /// The length of the shortest input that was too much for a reference.
    pub fn limit(&self) -> Option<u64> {
        self.too_heavy.lock().iter().map(|weight| weight.bytes).min()
    }

    pub fn consult(&self, trial: &Trial<'_>, worker: &mut Worker) -> Attempt<Consulted> {
        let input = &trial.input.blob;
        let weight = self.weight(input);
        let Some((first, others)) = self.references.split_first() else {
            return Ok(Consulted::Unknown);
        };
        // An input like those that it has answered may be slow for another reason, such as being invalid.
        let borne = *self.borne.lock();
        let is_new = weight.bytes > borne.bytes
            || weight.digits > borne.digits
            || weight.bytes > SMALL_BYTES / 8;
        if is_new && self.too_heavy.lock().iter().any(|heavy| weight.is_about(*heavy)) {
            return Ok(Consulted::Unknown);
        }
        let answer = if input.len() > SMALL_BYTES {
            Reference {
                name: first.name.clone(),
                contestant: first.contestant.hurried(self.patience),
            }
            .answer(trial, worker)
        } else {
            first.answer(trial, worker)
        };
        let answer = match answer {
            Err(Abort::Fault(fault)) if matches!(*fault, Fault::ToolFailed { failure: ToolFailure::Breach(breach), ref tool, .. } if *tool == first.name && is_out_of_room(breach, input)) =>
            {
                self.too_heavy.lock().push(weight);
                return Ok(Consulted::Unknown);
            }
            answer => answer?,
        };
        self.bear(weight);
        let answered =
            Trial { answer: Some(answer.clone().into()), ..Trial::of(trial.extras, input.clone()) };
        for other in others {
            let contestant = other.contestant.hurried(self.patience);
            let tryout = contestant.try_on(&answered, worker)?;
            match tryout.outcome.reason.as_deref() {
                Some(Reason::Breach(breach)) if is_out_of_room(*breach, input) => {
                    self.too_heavy.lock().push(weight)
                }
                _ if tryout.is_wrong() => {
                    let outcome = tryout.explained(&contestant, &answered)?;
                    return Ok(Consulted::Dissent(other.name.clone(), outcome.into()));
                }
                _ => {}
            }
        }
        Ok(Consulted::Answer(answer))
    }
}
