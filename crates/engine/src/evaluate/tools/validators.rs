//! A problem's validators, built and ready.

use std::sync::Arc;

use judge_core::error::OnFile;
use judge_core::files::{Blob, Digest, copy_tree, entries, name_of, stem_of, visible};
use judge_core::model::{Attempt, Exit, Rejection, ToolFailure, ToolName, ToolRole};
use judge_input::Format;
use judge_packages::{CaseExtras, Rules, Tool, Validation};
use judge_sandbox::{Finished, Worker};
use judge_toolchain::build::{Builder, Kind};
use judge_toolchain::config::Protocol;

use super::jury::{build_all, identity};
use super::tool::{BuiltTool, Furnishing, failed, printed};

/// What decides whether an input is valid: programs, or else a format.
#[derive(Clone, Debug, Default)]
pub struct Validators {
    programs: Vec<BuiltTool>,
    /// The calls for an input that is in no group.
    usual: Vec<Arc<Validation>>,
    format: Option<Arc<Format>>,
    /// For each of `programs`.
    furnishings: Vec<Furnishing>,
}

impl Validators {
    pub fn build(rules: &Rules, builder: &Builder, worker: &mut Worker) -> Attempt<Self> {
        let programs = build_all(ToolRole::Validator, &rules.validators, rules, builder, worker)?;
        let mut usual = rules.usual_validations.clone();
        if usual.is_empty() {
            usual.extend((0..programs.len()).map(|index| Arc::new(Validation::new(index, ""))));
        }
        let furnishing = |tool: &Tool| {
            let own = Some(tool.call.source.path.as_path())
                .filter(|path| path.is_dir() && tool.protocol == Protocol::Kattis);
            let shared = rules.jury_folder.as_deref().filter(|_| tool.protocol == Protocol::Cms);
            Furnishing::new(rules, own.or(shared))
        };
        Ok(Self {
            format: rules
                .format
                .clone()
                .filter(|format| programs.is_empty() && format.is_vouched_for()),
            usual,
            programs,
            furnishings: rules.validators.iter().map(furnishing).collect(),
        })
    }

    /// Those that judge an answer.
    pub fn of_answers(rules: &Rules, builder: &Builder, worker: &mut Worker) -> Attempt<Self> {
        let programs =
            build_all(ToolRole::Validator, &rules.answer_validators, rules, builder, worker)?;
        Ok(Self { programs, ..Self::default() })
    }

    /// The first objection to `answer`, if these are [`Self::of_answers`].
    pub fn answer_rejection(
        &self,
        input: &Blob,
        answer: &Blob,
        worker: &mut Worker,
    ) -> Attempt<Option<Rejection>> {
        for validator in &self.programs {
            let folder = worker.tool_folder.fresh()?;
            let copy = folder.join("testcase.in");
            input.save(&copy).writing(&copy)?;
            let args = (validator.tool.call.source.kind != Kind::Checktestdata).then_some(copy);
            let finished = worker.run(validator.job_with(args, &folder), answer)?;
            if !is_valid(validator, &finished)? {
                return Ok(Some(Rejection {
                    validator: validator.name.clone(),
                    group: None,
                    said: reason(validator, &finished),
                }));
            }
        }
        Ok(None)
    }

    /// The same, with even a guessed `format` in place of programs if there are none.
    pub fn or_format(self, format: Option<Arc<Format>>) -> Self {
        Self { format: format.filter(|_| self.programs.is_empty()), ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty() && self.format.is_none()
    }

    pub fn identity(&self) -> String {
        let format = self.format.as_ref().map(|format| (&format.name, &format.text));
        Digest::of(&(identity(self.programs.iter()), &self.usual, format, &self.furnishings))
    }

    /// The first objection to `input`, if there is one.
    pub fn first_rejection(
        &self,
        input: &Blob,
        case: &CaseExtras,
        worker: &mut Worker,
    ) -> Attempt<Option<Rejection>> {
        if let Some(format) = &self.format {
            let groups = Vec::from_iter(case.validations.iter().map(|call| call.group.as_str()));
            let violation = format.validate_in(&groups, &input.to_text()?).err();
            let validator = ToolName { role: ToolRole::Format, name: format.name.clone() };
            return Ok(violation.map(|violation| Rejection {
                validator,
                group: None,
                said: violation.to_string(),
            }));
        }
        let validations = if case.validations.is_empty() { &self.usual } else { &case.validations };
        for validation in validations {
            if let Some(rejection) = worker
                .warmly(|worker| self.ask(validation, input, case, worker), Option::is_none)?
            {
                return Ok(Some(rejection));
            }
        }
        Ok(None)
    }

    fn ask(
        &self,
        validation: &Validation,
        input: &Blob,
        case: &CaseExtras,
        worker: &mut Worker,
    ) -> Attempt<Option<Rejection>> {
        let validator = &self.programs[validation.validator];
        let own_files: Vec<_> =
            case.files.iter().flat_map(|files| entries(files)).map(|file| name_of(&file)).collect();
        let folder = self.furnishings[validation.validator].folder(worker, &own_files)?;
        if let Some(files) = &case.files {
            copy_tree(files, &folder).writing(&folder)?;
        }
        let copy = folder.join("input.txt");
        if validation.args.iter().any(|arg| arg.contains("{input}")) {
            input.save(&copy).writing(&copy)?;
        }

        let mut args = validator.tool.call.with("group", &validation.group).args;
        let fill = |arg: &String| {
            arg.replace("{input}", &copy.to_string_lossy()).replace("{group}", &validation.group)
        };
        args.extend(validation.args.iter().map(fill));
        let names = [String::new(), stem_of(&validator.tool.call.source.path)];
        args.extend(
            names.iter().filter_map(|name| case.validator_args.get(name)).flatten().cloned(),
        );
        if validator.protocol().validators_get_case_arguments() {
            args.extend_from_slice(&case.args);
        }
        let mut job = validator.job_with(args, &folder);
        job.env.extend(validation.env.iter().map(|(name, value)| format!("{name}={value}").into()));

        let finished = worker.run(job, input)?;
        if is_valid(validator, &finished)? {
            return Ok(None);
        }
        let group = Some(validation.group.clone()).filter(|group| !group.is_empty());
        Ok(Some(Rejection {
            validator: validator.name.clone(),
            group,
            said: reason(validator, &finished),
        }))
    }
}

/// A validator rejects an input by failing, so its own mistakes have to be told from that.
fn is_valid(validator: &BuiltTool, finished: &Finished) -> Attempt<bool> {
    let fail = |failure| failed(validator.name.clone(), failure, finished);
    let has_a_bug = validator.program.runtime.reports_bug(&printed(finished));
    // A failed assertion is the usual way to reject an input.
    if finished.run.exit == Exit::Signal(libc::SIGABRT) && !has_a_bug {
        return Ok(false);
    }
    let ending = validator.ending(finished)?;
    let is_valid = validator.protocol().is_valid(ending.code).map_err(fail)?;
    if !is_valid && (has_a_bug || ending.could_not_start()) {
        return Err(fail(ToolFailure::Crashed).into());
    }
    Ok(is_valid)
}

/// What a validator printed; of a traceback, only the exception, which is how it gives its reason.
fn reason(validator: &BuiltTool, finished: &Finished) -> String {
    let printed = printed(finished);
    let reason = validator.program.runtime.uncaught_exception(&printed).unwrap_or(&printed);
    visible::ends(reason.as_bytes(), 6, 4)
}
