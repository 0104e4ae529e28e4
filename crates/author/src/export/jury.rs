//! The validators, the checker and the interactor. One that speaks another protocol is run by `wrapper.py`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use judge_core::compare::{Comparison, Spacing};
use judge_core::files::{entries, name_of, stem_of};
use judge_core::model::Attempt;
use judge_packages::{CaseExtras, Rules, Tool};
use judge_toolchain::build::Kind;
use judge_toolchain::config::Protocol;
use serde_json::json;

use super::draft::{Draft, Version, plain_name};
use super::groups::{self, Worth};
use super::programs::Sources;
use super::wrapper::Wrapper;

/// What judges an output in the package.
pub enum OutputValidation {
    /// The format's own comparison.
    Default,
    /// The problem's program, which speaks the format's protocol.
    Own,
    Wrapped,
}

impl OutputValidation {
    /// Whether a case can earn a part of its points, which the legacy format must be told.
    pub fn gives_scores(&self, draft: &Draft<'_>) -> bool {
        match self {
            Self::Default => false,
            _ if draft.is_from_package() => {
                draft.problem.groups.is_some() && draft.rules.credit.checker_gives_scores
            }
            _ => !draft.rules.needs_answers() && groups::allow_partial_credit(draft.problem),
        }
    }

    pub fn arguments(&self, draft: &Draft<'_>, case: &CaseExtras, worth: Worth) -> Vec<String> {
        let rules = draft.rules;
        match self {
            Self::Default => rules.comparison(case).and_then(default_flags).unwrap_or_default(),
            Self::Own => case.checker_args.clone(),
            Self::Wrapped if rules.needs_answers() => Vec::new(),
            Self::Wrapped => {
                let told = match worth {
                    _ if draft.is_from_package() || !self.gives_scores(draft) => None,
                    Worth::Divisible(points) => Some(format!("worth={points}")),
                    Worth::Whole(points) => {
                        draft.has_legacy_data().then(|| format!("whole={points}"))
                    }
                };
                told.into_iter().chain(case.checker_args.iter().cloned()).collect()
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
    let folder = Path::new(if draft.version == Version::Current {
        "output_validator"
    } else if draft.version == Version::Draft {
        "output_validator/validator"
    } else {
        "output_validators/validator"
    });
    let (tools, seen): (Vec<_>, _) = (
        rules.interactor().into_iter().chain(rules.checkers()).collect(),
        &draft.rehearsal.read_by_jury,
    );
    if let ([only], None) = (tools.as_slice(), comparison)
        && add_as_it_is(draft, only, folder, seen)?
    {
        return Ok(OutputValidation::Own);
    }
    let mut wrapper = Wrapper::new(folder);
    let interactor =
        rules.interactor().map(|tool| wrapper.add(draft, tool, "interactor", seen)).transpose()?;
    let mut checkers = Vec::new();
    for (index, tool) in rules.checkers().iter().enumerate() {
        let numbered = if index == 0 { "checker".into() } else { format!("checker{}", index + 1) };
        checkers.push(wrapper.add(draft, tool, &numbered, seen)?);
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
        if draft.version == Version::Current {
            // BAPCtools otherwise expects an answer to pass with other blanks, and in the other case.
            let strict =
                json!({ "output_validator_args": ["case_sensitive", "space_change_sensitive"] });
            draft.add_yaml("data/valid_output/test_group.yaml", strict)?;
        }
        checkers.push(json!({ "command": ["python3", "{here}/compare.py"], "arguments": [json!(comparison).to_string()], "protocol": "testlib" }));
    }
    wrapper.finish(draft, json!({ "interactor": interactor, "checkers": checkers, "points_are": rules.credit.points_are, "gives_points": draft.has_legacy_data() }));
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
    for validator in rules
        .answer_validators
        .iter()
        .filter(|_| draft.version == Version::Current)
        .collect::<Vec<_>>()
    {
        let path = &validator.call.source.path;
        draft.copy(path, &Path::new("answer_validators").join(name_of(path)));
    }
    let is_anothers = |file: &PathBuf, own: &Tool| {
        rules.validators.iter().any(|other| {
            file.starts_with(&other.call.source.path)
                && other.call.source.path != own.call.source.path
        })
    };
    for validator in &rules.validators {
        let folder = &Path::new("input_validators").join(validator_name(validator));
        let seen = &draft
            .rehearsal
            .read_by_validators
            .iter()
            .filter(|file| !is_anothers(file, validator))
            .cloned()
            .collect();
        if validator.call.source.kind == Kind::Checktestdata {
            draft.copy(&validator.call.source.path, &folder.with_extension("ctd"));
        } else if !add_as_it_is(draft, validator, folder, seen)? {
            let mut wrapper = Wrapper::new(folder);
            let mut described = wrapper.add(draft, validator, "validator", seen)?;
            if validator.call.has("group") {
                described["arguments"] = json!([]);
            }
            wrapper.finish(draft, json!({ "validator": described, "files": rules.jury_files }));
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
fn add_as_it_is(
    draft: &mut Draft<'_>,
    tool: &Tool,
    folder: &Path,
    seen: &BTreeSet<PathBuf>,
) -> Attempt<bool> {
    let source = &tool.call.source;
    if tool.protocol != Protocol::Kattis || !tool.call.args.is_empty() {
        return Ok(false);
    }
    let sources = source.code().map(|code| Sources::of(draft, source, code, seen)).transpose()?;
    // A link in a package's program is copied as the file that it leads to.
    let linked: Vec<_> =
        entries(&source.path).iter().filter_map(|file| file.canonicalize().ok()).collect();
    let is_whole_folder = source.path.is_dir()
        && sources
            .iter()
            .flat_map(|sources| &sources.files)
            .all(|file| file.starts_with(&source.path) || linked.contains(file));
    match (sources, source.code()) {
        _ if is_whole_folder && draft.is_from_package() => draft.copy(&source.path, folder),
        (Some(sources), Some(code))
            if sources.is_flat()
                && code.language.build_flags.is_empty()
                && (sources.files.len() == 1
                    || (code.language.include_flag.is_some() && seen.is_empty())) =>
        {
            sources.copy_to(folder, draft)
        }
        _ => return Ok(false),
    }
    Ok(true)
}
