//! Reads TOML, and turns its errors into a file, a line, a cause and a remedy.

use std::path::Path;

use judge_core::error::{Error, Result, did_you_mean};
use judge_core::files::{read_text, span_in, visible};
use serde::de::DeserializeOwned;

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse_toml(&read_text(path)?, path)
}

pub fn parse_toml<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let span = span_in(path, text, error.span().unwrap_or_default());
        let line = text.lines().nth(span.line_number - 1).unwrap_or_default();
        let (message, remedy) = describe(error.message().trim(), line);
        Error::usage(message).at(span).remedy(remedy)
    })
}

fn describe(message: &str, line: &str) -> (String, String) {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    if let (Some((_, kind)), Some(typed)) = (unknown, quoted.next()) {
        let valid: Vec<_> = quoted.collect();
        let misplaced = valid.contains(&"defaults")
            && toml::from_str::<super::Settings>(line).is_ok_and(|_| line.contains('='));
        let remedy = match did_you_mean(typed, valid.iter().copied()) {
            _ if misplaced => "put it under a [defaults] heading".into(),
            Some(guess) => guess,
            None => format!("the valid ones here are {}", valid.join(", ")),
        };
        return (format!("unknown {kind} `{typed}`"), remedy);
    }
    let remedy = if line.contains(['“', '”', '‘', '’']) {
        "replace the curly quotes with straight ones"
    } else if line.contains(visible::is_deceptive) {
        "retype the line: it holds a non-breaking space or another invisible character"
    } else if line.contains('\\') {
        "write paths with forward slashes"
    } else if !line.contains('=') && !line.trim_start().starts_with('[') {
        "write each setting as key = value"
    } else {
        "correct the line; text goes in \"quotes\", and numbers, true and false do not"
    };
    (message.into(), remedy.into())
}
