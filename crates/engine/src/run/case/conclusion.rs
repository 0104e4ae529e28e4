//! A solution's verdict and score, and whether they are what was expected.

use judge_core::model::{
    Aggregate, CaseOutcome, Grader, Group, Judged, JudgedCase, Mode, Objection, Obstacle,
    PointsAre, Reason, Score, Scoring, Verdict,
};

use crate::run::schedule::entry::Entry;

#[derive(Clone, Debug)]
pub struct Conclusion {
    pub verdict: Verdict,
    /// Why no case was run, if none was.
    pub obstacle: Option<Obstacle>,
    pub score: Option<Score>,
    /// Why the expectation does not hold, if it does not.
    pub objection: Option<Objection>,
    /// How the checker's numbers were read, if the problem does not say and it could matter.
    pub guessed_points: Option<PointsAre>,
    /// What the compiler warned of.
    pub warnings: Option<String>,
}

impl Conclusion {
    /// `outcomes` has one for each slot, or none if there is an `obstacle`.
    pub fn of(entry: &Entry<'_>, outcomes: &[CaseOutcome], obstacle: Option<Obstacle>) -> Self {
        Self::graded(entry, outcomes, obstacle, None)
    }

    /// The same, with the problem's own grader.
    pub(crate) fn graded(
        entry: &Entry<'_>,
        outcomes: &[CaseOutcome],
        obstacle: Option<Obstacle>,
        grader: Option<Grader<'_>>,
    ) -> Self {
        let judged_case = |(slot, outcome)| JudgedCase {
            index: entry.cases[slot],
            name: entry.case(slot).name(),
            outcome,
        };
        let cases: Vec<_> = outcomes.iter().enumerate().map(judged_case).collect();
        let verdict = match &obstacle {
            Some(obstacle) => obstacle.verdict(),
            None => Verdict::overall(outcomes.iter().map(|outcome| outcome.verdict)),
        };
        let is_scored = entry.is_whole() && !matches!(verdict, Verdict::Skipped | Verdict::Je);
        let score = if is_scored { score(entry, &cases, grader) } else { None };
        let judged =
            Judged { verdict, cases: &cases, score: score.as_ref(), is_whole: entry.is_whole() };
        let objection = objection(entry, &judged);
        Self { verdict, obstacle, score, objection, guessed_points: None, warnings: None }
    }
}

fn objection(entry: &Entry<'_>, judged: &Judged<'_>) -> Option<Objection> {
    let differing = judged
        .cases
        .iter()
        .find(|case| matches!(case.outcome.reason.as_deref(), Some(Reason::AnotherAnswer)));
    let needs_checker =
        differing.map(|case| Objection::NeedsChecker { index: case.index, name: case.name.into() });
    let objection = match judged.objection(&entry.solution.expectation) {
        None | Some(Objection::PassesEverything) if needs_checker.is_some() => needs_checker,
        objection => objection,
    };
    if entry.options.mode != Mode::Check {
        return objection;
    }
    if let Some(mistake) = &entry.solution.bad_expectation {
        return Some(Objection::Unreadable(mistake.clone()));
    }
    objection.or_else(|| {
        let case = judged.cases.iter().find(|case| case.outcome.verdict == Verdict::Unchecked)?;
        Some(Objection::Unchecked { index: case.index, name: case.name.into() })
    })
}

fn score(entry: &Entry<'_>, cases: &[JudgedCase<'_>], grader: Option<Grader<'_>>) -> Option<Score> {
    let outcomes = || cases.iter().map(|case| (case.name, case.outcome)).collect();
    if let Some(scoring) = &entry.prepared.scoring {
        return Some(scoring.score(&outcomes(), grader));
    }
    // With no groups, each case that a checker scored is worth a point.
    let has_credit = cases.iter().any(|case| case.outcome.credit.is_some());
    if !has_credit || entry.prepared.selection.rules.credit.accepts_partial {
        return None;
    }
    let names: Vec<_> = cases.iter().map(|case| case.name.to_owned()).collect();
    let all = Group {
        capped: false,
        max: None,
        ..Group::worth("", names.len() as f64, Aggregate::Sum, names)
    };
    Some(Scoring::new(&all).score(&outcomes(), None))
}
