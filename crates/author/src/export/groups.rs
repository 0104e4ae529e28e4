//! A problem's scored groups, as a package can have them: side by side.

use judge_core::model::{Aggregate, Group, Leniency, Member};
use judge_packages::Problem;

use super::draft::Draft;

pub struct Subtask<'a> {
    pub name: &'a str,
    pub points: f64,
    /// Its `score_aggregation`.
    pub rule: &'static str,
    pub cases: Vec<&'a str>,
    pub requires: &'a [String],
}

/// A case's points.
#[derive(Clone, Copy)]
pub enum Worth {
    /// A part of them can be earned.
    Divisible(f64),
    Whole(f64),
}

impl Subtask<'_> {
    pub fn worth(&self) -> Worth {
        match self.rule {
            "sum" => Worth::Divisible(self.points / self.cases.len() as f64),
            "min" => Worth::Divisible(self.points),
            _ => Worth::Whole(self.points),
        }
    }
}

pub fn allow_partial_credit(problem: &Problem) -> bool {
    fn allows(group: &Group) -> bool {
        group.members.iter().any(|member| match member {
            Member::Case { .. } => {
                !matches!(group.aggregate, Aggregate::AllOrNothing(_)) && !group.unscored
            }
            Member::Group(inner) => allows(inner),
        })
    }
    problem.groups.as_ref().is_some_and(allows)
}

/// None if the problem is not scored.
pub fn of<'a>(draft: &mut Draft<'a>) -> Vec<Subtask<'a>> {
    let mut subtasks = Vec::new();
    if let Some(root) = &draft.problem.groups {
        collect(root, &mut subtasks, draft);
    }
    for (place, subtask) in subtasks.iter().enumerate() {
        let is_fit = |name: &&String| {
            *name == "sample"
                || subtasks[..place]
                    .iter()
                    .any(|other| other.name == *name && other.rule == "pass-fail")
        };
        if let Some(name) = subtask.requires.iter().find(|name| !is_fit(name)) {
            draft.refuse(format!("the group {} requiring {name}, which must come before it and have `scoring = \"all\"`", subtask.name));
        }
    }
    subtasks
}

fn collect<'a>(group: &'a Group, subtasks: &mut Vec<Subtask<'a>>, draft: &mut Draft<'_>) {
    let mut cases = Vec::new();
    let mut inner = Vec::new();
    for member in &group.members {
        match member {
            Member::Case { name, .. } => cases.push(name.as_str()),
            Member::Group(group) => inner.push(group),
        }
    }
    let rule = match group.aggregate {
        _ if group.unscored => return,
        Aggregate::Sum
            if cases.is_empty() && group.requires.is_empty() && group.grader_args.is_none() =>
        {
            return inner.into_iter().for_each(|group| collect(group, subtasks, draft));
        }
        Aggregate::AllOrNothing(_) => Some("pass-fail"),
        Aggregate::Sum => Some("sum"),
        Aggregate::Min | Aggregate::LowestShare(_) => Some("min"),
        _ => None,
    };
    let is_plain = inner.is_empty()
        && group.grader_args.is_none()
        && group.capped
        && group.leniency == Leniency::Strict;
    match (rule.filter(|_| is_plain), group.max) {
        (Some(rule), Some(points)) if points.fract() == 0.0 || draft.has_legacy_data() => {
            subtasks.push(Subtask {
                name: &group.name,
                points,
                rule,
                cases,
                requires: &group.requires,
            });
        }
        (Some(_), Some(points)) => draft.refuse(format!(
            "the {points} points of the group {}, which are no whole number",
            group.name
        )),
        _ => draft.refuse(format!("the way in which the group {} is scored", group.name)),
    }
}
