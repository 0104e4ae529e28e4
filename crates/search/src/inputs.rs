//! Where a search gets its inputs from.

use std::sync::Arc;
use std::time::Duration;

use judge_core::files::Blob;
use judge_core::model::Attempt;
use judge_engine::evaluate::BuiltGenerator;
use judge_input::{Aim, Document, Format, Guess, Latitude, Recipe, vary, vary_text};
use judge_packages::{Generator, Invocation};
use judge_sandbox::Worker;

use super::schedule::Schedule;

/// A larger case is not varied.
const LARGEST_VARIED: usize = 4096;

/// The least that a program gets on an input that may be invalid, and so may make it loop for ever.
pub const PATIENCE_WITH_GUESSES: Duration = Duration::from_millis(150);

pub enum Inputs {
    Generator(BuiltGenerator, Box<Invocation>),
    Written(Arc<Format>),
    /// What was understood of a statement, and inputs like the cases in turn. Validators say which are valid.
    Mixed(Arc<Format>, Box<Inputs>),
    Inferred {
        /// A format for each step of widening.
        steps: Vec<Step>,
        /// The narrowest one to shrink by.
        fewer: Arc<Format>,
        /// The one that `judge format` shows.
        shown: Arc<Format>,
    },
    /// The cases, in which no structure was found.
    Varied(Vec<String>),
}

pub struct Step {
    latitude: Latitude,
    format: Arc<Format>,
    cases: Vec<Document>,
}

pub struct Made {
    pub input: Blob,
    /// What it was asked to be; 0 if it was not.
    pub size: u64,
    /// The generator's, if one made it.
    pub arguments: Vec<String>,
}

impl Inputs {
    /// `cases` are the inputs' texts, smallest first.
    pub fn like(cases: &[String]) -> Self {
        // Sites cut long inputs short, so the longest may be all that fits no layout.
        let shorter = &cases[..cases.len() - usize::from(cases.len() > 2)];
        Self::inferred(cases)
            .or_else(|| Self::inferred(shorter))
            .unwrap_or_else(|| Self::Varied(cases.into()))
    }

    fn inferred(cases: &[String]) -> Option<Self> {
        let guess =
            Some(Guess::new(cases.iter().map(String::as_str))).filter(Guess::has_structure)?;
        let step = |latitude| {
            let format = guess.format(latitude)?;
            let small = cases.iter().filter(|case| case.len() <= LARGEST_VARIED);
            Some(Step {
                latitude,
                cases: small.filter_map(|case| format.read(case).ok()).collect(),
                format: format.into(),
            })
        };
        Some(Self::Inferred {
            steps: Latitude::STEPS.into_iter().map(step).collect::<Option<_>>()?,
            fewer: guess.format(Latitude::Fewer)?.into(),
            shown: guess.format(Latitude::Rounded)?.into(),
        })
    }

    /// The narrowest inferred format that `input` can be shrunk by.
    pub fn format_for(&self, input: &str) -> Option<Arc<Format>> {
        let Self::Inferred { steps, fewer, .. } = self else { return None };
        let mut formats = [fewer].into_iter().chain(steps.iter().map(|step| &step.format));
        formats.find(|format| format.validate(input).is_ok()).cloned()
    }

    /// The inferred format, as a statement would have it.
    pub fn inferred_format(&self) -> Option<Arc<Format>> {
        let Self::Inferred { shown, .. } = self else { return None };
        Some(shown.clone())
    }

    /// Their format, if by it an input is a count and that many tests.
    pub fn format_of_tests(&self) -> Option<&Arc<Format>> {
        let format = match self {
            Self::Written(format) | Self::Mixed(format, _) => format,
            Self::Inferred { steps, .. } => &steps.last()?.format,
            Self::Generator(..) | Self::Varied(_) => return None,
        };
        format.is_of_tests().then_some(format)
    }

    pub fn tests_in(&self, input: &Blob) -> u64 {
        let count =
            || str::from_utf8(&input.head(20).ok()?).ok()?.lines().next()?.trim().parse().ok();
        self.format_of_tests().and_then(|_| count()).unwrap_or(1)
    }

    /// What the JSON calls them.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Generator(..) => "generator",
            Self::Written(_) | Self::Mixed(..) => "format",
            Self::Inferred { .. } => "inferred",
            Self::Varied(_) => "varied",
        }
    }

    /// Whether an input may break a rule that nobody wrote down.
    pub fn are_guessed(&self) -> bool {
        match self {
            Self::Generator(..) => false,
            Self::Written(format) => !format.is_vouched_for(),
            Self::Mixed(..) | Self::Inferred { .. } | Self::Varied(_) => true,
        }
    }

    /// The narrowest inferred format that `input` keeps.
    pub fn latitude_of(&self, input: &str) -> Option<Latitude> {
        let Self::Inferred { steps, .. } = self else { return None };
        steps.iter().find(|step| step.format.validate(input).is_ok()).map(|step| step.latitude)
    }

    /// Input number `index`, no wider than `widest`. `None` if an inferred format could not make one.
    pub fn make(
        &self,
        schedule: &Schedule,
        index: u64,
        widest: Latitude,
        worker: &mut Worker,
    ) -> Attempt<Option<Made>> {
        let seed = schedule.seed_of(index);
        let made = |text: String, size| Made {
            input: text.into_bytes().into(),
            size,
            arguments: Vec::new(),
        };
        let generated = |format: &Format| {
            if let Some((tests, size)) = schedule.pack(index)
                && let Some(text) = format.pack(seed, tests, size)
            {
                return Ok(made(text, size));
            }
            let size = schedule.format_size(index, format.largest_size());
            // Of the inputs that climb to a large size, every other one has each count as high as that allows.
            let is_full =
                size > 100 && ((index / 8).is_multiple_of(2) || index + 1 == schedule.iterations);
            let aim = if index == 0 {
                Aim::Min
            } else if is_full {
                Aim::Max
            } else {
                Aim::Random
            };
            format
                .generate(Recipe { seed, size, aim })
                .map(|text| made(text, size.min(format.largest_size())))
        };
        let any = |count: usize| (index / 3 % count as u64) as usize;
        Ok(match self {
            Self::Generator(built, call) => {
                let size = schedule.generator_size(index);
                let generator = Generator::printing(call.with("seed", seed).with("size", size));
                let size = if call.has("size") { size } else { 0 };
                Some(Made {
                    input: built.generate(&generator, worker)?,
                    size,
                    arguments: generator.call.args,
                })
            }
            Self::Written(format) => Some(generated(format)?),
            Self::Mixed(_, others) if index % 3 == 1 => {
                others.make(schedule, index, widest, worker)?
            }
            Self::Mixed(format, _) => generated(format).ok(),
            Self::Inferred { steps, .. } => {
                let latitude = schedule.latitude(index).min(widest);
                let Step { format, cases, .. } =
                    steps.iter().rfind(|step| step.latitude <= latitude).unwrap_or(&steps[0]);
                let varied = (index % 3 == 2 && !cases.is_empty())
                    .then(|| vary(format, &cases[any(cases.len())], seed));
                varied.flatten().map(|text| made(text, 0)).or_else(|| generated(format).ok())
            }
            Self::Varied(cases) => Some(made(vary_text(&cases[any(cases.len())], seed), 0)),
        })
    }
}
