//! A testset's groups and points.

use judge_core::model::{Aggregate, Group, Member, reject_cycles};
use roxmltree::Node;

use super::xml::{all, points};
use crate::problem::case::Case;

pub fn groups(testset: Node<'_, '_>, cases: &[Case]) -> Result<Option<Group>, String> {
    let tests = all(testset, "tests/test");
    let declared = all(testset, "groups/group");
    if !tests.iter().chain(&declared).any(|node| points(*node).is_some_and(|points| points > 0.0)) {
        return Ok(None);
    }
    let mut members: Vec<(&str, Vec<(String, f64)>)> =
        declared.iter().filter_map(|group| Some((group.attribute("name")?, Vec::new()))).collect();
    for (test, case) in tests.iter().zip(cases) {
        let group = test.attribute("group").unwrap_or("tests");
        let member = (case.name.clone(), points(*test).unwrap_or(0.0));
        match members.iter_mut().find(|(name, _)| *name == group) {
            Some((_, list)) => list.push(member),
            None => members.push((group, vec![member])),
        }
    }
    let group = |(name, list): (&str, Vec<(String, f64)>)| {
        let node = declared.iter().find(|group| group.attribute("name") == Some(name)).copied();
        let is_whole =
            node.is_some_and(|node| node.attribute("points-policy") == Some("complete-group"));
        let max = node
            .and_then(points)
            .filter(|points| is_whole && *points > 0.0)
            .unwrap_or_else(|| list.iter().map(|(_, worth)| worth).sum());
        let required = node.into_iter().flat_map(|node| all(node, "dependencies/dependency"));
        let cases = list.into_iter().map(|(name, worth)| Member::Case { name, worth }).collect();
        Group {
            max: Some(max),
            requires: required
                .filter_map(|dependency| dependency.attribute("group"))
                .map(String::from)
                .collect(),
            capped: false,
            ..Group::new(
                name,
                if is_whole { Aggregate::LowestShare(max) } else { Aggregate::Sum },
                cases,
            )
        }
    };
    let total = Group::total(members.into_iter().map(group).collect());
    reject_cycles(&total).map(|()| Some(total))
}
