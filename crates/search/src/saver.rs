//! Saves the inputs that a search finds.

use judge_core::error::Result;
use judge_core::files::{Blob, FileSet, Overwrite, hash_blob};
use judge_core::model::naming::{UNCONFIRMED, is_unconfirmed};
use judge_input::novelties;
use judge_packages::{Case, InputRules, find_cases, free_number, keep_shared_cases};

use super::names::{DISPUTED_PREFIX, PRIVATE_FINDS};
use super::setup::Search;
use super::summary::Kept;

/// An input that is worth keeping.
#[derive(Clone, Copy)]
pub struct Find<'a> {
    pub input: &'a Blob,
    pub answer: Option<&'a Blob>,
    /// What vouches for it.
    pub rules: InputRules,
    pub is_private: bool,
    /// Programs disagree on its answer, so it is no ordinary case even if it is valid.
    pub is_disputed: bool,
}

/// How a find is named.
pub enum Naming<'a> {
    /// This, and the next free number.
    Numbered(&'a str),
    /// After the find that was shrunk from it.
    OriginalOf(&'a Kept),
}

impl<'a> Find<'a> {
    /// An input as `search` makes them.
    pub fn of(search: &Search<'_>, input: &'a Blob, answer: Option<&'a Blob>) -> Self {
        Self {
            input,
            answer,
            rules: search.rules,
            is_private: search.has_private_inputs(),
            is_disputed: false,
        }
    }
}

impl Search<'_> {
    pub(super) fn keep_disputed(&self, input: &Blob) -> Result<Kept> {
        let find = Find { is_disputed: true, ..Find::of(self, input, None) };
        self.keep(Naming::Numbered(DISPUTED_PREFIX), find)
    }

    /// Saves `find` as a case, or under `unconfirmed/`, unless there is such a case already.
    pub(super) fn keep(&self, naming: Naming<'_>, find: Find<'_>) -> Result<Kept> {
        let origin = &self.problem.origin;
        let is_ordinary = find.rules.confirm() && !find.is_disputed;
        let _lock = self.request.saves.then(|| FileSet::lock(&origin.finds)).transpose()?;
        let is_kept_apart = origin.finds != origin.dir && origin.finds.is_dir();
        let apart = if is_kept_apart { find_cases(&origin.finds)?.cases } else { Vec::new() };
        let lead = same_case(&self.problem.unconfirmed, find);
        let known = same_case(&self.problem.cases, find)
            .or(same_case(&apart, find))
            .or(lead.filter(|_| !is_ordinary));
        let name = match known {
            Some(case) => case.name.clone(),
            None if is_ordinary => self.free_name(naming, find),
            None => format!("{UNCONFIRMED}/{}", self.free_name(naming, find)),
        };
        let mut written = Vec::new();
        if known.is_none() && self.request.saves {
            let mut files = FileSet::default();
            files.add_args(&origin.finds, &name, &self.extras.args);
            files.add_case(&origin.finds, &name, find.input, find.answer);
            lead.inspect(|lead| files.remove(&lead.input));
            written = files.write(Overwrite::Never)?;
            if is_ordinary && origin.finds == origin.dir {
                written.extend(keep_shared_cases(self.problem)?);
            }
        }
        let is_confirmed = find.rules.confirm() || !is_unconfirmed(&name);
        let is_in_doubt = !is_confirmed && !find.is_private;
        let kept = Kept {
            input: known
                .map_or_else(|| origin.finds.join(format!("{name}.in")), |case| case.input.clone()),
            beyond: if is_in_doubt {
                novelties(&find.input.to_text()?, &self.examples.texts)
            } else {
                Vec::new()
            },
            name,
            written,
            was_known: known.is_some(),
            rules: find.rules,
            is_confirmed,
            is_private: find.is_private,
            is_disputed: find.is_disputed,
        };
        self.kept.lock().push(kept.clone());
        Ok(kept)
    }

    fn free_name(&self, naming: Naming<'_>, find: Find<'_>) -> String {
        let plain =
            |name: &str| name.trim_start_matches(UNCONFIRMED).trim_start_matches('/').to_owned();
        let prefix = match naming {
            Naming::OriginalOf(shrunk) => return plain(&shrunk.name) + "-original",
            Naming::Numbered(prefix) if find.is_private => format!("{PRIVATE_FINDS}{prefix}"),
            Naming::Numbered(prefix) => prefix.into(),
        };
        // Finds that are only shown have no files to hold their names.
        let taken: Vec<_> = self.kept.lock().iter().map(|kept| plain(&kept.name)).collect();
        let mut names =
            (free_number(self.problem, &prefix)..).map(|number| format!("{prefix}{number}"));
        names.find(|name| !taken.contains(name)).unwrap_or_default()
    }
}

/// The case that has the input of `find`, and an answer too if the find has one.
fn same_case<'a>(cases: &'a [Case], find: Find<'_>) -> Option<&'a Case> {
    let hash = hash_blob(find.input).ok()?;
    let is_same =
        |old: Blob| old.len() == find.input.len() && hash_blob(&old).is_ok_and(|old| old == hash);
    let mut answered = cases.iter().filter(|case| case.answer.is_some() || find.answer.is_none());
    answered.find(|case| Blob::open(&case.input).is_ok_and(is_same))
}
