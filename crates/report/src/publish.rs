//! The one way out: every command ends with an [`Outcome`], which [`Outlets::publish`] sends to the
//! terminal or to standard output as JSON, and to the files that `--report` names.

use std::path::{Path, PathBuf};

use judge_core::error::{Error, Result, exit};
use judge_core::files::{Blob, FileSet, Overwrite, extension_of};
use judge_core::model::Severity;
use serde::Serialize;

use crate::terminal::console::{Console, Verbosity, to_json};

/// The version of every JSON document and of the events.
pub const SCHEMA: u32 = 1;

type Render<'a> = Box<dyn Fn() -> Result<Blob> + 'a>;

/// How a command ended.
#[must_use]
pub struct Outcome<'a, T> {
    exit_code: u8,
    /// Why it could not finish.
    error: Option<String>,
    /// The rest of its JSON.
    fields: T,
    /// Painted text, each with the least verbosity that shows it.
    lines: Vec<(Verbosity, String)>,
    /// Its report for each extension but `json`.
    files: Vec<(&'static str, Render<'a>)>,
}

impl<'a, T: Serialize> Outcome<'a, T> {
    pub fn new(fields: T) -> Self {
        Self { exit_code: exit::OK, error: None, fields, lines: Vec::new(), files: Vec::new() }
    }

    pub fn exit_code(self, exit_code: u8) -> Self {
        Self { exit_code, ..self }
    }

    pub(crate) fn error(self, error: Option<String>) -> Self {
        Self { error, ..self }
    }

    pub(crate) fn lines(
        mut self,
        from: Verbosity,
        lines: impl IntoIterator<Item = String>,
    ) -> Self {
        self.lines.extend(lines.into_iter().map(|line| (from, line)));
        self
    }

    pub(crate) fn file<B: Into<Blob>>(
        mut self,
        extension: &'static str,
        render: impl Fn() -> Result<B> + 'a,
    ) -> Self {
        self.files.push((extension, Box::new(move || render().map(Into::into))));
        self
    }
}

/// What standard output is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Stdout {
    Person(Verbosity),
    Json,
    /// JSON lines, as the run goes.
    Events,
}

#[derive(Clone)]
pub struct Outlets {
    pub command: String,
    pub stdout: Stdout,
    pub files: Vec<PathBuf>,
    pub overwrite: Overwrite,
}

#[derive(Serialize)]
struct Document<'a, T> {
    schema: u32,
    command: &'a str,
    ok: bool,
    exit_code: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    #[serde(flatten)]
    fields: &'a T,
}

#[derive(Serialize)]
#[serde(tag = "event", rename = "end")]
struct EndEvent<'a> {
    ok: bool,
    exit_code: u8,
    error: Option<&'a str>,
}

fn has_extension(path: &Path, extension: &str) -> bool {
    extension_of(path).eq_ignore_ascii_case(extension)
}

impl Outlets {
    /// Fails now, and not after the work, if a report cannot be written. The command has reports with these `extensions`.
    pub fn check(&self, extensions: &[&str]) -> Result<()> {
        for path in &self.files {
            if !extensions.iter().any(|extension| has_extension(path, extension)) {
                let remedy = format!("end it in .{}", extensions.join(" or ."));
                return Err(Error::in_file(path, "its extension names no report of this command")
                    .remedy(remedy));
            }
            self.overwrite.check(path)?;
        }
        Ok(())
    }

    pub fn is_for_person(&self) -> bool {
        matches!(self.stdout, Stdout::Person(_))
    }

    pub fn has_page(&self) -> bool {
        self.files.iter().any(|path| has_extension(path, "html"))
    }

    /// Returns the exit code.
    pub fn publish<T: Serialize>(&self, mut outcome: Outcome<'_, T>) -> u8 {
        let failures: Vec<_> =
            self.files.iter().filter_map(|path| self.write(path, &outcome).err()).collect();
        for error in failures {
            Console::warn(Severity::Error, &error);
            (outcome.exit_code, outcome.error) = (error.kind.exit_code(), Some(error.to_string()));
        }
        let document = self.document(&outcome);
        match self.stdout {
            Stdout::Person(verbosity) => {
                let shown = outcome.lines.iter().filter(|(from, _)| *from <= verbosity);
                shown.for_each(|(_, text)| Console::default().say(text));
            }
            Stdout::Json => Console::emit_json(&document),
            Stdout::Events => Console::emit_json(&EndEvent {
                ok: document.ok,
                exit_code: document.exit_code,
                error: document.error,
            }),
        }
        outcome.exit_code
    }

    fn document<'a, T>(&'a self, outcome: &'a Outcome<'_, T>) -> Document<'a, T> {
        let Outcome { exit_code, error, fields, .. } = outcome;
        Document {
            schema: SCHEMA,
            command: &self.command,
            ok: *exit_code == exit::OK,
            exit_code: *exit_code,
            error: error.as_deref(),
            fields,
        }
    }

    fn write<T: Serialize>(&self, path: &Path, outcome: &Outcome<'_, T>) -> Result<()> {
        let content =
            match outcome.files.iter().find(|(extension, _)| has_extension(path, extension)) {
                Some((_, render)) => render()?,
                None => to_json(&self.document(outcome))?.into_bytes().into(),
            };
        FileSet::of(path, content).write(self.overwrite).map(drop)
    }
}
