//! One case of a problem, as its loader found it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use judge_core::compare::Comparison;
use judge_core::error::Error;

use super::invocation::Invocation;

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    /// If the case has a generator, it need not exist, and is only a copy of what that made before.
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub availability: Availability,
    /// Boxed, because most cases have none and there can be very many.
    extras: Option<Box<CaseExtras>>,
}

#[derive(Clone, Debug, Default)]
pub enum Availability {
    #[default]
    Present,
    /// Its input is private, and is not here.
    Absent,
    Broken(Box<Error>),
}

#[derive(Clone, Debug, Default)]
pub struct CaseExtras {
    /// For the solution.
    pub args: Vec<String>,
    /// For the checker and the interactor.
    pub checker_args: Vec<String>,
    /// By the validator's name; those under "" go to every validator.
    pub validator_args: BTreeMap<String, Vec<String>>,
    /// The validators' calls for the groups that it is in. With none, it is validated as any input is.
    pub validations: Vec<Arc<Validation>>,
    /// Replaces the problem's.
    pub comparison: Option<Comparison>,
    /// A folder whose files are put beside the solution and the validators.
    pub files: Option<PathBuf>,
    /// It has no maximum score, so a checker that accepts must give one.
    pub needs_score: bool,
    pub generator: Option<Generator>,
    /// The reference whose output is the answer.
    pub answer_from: Option<Invocation>,
    /// Where an answer is to be written, if the input's name does not tell.
    pub answer_home: Option<PathBuf>,
    /// Another tool's file, of which the input and the answer are copies.
    pub kept_in: Option<PathBuf>,
    /// Its answer is another program's output, which may itself be off by the tolerance.
    pub is_answer_approximate: bool,
    /// It is one of several examples of a puzzle, whose two parts need not both run on it.
    pub may_be_for_another_part: bool,
    /// It is the input that a solution may have built in.
    pub is_real_input: bool,
    /// It is another case over again, on purpose.
    pub is_copy: bool,
    /// The SHA-256 that a generated input must have.
    pub input_sha256: Option<String>,
    pub answer_sha256: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Generator {
    pub call: Invocation,
    pub writes: Writes,
    /// The arguments of further attempts, for as long as it crashes.
    pub retries: Vec<Vec<String>>,
}

/// Where a generator puts the input.
#[derive(Clone, Debug, serde::Serialize)]
pub enum Writes {
    Stdout,
    /// On its standard output, to which a header and a footer are added.
    Framed(Arc<[String; 2]>),
    File(String),
    /// In `STEM.in` or else on its standard output. It may put the answer in `STEM.ans`.
    Case {
        stem: &'static str,
    },
}

/// One call of one validator.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Validation {
    /// An index into the problem's validators.
    pub validator: usize,
    /// What `{group}` stands for.
    pub group: String,
    /// These follow the validator's own. `{input}` is the path of a copy of the input.
    pub args: Vec<String>,
    pub env: Vec<(&'static str, String)>,
}

impl Validation {
    pub fn new(validator: usize, group: &str) -> Self {
        Self { validator, group: group.into(), ..Self::default() }
    }
}

impl Generator {
    /// One whose standard output is the input.
    pub fn printing(call: Invocation) -> Self {
        Self::writing(call, Writes::Stdout)
    }

    pub fn writing(call: Invocation, writes: Writes) -> Self {
        Self { call, writes, retries: Vec::new() }
    }
}

impl CaseExtras {
    /// What a new input is judged with. A package sets its comparison and its checker's flags by case.
    pub fn like(model: Option<&Case>) -> Self {
        let model = model.map_or(Self::none(), Case::extras);
        Self {
            comparison: model.comparison,
            checker_args: model.checker_args.clone(),
            is_answer_approximate: true,
            ..Self::default()
        }
    }

    /// Those of a case that sets nothing.
    pub fn none() -> &'static Self {
        static NONE: LazyLock<CaseExtras> = LazyLock::new(CaseExtras::default);
        &NONE
    }
}

impl Case {
    pub fn new(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        Self { name, input, answer, ..Self::default() }
    }

    pub fn extras(&self) -> &CaseExtras {
        self.extras.as_deref().unwrap_or(CaseExtras::none())
    }

    pub(crate) fn extras_mut(&mut self) -> &mut CaseExtras {
        self.extras.get_or_insert_default()
    }

    /// Its input, unless that is absent, and its answer.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        Some(&self.input).filter(|_| !self.is_absent()).into_iter().chain(&self.answer)
    }

    pub fn is_present(&self) -> bool {
        matches!(self.availability, Availability::Present)
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.availability, Availability::Absent)
    }

    /// Whether a generator makes its input.
    pub fn is_generated(&self) -> bool {
        self.extras().generator.is_some()
    }

    /// Whether a program makes its input or its answer.
    pub fn is_made(&self) -> bool {
        self.is_generated() || self.extras().answer_from.is_some()
    }
}

impl Case {
    /// Whether both its files are there, and judge made neither.
    pub fn has_given_answer(&self) -> bool {
        self.is_present() && !self.is_made() && self.answer.is_some()
    }
}
