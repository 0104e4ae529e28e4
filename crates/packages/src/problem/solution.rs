//! A solution, and what is expected of it.

use std::path::{Path, PathBuf};

use judge_core::error::Error;
use judge_core::files::source_text;
use judge_core::model::{BadExpectation, Expectation, Unusable};
use judge_toolchain::build::{Kind, Source, which};
use judge_toolchain::config::Workspace;

#[derive(Clone, Debug)]
pub struct Solution {
    pub name: String,
    pub path: PathBuf,
    /// Or why it cannot be run, and is skipped.
    pub source: Result<Source, Unusable>,
    pub expectation: Expectation,
    pub bad_expectation: Option<BadExpectation>,
    pub is_main: bool,
    /// It came with a package, and is skipped if its language is not installed.
    pub is_submission: bool,
    /// A derived time limit must leave room for it.
    pub sets_time_limit: bool,
}

impl Solution {
    /// Its source, or why it cannot be run.
    pub fn runnable(&self) -> judge_core::error::Result<&Source> {
        self.source
            .as_ref()
            .map_err(|why| Error::usage(format!("cannot run {}", self.name)).caused_by(why.clone()))
    }

    /// One of the user's, whose expectation is in its comments.
    pub fn of(workspace: &Workspace, source: Source) -> Self {
        let text = source.main_file().map(source_text).unwrap_or_default();
        let (expectation, bad_expectation) = match Expectation::from_source(&text) {
            Ok(declared) => (declared, None),
            Err(mistake) => (None, Some(mistake)),
        };
        Self {
            name: workspace.name(&source.path),
            path: source.path.clone(),
            source: Ok(source),
            expectation: expectation.unwrap_or_else(Expectation::accepted),
            bad_expectation,
            is_main: false,
            is_submission: false,
            sets_time_limit: false,
        }
    }

    /// One of a package's.
    pub(crate) fn submission(
        workspace: &Workspace,
        path: &Path,
        source: Result<Source, Unusable>,
        expectation: Expectation,
    ) -> Self {
        Self {
            name: workspace.name(path),
            path: path.into(),
            source: source.and_then(|source| installed(source, workspace)),
            expectation,
            bad_expectation: None,
            is_main: false,
            is_submission: true,
            sets_time_limit: false,
        }
    }

    pub fn is_expected_to_pass(&self) -> bool {
        self.expectation.is_accepted() && self.bad_expectation.is_none()
    }
}

fn installed(source: Source, workspace: &Workspace) -> Result<Source, Unusable> {
    if source.kind == Kind::Executable {
        return Err(Unusable::NotASource);
    }
    let programs = source.code().into_iter().flat_map(|code| code.language.programs());
    let missing = programs.map(String::from).find(|name| which(name, &workspace.root).is_none());
    missing.map_or(Ok(source), |name| Err(Unusable::NotInstalled(name)))
}
