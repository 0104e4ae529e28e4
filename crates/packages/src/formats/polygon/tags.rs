//! What a solution's tags expect of it.

use judge_core::model::Verdict::{Ac, Mle, Re, Tle, Wa};
use judge_core::model::{Expectation, Pattern, Rule, Scope, Unusable, Verdicts};
use roxmltree::Node;

use super::xml::all;
use crate::problem::case::Case;

fn verdicts(tag: &str) -> Result<Verdicts, Unusable> {
    Ok(match tag {
        "main" | "accepted" => Verdicts::default(),
        "wrong-answer" | "presentation-error" => Verdicts::of(&[Wa]),
        "time-limit-exceeded" => Verdicts::of(&[Tle]),
        "memory-limit-exceeded" => Verdicts::of(&[Mle]),
        "runtime-error" => Verdicts::of(&[Re]),
        "time-limit-exceeded-or-accepted" => Verdicts::of(&[Tle, Ac]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Verdicts::of(&[Tle, Mle]),
        "rejected" => Verdicts::REJECTIONS,
        "do-not-run" | "failed" => return Err(Unusable::Excluded(tag.into())),
        _ => return Err(Unusable::UnknownTag(tag.into())),
    })
}

/// A tag for a group replaces the solution's own tag on that group's cases.
pub fn expectation(
    solution: Node<'_, '_>,
    testset: Node<'_, '_>,
    cases: &[Case],
) -> Result<Expectation, Unusable> {
    let own = verdicts(solution.attribute("tag").unwrap_or_default())?;
    let mut expectation = Expectation::of(own, Verdicts::default());
    let tests = all(testset, "tests/test");
    let mut tagged = Vec::new();
    for extra in all(solution, "extra-tags/extra-tag") {
        let Some(group) = extra.attribute("group") else { continue };
        let members =
            tests.iter().zip(cases).filter(|(test, _)| test.attribute("group") == Some(group));
        let names: Vec<_> = members.map(|(_, case)| case.name.as_str()).collect();
        if names.is_empty() {
            continue;
        }
        let pattern = Pattern::of_names(format!("group {group}"), &names);
        tagged.push(pattern.clone());
        match verdicts(extra.attribute("tag").unwrap_or_default()) {
            Ok(listed) => {
                let shown = Expectation::of(listed, Verdicts::default()).text;
                expectation.text += &format!("; {shown} in {}", pattern.text);
                expectation
                    .rules
                    .push(Rule { scope: Scope::Within(pattern), ..Rule::new(listed, listed) });
            }
            Err(Unusable::Excluded(_)) => {}
            Err(unknown) => return Err(unknown),
        }
    }
    if !tagged.is_empty() {
        expectation.rules[0] =
            Rule { scope: Scope::Outside(tagged), ..Rule::new(Verdicts::default(), own) };
        expectation.rules.push(Rule::new(own, Verdicts::ALL));
    }
    Ok(expectation)
}
