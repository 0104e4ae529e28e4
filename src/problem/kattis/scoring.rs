//! The groups of a scoring problem, in the old and the new scheme.

use super::data::{Child, Folder, nearest};
use super::package::Package;
use crate::error::{Error, Result};
use crate::model::{Aggregate, Group, Leniency, Member, reject_cycles};
use crate::problem::Problem;

pub fn load(package: &Package<'_>, data: &Folder, problem: &mut Problem) -> Result<()> {
    // Draft packages come in either scheme.
    let old_keys = ["accept_score", "grader_flags", "range", "on_reject", "grading"];
    let root = if package.is_legacy || sets_any(data, &old_keys) {
        let minimises = package
            .yaml
            .text("grading.objective")
            .or(package.yaml.text("scoring.objective"))
            .is_some_and(|goal| goal == "min");
        let root = legacy(data, problem)?;
        Group { max: root.max.filter(|_| !minimises), ..root }
    } else {
        let groups = folders(data).map(|folder| match folder.name.as_str() {
            "secret" => current(folder, "sum", Some(100.0)),
            name => Ok(Group {
                unscored: true,
                ..Group::worth(name, 0.0, Aggregate::Sum, cases(folder))
            }),
        });
        let mut groups: Vec<_> = groups.collect::<Result<_>>()?;
        if !groups.iter().any(|group| group.name == "sample") {
            groups
                .push(Group { unscored: true, ..Group::new("sample", Aggregate::Sum, Vec::new()) });
        }
        Group::total(groups)
    };
    reject_cycles(&root).map_err(|why| {
        Error::in_file(&package.dir.join("data"), why).remedy("correct its `require_pass`")
    })?;
    problem.groups = Some(root);
    Ok(())
}

fn folders(folder: &Folder) -> impl Iterator<Item = &Folder> {
    folder
        .children
        .iter()
        .filter_map(|child| if let Child::Folder(folder) = child { Some(folder) } else { None })
}

fn cases(folder: &Folder) -> Vec<String> {
    let of = |child: &Child| match child {
        Child::Case(name) => vec![name.clone()],
        Child::Folder(folder) => cases(folder),
    };
    folder.children.iter().flat_map(of).collect()
}

fn sets_any(folder: &Folder, keys: &[&str]) -> bool {
    keys.iter().any(|key| nearest(&folder.settings, key).is_some())
        || folders(folder).any(|child| sets_any(child, keys))
}

/// Every folder is a group, and inherits each key from the nearest folder that sets it.
fn legacy(folder: &Folder, problem: &mut Problem) -> Result<Group> {
    let words =
        |key| nearest(&folder.settings, key).map(|yaml| yaml.words(key)).unwrap_or_default();
    let number = |key, usual| {
        nearest(&folder.settings, key)
            .map_or(Ok(None), |yaml| yaml.number(key))
            .map(|number| number.unwrap_or(usual))
    };
    if words("grading") == ["custom"] {
        problem.rules.task =
            crate::problem::Task::Unsupported(crate::model::Unsupported::CustomGrader);
    }
    let flags = words("grader_flags");
    let has = |flag: &str| flags.iter().any(|set| set == flag);
    let aggregates = [
        ("sum", Aggregate::Sum),
        ("avg", Aggregate::Mean),
        ("min", Aggregate::Min),
        ("max", Aggregate::Max),
    ];
    let aggregate = flags
        .iter()
        .rev()
        .find_map(|flag| aggregates.iter().find(|(name, _)| name == flag))
        .map_or(Aggregate::Sum, |found| found.1);
    let worth = number("accept_score", 1.0)?;
    let mut members = Vec::new();
    for child in &folder.children {
        members.push(match child {
            Child::Case(name) => Member::Case { name: name.clone(), worth },
            Child::Folder(child) => Member::Group(Group {
                unscored: child.name == "sample" && has("ignore_sample"),
                ..legacy(child, problem)?
            }),
        });
    }
    Ok(Group {
        max: words("range")
            .get(1)
            .and_then(|top| top.parse().ok())
            .filter(|top: &f64| top.is_finite()),
        reject_score: number("reject_score", 0.0)?,
        capped: false,
        stops_at_rejection: words("on_reject") != ["continue"],
        leniency: if has("always_accept") {
            Leniency::Always
        } else if has("accept_if_any_accepted") {
            Leniency::WhenAnyIsAccepted
        } else {
            Leniency::Strict
        },
        ..Group::new(&folder.name, aggregate, members)
    })
}

/// `secret`, and the folders in it that have a group file.
fn current(folder: &Folder, usual_rule: &str, usual_max: Option<f64>) -> Result<Group> {
    let yaml = &folder.settings[0];
    let key =
        |new: &'static str, draft: &'static str| if yaml.get(new).is_some() { new } else { draft };
    let (max_key, rule_key) =
        (key("max_score", "scoring.score"), key("score_aggregation", "scoring.aggregation"));
    let max = if yaml.text(max_key).is_some_and(|text| text == "unbounded") {
        None
    } else {
        yaml.number(max_key)?.or(usual_max)
    };
    let aggregate = match yaml.text(rule_key).as_deref().unwrap_or(usual_rule) {
        "sum" => Aggregate::Sum,
        "min" => Aggregate::Min,
        "pass-fail" => Aggregate::AllOrNothing(max.unwrap_or(0.0)),
        other => {
            return Err(yaml.invalid(rule_key, format!("`{other}` is not pass-fail, sum or min")));
        }
    };
    let group = if folders(folder).any(|child| child.has_group_file) {
        let members =
            folders(folder).map(|child| current(child, "pass-fail", None).map(Member::Group));
        Group::new(&folder.name, aggregate, members.collect::<Result<_>>()?)
    } else {
        Group::worth(&folder.name, max.unwrap_or(0.0), aggregate, cases(folder))
    };
    Ok(Group {
        max,
        capped: max.is_some(),
        requires: yaml.words(key("require_pass", "scoring.require_pass")),
        ..group
    })
}
