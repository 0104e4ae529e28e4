//! The keys of `problem.yaml` and of the files under `data/` that judge reads.

use std::collections::BTreeMap;
use std::path::Path;

use judge_core::files::stem_of;
use judge_core::model::{Bytes, Seconds};
use judge_toolchain::config::Settings;
use serde::Deserialize;
use serde_json::Value;

use crate::formats::yaml::{Number, Text, Words};

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ProblemYaml {
    pub problem_format_version: Option<Text>,
    /// A title, or one for each language.
    name: Option<Value>,
    author: Option<Value>,
    credits: Option<Value>,
    source: Option<Value>,
    license: Option<Text>,
    rights_owner: Option<Text>,
    uuid: Option<Text>,
    #[serde(rename = "type")]
    pub kind: Words,
    pub validation: Words,
    pub validator_flags: Words,
    pub limits: LimitsYaml,
    constants: BTreeMap<String, Value>,
    grading: Goal,
    scoring: Goal,
}

#[derive(Debug, Default, Deserialize)]
pub struct LimitsYaml {
    pub time_limit: Option<Seconds>,
    pub time_resolution: Option<Seconds>,
    pub time_multiplier: Option<Number>,
    pub time_multipliers: Option<TimeMultipliers>,
    pub memory: Option<Bytes>,
    pub output: Option<Bytes>,
    pub compilation_time: Option<Seconds>,
    pub compilation_memory: Option<Bytes>,
    pub validation_time: Option<Seconds>,
    pub validation_memory: Option<Bytes>,
    pub validation_output: Option<Bytes>,
    pub validation_passes: Option<Number>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct TimeMultipliers {
    pub ac_to_time_limit: Option<Number>,
}

#[derive(Debug, Default, Deserialize)]
struct Goal {
    objective: Option<String>,
}

/// `test_group.yaml`, `testdata.yaml`, or a case's own file.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct GroupYaml {
    pub args: Option<Words>,
    pub input_validator_args: Option<ValidatorArgs>,
    pub input_validator_flags: Option<ValidatorArgs>,
    pub output_validator_args: Option<Words>,
    pub output_validator_flags: Option<Words>,

    pub max_score: Option<Text>,
    pub score_aggregation: Option<Text>,
    pub require_pass: Option<Words>,
    /// Where drafts of the format had the three keys above.
    #[serde(default)]
    pub scoring: DraftScoring,

    pub accept_score: Option<Number>,
    pub reject_score: Option<Number>,
    pub range: Option<Words>,
    pub on_reject: Option<Words>,
    pub grading: Option<Words>,
    pub grader_flags: Option<Words>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct DraftScoring {
    pub score: Option<Text>,
    pub aggregation: Option<Text>,
    pub require_pass: Option<Words>,
}

/// By the validator's name; those under "" go to every validator.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Value")]
pub struct ValidatorArgs(pub BTreeMap<String, Vec<String>>);

impl ProblemYaml {
    pub fn title(&self) -> Option<String> {
        let name = self.name.as_ref()?;
        let english = name
            .as_object()
            .map_or(Some(name), |names| names.get("en").or(names.values().next()))?;
        Some(Text::from(english.clone()).0)
    }

    /// Who made it and who owns it.
    pub fn credits(&self) -> Settings {
        /// People and sources are each a text, a table with a name, or a list of those.
        fn names(value: &Value) -> Vec<&str> {
            match value {
                Value::Array(items) => items.iter().flat_map(names).collect(),
                Value::Object(table) => ["name", "authors"]
                    .iter()
                    .filter_map(|key| table.get(*key))
                    .flat_map(names)
                    .collect(),
                other => other.as_str().into_iter().collect(),
            }
        }
        let joined =
            |value: Option<&Value>| Some(names(value?).join(", ")).filter(|text| !text.is_empty());
        let text =
            |text: &Option<Text>| text.clone().map(|text| text.0).filter(|text| !text.is_empty());
        Settings {
            author: joined(self.author.as_ref().or(self.credits.as_ref())),
            source: joined(self.source.as_ref()),
            license: text(&self.license),
            rights_owner: text(&self.rights_owner),
            uuid: text(&self.uuid),
            ..Settings::default()
        }
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kind.has(kind) || self.validation.has(kind)
    }

    pub fn minimises(&self) -> bool {
        self.grading
            .objective
            .as_ref()
            .or(self.scoring.objective.as_ref())
            .is_some_and(|goal| goal == "min")
    }

    /// Each constant under its name, and each of its variants under `name.variant`.
    pub fn constants(&self) -> BTreeMap<String, String> {
        let text = |value: &Value| Text::from(value.clone()).0;
        let mut constants = BTreeMap::new();
        for (name, value) in &self.constants {
            let plain = text(value.get("value").unwrap_or(value));
            constants.extend([(name.clone(), plain.clone()), (format!("{name}.value"), plain)]);
            for (variant, value) in value.as_object().into_iter().flatten() {
                constants.insert(format!("{name}.{variant}"), text(value));
            }
        }
        constants
    }
}

impl GroupYaml {
    pub fn has_legacy_scoring(&self) -> bool {
        let lists = [&self.grader_flags, &self.range, &self.on_reject, &self.grading];
        self.accept_score.is_some() || lists.iter().any(|list| list.is_some())
    }
}

impl From<Value> for ValidatorArgs {
    fn from(value: Value) -> Self {
        let words = |value: &Value| Words::from(value.clone()).0;
        let named = |entry: &Value| {
            let name = stem_of(Path::new(entry.get("name")?.as_str()?));
            Some((name, entry.get("flags").map(words).unwrap_or_default()))
        };
        Self(match &value {
            Value::Object(_) if value.get("name").is_some() => named(&value).into_iter().collect(),
            Value::Object(map) => {
                map.iter().map(|(name, args)| (stem_of(Path::new(name)), words(args))).collect()
            }
            Value::Array(entries) if entries.iter().any(Value::is_object) => {
                entries.iter().filter_map(named).collect()
            }
            all => BTreeMap::from([(String::new(), words(all))]),
        })
    }
}
