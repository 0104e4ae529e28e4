//! The groups of a scoring problem, in the old and the new scheme.

use std::collections::HashSet;

use judge_core::error::{Error, Result};
use judge_core::files::relative;
use judge_core::model::{
    Aggregate, Group, Leniency, Member, ToolName, ToolRole, Unsupported, reject_cycles,
};

use super::data::{Child, Folder};
use super::package::{Package, listed};
use super::programs;
use super::settings::GroupYaml;
use crate::formats::yaml::{self, Number};
use crate::problem::invocation::Invocation;
use crate::problem::rules::Task;
use crate::problem::specification::Problem;

pub fn load(package: &Package<'_>, data: &Folder, problem: &mut Problem) -> Result<()> {
    // Draft packages come in either scheme.
    let root = if package.is_legacy() || has_legacy_scoring(data) {
        let mut root = legacy(data);
        if calls_for_grader(data) {
            load_grader(package, problem);
        }
        if package.yaml.minimises() {
            root.max = None;
        }
        root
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
        let total = Group::total(groups);
        let unbounded: HashSet<_> = unbounded_cases(&total).into_iter().collect();
        for case in problem.cases.iter_mut().filter(|case| unbounded.contains(case.name.as_str())) {
            case.extras_mut().needs_score = true;
        }
        total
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

fn calls_for_grader(folder: &Folder) -> bool {
    folder.settings[0].grading.as_ref().is_some_and(|grading| grading.has("custom"))
        || folders(folder).any(calls_for_grader)
}

fn load_grader(package: &Package<'_>, problem: &mut Problem) {
    let folder = package.dir.join("graders");
    let path = listed(&folder).into_iter().next().unwrap_or(folder.join("*"));
    match programs::jury(package, &path) {
        Ok(source) => problem.rules.grader = Some(Invocation::of(source)),
        Err(why) => {
            let grader = ToolName { role: ToolRole::Grader, name: relative(&path, package.dir) };
            problem.rules.task = Task::Unsupported(Unsupported::Tool(grader, why));
        }
    }
}

fn has_legacy_scoring(folder: &Folder) -> bool {
    folder.settings.iter().any(GroupYaml::has_legacy_scoring)
        || folders(folder).any(has_legacy_scoring)
}

/// The cases that have no maximum to earn, so that only a validator can score them.
fn unbounded_cases(group: &Group) -> Vec<&str> {
    let is_unbounded = group.max.is_none()
        && !group.unscored
        && matches!(group.aggregate, Aggregate::Sum | Aggregate::Min);
    let mut cases = Vec::new();
    for member in &group.members {
        match member {
            Member::Case { name, .. } if is_unbounded => cases.push(name.as_str()),
            Member::Case { .. } => {}
            Member::Group(inner) => cases.extend(unbounded_cases(inner)),
        }
    }
    cases
}

/// The value of a key in the nearest folder that sets it.
fn inherited<T: Clone>(folder: &Folder, key: impl Fn(&GroupYaml) -> &Option<T>) -> Option<T> {
    folder.settings.iter().find_map(|yaml| key(yaml).clone())
}

/// Every folder is a group.
fn legacy(folder: &Folder) -> Group {
    let is_custom =
        inherited(folder, |yaml| &yaml.grading).is_some_and(|grading| grading.has("custom"));
    let flags = inherited(folder, |yaml| &yaml.grader_flags).unwrap_or_default();
    let aggregates = [
        ("sum", Aggregate::Sum),
        ("avg", Aggregate::Mean),
        ("min", Aggregate::Min),
        ("max", Aggregate::Max),
    ];
    let aggregate = flags
        .0
        .iter()
        .rev()
        .find_map(|flag| aggregates.iter().find(|(name, _)| name == flag))
        .map_or(Aggregate::Sum, |found| found.1);
    let worth = inherited(folder, |yaml| &yaml.accept_score).map_or(1.0, |score| score.0);
    let mut members = Vec::new();
    for child in &folder.children {
        members.push(match child {
            Child::Case(name) => Member::Case { name: name.clone(), worth },
            Child::Folder(child) => Member::Group(Group {
                unscored: child.name == "sample" && flags.has("ignore_sample"),
                ..legacy(child)
            }),
        });
    }
    Group {
        grader_args: is_custom.then(|| flags.0.clone()),
        max: inherited(folder, |yaml| &yaml.range)
            .unwrap_or_default()
            .0
            .get(1)
            .and_then(|top| top.parse().ok())
            .filter(|top: &f64| top.is_finite()),
        reject_score: inherited(folder, |yaml| &yaml.reject_score).map_or(0.0, |score| score.0),
        capped: false,
        stops_at_rejection: !inherited(folder, |yaml| &yaml.on_reject)
            .is_some_and(|rule| rule.has("continue")),
        leniency: if flags.has("always_accept") {
            Leniency::Always
        } else if flags.has("accept_if_any_accepted") {
            Leniency::WhenAnyIsAccepted
        } else {
            Leniency::Strict
        },
        ..Group::new(&folder.name, aggregate, members)
    }
}

/// `secret`, and the folders in it that have a group file.
fn current(folder: &Folder, usual_rule: &str, usual_max: Option<f64>) -> Result<Group> {
    let yaml = &folder.settings[0];
    let invalid =
        |key, why| yaml::invalid(&folder.group_file.clone().unwrap_or_default(), key, why);
    let max = match yaml.max_score.clone().or(yaml.scoring.score.clone()) {
        None => usual_max,
        Some(text) if text.0 == "unbounded" => None,
        Some(text) => Some(Number::try_from(text).map_err(|why| invalid("max_score", why))?.0),
    };
    let rule = yaml.score_aggregation.as_ref().or(yaml.scoring.aggregation.as_ref());
    let aggregate = match rule.map_or(usual_rule, |rule| &rule.0) {
        "sum" => Aggregate::Sum,
        "min" => Aggregate::Min,
        "pass-fail" => Aggregate::AllOrNothing(max.unwrap_or(0.0)),
        other => {
            return Err(invalid(
                "score_aggregation",
                format!("`{other}` is not pass-fail, sum or min"),
            ));
        }
    };
    let group = if folders(folder).any(|child| child.group_file.is_some()) {
        let members =
            folders(folder).map(|child| current(child, "pass-fail", None).map(Member::Group));
        Group::new(&folder.name, aggregate, members.collect::<Result<_>>()?)
    } else {
        Group::worth(&folder.name, max.unwrap_or(0.0), aggregate, cases(folder))
    };
    Ok(Group {
        max,
        capped: max.is_some(),
        requires: yaml
            .require_pass
            .clone()
            .or(yaml.scoring.require_pass.clone())
            .unwrap_or_default()
            .0,
        ..group
    })
}
