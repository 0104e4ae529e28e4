//! Groups of cases and the points they earn.

use std::collections::HashMap;

use super::credit::Credit;
use super::outcome::{CaseOutcome, CaseSkip};
use super::verdict::Verdict;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aggregate {
    /// These points if every member is accepted, else none.
    AllOrNothing(f64),
    /// These points times the lowest share of its worth that any member earned.
    LowestShare(f64),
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
    pub leniency: Leniency,
    /// It adds nothing to the group above.
    pub unscored: bool,
    /// The problem's grader, given these arguments, decides its verdict and its points.
    pub grader_args: Option<Vec<String>>,
}

/// When the groups above see a group as accepted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leniency {
    /// When every member is.
    Strict,
    WhenAnyIsAccepted,
    Always,
}

#[derive(Clone, Debug)]
pub struct Score {
    /// Of the outermost group, by the groups' own rules.
    pub verdict: Verdict,
    pub points: f64,
    pub max: Option<f64>,
    /// The named groups that hold cases.
    pub groups: Vec<GroupScore>,
}

#[derive(Clone, Debug)]
pub struct GroupScore {
    pub name: String,
    pub verdict: Verdict,
    pub points: f64,
    pub max: Option<f64>,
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
            leniency: Leniency::Strict,
            unscored: false,
            grader_args: None,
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

    /// The cases of the group called `name`, which is this one or lies in it.
    pub fn cases_of(&self, name: &str) -> Vec<&str> {
        let mut cases = Vec::new();
        if let Some(group) = self.find(name) {
            group.visit(&[], &mut |case, _, _| cases.push(case));
        }
        cases
    }

    fn find(&self, name: &str) -> Option<&Self> {
        if self.name == name {
            Some(self)
        } else {
            self.subgroups().find_map(|group| group.find(name))
        }
    }

    /// Visits each case with its worth, and the groups that it needs on this path through the tree.
    fn visit<'a>(
        &'a self,
        inherited: &[&'a str],
        visitor: &mut impl FnMut(&'a str, f64, &[&'a str]),
    ) {
        let needs: Vec<&str> =
            inherited.iter().copied().chain(self.requires.iter().map(String::as_str)).collect();
        for member in &self.members {
            match member {
                Member::Case { name, worth } => visitor(name, *worth, &needs),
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
    places: HashMap<&'a str, Place<'a>>,
}

/// Where a case stands among the groups.
#[derive(Debug, Default)]
struct Place<'a> {
    /// One list of required groups for each group that holds the case.
    needs: Vec<Vec<&'a str>>,
    /// The most that any of them gives for it.
    worth: f64,
}

/// A group's or case's standing, as the group above sees it.
struct Standing {
    verdict: Verdict,
    points: f64,
    /// The part of its worth that it earned.
    share: f64,
}

/// Given its arguments and the verdict and points of each member, it returns those of a group.
pub type Grader<'a> = &'a mut dyn FnMut(&[String], &[(Verdict, f64)]) -> (Verdict, f64);

type Outcomes<'a> = HashMap<&'a str, &'a CaseOutcome>;

impl<'a> Scoring<'a> {
    pub fn new(root: &'a Group) -> Self {
        let mut places: HashMap<_, Place<'_>> = HashMap::new();
        root.visit(&[], &mut |case, worth, groups| {
            let place = places.entry(case).or_default();
            place.needs.push(groups.to_vec());
            place.worth = place.worth.max(worth);
        });
        Self { root, places }
    }

    /// The alternatives that let `case` run: it does when every group of one of them is accepted.
    pub fn needs(&self, case: &str) -> &[Vec<&'a str>] {
        self.places.get(case).map_or(&[], |place| &place.needs)
    }

    /// The points for full credit on `case`, if it is in a group that gives any.
    pub fn worth(&self, case: &str) -> Option<f64> {
        self.places.get(case).map(|place| place.worth).filter(|worth| *worth > 0.0)
    }

    pub fn cases_of(&self, group: &str) -> Vec<&'a str> {
        self.root.cases_of(group)
    }

    /// With no `grader`, a group that calls for one follows its usual rule.
    pub fn score(&self, outcomes: &Outcomes<'_>, mut grader: Option<Grader<'_>>) -> Score {
        let mut groups = Vec::new();
        let Standing { verdict, points, .. } =
            self.standing(self.root, outcomes, &mut grader, &mut groups);
        Score { verdict, points, max: self.root.max, groups }
    }

    fn has_passed(&self, group: &str, outcomes: &Outcomes<'_>) -> bool {
        self.cases_of(group)
            .iter()
            .all(|case| outcomes.get(case).is_some_and(|outcome| lets_through(outcome)))
    }

    fn standing(
        &self,
        group: &Group,
        outcomes: &Outcomes<'_>,
        grader: &mut Option<Grader<'_>>,
        named: &mut Vec<GroupScore>,
    ) -> Standing {
        let mut members = Vec::new();
        let mut has_stopped = false;
        for member in &group.members {
            let standing = match member {
                Member::Case { name, worth } => {
                    case_standing(group, outcomes.get(name.as_str()), *worth)
                }
                Member::Group(child) => self.standing(child, outcomes, grader, named),
            };
            let is_unscored = matches!(member, Member::Group(child) if child.unscored);
            if !is_unscored && !has_stopped {
                has_stopped = group.stops_at_rejection && standing.verdict.is_failure();
                members.push(standing);
            }
        }
        let mut verdict = Verdict::overall(members.iter().map(|member| member.verdict));
        let mut points = aggregate(group.aggregate, &members);
        let judged = members.iter().filter(|member| member.verdict != Verdict::Skipped);
        if let (Some(args), Some(grader)) = (&group.grader_args, grader)
            && verdict != Verdict::Skipped
        {
            (verdict, points) = grader(
                args,
                &judged.map(|member| (member.verdict, member.points)).collect::<Vec<_>>(),
            );
        }
        if !group.requires.iter().all(|name| self.has_passed(name, outcomes)) {
            verdict = Verdict::Skipped;
            points = 0.0;
        }
        // Shares such as 100/3 must add up to exactly 100.
        let points = (points * 1e9).round() / 1e9 + 0.0;
        let holds_cases = group.subgroups().count() < group.members.len();
        if holds_cases && !group.name.is_empty() {
            named.push(GroupScore { name: group.name.clone(), verdict, points, max: group.max });
        }
        let is_forgiven = match group.leniency {
            Leniency::Strict => false,
            Leniency::WhenAnyIsAccepted => {
                members.iter().any(|member| member.verdict == Verdict::Ac)
            }
            Leniency::Always => true,
        };
        if is_forgiven {
            verdict = Verdict::Ac;
        }
        Standing { verdict, points, share: f64::from(verdict == Verdict::Ac) }
    }
}

/// Whether a case with this outcome lets the groups run that require its own.
pub fn lets_through(outcome: &CaseOutcome) -> bool {
    outcome.verdict == Verdict::Ac || outcome.skip() == Some(&CaseSkip::PrivateInputAbsent)
}

fn aggregate(rule: Aggregate, members: &[Standing]) -> f64 {
    let points = members.iter().map(|member| member.points);
    match rule {
        Aggregate::AllOrNothing(all)
            if members.iter().all(|member| member.verdict == Verdict::Ac) =>
        {
            all
        }
        Aggregate::AllOrNothing(_) => 0.0,
        Aggregate::LowestShare(all) => {
            all * members.iter().map(|member| member.share).fold(1.0, f64::min)
        }
        Aggregate::Sum => points.sum(),
        Aggregate::Mean => points.sum::<f64>() / members.len().max(1) as f64,
        Aggregate::Min => points.reduce(f64::min).unwrap_or(0.0),
        Aggregate::Max => points.reduce(f64::max).unwrap_or(0.0),
    }
}

fn case_standing(group: &Group, outcome: Option<&&CaseOutcome>, worth: f64) -> Standing {
    let verdict = outcome.map_or(Verdict::Skipped, |outcome| outcome.verdict);
    let credit = outcome.and_then(|outcome| outcome.credit);
    let points = match credit {
        Some(Credit::Fraction(share)) => share * worth,
        Some(Credit::Points(points)) if group.capped => points.min(worth),
        Some(Credit::Points(points)) => points,
        None if verdict == Verdict::Ac => worth,
        None => group.reject_score,
    };
    let share = match credit {
        _ if verdict == Verdict::Ac => 1.0,
        Some(Credit::Fraction(share)) => share,
        Some(Credit::Points(points)) if worth > 0.0 => points / worth,
        _ => 0.0,
    };
    Standing { verdict, points, share }
}
