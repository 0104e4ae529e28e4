//! The validators, the checker and the interactor. One that speaks another protocol is run by `wrapper.py`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_core::compare::{Comparison, Spacing};
use judge_core::files::{name_of, stem_of};
use judge_core::model::Attempt;
use judge_packages::{CaseExtras, Rules, Tool};
use judge_toolchain::build::Kind;
use judge_toolchain::config::Protocol;
use serde_json::{Value, json};

use super::draft::{Draft, plain_name};
use super::programs::{Commands, Sources};

const OWN_FILES: [&str; 5] = ["build", "run", "wrapper.py", "compare.py", "programs.json"];
const RUN_SCRIPT: &str = "#!/bin/sh\nexec python3 \"$(dirname \"$0\")/wrapper.py\" \"$@\"\n";

/// What judges an output in the package.
pub enum OutputValidation {
    /// The format's own comparison.
    Default,
    /// The problem's program, which speaks the format's protocol.
    Own,
    Wrapped,
}

impl OutputValidation {
    /// `worth` is the case's points, if a part of them can be earned.
    pub fn arguments(&self, rules: &Rules, case: &CaseExtras, worth: Option<f64>) -> Vec<String> {
        match self {
            Self::Default => rules.comparison(case).and_then(default_flags).unwrap_or_default(),
            Self::Own => case.checker_args.clone(),
            Self::Wrapped => {
                let own = case.checker_args.iter().filter(|_| !rules.needs_answers()).cloned();
                worth
                    .filter(|_| !rules.needs_answers())
                    .map(|worth| format!("worth={worth}"))
                    .into_iter()
                    .chain(own)
                    .collect()
            }
        }
    }
}

/// The flags with which the default validator is just `comparison`, if there are any.
fn default_flags(comparison: Comparison) -> Option<Vec<String>> {
    let mut flags = Vec::new();
    match comparison.spacing {
        _ if comparison.unordered || comparison.single_token.is_some() => return None,
        Spacing::Tokens => {}
        Spacing::Exact => flags.push("space_change_sensitive".into()),
        _ => return None,
    }
    if !comparison.ignore_case {
        flags.push("case_sensitive".into());
    }
    if let Some(tolerance) = comparison.tolerance {
        tolerance.integers_too.then_some(())?;
        for (kind, error) in [("absolute", tolerance.absolute), ("relative", tolerance.relative)] {
            flags.extend([format!("float_{kind}_tolerance"), format!("{error:e}")]);
        }
    }
    Some(flags)
}

fn validator_name(validator: &Tool) -> String {
    plain_name(&stem_of(&validator.call.source.path))
}

/// By the validator's name. A validator that is told no group has its own arguments built in.
pub fn validator_arguments(
    rules: &Rules,
    case: &CaseExtras,
    group: Option<&str>,
) -> BTreeMap<String, Vec<String>> {
    let arguments = |(index, validator): (usize, &Tool)| {
        let mut calls = case
            .validations
            .iter()
            .filter(|call| Some(call.group.as_str()) == group)
            .chain(&rules.usual_validations);
        let call = calls.find(|call| call.validator == index);
        let group = call.map_or("", |call| &call.group);
        let own = validator.call.args.iter().filter(|_| validator.call.has("group"));
        let given = [String::new(), stem_of(&validator.call.source.path)]
            .into_iter()
            .filter_map(|name| case.validator_args.get(&name))
            .flatten();
        let all = own.chain(call.into_iter().flat_map(|call| &call.args)).chain(given);
        (validator_name(validator), all.map(|word| word.replace("{group}", group)).collect())
    };
    let of_format = group.filter(|group| {
        case.validations.iter().any(|call| call.group == *group) && rules.validators.is_empty()
    });
    let of_format = of_format.map(|group| ("format".to_owned(), vec![group.to_owned()]));
    rules.validators.iter().enumerate().map(arguments).chain(of_format).collect()
}

pub fn add(draft: &mut Draft<'_>) -> Attempt<OutputValidation> {
    add_input_validators(draft)?;
    let rules = draft.rules;
    refuse_other_ways_to_run(draft);
    let comparison = rules.comparison(CaseExtras::none());
    let mut comparisons =
        draft.prepared.cases.iter().map(|case| rules.comparison(case.case.extras()));
    if rules.interactor().is_none()
        && comparisons.all(|comparison| comparison.and_then(default_flags).is_some())
    {
        return Ok(OutputValidation::Default);
    }
    let folder = Path::new(if draft.is_for_domjudge() {
        "output_validators/validator"
    } else {
        "output_validator"
    });
    let tools: Vec<_> = rules.interactor().into_iter().chain(rules.checkers()).collect();
    if let ([only], None) = (tools.as_slice(), comparison)
        && add_as_it_is(draft, only, folder)?
    {
        return Ok(OutputValidation::Own);
    }
    let mut wrapper = Wrapper { folder, builds: Vec::new(), at_top: Vec::new() };
    let interactor =
        rules.interactor().map(|tool| wrapper.add(draft, tool, "interactor")).transpose()?;
    let mut checkers = Vec::new();
    for (index, tool) in rules.checkers().iter().enumerate() {
        checkers.push(wrapper.add(
            draft,
            tool,
            &if index == 0 { "checker".into() } else { format!("checker{}", index + 1) },
        )?);
    }
    if let Some(comparison) = comparison {
        if draft
            .prepared
            .cases
            .iter()
            .any(|case| rules.comparison(case.case.extras()) != Some(comparison))
        {
            draft.refuse("a comparison that differs from case to case");
        }
        draft.files.add(folder.join("compare.py"), include_str!("compare.py"));
        checkers.push(json!({ "command": ["python3", "{here}/compare.py"], "arguments": [json!(comparison).to_string()], "protocol": "testlib" }));
        draft.notes.push(format!("the default output validator cannot compare by {comparison}, so the package has its own; `checker = \"std::wcmp\"` needs none"));
    }
    wrapper.finish(draft, json!({ "interactor": interactor, "checkers": checkers, "points_are": rules.credit.points_are }));
    Ok(OutputValidation::Wrapped)
}

fn refuse_other_ways_to_run(draft: &mut Draft<'_>) {
    let rules = draft.rules;
    match rules.named_files() {
        Some(io) if io.required => {
            draft.refuse("named files in place of the standard streams (`io` with `required`)")
        }
        Some(io) if io.input.is_some() || io.output.is_some() => {
            draft.notes.push(
                "the package has no named files, so a solution must use the standard streams there"
                    .into(),
            );
        }
        None if rules.wiring().is_some() || rules.has_two_steps() => {
            draft.refuse("a task with a manager, or in two steps")
        }
        _ => {}
    }
    if rules.args.iter().any(|arg| arg.contains("{input}")) {
        draft.refuse("the path of the input as an argument (`{input}` in `args`)");
    }
    if rules.has_labels {
        draft.refuse("labelled parts (`labels`)");
    }
}

fn add_input_validators(draft: &mut Draft<'_>) -> Attempt<()> {
    let rules = draft.rules;
    for validator in &rules.validators {
        let folder = &Path::new("input_validators").join(validator_name(validator));
        if validator.call.source.kind == Kind::Checktestdata {
            draft.files.copy(&validator.call.source.path, folder.with_extension("ctd"));
        } else if !add_as_it_is(draft, validator, folder)? {
            let mut wrapper = Wrapper { folder, builds: Vec::new(), at_top: Vec::new() };
            let mut described = wrapper.add(draft, validator, "validator")?;
            if validator.call.has("group") && !draft.is_for_domjudge() {
                described["arguments"] = json!([]);
            }
            wrapper.finish(draft, json!({ "validator": described }));
        }
    }
    match rules.format.as_ref().filter(|format| format.is_vouched_for()) {
        _ if !rules.validators.is_empty() => {}
        Some(format) => {
            draft.files.add("input_validators/format.py".into(), format.as_python().as_str())
        }
        None => draft
            .notes
            .push("the package has no input validator; add `validator` or input.format".into()),
    }
    Ok(())
}

/// Copies `tool` to `folder`, if a package can use it with no wrapper. Returns whether it can.
fn add_as_it_is(draft: &mut Draft<'_>, tool: &Tool, folder: &Path) -> Attempt<bool> {
    let source = &tool.call.source;
    let Some(code) = source.code().filter(|code| {
        tool.protocol == Protocol::Kattis && tool.call.args.is_empty() && code.overlay.is_none()
    }) else {
        return Ok(false);
    };
    let sources = Sources::of(draft, source, code)?;
    let is_plain =
        sources.is_flat() && (sources.files.len() == 1 || code.language.include_flag.is_some());
    if is_plain {
        sources.copy_to(folder, draft);
    }
    Ok(is_plain)
}

/// A folder with `build` and `run` scripts.
struct Wrapper<'a> {
    folder: &'a Path,
    builds: Vec<String>,
    /// The sources at the top of the folder.
    at_top: Vec<PathBuf>,
}

impl Wrapper<'_> {
    /// BAPCtools refuses a program that has folders, so a subfolder is used only where names would clash.
    fn place_for<'a>(&mut self, sources: &Sources, role: &'a str) -> &'a str {
        let is_free = |file: &PathBuf| {
            !OWN_FILES.contains(&name_of(file).as_str())
                && self
                    .at_top
                    .iter()
                    .all(|other| other == file || other.file_name() != file.file_name())
        };
        if !sources.is_flat() || !sources.files.iter().all(is_free) {
            return role;
        }
        self.at_top.extend(sources.files.iter().cloned());
        ""
    }

    /// Copies `tool` into the folder, and describes it for `wrapper.py`.
    fn add(&mut self, draft: &mut Draft<'_>, tool: &Tool, role: &str) -> Attempt<Value> {
        let source = &tool.call.source;
        if let Some(code) = source.code().filter(|code| code.overlay.is_none()) {
            let sources = Sources::of(draft, source, code)?;
            let copied = self.at_top.clone();
            let place = self.place_for(&sources, role);
            if let Some(Commands { build, run }) = Commands::of(code, &sources, place, role) {
                let files = sources
                    .files
                    .into_iter()
                    .filter(|file| !place.is_empty() || !copied.contains(file))
                    .collect();
                Sources { files, ..sources }.copy_to(&self.folder.join(place), draft);
                self.builds.extend(build);
                return Ok(
                    json!({ "command": run, "arguments": tool.call.with("group", "").args, "protocol": tool.protocol }),
                );
            }
        }
        draft.refuse(format!("the {role} {}, which only judge knows how to build", source.label()));
        Ok(Value::Null)
    }

    fn finish(self, draft: &mut Draft<'_>, programs: Value) {
        let build =
            format!("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n{}\n", self.builds.join("\n"));
        draft.files.add_script(self.folder.join("build"), &build);
        draft.files.add_script(self.folder.join("run"), RUN_SCRIPT);
        draft.files.add(self.folder.join("wrapper.py"), include_str!("wrapper.py"));
        draft.files.add(self.folder.join("programs.json"), format!("{programs:#}\n").as_str());
    }
}
