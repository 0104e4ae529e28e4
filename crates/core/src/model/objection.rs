//! Holds a solution's outcomes against its expectation.

use super::expectation::{BadExpectation, Expectation, GroupGoal, Rule, Scope, ScoreGoal};
use super::outcome::{CaseOutcome, CaseSkip};
use super::score::Score;
use super::verdict::{Verdict, Verdicts};

const SCORE_SLACK: f64 = 1e-6;

/// All that is known of one solution on one problem.
pub struct Judged<'a> {
    pub verdict: Verdict,
    pub cases: &'a [JudgedCase<'a>],
    pub score: Option<&'a Score>,
    /// False if some cases were left out on purpose. What did not happen then proves nothing.
    pub is_whole: bool,
}

#[derive(Clone, Copy)]
pub struct JudgedCase<'a> {
    /// Its place in the problem's order.
    pub index: usize,
    pub name: &'a str,
    pub outcome: &'a CaseOutcome,
}

/// Why a solution does not get what is expected of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Objection {
    UnexpectedCase {
        index: usize,
        name: String,
        verdict: Verdict,
    },
    /// No case was run, and this is the verdict.
    Unexpected(Verdict),
    /// It should fail, and passes every case.
    PassesEverything,
    /// No case got one of these; or none that matches the pattern, if there is one.
    NeverGot(Verdicts, Option<String>),
    /// The cases that a rule is about were skipped, because they require this group.
    Untested {
        group: String,
    },
    /// The checker never said this.
    NeverSaid(String),
    GroupScore {
        group: String,
        score: f64,
        low: f64,
        high: f64,
    },
    /// It gives a score for this pattern, which matches no group.
    NoSuchGroup(String),
    /// It gives a score, and the problem has none.
    NoScores,
    Scored(f64),
    /// This case has no full answer.
    /// Only a checker could say whether its output on this case is right.
    NeedsChecker {
        index: usize,
        name: String,
    },
    Unchecked {
        index: usize,
        name: String,
    },
    /// The comment on this line cannot be read.
    Unreadable(BadExpectation),
}

impl Objection {
    /// The index of the case that it is about.
    pub fn case(&self) -> Option<usize> {
        match self {
            Self::UnexpectedCase { index, .. }
            | Self::Unchecked { index, .. }
            | Self::NeedsChecker { index, .. } => Some(*index),
            _ => None,
        }
    }
}

impl JudgedCase<'_> {
    fn unexpected(&self) -> Objection {
        Objection::UnexpectedCase {
            index: self.index,
            name: self.name.into(),
            verdict: self.outcome.verdict,
        }
    }
}

impl Judged<'_> {
    pub fn objection(&self, expectation: &Expectation) -> Option<Objection> {
        if let Some(case) = self.cases.iter().find(|case| case.outcome.verdict == Verdict::Je) {
            return Some(case.unexpected());
        }
        match self.verdict {
            Verdict::Skipped => return None,
            Verdict::Ce if expectation.verdicts().contains(Verdict::Ce) => return None,
            verdict if expectation.settled_by.contains(verdict) => return None,
            Verdict::Ce | Verdict::Je => return Some(Objection::Unexpected(self.verdict)),
            _ => {}
        }
        let is_forbidden = |case: &&JudgedCase<'_>| {
            let verdict = case.outcome.verdict;
            (verdict == Verdict::Ac || verdict.is_failure())
                && !expectation.permits(case.name, verdict)
        };
        if let Some(case) = self.cases.iter().find(is_forbidden) {
            return Some(case.unexpected());
        }
        if !self.is_whole {
            return None;
        }
        let unmet = expectation.rules.iter().find_map(|rule| self.unmet(rule));
        unmet
            .or_else(|| expectation.group_scores.iter().find_map(|goal| self.missed_group(goal)))
            .or_else(|| self.missed_score(expectation.score?))
    }

    fn unmet(&self, rule: &Rule) -> Option<Objection> {
        if rule.required.is_empty() && rule.message.is_none() {
            return None;
        }
        let in_scope = self.cases.iter().filter(|case| rule.scope.covers(case.name));
        let outcomes: Vec<_> = in_scope.map(|case| case.outcome).collect();
        if outcomes.iter().all(|outcome| outcome.verdict == Verdict::Skipped) {
            return outcomes.iter().find_map(|outcome| match outcome.skip()? {
                CaseSkip::RequiredGroup(group) => {
                    Some(Objection::Untested { group: group.clone() })
                }
                CaseSkip::PrivateInputAbsent | CaseSkip::Settled | CaseSkip::LostGroups => None,
            });
        }
        let is_required = |outcome: &&CaseOutcome| rule.required.contains(outcome.verdict);
        if !rule.required.is_empty() && !outcomes.iter().any(is_required) {
            return Some(match (self.verdict, &rule.scope) {
                (Verdict::Ac, _) => Objection::PassesEverything,
                (_, Scope::Within(pattern)) => {
                    Objection::NeverGot(rule.required, Some(pattern.text.clone()))
                }
                _ => Objection::NeverGot(rule.required, None),
            });
        }
        let wanted = rule.message.as_ref()?;
        let mut messages = outcomes.iter().filter_map(|outcome| outcome.tool_message());
        if messages.any(|message| message.contains(wanted)) {
            None
        } else {
            Some(Objection::NeverSaid(wanted.clone()))
        }
    }

    fn missed_group(&self, goal: &GroupGoal) -> Option<Objection> {
        let GroupGoal { pattern, low, high } = goal;
        let all = self.score.iter().flat_map(|score| &score.groups);
        let groups: Vec<_> = all.filter(|group| pattern.matches(&group.name)).collect();
        if groups.is_empty() {
            return Some(Objection::NoSuchGroup(pattern.text.clone()));
        }
        let group = groups.iter().find(|group| !is_between(group.points, *low, *high))?;
        Some(Objection::GroupScore {
            group: group.name.clone(),
            score: group.points,
            low: *low,
            high: *high,
        })
    }

    fn missed_score(&self, goal: ScoreGoal) -> Option<Objection> {
        let Some(score) = self.score else { return Some(Objection::NoScores) };
        let fits = match goal {
            ScoreGoal::Between(low, high) => is_between(score.points, low, high),
            ScoreGoal::Partial => {
                score.verdict == Verdict::Ac
                    && score.max.is_none_or(|best| score.points < best - SCORE_SLACK)
            }
        };
        if fits { None } else { Some(Objection::Scored(score.points)) }
    }
}

fn is_between(score: f64, low: f64, high: f64) -> bool {
    (low - SCORE_SLACK..=high + SCORE_SLACK).contains(&score)
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Ac, Re, Tle, Wa};
    use super::*;

    fn objection(source: &str, small: CaseOutcome, large: CaseOutcome) -> Option<Objection> {
        let cases = [
            JudgedCase { index: 0, name: "small/1", outcome: &small },
            JudgedCase { index: 1, name: "large/1", outcome: &large },
        ];
        let verdict = Verdict::overall([small.verdict, large.verdict].into_iter());
        let score = Score { verdict, points: 40.0, max: None, groups: Vec::new() };
        let expectation =
            Expectation::from_source(source).unwrap().unwrap_or_else(Expectation::accepted);
        Judged { verdict, cases: &cases, score: Some(&score), is_whole: true }
            .objection(&expectation)
    }

    fn got(verdict: Verdict) -> CaseOutcome {
        CaseOutcome { verdict, ..CaseOutcome::default() }
    }

    fn holds(source: &str, small: Verdict, large: Verdict) -> bool {
        objection(source, got(small), got(large)).is_none()
    }

    #[test]
    fn some_case_is_listed_and_the_rest_are_accepted_or_listed() {
        assert!(holds("", Ac, Ac) && !holds("", Ac, Wa));
        assert!(holds("// judge: expect WA", Ac, Wa) && !holds("// judge: expect WA", Ac, Ac));
        assert!(
            !holds("// judge: expect WA", Re, Wa) && holds("/* Judge: Expect wa | RE */", Re, Wa)
        );
        assert!(
            holds("# judge: expect AC|TLE", Ac, Ac) && holds("# judge: expect AC|TLE", Ac, Tle)
        );
    }

    #[test]
    fn a_scope_confines_the_verdict() {
        let source = "// judge: expect WA in large/*";
        assert!(holds(source, Ac, Wa) && !holds(source, Wa, Ac) && !holds(source, Wa, Wa));
        let both = "// judge: expect TLE in large/*\n// judge: expect RE in small";
        assert!(holds(both, Re, Tle) && !holds(both, Ac, Tle) && !holds(both, Tle, Re));
    }

    #[test]
    fn a_score_allows_any_verdict() {
        assert!(
            holds("// judge: expect score 40..60", Ac, Re)
                && holds("// judge: expect score 40", Ac, Wa)
        );
        assert!(!holds("// judge: expect score 41..60", Ac, Re));
    }

    #[test]
    fn a_rule_whose_cases_were_never_run_does_not_hold() {
        let source = "// judge: expect WA in small\n// judge: expect WA in large";
        let gated = CaseOutcome::skipped(CaseSkip::RequiredGroup("one".into()));
        assert_eq!(
            objection(source, got(Wa), gated),
            Some(Objection::Untested { group: "one".into() })
        );
        assert_eq!(
            objection(source, got(Wa), CaseOutcome::skipped(CaseSkip::PrivateInputAbsent)),
            None
        );
    }
}
