//! Finds the cases that can no longer change a solution's score, or whether it is as expected.
//!
//! Only the cases before one decide whether it is needed, so the order of the work changes nothing.

use std::collections::HashMap;

use judge_core::model::{CaseOutcome, Credit, Member, Verdict, Verdicts};

use super::entry::Entry;

/// For groups that each earn what their worst case does.
pub struct LostGroups<'a> {
    entry: &'a Entry<'a>,
    /// The groups of each case, by their places.
    groups: HashMap<&'a str, Vec<usize>>,
    /// For each group, the first slot that earned nothing.
    lost_at: Vec<usize>,
    /// For each rule of the expectation, the first slot that got what it requires.
    met_at: Vec<usize>,
}

impl<'a> LostGroups<'a> {
    /// `None` if every case of `entry` is to be run.
    pub fn of(entry: &'a Entry<'a>) -> Option<Self> {
        let root = entry
            .prepared
            .selection
            .problem
            .groups
            .as_ref()
            .filter(|_| entry.skips_lost_groups())?;
        let mut groups = HashMap::<_, Vec<_>>::new();
        for (place, member) in root.members.iter().enumerate() {
            if let Member::Group(group) = member {
                for case in group.cases_of(&group.name) {
                    groups.entry(case).or_default().push(place);
                }
            }
        }
        let met_at = vec![usize::MAX; entry.solution.expectation.rules.len()];
        Some(Self { entry, groups, lost_at: vec![usize::MAX; root.members.len()], met_at })
    }

    pub fn note(&mut self, slot: usize, outcome: &CaseOutcome) {
        let name = self.entry.case(slot).name();
        let has_credit = matches!(outcome.credit, Some(Credit::Fraction(credit) | Credit::Points(credit)) if credit > 0.0);
        if outcome.verdict.is_failure() && outcome.verdict != Verdict::Je && !has_credit {
            for group in self.groups.get(name).into_iter().flatten() {
                self.lost_at[*group] = self.lost_at[*group].min(slot);
            }
        }
        for (rule, met_at) in self.entry.solution.expectation.rules.iter().zip(&mut self.met_at) {
            if rule.required.contains(outcome.verdict) && rule.scope.covers(name) {
                *met_at = slot.min(*met_at);
            }
        }
    }

    pub fn is_needless(&self, slot: usize) -> bool {
        let name = self.entry.case(slot).name();
        let are_lost = |groups: &Vec<usize>| groups.iter().all(|group| self.lost_at[*group] < slot);
        let mut rules = self.entry.solution.expectation.rules.iter().zip(&self.met_at);
        self.groups.get(name).is_some_and(are_lost)
            && rules.all(|(rule, met_at)| {
                !rule.scope.covers(name)
                    || (rule.permitted == Verdicts::ALL
                        && (rule.required.is_empty() || *met_at < slot))
            })
    }
}
