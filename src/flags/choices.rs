//! The words that some flags take, with their help. The lower crates know nothing of the command line.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use judge_author::export::Destination;
use judge_core::compare::Spacing;
use judge_input::Aim;
use judge_sandbox::SandboxMode;

pub struct Choices<T: 'static>(&'static [(&'static str, T, &'static str)]);

pub const SANDBOX_MODES: Choices<SandboxMode> = Choices(&[
    ("auto", SandboxMode::Auto, "Use what the kernel offers, and say what is missing"),
    ("required", SandboxMode::Required, "Refuse to run without every protection"),
    ("off", SandboxMode::Off, "Keep the limits only"),
]);
pub const SPACINGS: Choices<Spacing> = Choices(&[
    ("exact", Spacing::Exact, "Forgive nothing"),
    ("strict", Spacing::Strict, "Forgive CRLF and a missing final newline"),
    ("lines", Spacing::Lines, "Forgive those, trailing whitespace and trailing blank lines"),
    ("words", Spacing::Words, "As lines, and any spacing within a line"),
    ("tokens", Spacing::Tokens, "Forgive any amount and kind of whitespace"),
]);
pub const AIMS: Choices<Aim> = Choices(&[
    ("random", Aim::Random, "Any valid input"),
    ("min", Aim::Min, "Every count and value at its lower bound"),
    ("max", Aim::Max, "The largest input, with large values"),
]);
pub const DESTINATIONS: Choices<Destination> = Choices(&[
    (
        "kattis",
        Destination::Kattis,
        "The legacy format, which problemtools reads; a newer one if the problem needs it",
    ),
    ("bapctools", Destination::Bapctools, "Version 2025-09 of the format"),
    ("domjudge", Destination::Domjudge, "The legacy format, with DOMjudge's additions"),
]);

impl<T: Copy + PartialEq + Send + Sync> Choices<T> {
    pub fn parser(self) -> impl TypedValueParser<Value = T> {
        let names = PossibleValuesParser::new(
            self.0.iter().map(|(name, _, help)| PossibleValue::new(name).help(help)),
        );
        names.try_map(move |typed| {
            self.0
                .iter()
                .find(|(name, ..)| *name == typed)
                .map(|choice| choice.1)
                .ok_or("it is no choice")
        })
    }

    pub fn name_of(self, value: T) -> String {
        self.0.iter().filter(|choice| choice.1 == value).map(|choice| choice.0).collect()
    }
}
