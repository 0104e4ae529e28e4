//! YAML as real packages write it: nulls, repeated keys, and a string where a list belongs.

use std::path::Path;

use judge_core::error::{Error, Result};
use judge_core::files::read_text;
use judge_toolchain::build::Overlay;
use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

/// A file that is absent is empty.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    read_with_constants(path, &Overlay::default())
}

pub fn read_with_constants<T: DeserializeOwned + Default>(
    path: &Path,
    constants: &Overlay,
) -> Result<T> {
    match without_nulls(read_value(path, constants)?) {
        Value::Null => Ok(T::default()),
        value => serde_path_to_error::deserialize(value).map_err(|error| malformed(path, error)),
    }
}

/// A mapping, or null if the file is empty or absent.
pub fn read_value(path: &Path, constants: &Overlay) -> Result<Value> {
    let text = if path.exists() { constants.substitute(&read_text(path)?) } else { String::new() };
    // The formats' own tools use PyYAML, for which `y` and `n` are words.
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        strict_booleans: true,
    };
    let value: Option<Node> = serde_saphyr::from_str_with_options(&text, options)
        .map_err(|error| malformed(path, error))?;
    let value =
        Some(value.unwrap_or_default().0).filter(|value| value.is_null() || value.is_object());
    value.ok_or_else(|| malformed(path, "it is not a mapping of keys to values"))
}

/// Any YAML. Unlike JSON, it can have a key that is null, which is read as an empty one.
#[derive(Default)]
struct Node(Value);

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(NodeVisitor).map(Self)
    }
}

struct NodeVisitor;

macro_rules! scalars {
    ($($visit:ident($kind:ty)),*) => {
        $(fn $visit<E>(self, scalar: $kind) -> Result<Value, E> {
            Ok(scalar.into())
        })*
    };
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("a YAML value")
    }

    scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element::<Node>().transpose())
            .map(|item| Ok(item?.0))
            .collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let entries =
            std::iter::from_fn(|| entries.next_entry::<Option<String>, Node>().transpose());
        entries.map(|entry| entry.map(|(key, node)| (key.unwrap_or_default(), node.0))).collect()
    }
}

fn malformed(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::in_file(path, why).remedy("correct the YAML")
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
