//! One of a problem's own programs, built, and how its ending is read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::error::OnFile;
use judge_core::files::{entries, extension_of, is_clutter, name_of, visible};
use judge_core::model::{
    Attempt, Award, Breach, Exit, Fault, Limits, PointsAre, ToolFailure, ToolName, ToolRole,
    breach_of,
};
use judge_packages::{CaseExtras, Rules, Tool};
use judge_sandbox::{Finished, Job, Worker};
use judge_toolchain::build::{Builder, Program, Source};

use super::protocol::{self, Ending, ToolFiles, ToolProtocol};
use crate::evaluate::execution::{Decision, Ruling};

/// A checker, an interactor or a validator.
#[derive(Clone, Debug)]
pub struct BuiltTool {
    pub name: ToolName,
    pub program: Arc<Program>,
    pub tool: Tool,
    pub limits: Limits,
    pub points_are: Option<PointsAre>,
}

/// Builds a program whose failure is never the solution's.
pub fn build_tool(
    builder: &Builder,
    role: ToolRole,
    source: &Source,
    worker: &mut Worker,
) -> Attempt<Arc<Program>> {
    let built = builder.build_shared(source, worker);
    built.map(|program| Arc::new(program.for_jury())).map_err(|failure| {
        let name = ToolName { role, name: source.label() };
        match failure.into_compile_error() {
            Ok(error) => Fault::ToolDoesNotBuild(name, error).into(),
            Err(abort) => abort.map_fault(|fault| Fault::ToolUnavailable(name, fault)),
        }
    })
}

/// What a generator or a validator finds in its working folder.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Furnishing {
    /// Names and texts.
    files: Vec<(String, String)>,
    /// Each gets a link of its name.
    #[serde(skip)]
    linked: Vec<PathBuf>,
}

impl Furnishing {
    /// The files of `rules`, and what is in `folder` apart from cases.
    pub fn new(rules: &Rules, folder: Option<&Path>) -> Self {
        const MOST_LINKS: usize = 200;
        // Nothing that is written in the folder may go through a link.
        let is_written = |name: String| {
            name == "input.txt"
                || name.starts_with("testcase.")
                || rules.jury_files.iter().any(|(own, _)| *own == name)
        };
        let is_wanted = |path: &PathBuf| {
            !["in", "out", "ans"].contains(&extension_of(path))
                && !is_written(name_of(path))
                && !is_clutter(&name_of(path))
        };
        let linked =
            folder.into_iter().flat_map(entries).filter(is_wanted).take(MOST_LINKS).collect();
        Self { files: rules.jury_files.clone(), linked }
    }

    /// The worker's folder for jury programs, with just these in it, and with no link in the way of `written`.
    pub fn folder(
        &self,
        worker: &Worker,
        written: &[String],
    ) -> judge_core::error::Result<PathBuf> {
        let folder = worker.tool_folder.fresh()?;
        for (name, text) in &self.files {
            std::fs::write(folder.join(name), text).writing(&folder)?;
        }
        for path in self.linked.iter().filter(|path| !written.contains(&name_of(path))) {
            std::os::unix::fs::symlink(path, folder.join(name_of(path))).writing(&folder)?;
        }
        Ok(folder)
    }
}

/// What a jury program printed: on stderr, or else on stdout.
pub fn printed(finished: &Finished) -> String {
    let bytes = if finished.stderr.trim_ascii().is_empty() {
        finished.stdout.head(4096).unwrap_or_default()
    } else {
        finished.stderr.clone()
    };
    String::from_utf8_lossy(bytes.trim_ascii()).into_owned()
}

pub fn failed(tool: ToolName, failure: ToolFailure, finished: &Finished) -> Fault {
    Fault::ToolFailed { tool, failure, said: visible::ends(printed(finished).as_bytes(), 6, 4) }
}

impl BuiltTool {
    pub fn new(role: ToolRole, tool: &Tool, program: Arc<Program>, rules: &Rules) -> Self {
        Self {
            name: ToolName { role, name: tool.call.source.label() },
            program,
            tool: tool.clone(),
            limits: rules.limits.for_tool(),
            points_are: rules.credit.points_are,
        }
    }

    pub fn protocol(&self) -> &'static dyn ToolProtocol {
        protocol::named(self.tool.protocol)
    }

    /// `files` are the protocol's arguments. The tool's own come next, and the case's last.
    pub fn job(&self, files: Vec<OsString>, case_args: &[String], folder: &Path) -> Job {
        let own = self.tool.call.args.iter().chain(case_args).map(OsString::from);
        self.job_with(files.into_iter().chain(own), folder)
    }

    /// Its job with just these arguments.
    pub fn job_with(
        &self,
        args: impl IntoIterator<Item = impl Into<OsString>>,
        folder: &Path,
    ) -> Job {
        let mut job = self.program.job(args, folder, self.limits);
        job.folder_is_shared = true;
        job.counts_stderr = true;
        job
    }

    /// How it ended, if that was within its limits and by itself.
    pub fn ending<'a>(&'a self, finished: &'a Finished) -> Result<Ending<'a>, Fault> {
        let code = match breach_of(&finished.run, &self.limits) {
            None => 0,
            Some(Breach::Crash(Exit::Code(code))) => code,
            Some(breach) => {
                return Err(failed(self.name.clone(), ToolFailure::Breach(breach), finished));
            }
        };
        Ok(Ending { code, finished, printed: printed(finished), runtime: &self.program.runtime })
    }

    /// What it decided, as a checker or an interactor.
    pub fn ruling(
        &self,
        finished: &Finished,
        files: &ToolFiles,
        case: &CaseExtras,
    ) -> Result<Ruling, Fault> {
        let fail = |failure| failed(self.name.clone(), failure, finished);
        let (decision, message) =
            self.protocol().decision(&self.ending(finished)?, files).map_err(fail)?;
        match decision {
            Decision::Awarded(Award::Number(number))
                if self.points_are.is_some_and(|meaning| number > meaning.most()) =>
            {
                Err(fail(ToolFailure::NumberTooLarge(number)))
            }
            Decision::Accepted | Decision::Awarded(Award::Share(_)) if case.needs_score => {
                Err(fail(ToolFailure::NoScore))
            }
            _ => Ok(Ruling {
                tool: self.name.clone(),
                decision,
                message: message.filter(|text| !text.is_empty()),
            }),
        }
    }
}
