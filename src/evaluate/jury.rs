//! A problem's own programs, built and ready: checkers, interactor, validators, generators.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Worker;
use super::ruling::{self, FEEDBACK, KATTIS_ACCEPTED, Ruling};
use crate::build::{BuildFailure, Builder, Kind, Program, Source};
use crate::cancel::Cancel;
use crate::config::Protocol;
use crate::error::{Error, OnFile, Result};
use crate::files::{Blob, Digest, name_of, stem_of};
use crate::model::{Exit, Limits, Verdict};
use crate::problem::{Case, Generator, Problem, Tool};
use crate::sandbox::Job;

#[derive(Clone, Debug)]
pub(super) struct Official {
    pub program: Arc<Program>,
    pub tool: Tool,
    /// "the checker check.cpp"
    pub who: String,
}

#[derive(Clone, Debug, Default)]
pub struct Jury {
    pub(super) checkers: Vec<Official>,
    pub(super) interactor: Option<Official>,
    validators: Vec<Official>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Validity {
    Valid,
    /// What the validator said.
    Invalid(String),
}

fn title(role: &str, source: &Source) -> String {
    match &source.kind {
        Kind::Command(command) => format!("the {role} `{command}`"),
        _ => format!("the {role} {}", name_of(&source.path)),
    }
}

/// Builds a program whose failure is never the solution's.
pub fn build_trusted(
    builder: &Builder,
    role: &str,
    source: &Source,
    worker: &mut Worker,
    cancel: Cancel<'_>,
) -> Result<Arc<Program>> {
    builder.build_shared(source, worker, cancel).map_err(|failure| match failure {
        BuildFailure::Compile(log) => {
            Error::judge(format!("{} does not build:\n{log}", title(role, source)))
        }
        BuildFailure::Judge(error) if error.is_interrupt() => error,
        BuildFailure::Judge(error) | BuildFailure::NoToolchain(error) => {
            error.about(title(role, source))
        }
    })
}

impl Official {
    pub fn job(
        &self,
        files: Vec<OsString>,
        extra: &[String],
        folder: &Path,
        limits: Limits,
    ) -> Job {
        let args =
            files.into_iter().chain(self.tool.call.args.iter().chain(extra).map(OsString::from));
        let mut job = self.program.job(args, folder, limits);
        job.folder_is_shared = true;
        job
    }
}

/// Writes the files that a checker or interactor is given, and returns their paths.
pub(super) fn hand_over(folder: &Path, input: &Blob, answer: &Blob) -> Result<[OsString; 3]> {
    let [input_file, answer_file, feedback] =
        ["input", "answer", FEEDBACK].map(|name| folder.join(name));
    input.save(&input_file).writing(&input_file)?;
    answer.save(&answer_file).writing(&answer_file)?;
    std::fs::create_dir_all(&feedback).writing(&feedback)?;
    Ok([input_file.into(), answer_file.into(), feedback.join("").into()])
}

impl Jury {
    pub fn assemble(
        problem: &Problem,
        with_validators: bool,
        builder: &Builder,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Result<Self> {
        let mut appoint = |role: &str, tools: &[Tool]| -> Result<Vec<Official>> {
            let official = |tool: &Tool| {
                let program = build_trusted(builder, role, &tool.call.source, worker, cancel)?;
                Ok(Official { program, tool: tool.clone(), who: title(role, &tool.call.source) })
            };
            tools.iter().map(official).collect()
        };
        Ok(Self {
            checkers: appoint("checker", &problem.checkers)?,
            interactor: appoint("interactor", problem.interactor.as_slice())?.pop(),
            validators: appoint(
                "validator",
                if with_validators { &problem.validators } else { &[] },
            )?,
        })
    }

    /// Of what decides verdicts.
    pub fn identity(&self) -> String {
        identity(self.checkers.iter().chain(&self.interactor))
    }

    /// Of what decides validity, if anything does.
    pub fn validators_identity(&self) -> Option<String> {
        (!self.validators.is_empty()).then(|| identity(self.validators.iter()))
    }

    pub fn validate(
        &self,
        problem: &Problem,
        case: &Case,
        input: &Blob,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Result<Validity> {
        let (limits, extras) = (problem.tool_limits(), case.extras());
        for validator in &self.validators {
            let named = |name: &str| extras.validator_args.get(name).cloned().unwrap_or_default();
            let args =
                [named(""), named(&stem_of(&validator.tool.call.source.path)), extras.args.clone()];
            let is_kattis = validator.tool.protocol == Protocol::Kattis;
            let job = validator.job(
                Vec::new(),
                &args[..if is_kattis { 3 } else { 2 }].concat(),
                &worker.tool_folder.fresh()?,
                limits,
            );
            let finished = worker.run(job, input, cancel)?;
            // A failed assertion is the usual way to reject an input.
            let aborted = finished.run.exit == Exit::Signal(libc::SIGABRT);
            let code =
                if aborted { -1 } else { ruling::exit_code(&validator.who, &finished, &limits)? };
            if code != if is_kattis { KATTIS_ACCEPTED } else { 0 } {
                let reason = ruling::reason(&finished);
                let is_its_own_bug = ["ModuleNotFoundError", "ImportError", "NameError"]
                    .iter()
                    .any(|error| reason.starts_with(error));
                if is_its_own_bug {
                    return Err(ruling::failure(&validator.who, "crashed", &finished));
                }
                let said = format!("{} rejects it: {reason}", validator.who);
                return Ok(Validity::Invalid(said.trim_end_matches(": ").into()));
            }
        }
        Ok(Validity::Valid)
    }

    /// Asks each checker in turn, until one does not accept. `texts` are the input, output and answer.
    pub(super) fn check(
        &self,
        problem: &Problem,
        case: &Case,
        texts: [&Blob; 3],
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Result<Ruling> {
        let ([input, output, answer], folder, limits) =
            (texts, worker.tool_folder.path().to_owned(), problem.tool_limits());
        let mut last = Ruling::default();
        for checker in &self.checkers {
            let [input, answer, feedback] = hand_over(&folder, input, answer)?;
            let (files, stdin) = if checker.tool.protocol == Protocol::Kattis {
                (vec![input, answer, feedback], output.clone())
            } else {
                let file = folder.join("output");
                output.save(&file).writing(&file)?;
                (vec![input, file.into(), answer], Blob::default())
            };
            let finished = worker.run(
                checker.job(files, &case.extras().checker_args, &folder, limits),
                &stdin,
                cancel,
            )?;
            last = ruling::read(&checker.who, checker.tool.protocol, &finished, &limits, &folder)?;
            if last.verdict != Verdict::Ac {
                break;
            }
        }
        Ok(last)
    }
}

fn identity<'a>(officials: impl Iterator<Item = &'a Official>) -> String {
    let described: Vec<_> = officials
        .map(|official| {
            (&official.program.identity, &official.tool.call.args, official.tool.protocol)
        })
        .collect();
    Digest::of(&described)
}

/// Runs a generator, built as `program`, and returns the input that it made.
pub fn generate(
    program: &Program,
    generator: &Generator,
    problem: &Problem,
    worker: &mut Worker,
    cancel: Cancel<'_>,
) -> Result<Blob> {
    let (folder, limits, call) =
        (worker.tool_folder.fresh()?, problem.maker_limits(), &generator.call);
    let finished =
        worker.run(program.job(&call.args, &folder, limits), &Blob::default(), cancel)?;
    let who = || {
        [title("generator", &call.source)]
            .into_iter()
            .chain(call.args.clone())
            .collect::<Vec<_>>()
            .join(" ")
    };
    if crate::model::breach_of(&finished.run, &limits).is_some() {
        let code = ruling::exit_code(&who(), &finished, &limits)?;
        return Err(ruling::failure(&who(), &format!("exited with code {code}"), &finished));
    }
    let Some(name) = &generator.file else { return Ok(finished.stdout) };
    let file: PathBuf = folder.join(name);
    Blob::open(&file)
        .map_err(|_| ruling::failure(&who(), &format!("wrote no file `{name}`"), &finished))
}
