//! What a solution is expected to get, and whether it did.

use super::{CaseResult, Pattern, SolutionResult, Verdict, Verdicts, words};

/// `judge: expect …` comments count in this many lines at the top of a source.
const HEADER_LINES: usize = 20;
const SCORE_SLACK: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct Expectation {
    /// As shown to the user: `WA in large/*`.
    pub text: String,
    /// Every rule must hold.
    pub rules: Vec<Rule>,
    pub score: Option<ScoreGoal>,
    /// The lowest and highest score of the groups that a pattern matches.
    pub group_scores: Vec<(Pattern, f64, f64)>,
    /// A first failure among these settles it, whatever later cases would get. Formats whose own
    /// tools look only at the overall verdict need this.
    pub settled_by: Verdicts,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub scope: Scope,
    /// Every case in scope gets one of these.
    pub permitted: Verdicts,
    /// Some case in scope gets one of these, unless the set is empty.
    pub required: Verdicts,
    /// Some case in scope has a checker message containing this.
    pub message: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Scope {
    All,
    Within(Pattern),
    Outside(Vec<Pattern>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScoreGoal {
    Between(f64, f64),
    /// Something is accepted, but the score is not the best possible.
    Partial,
}

impl Scope {
    fn covers(&self, case: &str) -> bool {
        match self {
            Self::All => true,
            Self::Within(pattern) => pattern.matches(case),
            Self::Outside(patterns) => !patterns.iter().any(|pattern| pattern.matches(case)),
        }
    }
}

impl Rule {
    /// A rule over all cases, which may be AC or any of `permitted`.
    pub fn new(required: Verdicts, permitted: Verdicts) -> Self {
        let permitted = permitted.or(Verdicts::of(&[Verdict::Ac]));
        Self { scope: Scope::All, permitted, required, message: None }
    }
}

impl Expectation {
    pub fn accepted() -> Self {
        Self::of(Verdicts::default(), Verdicts::default())
    }

    /// Some case gets one of `required`, and every case is AC, required or `also_permitted`.
    pub fn of(required: Verdicts, also_permitted: Verdicts) -> Self {
        let mut expectation =
            Self::from_rules(vec![Rule::new(required, required.or(also_permitted))]);
        expectation.text = expectation.verdicts().to_string();
        expectation
    }

    pub fn from_rules(rules: Vec<Rule>) -> Self {
        Self {
            text: String::new(),
            rules,
            score: None,
            group_scores: Vec::new(),
            settled_by: Verdicts::default(),
        }
    }

    /// Reads the `judge: expect` comments at the top of a source. An error has its line number.
    pub fn from_source(source: &str) -> Result<Option<Self>, (usize, String)> {
        let mut expectation = Self::from_rules(Vec::new());
        let mut texts = Vec::new();
        for (index, line) in source.lines().take(HEADER_LINES).enumerate() {
            let Some(clause) = clause_of(line) else { continue };
            expectation.add(clause).map_err(|why| (index + 1, why))?;
            texts.push(clause);
        }
        if texts.is_empty() {
            return Ok(None);
        }
        expectation.text = texts.join("; ");
        expectation.forbid_unlisted();
        Ok(Some(expectation))
    }

    fn add(&mut self, clause: &str) -> Result<(), String> {
        if let Some(range) = strip_word(clause, "score") {
            let (low, high) = range.split_once("..").unwrap_or((range, range));
            let bound = |text: &str| text.trim_start_matches('=').trim().parse::<f64>().ok();
            let (Some(low), Some(high)) = (bound(low), bound(high)) else {
                return Err(format!("`{range}` is not a score such as 40 or 40..60"));
            };
            if low > high || low.is_nan() || high.is_nan() {
                return Err(format!("the score range `{range}` is empty"));
            }
            self.score = Some(ScoreGoal::Between(low, high));
            return Ok(());
        }
        let (names, scope) = match clause.split_once(" in ") {
            Some((names, glob)) => (names, Scope::Within(Pattern::new(glob.trim()))),
            None => (clause, Scope::All),
        };
        let listed: Vec<Verdict> =
            names.split('|').map(|name| name.trim().parse()).collect::<Result<_, _>>()?;
        self.rules.push(Rule { scope, ..Rule::new(Verdicts::of(&listed), Verdicts::ALL) });
        Ok(())
    }

    /// Forbids each rejection wherever no clause lists it. A score alone forbids nothing.
    fn forbid_unlisted(&mut self) {
        if self.rules.is_empty() {
            return;
        }
        for verdict in Verdicts::REJECTIONS.iter() {
            let listing = self.rules.iter().filter(|rule| rule.required.contains(verdict));
            let scopes = listing.map(|rule| match &rule.scope {
                Scope::Within(pattern) => Some(pattern.clone()),
                _ => None,
            });
            if let Some(patterns) = scopes.collect() {
                let rule = Rule::new(Verdicts::default(), Verdicts::ALL.without(verdict));
                self.rules.push(Rule { scope: Scope::Outside(patterns), ..rule });
            }
        }
    }

    fn permits(&self, case: &str, verdict: Verdict) -> bool {
        self.rules.iter().all(|rule| rule.permitted.contains(verdict) || !rule.scope.covers(case))
    }

    fn demands(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| !rule.required.is_empty())
    }

    fn permitted_anywhere(&self, verdict: Verdict) -> bool {
        self.rules.iter().all(|rule| {
            rule.permitted.contains(verdict)
                || matches!(&rule.scope, Scope::Within(_))
                || matches!(&rule.scope, Scope::Outside(patterns) if !patterns.is_empty())
        })
    }

    /// The overall verdicts that fit.
    pub fn verdicts(&self) -> Verdicts {
        let required = self.demands().fold(Verdicts::default(), |all, rule| all.or(rule.required));
        if !required.is_empty() {
            return required;
        }
        let permitted: Vec<_> =
            Verdicts::REJECTIONS.iter().filter(|v| self.permitted_anywhere(*v)).collect();
        Verdicts::of(&permitted).or(Verdicts::of(&[Verdict::Ac]))
    }

    /// Whether it asks for AC on every case and nothing else.
    pub fn is_accepted(&self) -> bool {
        self.verdicts() == Verdicts::of(&[Verdict::Ac]) && self.asks_only_for_verdicts()
    }

    fn asks_only_for_verdicts(&self) -> bool {
        self.score.is_none()
            && self.group_scores.is_empty()
            && self.rules.iter().all(|rule| rule.message.is_none())
    }

    /// Whether this verdict on this case is all that the expectation needs to see.
    pub fn is_met_by(&self, case: &str, verdict: Verdict) -> bool {
        let meets = |rule: &Rule| rule.required.contains(verdict) && rule.scope.covers(case);
        self.asks_only_for_verdicts()
            && (verdict == Verdict::Tle || self.settled_by.contains(verdict))
            && self.permitted_anywhere(verdict)
            && self.demands().filter(|rule| !rule.required.contains(Verdict::Ac)).all(meets)
    }

    /// The patterns that ought to match some case.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.rules.iter().filter_map(|rule| match &rule.scope {
            Scope::Within(pattern) => Some(pattern),
            _ => None,
        })
    }

    /// Why `result` does not fit, if it does not. Unless `whole`, some cases were left out on
    /// purpose, and what did not happen proves nothing.
    pub fn objection(&self, result: &SolutionResult, whole: bool) -> Option<String> {
        let expected = &self.text;
        let got = |case: &CaseResult| {
            format!("expected {expected}, got {} on {}", case.verdict, case.name)
        };
        if let Some(case) = result.cases.iter().find(|case| case.verdict == Verdict::Je) {
            return Some(got(case));
        }
        match result.verdict {
            Verdict::Skipped => return None,
            Verdict::Ce if self.verdicts().contains(Verdict::Ce) => return None,
            Verdict::Ce | Verdict::Je => {
                return Some(format!("expected {expected}, got {}", result.verdict));
            }
            verdict if self.settled_by.contains(verdict) => return None,
            _ => {}
        }
        let mut judged = result
            .cases
            .iter()
            .filter(|case| case.verdict.is_failure() || case.verdict == Verdict::Ac);
        if let Some(case) = judged.find(|case| !self.permits(&case.name, case.verdict)) {
            return Some(got(case));
        }
        if !whole {
            return None;
        }
        let unmet = self.rules.iter().find_map(|rule| unmet(rule, result));
        let missed_group = self.group_scores.iter().find_map(|(pattern, low, high)| {
            let group = result.groups.iter().find(|group| {
                pattern.matches(&group.name) && !is_between(group.score, *low, *high)
            })?;
            Some(format!(
                "the group {} scored {}, not {low}..{high}",
                group.name,
                words::points(group.score)
            ))
        });
        let why = unmet.or(missed_group).or_else(|| missed_score(self.score?, result))?;
        Some(format!("expected {expected}, but {why}"))
    }
}

fn unmet(rule: &Rule, result: &SolutionResult) -> Option<String> {
    let cases = || result.cases.iter().filter(|case| rule.scope.covers(&case.name));
    if cases().all(|case| case.verdict == Verdict::Skipped) {
        return None;
    }
    if !rule.required.is_empty() && !cases().any(|case| rule.required.contains(case.verdict)) {
        return Some(match result.verdict {
            Verdict::Ac => {
                "it passes every case: the tests are too weak, or it is not wrong".into()
            }
            _ => format!("no such case got {}", rule.required),
        });
    }
    let wanted = rule.message.as_ref()?;
    let said =
        cases().any(|case| case.message.as_ref().is_some_and(|message| message.contains(wanted)));
    (!said).then(|| format!("the checker never said `{wanted}`"))
}

fn is_between(score: f64, low: f64, high: f64) -> bool {
    (low - SCORE_SLACK..=high + SCORE_SLACK).contains(&score)
}

fn missed_score(goal: ScoreGoal, result: &SolutionResult) -> Option<String> {
    let Some(score) = result.score else {
        return Some("the problem has no scores; add a [[group]]".into());
    };
    let fits = match goal {
        ScoreGoal::Between(low, high) => is_between(score, low, high),
        ScoreGoal::Partial => {
            result.cases.iter().any(|case| case.verdict == Verdict::Ac)
                && result.max_score.is_none_or(|best| score < best - SCORE_SLACK)
        }
    };
    (!fits).then(|| format!("it scored {}", words::points(score)))
}

/// What follows `judge: expect` on a comment line, without the comment's closing mark.
fn clause_of(line: &str) -> Option<&str> {
    let at = line.to_ascii_lowercase().find("judge:")?;
    let before = line[..at].trim_end();
    let opens_comment =
        before.is_empty() || before.ends_with(['/', '#', '*', ';', '-', '%', '!', '{']);
    let rest = line[at + "judge:".len()..].trim_start();
    let word = rest.split(|c: char| !c.is_alphabetic()).next()?;
    // A near miss such as `expects` must not silently mean "accepted".
    if !opens_comment || strsim::damerau_levenshtein(&word.to_lowercase(), "expect") > 2 {
        return None;
    }
    let clause = rest[word.len()..].trim_start_matches(':').trim();
    let closed = ["*/", "*)", "-}", "-->"].iter().find_map(|mark| clause.strip_suffix(mark));
    Some(closed.unwrap_or(clause).trim())
}

fn strip_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.get(..word.len())?.eq_ignore_ascii_case(word).then(|| text[word.len()..].trim())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Verdict::{Ac, Re, Tle, Wa};
    use super::*;

    fn holds(source: &str, small: Verdict, large: Verdict) -> bool {
        let case = |name: &str, verdict| CaseResult {
            name: name.into(),
            verdict,
            ..CaseResult::default()
        };
        let result = SolutionResult {
            verdict: Verdict::overall([small, large].into_iter()),
            cases: vec![case("small/1", small), case("large/1", large)],
            score: Some(40.0),
            ..SolutionResult::default()
        };
        let expectation =
            Expectation::from_source(source).unwrap().unwrap_or_else(Expectation::accepted);
        expectation.objection(&result, true).is_none()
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
    fn mistakes_name_their_line() {
        for clause in ["", "WRONG", "WA|", "score", "score 9..1", "score nan"] {
            let source = format!("\n// judge: expect {clause}");
            assert_eq!(Expectation::from_source(&source).unwrap_err().0, 2, "{clause}");
        }
        let late = "\n".repeat(HEADER_LINES) + "// judge: expect WA";
        assert!(Expectation::from_source(&late).unwrap().is_none());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn any_comment_is_understood_or_refused(rest in "(WA|AC|score|in|\\||\\.\\.|[ 0-9*\\[{İé]){0,9}") {
            let parsed = Expectation::from_source(&format!("İ// judge: expect {rest}"));
            prop_assert!(!matches!(parsed, Ok(None)));
        }
    }
}
