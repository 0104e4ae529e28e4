//! A contest: its packages, with `contest.yaml` and `problems.yaml`.

use std::collections::HashSet;
use std::path::Path;

use judge_core::cancel::Cancel;
use judge_core::error::Result;
use judge_core::files::{FileSet, name_of};
use judge_toolchain::config::Workspace;
use serde_json::json;

use super::draft::{Destination, yaml};
use super::package::Package;

fn short_name(name: &str) -> String {
    let last = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    let short: String = last.chars().filter(char::is_ascii_alphanumeric).collect();
    if short.is_empty() { "problem".into() } else { short }
}

/// What the formats allow a problem to be called: lower-case letters and digits. They all differ.
pub fn short_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let free = |name| {
        let short = short_name(name);
        [short.clone()]
            .into_iter()
            .chain((2..).map(|copy| format!("{short}v{copy}")))
            .find(|name| taken.insert(name.clone()))
    };
    names.filter_map(free).collect()
}

/// A to Z, and then AA.
fn label(index: usize) -> String {
    let before = if index < 26 { String::new() } else { label(index / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (index % 26) as u8))
}

/// `packages` come with their problems' names. DOMjudge takes a zip for each.
pub fn contest(
    packages: Vec<(String, Package)>,
    workspace: &Workspace,
    folder: &Path,
    to: Destination,
    cancel: Cancel<'_>,
) -> Result<Package> {
    let table = &workspace.contest;
    let title = table.name.clone().unwrap_or_else(|| name_of(folder));
    let mut whole = Package {
        files: FileSet::default(),
        to_keep: Vec::new(),
        is_wrapped: false,
        notes: Vec::new(),
        cases: 0,
        title,
        seconds: 0.0,
    };
    let ids = short_names(packages.iter().map(|(name, _)| name.as_str()));
    let has_everywhere =
        |note: &&String| packages.iter().all(|(_, package)| package.notes.contains(note));
    let common: Vec<_> = packages
        .iter()
        .take(1)
        .flat_map(|(_, package)| &package.notes)
        .filter(has_everywhere)
        .cloned()
        .collect();
    let mut problems = Vec::new();
    for (index, ((name, package), id)) in packages.into_iter().zip(ids).enumerate() {
        problems.push(json!({ "id": id, "label": label(index), "name": package.title, "time_limit": package.seconds }));
        let particular = package.notes.iter().filter(|note| !common.contains(note));
        whole.notes.extend(particular.map(|note| format!("{name}: {note}")));
        whole.cases += package.cases;
        whole.to_keep.extend(package.to_keep);
        if to == Destination::Domjudge {
            whole.files.add(format!("{id}.zip").into(), package.files.zipped(cancel)?);
        } else {
            whole.files.append(package.files.inside(id.as_ref()));
        }
    }
    whole.notes.extend(common);
    if table.start.is_none() {
        whole.notes.push("contest.yaml has no start, which DOMjudge needs; set `start` under [contest] in judge.toml".into());
    }
    let settings = json!({
        "id": short_name(&whole.title),
        "name": whole.title,
        "start_time": table.start.as_ref().map(|start| start.as_str().map_or(start.to_string(), String::from)),
        "duration": table.duration.as_deref().unwrap_or("5:00:00"),
    });
    for (file, value) in [("contest.yaml", settings), ("problems.yaml", problems.into())] {
        whole.files.add(file.into(), yaml(value)?.unwrap_or_default().as_str());
    }
    Ok(whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_labels_all_differ() {
        assert_eq!(
            short_names(["Day-1", "round/day1", "é"].into_iter()),
            ["day1", "day1v2", "problem"]
        );
        assert_eq!([0, 25, 26, 702].map(label), ["A", "Z", "AA", "AAA"]);
    }
}
