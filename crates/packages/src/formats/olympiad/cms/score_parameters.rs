//! `score_type_parameters`, which gives the subtasks of a task that has no list of its cases.

use regex_lite::Regex;
use serde_json::Value;

use crate::formats::olympiad::subtasks::Subtask;

/// `parameters` is the points of each of the `count` cases, or a list of `[points, cases]`. There `cases` is how
/// many of the next ones, or a regular expression for numbers such as `007`. `None` if it is anything else.
pub fn subtasks(parameters: &Value, count: usize) -> Option<Vec<Subtask>> {
    let subtask = |place: usize, points: f64, cases: Vec<usize>| {
        (points >= 0.0).then(|| Subtask {
            name: format!("subtask-{}", place + 1),
            points,
            cases: cases.iter().map(ToString::to_string).collect(),
        })
    };
    if let Some(each) = parameters.as_f64() {
        return Some(vec![subtask(0, each * count as f64, (0..count).collect())?]);
    }
    let mut subtasks = Vec::new();
    let mut numbers = 0..count;
    for (place, entry) in
        parameters.as_array().filter(|entries| !entries.is_empty())?.iter().enumerate()
    {
        let cases = match &entry[1] {
            Value::String(pattern) => {
                let pattern = Regex::new(&format!("^(?:{pattern})")).ok()?;
                (0..count).filter(|number| pattern.is_match(&format!("{number:03}"))).collect()
            }
            how_many => (0..how_many.as_u64()?).map(|_| numbers.next()).collect::<Option<_>>()?,
        };
        subtasks.push(subtask(place, entry[0].as_f64()?, cases)?);
    }
    Some(subtasks)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn of_three_cases(parameters: Value) -> Option<Vec<String>> {
        let shown = |subtask: &Subtask| format!("{}: {}", subtask.points, subtask.cases.join(" "));
        Some(subtasks(&parameters, 3)?.iter().map(shown).collect())
    }

    #[test]
    fn cases_are_counted_or_matched() {
        assert_eq!(of_three_cases(json!(5)).unwrap(), ["15: 0 1 2"]);
        assert_eq!(of_three_cases(json!([[30, 1], [70, 2]])).unwrap(), ["30: 0", "70: 1 2"]);
        assert_eq!(
            of_three_cases(json!([[30, "00[02]"], [70, ".*"]])).unwrap(),
            ["30: 0 2", "70: 0 1 2"]
        );
        assert_eq!(of_three_cases(json!([[30, 4]])), None);
    }
}
