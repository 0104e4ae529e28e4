//! What a solution is expected to get on each subtask.

use judge_core::model::{Expectation, GroupGoal, Pattern, Rule, Scope, ScoreGoal, Verdicts};

use super::subtasks::Subtask;

/// A score that is this far from an end of its range is not that end.
const HAIR: f64 = 1e-4;

#[derive(Clone, Copy, PartialEq)]
pub enum Due {
    Accepted,
    /// Some of the points, and not all.
    Partial,
    /// Some case gets one of these.
    Fails(Verdicts),
    /// The same, and it earns nothing.
    Zero(Verdicts),
}

impl Due {
    fn text(self) -> String {
        match self {
            Self::Accepted => "AC".into(),
            Self::Partial => "a partial score".into(),
            Self::Fails(Verdicts::REJECTIONS) | Self::Zero(Verdicts::REJECTIONS) => {
                "a failure".into()
            }
            Self::Fails(verdicts) | Self::Zero(verdicts) => verdicts.to_string(),
        }
    }

    fn rule(self, scope: Scope) -> Rule {
        let none = Verdicts::default();
        let rule = match self {
            Self::Accepted => Rule::new(none, none),
            Self::Partial => Rule::new(Verdicts::REJECTIONS, Verdicts::ALL),
            Self::Fails(verdicts) | Self::Zero(verdicts) => Rule::new(verdicts, Verdicts::ALL),
        };
        Rule { scope, ..rule }
    }

    /// The expectation that the task as a whole, which is worth `points`, gets this.
    pub fn overall(self, points: f64) -> Expectation {
        let score = (self == Self::Partial).then_some(ScoreGoal::Between(HAIR, points - HAIR));
        Expectation {
            text: self.text(),
            score,
            ..Expectation::from_rules(vec![self.rule(Scope::All)])
        }
    }
}

/// The subtasks that are not in `dues` may get anything.
pub fn by_subtask(dues: &[(&Subtask, Due)]) -> Expectation {
    let mut expectation = Expectation::from_rules(Vec::new());
    let mut clauses: Vec<(Due, Vec<&str>)> = Vec::new();
    for (subtask, due) in dues {
        let cases: Vec<_> = subtask.cases.iter().map(String::as_str).collect();
        expectation.rules.push(
            due.rule(Scope::Within(Pattern::of_names(format!("subtask {}", subtask.name), &cases))),
        );
        let range = match due {
            Due::Partial if subtask.points > 0.0 => Some((HAIR, subtask.points - HAIR)),
            Due::Zero(_) => Some((0.0, 0.0)),
            _ => None,
        };
        let pattern = Pattern::of_names(subtask.name.clone(), &[]);
        expectation.group_scores.extend(range.map(|(low, high)| GroupGoal { pattern, low, high }));
        match clauses.iter_mut().find(|(other, _)| other == due) {
            Some((_, names)) => names.push(&subtask.name),
            None => clauses.push((*due, vec![&subtask.name])),
        }
    }
    let clauses: Vec<_> = clauses
        .iter()
        .map(|(due, names)| format!("{} in {}", due.text(), names.join(", ")))
        .collect();
    Expectation { text: clauses.join("; "), ..expectation }
}
