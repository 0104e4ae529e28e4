//! BAPCtools' `generators.yaml`. Judge does not make its cases, but it must not pass without them.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::package::{Package, listed};
use crate::error::Result;
use crate::files::extension_of;
use crate::model::FindingKind;
use crate::problem::specification::Problem;
use crate::problem::yaml;

/// An entry with one of these keys is a case that has an input.
const INPUT_KEYS: [&str; 5] = ["generate", "copy", "in", "command", "input"];

/// What the file calls for under one name.
struct Wanted {
    name: String,
    count: usize,
    /// BAPCtools adds numbers to its name, or to the name of a folder above it.
    is_numbered: bool,
}

pub fn report_missing(package: &Package<'_>, problem: &mut Problem) -> Result<()> {
    let path = package.dir.join("generators/generators.yaml");
    let root: Map<String, Value> = yaml::read(&path)?;
    let mut wanted = Vec::new();
    for group in ["sample", "secret"] {
        if let Some(entry) =
            root.get("data").and_then(|data| data.get(group)).filter(|entry| entry.is_object())
        {
            collect(entry, group.into(), false, &mut wanted);
        }
    }
    let names: HashSet<_> = problem.cases.iter().map(|case| case.name.as_str()).collect();
    let mut left: HashMap<String, usize> = HashMap::new();
    for name in &names {
        *left.entry(without_numbers(name)).or_default() += 1;
    }
    let mut missing = Vec::new();
    for case in wanted {
        let alike = left.entry(without_numbers(&case.name)).or_default();
        let is_here = if case.is_numbered {
            *alike >= case.count
        } else {
            names.contains(case.name.as_str())
        };
        // A sample may be only for the statement, and then has no input to judge.
        let is_only_shown = case.name.starts_with("sample/") && has_display_only_samples(package);
        if is_here {
            *alike = alike.saturating_sub(case.count);
        } else if !is_only_shown {
            missing.push(case.name);
        }
    }
    if !missing.is_empty() {
        problem.report_on(package.workspace.name(&path), FindingKind::MissingCases(missing));
    }
    Ok(())
}

fn has_display_only_samples(package: &Package<'_>) -> bool {
    let files = listed(&package.dir.join("data/sample"));
    files.iter().any(|file| ["interaction", "statement"].contains(&extension_of(file)))
}

fn collect(entry: &Value, name: String, is_numbered: bool, wanted: &mut Vec<Wanted>) {
    match entry.get("data") {
        Some(Value::Object(children)) => {
            for (key, child) in children {
                collect(child, format!("{name}/{key}"), is_numbered, wanted);
            }
        }
        Some(Value::Array(list)) => {
            let children = list.iter().filter_map(Value::as_object).flatten();
            for (index, (key, child)) in children.enumerate() {
                let numbered = format!("{name}/{}-{key}", index + 1);
                collect(child, numbered.trim_end_matches('-').into(), true, wanted);
            }
        }
        _ if entry.is_object() && !INPUT_KEYS.iter().any(|key| entry.get(key).is_some()) => {}
        _ => {
            let count = match entry.get("count") {
                Some(Value::Array(values)) => Some(values.len()),
                Some(count) => Some(count.as_u64().unwrap_or(1) as usize),
                None => None,
            };
            wanted.push(Wanted {
                name,
                count: count.unwrap_or(1),
                is_numbered: is_numbered || count.is_some(),
            });
        }
    }
}

fn without_numbers(name: &str) -> String {
    let parts =
        name.split('/').map(|part| part.trim_matches(|c: char| c.is_ascii_digit() || c == '-'));
    parts.collect::<Vec<_>>().join("/")
}
