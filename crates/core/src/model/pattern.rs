//! Globs over case names.

use std::collections::HashSet;
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};

/// Matches a name that equals it, fits it as a glob, or lies in a folder that does.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub text: String,
    glob: Option<GlobMatcher>,
    /// Further names that it matches.
    names: Arc<HashSet<String>>,
}

impl Pattern {
    /// A pattern whose `*` also matches `/`.
    pub fn new(text: &str) -> Self {
        Self::build(text, false)
    }

    /// A pattern whose `*` stops at `/`.
    pub fn by_segment(text: &str) -> Self {
        Self::build(text, true)
    }

    /// A pattern that matches just these names, and is shown as `text`.
    pub fn of_names(text: String, names: &[&str]) -> Self {
        Self { text, glob: None, names: Arc::default() }.with_names(names)
    }

    /// The same pattern, which matches `names` too.
    pub fn with_names(self, names: &[&str]) -> Self {
        Self { names: Arc::new(names.iter().map(|name| name.to_string()).collect()), ..self }
    }

    /// Text that is no valid glob can still be a name, so it is not an error here: every user of
    /// patterns reports one that matches nothing.
    fn build(text: &str, by_segment: bool) -> Self {
        let text = text.trim_end_matches('/');
        let glob = text
            .contains(['*', '?', '[', '{'])
            .then(|| GlobBuilder::new(text).literal_separator(by_segment).build().ok())
            .flatten();
        Self {
            text: text.into(),
            glob: glob.map(|glob| glob.compile_matcher()),
            names: Arc::default(),
        }
    }

    pub fn matches(&self, name: &str) -> bool {
        let folders = name.match_indices('/').map(|(at, _)| &name[..at]);
        let mut candidates = folders.chain([name]);
        self.names.contains(name)
            || candidates.any(|name| {
                name == self.text || self.glob.as_ref().is_some_and(|g| g.is_match(name))
            })
    }
}
