//! What a solution is expected to get.

use super::pattern::Pattern;
use super::verdict::{Verdict, Verdicts};

/// `judge: expect …` comments count in this many lines at the top of a source.
const HEADER_LINES: usize = 20;

#[derive(Clone, Debug)]
pub struct Expectation {
    /// As shown to the user: `WA in large/*`.
    pub text: String,
    /// Every rule must hold.
    pub rules: Vec<Rule>,
    pub score: Option<ScoreGoal>,
    pub group_scores: Vec<GroupGoal>,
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
    /// The whole counts as accepted, but the score is not the best possible.
    Partial,
}

/// The lowest and highest score of the groups that a pattern matches.
#[derive(Clone, Debug)]
pub struct GroupGoal {
    pub pattern: Pattern,
    pub low: f64,
    pub high: f64,
}

/// A `judge: expect` comment that cannot be read.
#[derive(Clone, Debug, PartialEq)]
pub struct BadExpectation {
    pub line: usize,
    /// The parser's error.
    pub why: String,
}

impl Scope {
    pub fn covers(&self, case: &str) -> bool {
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

    /// Any verdict will do, even CE.
    pub fn anything() -> Self {
        let settled_by = Verdicts::of(&[Verdict::Ce]);
        Self { text: "any score".into(), settled_by, ..Self::from_rules(Vec::new()) }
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

    /// Reads the `judge: expect` comments at the top of a source.
    pub fn from_source(source: &str) -> Result<Option<Self>, BadExpectation> {
        let mut expectation = Self::from_rules(Vec::new());
        let mut texts = Vec::new();
        for (index, line) in source.lines().take(HEADER_LINES).enumerate() {
            let Some(clause) = clause_of(line) else { continue };
            expectation.add(clause).map_err(|why| BadExpectation { line: index + 1, why })?;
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
        let (clause, place) = clause
            .split_once(" in ")
            .map_or((clause, None), |(what, place)| (what, Some(Pattern::new(place.trim()))));
        if let Some(range) = strip_word(clause, "score") {
            let (low, high) = range.split_once("..").unwrap_or((range, range));
            let bound = |text: &str| text.trim_start_matches('=').trim().parse::<f64>().ok();
            let (Some(low), Some(high)) = (bound(low), bound(high)) else {
                return Err(format!("`{range}` is not a score such as 40 or 40..60"));
            };
            if low > high || low.is_nan() || high.is_nan() {
                return Err(format!("the score range `{range}` is empty"));
            }
            match place {
                Some(pattern) => {
                    let pattern =
                        Pattern::new(pattern.text.strip_prefix("group ").unwrap_or(&pattern.text));
                    self.group_scores.push(GroupGoal { pattern, low, high });
                }
                None => self.score = Some(ScoreGoal::Between(low, high)),
            }
            return Ok(());
        }
        let listed: Vec<Verdict> =
            clause.split('|').map(|name| name.trim().parse()).collect::<Result<_, _>>()?;
        // What another comment allows elsewhere is not allowed where only AC is expected.
        let permitted = if place.is_some() && listed == [Verdict::Ac] {
            Verdicts::default()
        } else {
            Verdicts::ALL
        };
        let scope = place.map_or(Scope::All, Scope::Within);
        self.rules.push(Rule { scope, ..Rule::new(Verdicts::of(&listed), permitted) });
        Ok(())
    }

    /// Forbids each rejection wherever no clause lists it. A score alone forbids nothing.
    fn forbid_unlisted(&mut self) {
        let expects_points = self.score.is_some() || !self.group_scores.is_empty();
        let only_names_passes =
            self.rules.iter().all(|rule| rule.permitted == Verdicts::of(&[Verdict::Ac]));
        if expects_points && only_names_passes {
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

    pub fn permits(&self, case: &str, verdict: Verdict) -> bool {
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

    /// Has each pattern that is a group's name, alone or after `group`, match that group's cases.
    pub fn name_groups<'a>(&mut self, cases_of: impl Fn(&str) -> Vec<&'a str>) {
        let name_group = |pattern: &mut Pattern| {
            let cases = cases_of(pattern.text.strip_prefix("group ").unwrap_or(&pattern.text));
            if !cases.is_empty() {
                *pattern = pattern.clone().with_names(&cases);
            }
        };
        for rule in &mut self.rules {
            match &mut rule.scope {
                Scope::All => {}
                Scope::Within(pattern) => name_group(pattern),
                Scope::Outside(patterns) => patterns.iter_mut().for_each(name_group),
            }
        }
    }

    /// The patterns that ought to match some case.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.rules.iter().filter_map(|rule| match &rule.scope {
            Scope::Within(pattern) => Some(pattern),
            _ => None,
        })
    }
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

    use super::*;

    #[test]
    fn mistakes_name_their_line() {
        for clause in ["", "WRONG", "WA|", "score", "score 9..1", "score nan"] {
            let source = format!("\n// judge: expect {clause}");
            assert_eq!(Expectation::from_source(&source).unwrap_err().line, 2, "{clause}");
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
