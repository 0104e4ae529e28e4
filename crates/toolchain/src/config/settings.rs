//! The keys of `problem.toml`, which are also those of `[defaults]`.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::str::FromStr;

use judge_core::compare::Spacing;
use judge_core::model::{Bytes, PointsAre, Seconds};
use serde::{Deserialize, Serialize};
use toml::Spanned;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    pub author: Option<String>,
    pub source: Option<String>,
    #[serde(alias = "licence")]
    pub license: Option<String>,
    pub rights_owner: Option<String>,
    pub uuid: Option<String>,
    pub time_limit: Option<Seconds>,
    pub memory_limit: Option<Bytes>,
    pub output_limit: Option<Bytes>,
    pub compare: Option<Spacing>,
    pub tolerance: Option<NonNegative>,
    pub tolerate_integers: Option<bool>,
    pub ignore_case: Option<bool>,
    pub raw: Option<bool>,
    pub parts: Option<NonZeroU8>,
    pub labels: Option<bool>,
    pub args: Option<Vec<String>>,
    pub shared_cases: Option<bool>,
    pub io: Option<NamedFiles>,
    pub checker: Option<Spanned<String>>,
    pub interactor: Option<Spanned<String>>,
    pub validator: Option<Spanned<String>>,
    pub protocol: Option<Protocol>,
    pub points_are: Option<PointsAre>,
    pub passes: Option<Spanned<NonZeroU8>>,
    pub tool_time_limit: Option<Seconds>,
    pub answer_from: Option<Spanned<String>>,
    pub graders: Vec<Spanned<String>>,
    pub invalid_inputs: Vec<Spanned<String>>,
    pub invalid_outputs: BTreeMap<String, Vec<Spanned<String>>>,
    pub generate: Vec<GenerateTable>,
    pub stress: Option<StressTable>,
    pub group: Vec<GroupTable>,
}

impl Settings {
    /// The keys that are set, among those for which a package has its own files.
    pub fn keys_for_own_problems(&self) -> Vec<&'static str> {
        let keys = [
            ("raw", self.raw.is_some()),
            ("parts", self.parts.is_some()),
            ("labels", self.labels.is_some()),
            ("args", self.args.is_some()),
            ("checker", self.checker.is_some()),
            ("interactor", self.interactor.is_some()),
            ("validator", self.validator.is_some()),
            ("protocol", self.protocol.is_some()),
            ("passes", self.passes.is_some()),
            ("answer_from", self.answer_from.is_some()),
            ("graders", !self.graders.is_empty()),
            ("invalid_inputs", !self.invalid_inputs.is_empty()),
            ("invalid_outputs", !self.invalid_outputs.is_empty()),
            ("generate", !self.generate.is_empty()),
            ("stress", self.stress.is_some()),
            ("group", !self.group.is_empty()),
        ];
        keys.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| key).collect()
    }

    /// Only what it says of limits, and of how a solution gets its input.
    pub fn limits_and_files(&self) -> Self {
        Self {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            io: self.io.clone(),
            args: self.args.clone(),
            ..Self::default()
        }
    }

    /// Whether it sets more than a title and limits.
    pub fn says_how_to_judge(&self) -> bool {
        let compares =
            self.compare.is_some() || self.tolerance.is_some() || self.ignore_case.is_some();
        compares || self.io.is_some() || !self.keys_for_own_problems().is_empty()
    }

    /// These settings, with what they leave open taken from `fallback`.
    pub fn or(self, fallback: &Self) -> Self {
        fn or_list<T>(own: Vec<T>, other: Vec<T>) -> Vec<T> {
            if own.is_empty() { other } else { own }
        }
        let other = fallback.clone();
        Self {
            title: self.title.or(other.title),
            url: self.url.or(other.url),
            author: self.author.or(other.author),
            source: self.source.or(other.source),
            license: self.license.or(other.license),
            rights_owner: self.rights_owner.or(other.rights_owner),
            // No two problems may share one.
            uuid: self.uuid,
            time_limit: self.time_limit.or(other.time_limit),
            memory_limit: self.memory_limit.or(other.memory_limit),
            output_limit: self.output_limit.or(other.output_limit),
            compare: self.compare.or(other.compare),
            tolerance: self.tolerance.or(other.tolerance),
            tolerate_integers: self.tolerate_integers.or(other.tolerate_integers),
            ignore_case: self.ignore_case.or(other.ignore_case),
            raw: self.raw.or(other.raw),
            parts: self.parts.or(other.parts),
            labels: self.labels.or(other.labels),
            args: self.args.or(other.args),
            shared_cases: self.shared_cases.or(other.shared_cases),
            io: self.io.or(other.io),
            checker: self.checker.or(other.checker),
            interactor: self.interactor.or(other.interactor),
            validator: self.validator.or(other.validator),
            protocol: self.protocol.or(other.protocol),
            points_are: self.points_are.or(other.points_are),
            passes: self.passes.or(other.passes),
            tool_time_limit: self.tool_time_limit.or(other.tool_time_limit),
            answer_from: self.answer_from.or(other.answer_from),
            graders: or_list(self.graders, other.graders),
            invalid_inputs: or_list(self.invalid_inputs, other.invalid_inputs),
            invalid_outputs: other
                .invalid_outputs
                .into_iter()
                .chain(self.invalid_outputs)
                .collect(),
            generate: or_list(self.generate, other.generate),
            stress: self.stress.or(other.stress),
            group: or_list(self.group, other.group),
        }
    }
}

/// A finite number that is not negative: a tolerance, or a group's points.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct NonNegative(pub f64);

impl TryFrom<f64> for NonNegative {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let valid = value.is_finite() && value >= 0.0;
        valid
            .then_some(Self(value))
            .ok_or_else(|| format!("`{value}` is not a finite number of zero or more"))
    }
}

impl FromStr for NonNegative {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse::<f64>()
            .map_err(|_| format!("`{text}` is not a number such as 1e-6"))?
            .try_into()
    }
}

/// The files that a solution reads and writes, in place of the standard streams.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct NamedFiles {
    #[serde(deserialize_with = "file_name")]
    pub input: Option<String>,
    #[serde(deserialize_with = "file_name")]
    pub output: Option<String>,
    pub required: bool,
}

impl NamedFiles {
    /// With `{problem}` filled in.
    pub fn for_problem(&self, problem: &str) -> Self {
        let own_name = problem.rsplit('/').next().unwrap_or(problem);
        let fill =
            |name: &Option<String>| name.as_ref().map(|name| name.replace("{problem}", own_name));
        Self { input: fill(&self.input), output: fill(&self.output), required: self.required }
    }

    pub fn is_plain_name(name: &str) -> bool {
        !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', '\0']) && name.len() < 256
    }
}

/// `cows` stands for `cows.in` and `cows.out`.
impl FromStr for NamedFiles {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if !Self::is_plain_name(name) {
            return Err("write the files' name with no folder, such as cows".into());
        }
        let file =
            |extension| Some(format!("{}.{extension}", name.strip_suffix(".in").unwrap_or(name)));
        Ok(Self { input: file("in"), output: file("out"), required: false })
    }
}

fn file_name<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    let name = String::deserialize(from)?;
    if !NamedFiles::is_plain_name(&name) {
        return Err(serde::de::Error::custom(format!(
            "`{name}` is not a plain file name, such as \"task.in\""
        )));
    }
    Ok(Some(name))
}

/// How checkers, interactors and validators are called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
    /// As testlib, but any exit code other than 0 is a wrong answer.
    #[serde(skip_deserializing)]
    LibraryChecker,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GenerateTable {
    pub name: Spanned<String>,
    pub command: Option<Spanned<String>>,
    #[serde(default)]
    pub commands: Vec<Spanned<String>>,
    pub script: Option<Spanned<String>>,
    pub count: Option<std::num::NonZeroU32>,
    pub answer_from: Option<Spanned<String>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StressTable {
    pub generator: Option<Spanned<String>>,
    pub reference: Option<Spanned<String>>,
    pub max_size: Option<std::num::NonZeroU32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    pub name: Spanned<String>,
    pub cases: Vec<String>,
    #[serde(default)]
    pub points: NonNegative,
    #[serde(default)]
    pub scoring: ScoringRule,
    #[serde(default)]
    pub requires: Vec<String>,
    #[serde(default)]
    pub validator_args: Vec<String>,
    #[serde(default)]
    pub invalid_inputs: Vec<Spanned<String>>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoringRule {
    #[default]
    All,
    Each,
    Min,
}
