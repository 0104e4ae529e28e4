//! `data/`: the cases, in a folder for each group, with the arguments that go with them.

use std::collections::{BTreeMap, HashSet};

use judge_core::error::Result;
use judge_core::model::{Attempt, Claim, naming};
use judge_engine::run::PreparedCase;
use judge_packages::{Case, CaseExtras};
use serde_json::{Value, json};

use super::draft::{Draft, ordered_names, plain_name};
use super::groups::Subtask;
use super::jury::{self, OutputValidation};
use crate::cases::plain_case::add_as_judged;

/// Where the cases went.
#[derive(Default)]
pub struct Layout {
    /// Each case's own name, and the path from `data/` of one copy of it.
    pub cases: Vec<(String, String)>,
    /// The same for each group.
    pub groups: BTreeMap<String, String>,
}

struct Writer<'a, 'b> {
    draft: &'b mut Draft<'a>,
    validation: &'b OutputValidation,
    layout: Layout,
}

pub fn add(
    draft: &mut Draft<'_>,
    subtasks: &[Subtask<'_>],
    validation: &OutputValidation,
) -> Attempt<Layout> {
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
    let (samples, secret): (Vec<_>, Vec<_>) =
        cases.iter().partition(|case| naming::is_sample(case.name()));
    let mut writer = Writer { draft, validation, layout: Layout::default() };
    writer.folder("sample", &samples, None, json!({}))?;
    if subtasks.is_empty() {
        // A package must have a secret case.
        writer.folder(
            "secret",
            if secret.is_empty() { &samples } else { &secret },
            None,
            json!({}),
        )?;
    } else {
        writer.groups(subtasks, &cases, &secret)?;
    }
    writer.self_tests()?;
    Ok(writer.layout)
}

impl Writer<'_, '_> {
    fn groups(
        &mut self,
        subtasks: &[Subtask<'_>],
        cases: &[&PreparedCase<'_>],
        secret: &[&PreparedCase<'_>],
    ) -> Result<()> {
        let total: u64 = subtasks.iter().map(|subtask| subtask.points).sum();
        self.draft.add_yaml(
            "data/secret/test_group.yaml",
            json!({ "max_score": total, "score_aggregation": "sum" }),
        )?;
        let grouped: HashSet<_> = subtasks.iter().flat_map(|subtask| &subtask.cases).collect();
        let ungrouped: Vec<_> =
            secret.iter().copied().filter(|case| !grouped.contains(&case.name())).collect();
        let names = subtasks.iter().map(|subtask| subtask.name.trim_start_matches("secret/"));
        let folders = ordered_names(names.chain((!ungrouped.is_empty()).then_some("ungrouped")));
        for (subtask, folder) in subtasks.iter().zip(&folders) {
            let members: HashSet<_> = subtask.cases.iter().collect();
            let members: Vec<_> =
                cases.iter().copied().filter(|case| members.contains(&case.name())).collect();
            if members.len() < subtask.cases.len() && (members.is_empty() || subtask.rule == "sum")
            {
                self.draft.refuse(format!(
                    "the score of the group {} without its private cases",
                    subtask.name
                ));
            }
            let required: Vec<_> = subtask
                .requires
                .iter()
                .map(|name| self.layout.groups.get(name).unwrap_or(name))
                .collect();
            let settings = json!({ "max_score": subtask.points, "score_aggregation": subtask.rule, "require_pass": required });
            let folder = format!("secret/{folder}");
            self.folder(&folder, &members, Some(subtask), settings)?;
            self.layout.groups.insert(subtask.name.into(), folder);
        }
        match folders.get(subtasks.len()) {
            Some(folder) => self.folder(
                &format!("secret/{folder}"),
                &ungrouped,
                None,
                json!({ "max_score": 0, "score_aggregation": "pass-fail" }),
            ),
            None => Ok(()),
        }
    }

    /// What all of `cases` have in common goes into the folder's `settings`.
    fn folder(
        &mut self,
        folder: &str,
        cases: &[&PreparedCase<'_>],
        subtask: Option<&Subtask<'_>>,
        mut settings: Value,
    ) -> Result<()> {
        let own_settings: Vec<_> =
            cases.iter().map(|case| self.settings(case.case.extras(), subtask)).collect();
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
            if self.draft.is_for_domjudge() {
                self.hold_to_domjudge(case.case, &own);
            } else if let (true, Some(shared), Value::Object(own)) =
                (is_uniform, settings.as_object_mut(), own.clone())
            {
                shared.extend(own);
            } else {
                self.draft.add_yaml(&format!("data/{path}.yaml"), own)?;
            }
            self.layout.cases.push((case.name().into(), path));
        }
        self.draft.add_yaml(&format!("data/{folder}/test_group.yaml"), settings)
    }

    fn case(&mut self, case: &PreparedCase<'_>, path: &str) -> Result<()> {
        let Draft { files, rules, .. } = self.draft;
        add_as_judged(files, case.input(), format!("data/{path}.in").as_ref(), rules)?;
        let to = format!("data/{path}.ans");
        match case.answer() {
            Some(answer) => add_as_judged(files, answer, to.as_ref(), rules)?,
            None => files.add(to.into(), ""),
        }
        if case.case.extras().files.is_some() {
            self.draft.refuse(format!("the files that go with the case {}", case.name()));
        }
        Ok(())
    }

    fn settings(&self, extras: &CaseExtras, subtask: Option<&Subtask<'_>>) -> Value {
        let rules = self.draft.rules;
        let worth = subtask.and_then(|subtask| match subtask.rule {
            "sum" => Some(subtask.points as f64 / subtask.cases.len() as f64),
            "min" => Some(subtask.points as f64),
            _ => None,
        });
        json!({
            "args": ([rules.args.as_slice(), &extras.args].concat()),
            "input_validator_args": jury::validator_arguments(rules, extras, subtask.map(|subtask| subtask.name)),
            "output_validator_args": self.validation.arguments(rules, extras, worth),
        })
    }

    fn hold_to_domjudge(&mut self, case: &Case, settings: &Value) {
        if settings["args"] != json!([]) {
            self.draft.refuse("arguments for the solution");
        }
        let first = self.draft.prepared.cases[0].case.extras();
        if settings["output_validator_args"] != self.settings(first, None)["output_validator_args"]
        {
            self.draft.refuse(format!("a comparison of its own for the case {}", case.name));
        }
    }

    fn self_tests(&mut self) -> Result<()> {
        let problem = self.draft.problem;
        let tests =
            problem.self_tests.iter().filter(|test| test.case.is_present() && !test.case.is_made());
        for test in tests.filter(|test| {
            !naming::is_private(
                &test
                    .case
                    .input
                    .to_string_lossy()
                    .replace(&*problem.origin.dir.to_string_lossy(), ""),
            )
        }) {
            if self.draft.is_for_domjudge() {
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
