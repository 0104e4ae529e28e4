//! Globs over case names.

use std::collections::HashSet;
use std::sync::Arc;

use glob::MatchOptions;

/// Matches a name that equals it, fits it as a glob, or lies in a folder that does.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub text: String,
    /// One for each choice that its braces offer.
    globs: Vec<glob::Pattern>,
    /// Its `*` stops at `/`.
    by_segment: bool,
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
        Self { text, globs: Vec::new(), by_segment: false, names: Arc::default() }.with_names(names)
    }

    /// The same pattern, which matches `names` too.
    pub fn with_names(self, names: &[&str]) -> Self {
        Self { names: Arc::new(names.iter().map(|name| name.to_string()).collect()), ..self }
    }

    /// Text that is no valid glob can still be a name, so it is not an error here: every user of
    /// patterns reports one that matches nothing.
    fn build(text: &str, by_segment: bool) -> Self {
        let text = text.trim_end_matches('/');
        let choices = if text.contains(['*', '?', '[', '{']) { choices(text) } else { Vec::new() };
        let globs = choices
            .iter()
            .filter_map(|choice| glob::Pattern::new(&choice.replace("[^", "[!")).ok())
            .collect();
        Self { text: text.into(), globs, by_segment, names: Arc::default() }
    }

    pub fn matches(&self, name: &str) -> bool {
        let folders = name.match_indices('/').map(|(at, _)| &name[..at]);
        let options =
            MatchOptions { require_literal_separator: self.by_segment, ..MatchOptions::new() };
        let mut candidates = folders.chain([name]);
        self.names.contains(name)
            || candidates.any(|name| {
                name == self.text || self.globs.iter().any(|glob| glob.matches_with(name, options))
            })
    }
}

/// `a{b,c}` gives `ab` and `ac`.
fn choices(text: &str) -> Vec<String> {
    const MOST: usize = 1000;
    let mut all = vec![text.to_owned()];
    let braces = |text: &str| {
        text.split_once('}').and_then(|(head, after)| Some((head.rsplit_once('{')?, after))).map(
            |((before, inside), after)| {
                inside.split(',').map(|choice| format!("{before}{choice}{after}")).collect()
            },
        )
    };
    while all.len() <= MOST && all.iter().any(|text| braces(text).is_some()) {
        all = all.into_iter().flat_map(|text| braces(&text).unwrap_or(vec![text])).collect();
    }
    all
}
