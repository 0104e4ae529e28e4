//! Scores in the legacy format, where each folder's `testdata.yaml` tells the default grader what to do.

use judge_core::model::{Aggregate, Group, Leniency, Member};
use serde_json::{Value, json};

use super::groups::{Subtask, Worth};

/// Every key is written, since a folder would otherwise inherit it.
fn folder(stops_at_rejection: bool, flags: &str, each: f64, most: Option<f64>) -> Value {
    json!({
        "on_reject": if stops_at_rejection { "break" } else { "continue" },
        "grader_flags": flags,
        "accept_score": each,
        "range": most.map_or("-inf +inf".into(), |most| format!("0 {most}")),
    })
}

pub fn top(total: f64) -> Value {
    folder(false, "ignore_sample", 0.0, Some(total))
}

pub fn secret(total: f64) -> Value {
    folder(false, "sum first_error accept_if_any_accepted", 0.0, Some(total))
}

pub fn worthless() -> Value {
    folder(false, "min first_error", 0.0, Some(0.0))
}

pub fn of_subtask(subtask: &Subtask<'_>) -> Value {
    let (Worth::Divisible(each) | Worth::Whole(each)) = subtask.worth();
    match subtask.rule {
        "sum" => {
            folder(false, "sum first_error accept_if_any_accepted", each, Some(subtask.points))
        }
        _ => folder(true, "min first_error", each, Some(subtask.points)),
    }
}

/// For a group that was read from such a folder.
pub fn of_own(group: &Group) -> Value {
    let mut flags = vec![match group.aggregate {
        Aggregate::Mean => "avg",
        Aggregate::Min => "min",
        Aggregate::Max => "max",
        _ => "sum",
    }];
    flags.extend(match group.leniency {
        Leniency::Strict => None,
        Leniency::WhenAnyIsAccepted => Some("accept_if_any_accepted"),
        Leniency::Always => Some("always_accept"),
    });
    let mut each = 1.0;
    for member in &group.members {
        match member {
            Member::Case { worth, .. } => each = *worth,
            Member::Group(inner) => flags.extend(inner.unscored.then_some("ignore_sample")),
        }
    }
    let flags = group.grader_args.as_ref().map_or(flags.join(" "), |args| args.join(" "));
    let mut settings = folder(group.stops_at_rejection, &flags, each, group.max);
    settings["reject_score"] = group.reject_score.into();
    settings["grading"] = if group.grader_args.is_some() { "custom" } else { "default" }.into();
    settings
}
