//! Groups of cases and the points they earn.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{CaseResult, GroupResult, Verdict};

/// What a checker awarded a case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Credit {
    /// This share of what the case is worth.
    Fraction(f64),
    Points(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aggregate {
    /// These points if every member is accepted, else none.
    AllOrNothing(f64),
    Sum,
    Mean,
    Min,
    Max,
}

#[derive(Clone, Debug)]
pub enum Member {
    Case { name: String, worth: f64 },
    Group(Group),
}

#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub aggregate: Aggregate,
    /// The most it can earn, when that is known.
    pub max: Option<f64>,
    /// Groups that must be accepted for this one to be run.
    pub requires: Vec<String>,
    /// What a rejected case earns.
    pub reject_score: f64,
    /// A checker's points count only up to the case's worth.
    pub capped: bool,
    /// Members after the first rejected one do not count.
    pub stops_at_rejection: bool,
    /// The groups above see it as accepted when any member is.
    pub forgiving: bool,
    /// It adds nothing to the group above.
    pub unscored: bool,
}

impl Group {
    pub fn new(name: impl Into<String>, aggregate: Aggregate, members: Vec<Member>) -> Self {
        Self {
            name: name.into(),
            members,
            aggregate,
            max: None,
            requires: Vec::new(),
            reject_score: 0.0,
            capped: true,
            stops_at_rejection: false,
            forgiving: false,
            unscored: false,
        }
    }

    /// A group worth `points`: a sum divides them among its cases, the others put all at stake on each.
    pub fn worth(
        name: impl Into<String>,
        points: f64,
        aggregate: Aggregate,
        cases: Vec<String>,
    ) -> Self {
        let worth = if aggregate == Aggregate::Sum { points / cases.len() as f64 } else { points };
        let members = cases.into_iter().map(|name| Member::Case { name, worth }).collect();
        Self { max: Some(points), ..Self::new(name, aggregate, members) }
    }

    /// The sum of `groups`.
    pub fn total(groups: Vec<Self>) -> Self {
        let max = groups.iter().filter(|group| !group.unscored).map(|group| group.max).sum();
        Self {
            max,
            ..Self::new("", Aggregate::Sum, groups.into_iter().map(Member::Group).collect())
        }
    }

    fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case { .. } => None,
        })
    }

    fn find(&self, name: &str) -> Option<&Self> {
        if self.name == name {
            Some(self)
        } else {
            self.subgroups().find_map(|group| group.find(name))
        }
    }

    /// Visits each case with the groups that it needs on this path through the tree.
    fn visit<'a>(&'a self, inherited: &[&'a str], visitor: &mut impl FnMut(&'a str, &[&'a str])) {
        let needs: Vec<&str> =
            inherited.iter().copied().chain(self.requires.iter().map(String::as_str)).collect();
        for member in &self.members {
            match member {
                Member::Case { name, .. } => visitor(name, &needs),
                Member::Group(group) => group.visit(&needs, visitor),
            }
        }
    }
}

/// Checks that every requirement names a group, and that none leads back to itself.
pub fn reject_cycles(root: &Group) -> Result<(), String> {
    fn descend<'a>(
        root: &'a Group,
        group: &'a Group,
        path: &mut Vec<&'a str>,
        sound: &mut Vec<&'a str>,
    ) -> Result<(), String> {
        if sound.contains(&group.name.as_str()) {
            return Ok(());
        }
        if path.contains(&group.name.as_str()) {
            return Err(format!(
                "group `{}` requires itself, directly or through others",
                group.name
            ));
        }
        path.push(&group.name);
        for name in &group.requires {
            let unknown =
                || format!("group `{}` requires `{name}`, which is not a group", group.name);
            descend(root, root.find(name).ok_or_else(unknown)?, path, sound)?;
        }
        group.subgroups().try_for_each(|child| descend(root, child, path, sound))?;
        sound.extend(path.pop());
        Ok(())
    }
    descend(root, root, &mut Vec::new(), &mut Vec::new())
}

/// A problem's groups, indexed for scheduling and scoring.
#[derive(Debug)]
pub struct Scoring<'a> {
    root: &'a Group,
    /// For each case, one list of required groups for each group that holds it.
    needs: HashMap<&'a str, Vec<Vec<&'a str>>>,
}

/// A group's or case's standing, as the group above sees it.
struct Standing {
    verdict: Verdict,
    points: f64,
}

impl<'a> Scoring<'a> {
    pub fn new(root: &'a Group) -> Self {
        let mut needs: HashMap<_, Vec<_>> = HashMap::new();
        root.visit(&[], &mut |case, groups| needs.entry(case).or_default().push(groups.to_vec()));
        Self { root, needs }
    }

    /// The alternatives that let `case` run: it does when every group of one of them is accepted.
    pub fn needs(&self, case: &str) -> &[Vec<&'a str>] {
        self.needs.get(case).map_or(&[], Vec::as_slice)
    }

    pub fn cases_of(&self, group: &str) -> Vec<&'a str> {
        let mut cases = Vec::new();
        if let Some(group) = self.root.find(group) {
            group.visit(&[], &mut |case, _| cases.push(case));
        }
        cases
    }

    /// The total, and each named group's result.
    pub fn score(&self, cases: &[CaseResult]) -> (f64, Vec<GroupResult>) {
        let cases = cases.iter().map(|case| (case.name.as_str(), case)).collect();
        let mut groups = Vec::new();
        (self.standing(self.root, &cases, &mut groups).points, groups)
    }

    fn passed(&self, name: &str, cases: &HashMap<&str, &CaseResult>) -> bool {
        let accepted =
            |case: &&str| cases.get(case).is_some_and(|case| case.verdict == Verdict::Ac);
        self.cases_of(name).iter().all(accepted)
    }

    fn standing(
        &self,
        group: &Group,
        cases: &HashMap<&str, &CaseResult>,
        shown: &mut Vec<GroupResult>,
    ) -> Standing {
        let mut members = Vec::new();
        let mut stopped = false;
        for member in &group.members {
            let (standing, counts) = match member {
                Member::Case { name, worth } => {
                    (case_standing(group, cases.get(name.as_str()), *worth), true)
                }
                Member::Group(child) => (self.standing(child, cases, shown), !child.unscored),
            };
            if counts && !stopped {
                stopped = group.stops_at_rejection && standing.verdict.is_failure();
                members.push(standing);
            }
        }
        let accepted = |member: &Standing| member.verdict == Verdict::Ac;
        let points = members.iter().map(|member| member.points);
        let mut verdict = Verdict::overall(members.iter().map(|member| member.verdict));
        let mut points = match group.aggregate {
            Aggregate::AllOrNothing(all) if members.iter().all(accepted) => all,
            Aggregate::AllOrNothing(_) => 0.0,
            Aggregate::Sum => points.sum(),
            Aggregate::Mean => points.sum::<f64>() / members.len().max(1) as f64,
            Aggregate::Min => points.reduce(f64::min).unwrap_or(0.0),
            Aggregate::Max => points.reduce(f64::max).unwrap_or(0.0),
        };
        if !group.requires.iter().all(|name| self.passed(name, cases)) {
            (verdict, points) = (Verdict::Skipped, 0.0);
        }
        // Shares such as 100/3 must add up to exactly 100.
        let points = (points * 1e9).round() / 1e9 + 0.0;
        let holds_cases = group.subgroups().count() < group.members.len();
        if holds_cases && !group.name.is_empty() {
            shown.push(GroupResult {
                name: group.name.clone(),
                verdict,
                score: points,
                max_score: group.max,
            });
        }
        if group.forgiving && members.iter().any(accepted) {
            verdict = Verdict::Ac;
        }
        Standing { verdict, points }
    }
}

fn case_standing(group: &Group, case: Option<&&CaseResult>, worth: f64) -> Standing {
    let (verdict, credit) =
        case.map_or((Verdict::Skipped, None), |case| (case.verdict, case.credit));
    let points = match credit {
        Some(Credit::Fraction(share)) => share * worth,
        Some(Credit::Points(points)) if group.capped => points.min(worth),
        Some(Credit::Points(points)) => points,
        None if verdict == Verdict::Ac => worth,
        None => group.reject_score,
    };
    Standing { verdict, points }
}
