//! What every protocol has to say, and what it is given.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_core::error::{OnFile, Result};
use judge_core::files::Blob;
use judge_core::model::ToolFailure;
use judge_sandbox::Finished;
use judge_toolchain::config::Runtime;

use crate::evaluate::execution::Decision;

/// The exit codes with which the Kattis protocol accepts and rejects.
pub const KATTIS_CODES: [i32; 2] = [42, 43];

pub trait ToolProtocol: Sync {
    fn checker_call(&self, files: &ToolFiles) -> CheckerCall;

    fn interactor_arguments(&self, files: &ToolFiles) -> Vec<OsString> {
        [&files.input, &files.output, &files.answer].map(OsString::from).into()
    }

    /// Those of a case's arguments for the checker that an interactor gets too.
    fn interactor_case_arguments<'a>(&self, _: &'a [String]) -> &'a [String] {
        &[]
    }

    /// What a checker or an interactor decided, and its message.
    fn decision(
        &self,
        ending: &Ending<'_>,
        files: &ToolFiles,
    ) -> Result<(Decision, Option<String>), ToolFailure>;

    /// Whether a validator that exited with `code` found its input valid.
    fn is_valid(&self, code: i32) -> Result<bool, ToolFailure> {
        if code == KATTIS_CODES[0] { Err(ToolFailure::SpeaksKattis(code)) } else { Ok(code == 0) }
    }

    /// Whether validators also get the arguments that the solution gets.
    fn validators_get_case_arguments(&self) -> bool {
        false
    }
}

pub struct CheckerCall {
    pub arguments: Vec<OsString>,
    pub output: Handover,
}

/// How a checker gets the solution's output.
pub enum Handover {
    InFile,
    OnStdin,
}

/// The files in the folder of a checker or an interactor.
pub struct ToolFiles {
    pub folder: PathBuf,
    pub input: PathBuf,
    pub answer: PathBuf,
    /// The solution's output; an interactor writes it.
    pub output: PathBuf,
    /// It ends in a slash.
    pub feedback: PathBuf,
}

/// A jury program that exited by itself.
pub struct Ending<'a> {
    pub code: i32,
    pub finished: &'a Finished,
    /// Its stderr, or else its stdout.
    pub printed: String,
    pub runtime: &'a Runtime,
}

impl ToolFiles {
    pub fn write(folder: &Path, input: &Blob, answer: &Blob) -> Result<Self> {
        let files = Self {
            folder: folder.into(),
            input: folder.join("input"),
            answer: folder.join("answer"),
            output: folder.join("output"),
            feedback: Self::feedback_in(folder),
        };
        input.save(&files.input).writing(&files.input)?;
        answer.save(&files.answer).writing(&files.answer)?;
        std::fs::create_dir_all(&files.feedback).writing(&files.feedback)?;
        Ok(files)
    }

    pub fn feedback_in(folder: &Path) -> PathBuf {
        folder.join("feedback/")
    }
}

impl Ending<'_> {
    /// Whether its exit code is a shell's for a command that is missing or cannot be run.
    pub fn could_not_start(&self) -> bool {
        matches!(self.code, 126 | 127)
    }

    /// The first line of its stdout, if that is a number and nothing else.
    pub fn number_on_stdout(&self) -> Option<f64> {
        let head = self.finished.stdout.head(256).ok()?;
        number(String::from_utf8_lossy(&head).trim_start().lines().next()?)
    }
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}
