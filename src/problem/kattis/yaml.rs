//! YAML as real packages write it: nulls, `yes`, and a string where a list belongs.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::error::{Error, Result};
use crate::files::read_text;

#[derive(Clone, Debug, Default)]
pub struct Yaml {
    pub path: PathBuf,
    pub value: Value,
}

impl Yaml {
    /// A file that is absent is empty.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_with(path, |text| text)
    }

    pub fn read_with(path: &Path, prepare: impl FnOnce(String) -> String) -> Result<Self> {
        let text = if path.exists() { prepare(read_text(path)?) } else { String::new() };
        let is_blank =
            text.lines().all(|line| line.trim().is_empty() || line.trim_start().starts_with('#'));
        let broken =
            |why: &dyn std::fmt::Display| Error::in_file(path, why).remedy("correct the YAML");
        let value = if is_blank {
            Value::Null
        } else {
            serde_saphyr::from_str(&text).map_err(|error| broken(&error))?
        };
        if !value.is_null() && !value.is_object() {
            return Err(broken(&"it is not a mapping of keys to values"));
        }
        Ok(Self { path: path.into(), value })
    }

    /// The value at a dotted `key`, unless it is absent or null.
    pub fn get(&self, key: &str) -> Option<&Value> {
        key.split('.')
            .try_fold(&self.value, |value, part| value.get(part))
            .filter(|value| !value.is_null())
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(text_of)
    }

    pub fn words(&self, key: &str) -> Vec<String> {
        self.get(key).map(words_of).unwrap_or_default()
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |text: String| {
            text.parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .ok_or_else(|| self.invalid(key, format!("`{text}` is not a number")))
        };
        self.text(key).map(parse).transpose()
    }

    /// A time or a size, in the unit that a bare number has in `problem.toml`.
    pub fn amount<T: std::str::FromStr<Err = String>>(&self, key: &str) -> Result<Option<T>> {
        self.text(key).map(|text| text.parse().map_err(|why| self.invalid(key, why))).transpose()
    }

    pub fn invalid(&self, key: &str, why: impl std::fmt::Display) -> Error {
        Error::in_file(&self.path, format!("{key}: {why}")).remedy("correct that key")
    }
}

pub fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

pub fn words_of(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(text_of).collect(),
        single => text_of(single).split_whitespace().map(String::from).collect(),
    }
}
