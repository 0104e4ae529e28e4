//! Where `listen` puts a solution, if the user gives a pattern for its path.

use std::path::{Path, PathBuf};

use judge_core::error::{Error, Result};
use judge_core::files::stem_of;

const FIELDS: [&str; 6] = ["site", "contest", "letter", "LETTER", "problem", "extension"];

/// Such as `{contest}/{letter}.{extension}`.
pub struct PathPattern(String);

impl PathPattern {
    pub fn new(text: &str) -> Result<Self> {
        let pattern = Self(text.into());
        let plain = pattern.filled(&FIELDS.map(|_| "x".into()));
        let names_a_file = !text.ends_with('/') && plain.extension().is_some();
        if plain.to_string_lossy().contains(['{', '}']) || !names_a_file {
            return Err(Error::usage(format!("`{text}` is not a pattern for a source's path"))
                .remedy(format!(
                    "write one like {{contest}}/{{letter}}.{{extension}}; the fields are {}",
                    FIELDS.join(", ")
                )));
        }
        Ok(pattern)
    }

    /// The extension that it gives every source, if it does not leave that to the language.
    pub fn fixed_extension(&self) -> Option<&Path> {
        Some(Path::new(&self.0)).filter(|_| !self.0.ends_with("{extension}"))
    }

    /// `values` are those of the site, the contest, the letter in both cases, the problem and the extension.
    pub(super) fn filled(&self, values: &[String; 6]) -> PathBuf {
        FIELDS
            .iter()
            .zip(values)
            .fold(self.0.clone(), |path, (field, value)| {
                path.replace(&format!("{{{field}}}"), value)
            })
            .into()
    }
}

/// The folder in which the source at `path` has its cases and its settings.
pub(super) fn home_of(path: &Path) -> PathBuf {
    path.with_file_name("tests").join(stem_of(path))
}
