//! Makes a failing input small. Every candidate is valid, since it is an edit of the structure.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use judge_core::files::{Digest, Hash};

use super::edit::{Edit, Role, Site, Survey};
use crate::language::format::{Format, Kind};
use crate::read::document::Document;

/// Of a long list, only this many pieces of each size are tried, and only this many values one by
/// one. That keeps the work near to linear where little can be taken away.
const MOST_PIECES: usize = 64;

/// Gives the place of the first candidate that still fails, if one does. `None` ends the shrinking.
pub type Test<'a> = &'a mut dyn FnMut(&[String]) -> Option<Option<usize>>;

/// The last candidate that `test` agrees to is the smallest. Returns whether every single step from
/// it has been tried. `test` gets up to `at_once` candidates, and the result does not depend on that.
pub fn shrink(format: &Format, document: Document, at_once: usize, test: Test<'_>) -> bool {
    let tried = HashSet::from([Digest::hash(&format.write(&document))]);
    let mut shrinker = Shrinker {
        format,
        survey: format.survey(&document),
        best: document,
        tried,
        at_once,
        test,
        has_skipped: false,
    };
    shrinker.run().is_some() && !shrinker.has_skipped
}

struct Shrinker<'a> {
    format: &'a Format,
    best: Document,
    survey: Survey,
    tried: HashSet<Hash>,
    at_once: usize,
    test: Test<'a>,
    has_skipped: bool,
}

impl Site {
    /// The value that a person would find plainest.
    fn simplest(&self) -> i128 {
        self.range.nearest(0)
    }
}

impl Shrinker<'_> {
    fn run(&mut self) -> Option<()> {
        loop {
            self.has_skipped = false;
            // Halves of everything go before single items of anything.
            let mut has_changed = false;
            while self.remove(2)? {}
            has_changed |= self.remove(MOST_PIECES)?;
            has_changed |= self.lower()?;
            // A large input would take as long again to lose a little more.
            if !has_changed || self.has_skipped {
                return Some(());
            }
        }
    }

    /// Tries the `edit` of each step until one stands, and returns that step.
    fn first_standing<S: Clone>(
        &mut self,
        mut steps: impl Iterator<Item = S>,
        edit: impl Fn(&Survey, S) -> Edit,
    ) -> Option<Option<S>> {
        loop {
            let (mut batch, mut texts) = (Vec::new(), Vec::new());
            while texts.len() < self.at_once
                && let Some(step) = steps.next()
            {
                if let Some((document, text)) =
                    self.format.edited(&self.best, &edit(&self.survey, step.clone()))
                    && !self.tried.contains(&Digest::hash(&text))
                    && !texts.contains(&text)
                {
                    batch.push((step, document));
                    texts.push(text);
                }
            }
            if texts.is_empty() {
                return Some(None);
            }
            let standing = (self.test)(&texts)?;
            let settled = standing.map_or(texts.len(), |place| place + 1);
            self.tried.extend(texts.iter().take(settled).map(Digest::hash));
            if let Some(place) = standing {
                let (step, document) = batch.swap_remove(place);
                self.survey = self.format.survey(&document);
                self.best = document;
                return Some(Some(step));
            }
        }
    }

    /// Tries `edit` on ever smaller pieces of a list, until there would be more than `most` of them.
    /// `length` is the list's, as it now stands.
    fn in_pieces(
        &mut self,
        most: usize,
        length: impl Fn(&Survey) -> usize,
        edit: impl Fn(&Survey, Range<usize>) -> Edit,
    ) -> Option<bool> {
        let mut has_changed = false;
        let mut piece = length(&self.survey);
        while piece > 0 {
            let is_sampled = length(&self.survey) > piece * most;
            if is_sampled && most < MOST_PIECES {
                break;
            }
            // Of too many pieces only the last is tried, which still finds the least length that fails.
            let mut end = length(&self.survey);
            while end > 0 {
                let ends =
                    (1..=end).rev().step_by(piece).take(if is_sampled { 1 } else { usize::MAX });
                let pieces = ends.map(|end| end.saturating_sub(piece)..end);
                let Some(cut) = self.first_standing(pieces, &edit)? else { break };
                has_changed = true;
                end = if is_sampled { 0 } else { cut.start.min(length(&self.survey)) };
            }
            self.has_skipped |= is_sampled;
            piece = if piece == 1 { 0 } else { piece.min(length(&self.survey)).div_ceil(2) };
        }
        Some(has_changed)
    }

    fn remove(&mut self, most: usize) -> Option<bool> {
        let mut has_changed = false;
        let mut lists = 0;
        for site in 0.. {
            let Some(found) = self.survey.sites.get(site) else { break };
            if found.role != Role::Length || found.value <= found.range.low {
                continue;
            }
            lists += 1;
            if lists > MOST_PIECES {
                self.has_skipped = true;
                break;
            }
            has_changed |= self.in_pieces(
                most,
                |survey| survey.sites[site].value as usize,
                |survey, range| Edit::cut(survey, site, range),
            )?;
        }
        for graph in 0..self.survey.graphs.len().min(MOST_PIECES) {
            let length =
                |survey: &Survey| survey.graphs.get(graph).map_or(0, |graph| graph.edges.len());
            has_changed |= self.in_pieces(most, length, |survey, range| {
                Edit::contract(survey, &survey.graphs[graph], range)
            })?;
        }
        Some(has_changed)
    }

    /// The sites of values, with those values, grouped by `key`.
    fn values_by<K: Ord>(&self, key: impl Fn(usize, &Site) -> K) -> Vec<Vec<usize>> {
        let mut groups = BTreeMap::<K, Vec<usize>>::new();
        for (number, site) in self.survey.sites.iter().enumerate() {
            if let Role::Value(field) = site.role {
                groups.entry(key(field, site)).or_default().push(number);
            }
        }
        groups.into_values().collect()
    }

    fn lower(&mut self) -> Option<bool> {
        let mut has_changed = false;
        let count = self.survey.sites.len();
        for sites in self.values_by(|field, _| field) {
            // Lowering a value can shorten a word whose length it bounds, and then the sites have moved.
            let length =
                |survey: &Survey| if survey.sites.len() == count { sites.len() } else { 0 };
            let simplest = |survey: &Survey, range: Range<usize>| {
                Edit::set(sites[range].iter().map(|site| (*site, survey.sites[*site].simplest())))
            };
            has_changed |= self.in_pieces(MOST_PIECES, length, simplest)?;
            if self.survey.sites.len() != count {
                return Some(true);
            }
            has_changed |= self
                .first_standing([&sites].into_iter(), |survey, sites| ranked(survey, sites))?
                .is_some();
        }
        // Equal values go down together first, since it may be their being equal that matters.
        let is_word = |field: usize| matches!(self.format.fields[field].kind, Kind::Word { .. });
        let together = self.values_by(|field, site| (site.value.abs(), site.value, is_word(field)));
        let alone =
            together.iter().filter(|sites| sites.len() > 1).flatten().map(|site| vec![*site]);
        let mut groups: Vec<_> = together.iter().cloned().chain(alone).collect();
        groups.retain(|sites| {
            sites.iter().any(|site| {
                self.survey.sites.get(*site).is_some_and(|site| site.value != site.simplest())
            })
        });
        self.has_skipped |= groups.len() > MOST_PIECES;
        for sites in
            groups.iter().take(if count > MOST_PIECES * MOST_PIECES { 2 } else { MOST_PIECES })
        {
            if self.survey.sites.len() == count {
                has_changed |= self.halve(sites)?;
            }
        }
        Some(has_changed)
    }

    /// Moves the value at `sites` as near to the simplest as still fails.
    fn halve(&mut self, sites: &[usize]) -> Option<bool> {
        let site = self.survey.sites[sites[0]];
        let grain =
            if let Role::Value(field) = site.role { self.format.fields[field].grain() } else { 1 };
        let step = (site.value - site.simplest()).signum() * grain;
        let start = (site.value - site.simplest()).abs() / grain;
        // In steps from the simplest: the nearest that is not ruled out, and the nearest that fails.
        let (mut least, mut failing) = (0, start);
        while least < failing {
            // Small values are likeliest, and a rule such as "even" must not hide them.
            let next = |least| {
                (least < failing)
                    .then(|| (least, if least < 4 { least } else { least + (failing - least) / 2 }))
            };
            let tries = std::iter::successors(next(least), |(_, middle)| next(middle + 1));
            let set = |_: &Survey, (_, middle)| {
                Edit::set(sites.iter().map(|number| (*number, site.simplest() + middle * step)))
            };
            let Some(standing) = self.first_standing(tries, set)? else { break };
            (least, failing) = standing;
        }
        Some(failing < start)
    }
}

/// The lowest values that are in the same order.
fn ranked(survey: &Survey, sites: &[usize]) -> Edit {
    let mut values: Vec<_> = sites.iter().map(|site| survey.sites[*site].value).collect();
    values.sort_unstable();
    values.dedup();
    Edit::set(sites.iter().map(|number| {
        let site = &survey.sites[*number];
        let ranked = site.simplest() + values.partition_point(|value| *value < site.value) as i128;
        (*number, if values[0] >= site.simplest() { ranked } else { site.value })
    }))
}
