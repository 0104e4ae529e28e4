//! `data/`: the cases, in a folder for each group, with the arguments that go with them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use judge_core::error::Result;
use judge_core::files::{Decoded, name_of, source_text};
use judge_core::model::{Attempt, Claim, Group, Member, naming};
use judge_engine::run::PreparedCase;
use judge_packages::CaseExtras;
use serde_json::{Value, json};

use super::draft::{Draft, Version, ordered_names, plain_name};
use super::groups::{self, Subtask, Worth};
use super::jury::{self, OutputValidation};
use super::legacy_groups;
use crate::cases::plain_case::add_as_judged;

struct Writer<'a, 'b> {
    draft: &'b mut Draft<'a>,
    validation: &'b OutputValidation,
    cases: Vec<&'a PreparedCase<'a>>,
    /// The output validator's flags are in `problem.yaml`.
    has_common_flags: bool,
}

/// Returns the output validator's flags, if they belong in `problem.yaml`.
pub fn add(draft: &mut Draft<'_>, validation: &OutputValidation) -> Attempt<Option<String>> {
    let prepared = draft.prepared;
    let mut cases = Vec::new();
    for (index, case) in prepared.cases.iter().enumerate() {
        if case.case.is_absent() {
            draft.refuse(format!("the case {}, whose private input is not here", case.name()));
            continue;
        }
        let answer = prepared.open_ready(index)?.answer;
        if answer.is_none() && draft.rules.needs_answers() {
            draft.refuse(format!("the case {}, which has no answer", case.name()));
        }
        if let (Some(answer), Some(parts)) = (answer, draft.rules.parts()) {
            let text = answer.blob.to_text()?;
            if text.lines().count() < parts
                || text.lines().take(parts).any(|line| ["?", "-", ""].contains(&line.trim()))
            {
                draft.refuse(format!("the case {}, whose answer leaves a part open", case.name()));
            }
        }
        cases.push(case);
    }
    let flags: BTreeSet<_> = cases
        .iter()
        .map(|case| validation.arguments(draft, case.case.extras(), Worth::Whole(0.0)))
        .collect();
    let has_common_flags = draft.version == Version::Legacy
        && flags.len() == 1
        && (draft.is_from_package() || !validation.gives_scores(draft));
    let common =
        flags.first().filter(|_| has_common_flags).and_then(|flags| as_one_text(draft, flags));
    let mut writer = Writer { draft, validation, cases, has_common_flags };
    match &prepared.selection.problem.groups {
        Some(root) if !root.capped && writer.draft.has_legacy_data() => writer.own_folders(root)?,
        _ => writer.sample_and_secret()?,
    }
    writer.self_tests()?;
    Ok(common)
}

/// The legacy format splits its flags at blanks.
fn as_one_text(draft: &mut Draft<'_>, flags: &[String]) -> Option<String> {
    if let Some(flag) =
        flags.iter().find(|flag| flag.is_empty() || flag.contains(char::is_whitespace))
    {
        draft.refuse(format!("the argument `{flag}`, which is not one word"));
    }
    (!flags.is_empty()).then(|| flags.join(" "))
}

impl<'a> Writer<'a, '_> {
    fn named(&self, names: &[&str]) -> Vec<&'a PreparedCase<'a>> {
        let names: HashSet<_> = names.iter().collect();
        self.cases.iter().copied().filter(|case| names.contains(&case.name())).collect()
    }

    fn sample_and_secret(&mut self) -> Result<()> {
        let is_sample = |name: &str| {
            if self.draft.is_from_package() {
                name.starts_with("sample/")
            } else {
                naming::is_sample(name)
            }
        };
        let (samples, secret): (Vec<_>, Vec<_>) =
            self.cases.iter().copied().partition(|case| is_sample(case.name()));
        let subtasks = groups::of(self.draft);
        let is_legacy_scoring = self.draft.has_legacy_data() && !subtasks.is_empty();
        let for_samples = if is_legacy_scoring { legacy_groups::worthless() } else { json!({}) };
        self.folder("sample", &samples, None, for_samples)?;
        if !subtasks.is_empty() {
            return self.groups(&subtasks, &secret, &samples);
        }
        // A package must have a secret case.
        let secret = if secret.is_empty() { samples } else { secret };
        let folder_of = |case: &&PreparedCase<'_>| {
            case.name()
                .rsplit_once('/')
                .map(|(folder, _)| folder.to_owned())
                .filter(|_| self.draft.is_from_package())
        };
        let folders: Vec<_> = secret
            .iter()
            .map(|case| {
                folder_of(case)
                    .filter(|folder| folder.starts_with("secret"))
                    .unwrap_or("secret".into())
            })
            .collect();
        for folder in BTreeSet::from_iter(&folders) {
            let members: Vec<_> = secret
                .iter()
                .zip(&folders)
                .filter(|(_, own)| *own == folder)
                .map(|(case, _)| *case)
                .collect();
            self.folder(folder, &members, None, json!({}))?;
        }
        Ok(())
    }

    /// The groups were read from folders of the legacy format, and go back into them.
    fn own_folders(&mut self, group: &Group) -> Result<()> {
        let mut names = Vec::new();
        for member in &group.members {
            match member {
                Member::Case { name, .. } => names.push(name.as_str()),
                Member::Group(inner) => self.own_folders(inner)?,
            }
        }
        if let Some(grader) = self.draft.rules.grader.as_ref().filter(|_| group.name.is_empty()) {
            self.draft.copy(
                &grader.source.path,
                &Path::new("graders").join(name_of(&grader.source.path)),
            );
        }
        let settings = legacy_groups::of_own(group);
        match group.name.as_str() {
            "" => self.draft.add_yaml("data/testdata.yaml", settings),
            folder if names.is_empty() => {
                self.draft.add_yaml(&format!("data/{folder}/testdata.yaml"), settings)
            }
            folder => self.folder(folder, &self.named(&names), None, settings),
        }
    }

    fn groups(
        &mut self,
        subtasks: &[Subtask<'_>],
        secret: &[&PreparedCase<'_>],
        samples: &[&PreparedCase<'_>],
    ) -> Result<()> {
        let (total, is_legacy) = (
            subtasks.iter().map(|subtask| subtask.points).sum::<f64>(),
            self.draft.has_legacy_data(),
        );
        if is_legacy {
            self.draft.add_yaml("data/testdata.yaml", legacy_groups::top(total))?;
            self.draft.add_yaml("data/secret/testdata.yaml", legacy_groups::secret(total))?;
        } else {
            self.draft.add_yaml(
                "data/secret/test_group.yaml",
                json!({ "max_score": total as u64, "score_aggregation": "sum" }),
            )?;
        }
        let grouped: HashSet<_> = subtasks.iter().flat_map(|subtask| &subtask.cases).collect();
        let ungrouped: Vec<_> =
            secret.iter().copied().filter(|case| !grouped.contains(&case.name())).collect();
        let names = subtasks.iter().map(|subtask| subtask.name.trim_start_matches("secret/"));
        let folders = ordered_names(names.chain((!ungrouped.is_empty()).then_some("ungrouped")));
        for (subtask, folder) in subtasks.iter().zip(&folders) {
            let (members, folder) = (self.named(&subtask.cases), format!("secret/{folder}"));
            if members.len() < subtask.cases.len() && (members.is_empty() || subtask.rule == "sum")
            {
                self.draft.refuse(format!(
                    "the score of the group {} without its private cases",
                    subtask.name
                ));
            }
            if is_legacy {
                self.legacy_group(&folder, subtask, subtasks, samples)?;
            } else {
                let required: Vec<_> = subtask
                    .requires
                    .iter()
                    .map(|name| self.draft.layout.groups.get(name).unwrap_or(name))
                    .collect();
                let settings = json!({ "max_score": subtask.points as u64, "score_aggregation": subtask.rule, "require_pass": required });
                self.folder(&folder, &members, Some((subtask.name, subtask.worth())), settings)?;
            }
            self.draft.layout.groups.insert(subtask.name.into(), folder);
            self.draft.layout.worthless.extend(
                (subtask.points == 0.0)
                    .then(|| subtask.cases.iter().copied().map(String::from).collect()),
            );
        }
        let Some(folder) = folders.get(subtasks.len()) else { return Ok(()) };
        self.draft.layout.worthless.push(ungrouped.iter().map(|case| case.name().into()).collect());
        let settings = if is_legacy {
            legacy_groups::worthless()
        } else {
            json!({ "max_score": 0, "score_aggregation": "pass-fail" })
        };
        self.folder(&format!("secret/{folder}"), &ungrouped, None, settings)
    }

    /// The format has no requirements, so the group gets a subfolder with the cases of each group that it needs.
    fn legacy_group(
        &mut self,
        folder: &str,
        subtask: &Subtask<'_>,
        all: &[Subtask<'_>],
        samples: &[&PreparedCase<'_>],
    ) -> Result<()> {
        let (settings, members) = (legacy_groups::of_subtask(subtask), self.named(&subtask.cases));
        let mut needed: Vec<&str> = subtask.requires.iter().map(String::as_str).collect();
        for earlier in all.iter().rev() {
            if needed.contains(&earlier.name) {
                needed.extend(earlier.requires.iter().map(String::as_str));
            }
        }
        let mut parts: Vec<_> = all
            .iter()
            .filter(|other| needed.contains(&other.name))
            .map(|other| (other.name, self.named(&other.cases)))
            .collect();
        if needed.contains(&"sample") && all.iter().all(|other| other.name != "sample") {
            parts.insert(0, ("sample", samples.to_vec()));
        }
        parts.retain(|(_, cases)| {
            cases
                .iter()
                .any(|case| subtask.rule != "pass-fail" || !subtask.cases.contains(&case.name()))
        });
        if parts.is_empty() {
            return self.folder(folder, &members, Some((subtask.name, subtask.worth())), settings);
        }
        if subtask.rule == "sum" {
            self.draft.refuse(format!(
                "the group {}, which requires another and has `scoring = \"each\"`",
                subtask.name
            ));
        }
        parts.push((subtask.name, members));
        for ((name, cases), inner) in parts
            .iter()
            .zip(ordered_names(parts.iter().map(|(name, _)| name.trim_start_matches("secret/"))))
        {
            let worth =
                if *name == subtask.name { subtask.worth() } else { Worth::Whole(subtask.points) };
            let subfolder = format!("{folder}/{inner}");
            self.folder(&subfolder, cases, Some((name, worth)), settings.clone())?;
        }
        self.draft.add_yaml(&format!("data/{folder}/testdata.yaml"), settings)
    }

    /// What all of `cases` have in common goes into the folder's `settings`. `group` has its name, and what a case is worth.
    fn folder(
        &mut self,
        folder: &str,
        cases: &[&PreparedCase<'_>],
        group: Option<(&str, Worth)>,
        mut settings: Value,
    ) -> Result<()> {
        if cases.is_empty() {
            return Ok(());
        }
        let own_settings: Vec<_> =
            cases.iter().map(|case| self.settings(case.case.extras(), group)).collect();
        let is_uniform = own_settings.windows(2).all(|pair| pair[0] == pair[1]);
        let short = cases.iter().map(|case| {
            case.name()
                .strip_prefix(folder)
                .and_then(|rest| rest.strip_prefix('/'))
                .unwrap_or(case.name())
        });
        for ((case, name), own) in cases.iter().zip(ordered_names(short)).zip(own_settings) {
            let path = format!("{folder}/{name}");
            self.case(case, &path)?;
            match (is_uniform, settings.as_object_mut(), own) {
                (true, Some(shared), Value::Object(own)) => shared.extend(own),
                _ if self.draft.has_legacy_data() => {
                    self.draft.refuse(format!("arguments that differ among the cases of {folder}"))
                }
                (.., own) => self.draft.add_yaml(&format!("data/{path}.yaml"), own)?,
            }
            self.draft.layout.cases.push((case.name().into(), path));
        }
        let file = if self.draft.has_legacy_data() { "testdata.yaml" } else { "test_group.yaml" };
        self.draft.add_yaml(&format!("data/{folder}/{file}"), settings)
    }

    fn case(&mut self, case: &PreparedCase<'_>, path: &str) -> Result<()> {
        let to = |extension: &str| PathBuf::from(format!("data/{path}.{extension}"));
        let Draft { files, rules, rehearsal, .. } = self.draft;
        let input = Decoded::open(case.input(), rules.is_raw)?.blob;
        // The validator that is made from a format insists on the last line's end.
        if rules.validators.is_empty()
            && rules.format.is_some()
            && input.slice(input.len().saturating_sub(1), 1).to_vec()? != b"\n"
        {
            files.add(to("in"), [input.to_vec()?, b"\n".into()].concat());
        } else {
            add_as_judged(files, case.input(), &to("in"), rules)?;
        }
        match case.answer() {
            Some(answer) => add_as_judged(files, answer, &to("ans"), rules)?,
            None => files
                .add(to("ans"), rehearsal.outputs.get(case.name()).cloned().unwrap_or_default()),
        }
        if case.case.extras().files.is_some() {
            self.draft.refuse(format!("the files that go with the case {}", case.name()));
        }
        for extension in ["desc", "hint", "png", "jpg", "svg"]
            .into_iter()
            .filter(|_| self.draft.is_from_package() && self.draft.has_legacy_data())
            .collect::<Vec<_>>()
        {
            if let Some(file) =
                Some(case.case.input.with_extension(extension)).filter(|file| file.is_file())
            {
                self.draft.copy(&file, &to(extension));
            }
        }
        if path.starts_with("sample/") && self.draft.rules.interactor().is_some() {
            self.dialogue(case, &to("interaction"));
            // Beside a dialogue, BAPCtools wants to be told what contestants may download.
            if self.draft.version == Version::Current {
                self.draft.files.copy(case.input(), to("in.download"));
                self.draft.files.add(to("ans.download"), "");
            }
        }
        Ok(())
    }

    /// Without one, a statement would show the interactor's secret as the sample.
    fn dialogue(&mut self, case: &PreparedCase<'_>, to: &Path) {
        let own = case.case.input.with_extension("interaction");
        let text = source_text(&own);
        if !text.is_empty()
            && text.lines().all(|line| line.starts_with(['<', '>']) || line == "---")
        {
            self.draft.copy(&own, to);
        } else if let Some(recorded) = self.draft.rehearsal.dialogues.get(case.name()) {
            self.draft.files.add(to.into(), recorded.as_str());
        } else {
            self.draft.notes.push(format!("the sample {} has no dialogue; save one as {}, with < before the jury's lines and > before the solution's", case.name(), name_of(&own)));
        }
    }

    fn settings(&mut self, extras: &CaseExtras, group: Option<(&str, Worth)>) -> Value {
        let rules = self.draft.rules;
        let args = [rules.args.as_slice(), &extras.args].concat();
        let for_inputs = jury::validator_arguments(rules, extras, group.map(|(name, _)| name));
        let at_stake = group.map_or(Worth::Whole(0.0), |(_, worth)| worth);
        let for_outputs = self.validation.arguments(self.draft, extras, at_stake);
        if !self.draft.has_legacy_data() {
            return json!({ "args": args, "input_validator_args": for_inputs, "output_validator_args": for_outputs });
        }
        if !args.is_empty() {
            self.draft.refuse("arguments for the solution");
        }
        // DOMjudge runs no input validator.
        let for_inputs = BTreeSet::from_iter(for_inputs.into_values());
        if for_inputs.len() > 1 && !self.draft.is_for_domjudge() {
            self.draft.refuse("arguments that differ from one input validator to another");
        }
        json!({
            "input_validator_flags": for_inputs.first().and_then(|flags| as_one_text(self.draft, flags)),
            "output_validator_flags": as_one_text(self.draft, &for_outputs).filter(|_| !self.has_common_flags),
        })
    }

    fn self_tests(&mut self) -> Result<()> {
        let problem = self.draft.problem;
        let tests =
            problem.self_tests.iter().filter(|test| test.case.is_present() && !test.case.is_made());
        for test in tests.filter(|test| {
            let whole_path = test.case.input.to_string_lossy();
            !naming::is_private(&whole_path.replace(&*problem.origin.dir.to_string_lossy(), ""))
        }) {
            if self.draft.has_legacy_data() {
                self.draft.notes.push("the tests of the validators and of the checker are left out; --to bapctools has them".into());
                break;
            }
            let folder = match test.claim {
                Claim::InvalidInput => "invalid_input",

                Claim::InvalidOutput => "invalid_output",
                Claim::ValidOutput => "valid_output",
            };
            let path = format!("data/{folder}/{}", plain_name(&test.case.name));
            let Draft { files, rules, .. } = self.draft;
            for (file, extension) in [
                (Some(&test.case.input), "in"),
                (test.case.answer.as_ref(), "ans"),
                (test.output.as_ref(), "out"),
            ] {
                match file {
                    Some(file) => {
                        add_as_judged(files, file, format!("{path}.{extension}").as_ref(), rules)?
                    }
                    None if test.output.is_some() => {
                        files.add(format!("{path}.{extension}").into(), "")
                    }
                    None => {}
                }
            }
            let group = test
                .case
                .extras()
                .validations
                .first()
                .filter(|_| test.output.is_none())
                .map(|call| call.group.as_str());
            let mut settings = self.settings(test.case.extras(), None);
            settings["input_validator_args"] =
                json!(jury::validator_arguments(self.draft.rules, test.case.extras(), group));
            self.draft.add_yaml(&format!("{path}.yaml"), settings)?;
        }
        Ok(())
    }
}
