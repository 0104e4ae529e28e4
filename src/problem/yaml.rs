//! YAML as real packages write it: nulls, repeated keys, and a string where a list belongs.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use crate::build::Overlay;
use crate::error::{Error, Result};
use crate::files::read_text;

/// A file that is absent is empty.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    read_with_constants(path, &Overlay::default())
}

pub fn read_with_constants<T: DeserializeOwned + Default>(
    path: &Path,
    constants: &Overlay,
) -> Result<T> {
    let text = if path.exists() { constants.substitute(&read_text(path)?) } else { String::new() };
    // The format's own tools use PyYAML, for which `y` and `n` are words.
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        strict_booleans: true,
    };
    let invalid =
        |why: &dyn std::fmt::Display| Error::in_file(path, why).remedy("correct the YAML");
    let value: Option<Value> =
        serde_saphyr::from_str_with_options(&text, options).map_err(|error| invalid(&error))?;
    match value.map(without_nulls) {
        None | Some(Value::Null) => Ok(T::default()),
        Some(value @ Value::Object(_)) => {
            serde_path_to_error::deserialize(value).map_err(|error| invalid(&error))
        }
        Some(_) => Err(invalid(&"it is not a mapping of keys to values")),
    }
}

/// A top-level key with no value is as good as absent.
fn without_nulls(mut value: Value) -> Value {
    if let Value::Object(map) = &mut value {
        map.retain(|_, value| !value.is_null());
    }
    value
}

pub fn invalid(path: &Path, key: &str, why: impl std::fmt::Display) -> Error {
    Error::in_file(path, format!("{key}: {why}")).remedy("correct that key")
}

/// Any scalar, as it was written.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Value")]
pub struct Text(pub String);

/// A list, or a string of words.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Value")]
pub struct Words(pub Vec<String>);

/// A finite number, quoted or not.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Text")]
pub struct Number(pub f64);

impl From<Value> for Text {
    fn from(value: Value) -> Self {
        Self(value.as_str().map_or_else(|| value.to_string(), String::from))
    }
}

impl From<Value> for Words {
    fn from(value: Value) -> Self {
        Self(match value {
            Value::Null => Vec::new(),
            Value::Array(items) => items.into_iter().map(|item| Text::from(item).0).collect(),
            single => Text::from(single).0.split_whitespace().map(String::from).collect(),
        })
    }
}

impl Words {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }
}

impl TryFrom<Text> for Number {
    type Error = String;

    fn try_from(Text(text): Text) -> Result<Self, String> {
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.map(Self).ok_or_else(|| format!("`{text}` is not a number"))
    }
}
