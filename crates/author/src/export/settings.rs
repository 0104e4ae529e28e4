//! `problem.yaml`: the problem's kind, its limits and its credits.

use std::path::PathBuf;

use judge_core::error::{Error, Result};
use judge_core::files::{Digest, FileSet, Overwrite, digest_file, is_writable, name_of, read_text};
use judge_core::model::{MIB, Verdict};
use judge_engine::run::Prepared;
use judge_packages::TimeLimit;
use serde_json::{Value, json};

use super::draft::{Destination, Draft, Version};
use super::jury::OutputValidation;

const LICENSES: [&str; 7] =
    ["unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"];
/// The legacy format's own.
const USUAL_MULTIPLIER: f64 = 5.0;

/// An archive knows a problem by it, so it is made once and kept.
pub struct Uuid {
    text: String,
    /// Where a new one is to be kept.
    file: Option<PathBuf>,
}

impl Uuid {
    pub fn of(prepared: &Prepared<'_>) -> Result<Self> {
        let problem = &prepared.selection.problem;
        let (origin, file) = (&problem.origin, problem.origin.dir.join(".uuid"));
        let kept = file.exists().then(|| read_text(&file)).transpose()?;
        if let Some(text) = origin.settings.uuid.as_deref().or(kept.as_deref().map(str::trim)) {
            let lengths = text.split('-').map(|digits| {
                if digits.bytes().all(|digit| digit.is_ascii_hexdigit()) { digits.len() } else { 0 }
            });
            if lengths.eq([8, 4, 4, 4, 12]) {
                return Ok(Self { text: text.into(), file: None });
            }
            if !origin.is_read_only {
                return Err(Error::usage(format!("{}: `{text}` is not a uuid", problem.name))
                    .remedy(
                        "correct it in problem.toml or in .uuid; or remove it, and judge makes one",
                    ));
            }
        }
        let can_keep = !origin.is_read_only && is_writable(&origin.dir);
        let first_input = prepared.cases.first().and_then(|case| digest_file(case.input()).ok());
        let number = if can_keep {
            fastrand::u128(..)
        } else {
            u128::from_be_bytes(Digest::hash(&(&problem.name, &problem.title, first_input)))
        };
        let hex = format!("{number:032x}");
        let start = format!("{}-{}", &hex[..8], &hex[8..12]);
        let text = format!("{start}-4{}-8{}-{}", &hex[13..16], &hex[17..20], &hex[20..]);
        Ok(Self { text, file: can_keep.then_some(file) })
    }

    pub fn keep(&self) -> Result<Vec<PathBuf>> {
        let Some(file) = &self.file else { return Ok(Vec::new()) };
        FileSet::of(file, format!("{}\n", self.text).as_str()).only_new().write(Overwrite::Never)
    }
}

/// `flags` are the output validator's, if every case has the same.
pub fn add(
    draft: &mut Draft<'_>,
    validation: &OutputValidation,
    flags: Option<String>,
    uuid: &Uuid,
) -> Result<()> {
    let (rules, own) = (draft.rules, &draft.problem.origin.settings);
    let license = own.license.as_ref().map(|license| license.to_lowercase());
    if let Some(unknown) = license.as_ref().filter(|license| !LICENSES.contains(&license.as_str()))
    {
        return Err(Error::usage(format!(
            "{}: a package cannot have the licence `{unknown}`",
            draft.problem.name
        ))
        .remedy(format!("set `license` to one of {}", LICENSES.join(", "))));
    }
    let mut settings = json!({
        "name": draft.problem.title.as_ref().unwrap_or(&draft.problem.name),
        "uuid": uuid.text,
        "source": own.source,
        "license": license,
        "rights_owner": own.rights_owner,
        "limits": {
            "memory": rules.limits.memory.div_ceil(MIB),
            "output": output_limit(draft).div_ceil(MIB),
            "validation_passes": (rules.passes > 1).then_some(rules.passes),
        },
    });
    if draft.version == Version::Legacy {
        settings["author"] = json!(own.author);
        settings["validator_flags"] = json!(flags);
        add_legacy_kind(draft, validation, &mut settings);
        add_legacy_time_limit(draft, &mut settings["limits"]);
    } else {
        let authors = own
            .author
            .iter()
            .flat_map(|names| names.split(", ").flat_map(|names| names.split(" and ")));
        settings["credits"] = json!({ "authors": Vec::from_iter(authors) });
        // Each statement's language needs a name.
        let statements = draft
            .files
            .paths()
            .filter(|path| path.parent() == Some("statement".as_ref()))
            .map(name_of);
        let languages = statements
            .filter_map(|file| Some(file.strip_prefix("problem.")?.split_once('.')?.0.to_owned()));
        settings["name"] =
            Value::Object(languages.map(|language| (language, settings["name"].clone())).collect());
        settings["problem_format_version"] = draft.version.name().into();
        settings["type"] = json!(kinds(draft));
        let time = draft.prepared.time_limit.as_secs_f64();
        settings["limits"]["time_limit"] = time.into();
        settings["limits"]["time_resolution"] =
            if time.fract() == 0.0 { Value::Null } else { time.into() };
    }
    draft.add_yaml("problem.yaml", settings)
}

fn kinds(draft: &Draft<'_>) -> Vec<&'static str> {
    let (rules, is_scored) = (draft.rules, draft.problem.groups.is_some());
    let kinds = [
        ("pass-fail", !is_scored),
        ("scoring", is_scored),
        ("interactive", rules.interactor().is_some()),
        ("multi-pass", rules.passes > 1),
    ];
    kinds.into_iter().filter(|(_, applies)| *applies).map(|(kind, _)| kind).collect()
}

fn add_legacy_kind(draft: &mut Draft<'_>, validation: &OutputValidation, settings: &mut Value) {
    let kinds = kinds(draft);
    if draft.rules.passes > 1 && !draft.is_for_domjudge() {
        draft.refuse("several passes");
    }
    if draft.problem.groups.is_some() {
        settings["type"] = "scoring".into();
        settings["grading"] = json!({ "show_test_data_groups": true });
    }
    let gives_scores = validation.gives_scores(draft);
    if gives_scores && draft.is_for_domjudge() {
        draft.refuse("partial credit for a case");
    }
    // DOMjudge knows `validation` with only one of the two, and takes both from `type`.
    if kinds.len() > 2 {
        settings["type"] = kinds.join(" ").into();
    } else if !matches!(validation, OutputValidation::Default) {
        let words = ["custom"].iter().chain(&kinds[1..]).chain(gives_scores.then_some(&"score"));
        settings["validation"] = Vec::from_iter(words.copied()).join(" ").into();
    }
}

/// The format has no fixed limit: problemtools multiplies the slowest right solution's time, and rounds up to a second.
fn add_legacy_time_limit(draft: &mut Draft<'_>, limits: &mut Value) {
    let time = draft.prepared.time_limit;
    if let (TimeLimit::Derived(rule), Destination::Kattis) = (draft.rules.limits.time, draft.to) {
        limits["time_multiplier"] = rule.multiplier.max(1.0).into();
        return;
    }
    draft.files.add(
        "domjudge-problem.ini".into(),
        format!("timelimit = {}\n", time.as_secs_f64()).as_str(),
    );
    if draft.is_for_domjudge() {
        return;
    }
    let accepted = draft.rehearsal.results.iter().filter(|result| result.verdict == Verdict::Ac);
    let slowest = accepted
        .flat_map(|result| &result.cases)
        .map(|case| case.cpu_ms / 1000.0)
        .fold(0.0, f64::max);
    let multiplier = (time.as_secs_f64() / slowest).floor().max(1.0);
    limits["time_multiplier"] = json!((multiplier < USUAL_MULTIPLIER).then_some(multiplier));
    draft.notes.push("Kattis derives its own time limit; to keep yours, give verifyproblem's -t the one in domjudge-problem.ini".into());
}

/// The highest that any case has.
fn output_limit(draft: &Draft<'_>) -> u64 {
    let limits = &draft.rules.limits;
    let usual = limits.for_solution(draft.prepared.time_limit, None).output;
    let answers = draft.prepared.cases.iter().filter_map(|case| case.answer()?.metadata().ok());
    limits.output.unwrap_or_else(|| answers.map(|answer| 2 * answer.len()).fold(usual, u64::max))
}
