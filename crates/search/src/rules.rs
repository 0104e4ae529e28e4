//! Chooses the format that inputs are made from: the written one, the statement's, or a guess.

use std::path::Path;

use judge_core::error::Result;
use judge_packages::{FoundStatement, Selection};
use judge_toolchain::config::Settings;

use super::examples::{Examples, guessed_format};

/// What the command line says about the input's rules.
#[derive(Default)]
pub struct Wishes<'a> {
    pub statement: Option<&'a FoundStatement>,
    /// Each is the claim of a `require` line.
    pub requires: &'a [String],
    pub flags: Settings,
}

/// Sets the format of `selection`, unless there is nothing but the cases to go by.
pub fn choose_format(selection: &mut Selection, wishes: &Wishes<'_>) -> Result<()> {
    let problem = selection.problem.clone();
    let source = selection
        .solutions
        .first()
        .or(problem.named.as_ref())
        .map(|solution| Path::new(&solution.path));
    let own = if wishes.statement.is_none() { problem.statement(source)? } else { None };
    let statement = wishes.statement.or(own.as_ref());
    let written = selection
        .rules
        .format
        .clone()
        .filter(|format| format.is_vouched_for() || wishes.statement.is_none());
    match (statement, written) {
        (Some(found), None) => {
            let examples = Some(Examples::of(&problem)?)
                .filter(|examples| !examples.is_private)
                .unwrap_or_default();
            let reading = found.statement.read(&examples.texts, &found.name);
            let mut format = reading.format.clone();
            if format.is_none() && examples.texts.is_empty() {
                let samples = found.statement.samples().iter().map(|sample| sample.input.as_str());
                let guess = judge_input::Guess::new(samples.clone())
                    .format(judge_input::Latitude::Rounded)
                    .filter(|_| samples.count() > 0);
                format = guess
                    .map(|guess| {
                        reading.added_to(&guess.as_guess("Inferred from the statement's samples.")?)
                    })
                    .transpose()?;
            }
            (selection.rules.format, selection.rules.unread) =
                (format.map(Into::into), Some(reading.unread));
        }
        (Some(_), Some(format)) if wishes.statement.is_some() => {
            let file = &format.name;
            tracing::warn!(
                "{file} comes before the statement; delete it to use the statement's rules"
            );
        }
        _ => {}
    }
    statement.inspect(|found| selection.judge_by(found, &wishes.flags));
    if !wishes.requires.is_empty() {
        let format = selection
            .rules
            .format
            .clone()
            .map_or_else(|| guessed_format(&problem).map(Into::into), Ok)?;
        selection.rules.format = Some(format.requiring(wishes.requires)?.into());
    }
    Ok(())
}
