//! Where a problem's statement is, and what it adds to the problem's rules.

use std::path::{Path, PathBuf};

use judge_core::error::Result;
use judge_core::files::{name_of, read_text, source_text};
use judge_statement::Statement;
use judge_toolchain::build::outline;
use judge_toolchain::config::{NonNegative, Settings};

use super::specification::Problem;
use crate::Selection;

const EXTENSIONS: [&str; 4] = ["txt", "md", "html", "tex"];
/// Where packages keep their English statements, without the extension.
const IN_PACKAGES: [&str; 7] = [
    "statement/problem.en",
    "problem_statement/problem.en",
    "statement/problem",
    "problem_statement/problem",
    "statements/english/problem",
    "statement/english",
    "problem",
];

pub struct FoundStatement {
    pub statement: Statement,
    /// Its file's name, for messages.
    pub name: String,
}

/// The files called `statement.*` in `folder`.
pub fn statement_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    with_extensions(folder.join("statement"))
}

/// The first comment in `source` that describes the input's lines.
pub fn statement_in_comment(source: &Path) -> Option<String> {
    if !source_text(source).to_lowercase().contains("input") {
        return None;
    }
    outline::comments(source).into_iter().find(|comment| {
        Statement::parse(comment, source)
            .is_ok_and(|statement| statement.describes_input() && statement.speaks_of_lines())
    })
}

fn with_extensions(stem: PathBuf) -> impl Iterator<Item = PathBuf> {
    let named = move |extension| stem.with_file_name(format!("{}.{extension}", name_of(&stem)));
    EXTENSIONS.into_iter().map(named).filter(|path| path.is_file())
}

impl Problem {
    /// The first text that has a section on the input. `source` is the solution that is meant.
    pub fn statement(&self, source: Option<&Path>) -> Result<Option<FoundStatement>> {
        let origin = &self.origin;
        let in_package = IN_PACKAGES
            .iter()
            .filter(|_| origin.is_read_only)
            .flat_map(|stem| with_extensions(origin.dir.join(stem)));
        let kept_apart =
            Some(&origin.finds).filter(|finds| **finds != origin.dir && finds.is_absolute());
        let beside = source
            .into_iter()
            .flat_map(|source| ["md", "html"].map(|extension| source.with_extension(extension)));
        let files =
            kept_apart.into_iter().chain([&origin.dir]).flat_map(|folder| statement_files(folder));
        for path in files.chain(in_package).chain(beside.filter(|path| path.is_file())) {
            let statement = Statement::parse(&read_text(&path)?, &path)?;
            if statement.describes_input() {
                return Ok(Some(FoundStatement { statement, name: name_of(&path) }));
            }
        }
        let in_comment = |source: &Path| {
            let statement = Statement::parse(&statement_in_comment(source)?, source).ok()?;
            Some(FoundStatement { statement, name: format!("the comment in {}", name_of(source)) })
        };
        Ok(source.and_then(in_comment))
    }

    fn leaves_answers_to_the_statement(&self) -> bool {
        let Settings { checker, compare, .. } = &self.origin.settings;
        checker.is_none()
            && compare.is_none()
            && self.rules.needs_answers()
            && !self.origin.is_read_only
    }

    /// Notes whether the statement allows several answers, unless the user has said how to judge one.
    pub(crate) fn note_many_answers(&mut self, source: Option<&Path>) {
        if self.leaves_answers_to_the_statement() {
            // A statement that cannot be read is reported by the commands that need it.
            let found = self.statement(source).ok().flatten();
            let judging = found.map(|found| found.statement.judging()).unwrap_or_default();
            (self.rules.has_many_answers, self.rules.common_to_answers) =
                (judging.many_answers.is_some(), judging.common);
        }
    }
}

impl Selection {
    /// Takes from `found` the limits and the comparison that neither `flags` nor the problem set.
    pub fn judge_by(&mut self, found: &FoundStatement, flags: &Settings) {
        let problem = &self.problem;
        if problem.origin.is_read_only {
            return;
        }
        let settings = flags.clone().or(&problem.origin.settings).or(&found.settings());
        self.rules = self.rules.clone().with(&settings, &problem.name);
        self.rules.common_to_answers = found.statement.judging().common;
        self.rules.has_many_answers = problem.leaves_answers_to_the_statement()
            && self.rules.needs_answers()
            && flags.compare.is_none()
            && found.statement.judging().many_answers.is_some();
    }
}

impl FoundStatement {
    /// The limits and the comparison that it gives.
    pub fn settings(&self) -> Settings {
        let judging = self.statement.judging();
        Settings {
            time_limit: judging.seconds.and_then(|seconds| seconds.to_string().parse().ok()),
            memory_limit: judging
                .megabytes
                .and_then(|megabytes| megabytes.to_string().parse().ok()),
            tolerance: judging.tolerance.map(NonNegative),
            ignore_case: judging.ignores_case.then_some(true),
            ..Settings::default()
        }
    }
}
