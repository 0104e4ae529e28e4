//! The outcomes of one solution on one problem, kept for `check` to reuse.

use std::path::Path;

use judge_core::files::{Decoded, Digest, Hash, Part, visible};
use judge_core::model::naming::is_private;
use judge_core::model::{CaseOutcome, Explanation, Verdict};
use judge_sandbox::Observed;
use judge_toolchain::build::Kind;
use judge_toolchain::cache::{Cache, Table};

use crate::evaluate::Contestant;
use crate::run::Session;
use crate::run::schedule::entry::Entry;

pub struct ResultCache(Table<CaseOutcome>);

impl ResultCache {
    /// `None` if the entry's results are not to be kept. A command's are not: it is typed to be run.
    pub fn open(
        session: &Session<'_>,
        entry: &Entry<'_>,
        contestant: &Contestant<'_>,
    ) -> Option<Self> {
        let cache = &*session.cache;
        let source = entry.solution.source.as_ref().ok()?;
        if !entry.options.caches_results || matches!(source.kind, Kind::Command(_)) {
            return None;
        }
        let rules = contestant.rules;
        let common = rules.has_many_answers.then(|| format!("{:?}", rules.common_to_answers));
        let judging =
            (rules.handover(), common, rules.passes, rules.credit, session.pool.is_cold());
        let of_output = (rules.limits.output, rules.limits.counts_stderr);
        let limits = (contestant.limits, of_output, contestant.overrun);
        let programs = (&contestant.program.identity, contestant.jury.identity());
        let names = (entry.prepared.name(), &entry.solution.name);
        Some(Self(Table::open(cache, Part::Results, &(names, programs, judging, limits))))
    }

    /// For each slot, its outcome if that is known. This also takes the digests of the cases' files,
    /// which must be done before they are run.
    pub fn recall(&mut self, cache: &Cache, entry: &Entry<'_>) -> Vec<Option<CaseOutcome>> {
        let recall_one = |slot| {
            let known = self.0.get(entry.case(slot).name(), key(cache, entry, slot))?;
            let mut outcome = CaseOutcome { is_cached: true, ..known.clone() };
            if let Some(explanation) = &mut outcome.explanation {
                explanation.output_file.take_if(|file| !Path::new(file).exists());
            } else if entry.options.explains_accepted {
                let input = Decoded::open(entry.case(slot).input(), false).ok();
                let input = input.and_then(|input| {
                    visible::head_or_all(&input.blob, Explanation::INPUT_LINES).ok()
                });
                outcome.explanation = Some(Explanation { input, ..Explanation::default() }.into());
            }
            Some(outcome)
        };
        let outcomes = (0..entry.cases.len()).map(recall_one).collect();
        self.0.forget_rows();
        outcomes
    }

    /// Keeps what is new and certain among `outcomes`, and forgets what they supersede.
    pub fn save(
        &self,
        cache: &Cache,
        entry: &Entry<'_>,
        outcomes: Vec<CaseOutcome>,
        observed: Observed,
    ) {
        for (slot, outcome) in outcomes.into_iter().enumerate() {
            // A run that was made for the time limit is kept with that work, which knows what it read.
            if outcome.is_cached
                || outcome.verdict == Verdict::Skipped
                || entry.timed(slot).is_some()
            {
                continue;
            }
            let case = entry.case(slot);
            // People upload the cache, and a failure quotes its input.
            let quotes_private_input = is_private(case.name())
                && (outcome.explanation.is_some() || outcome.reason.is_some());
            let is_certain = !quotes_private_input
                && outcome.verdict != Verdict::Je
                && !outcome.is_borderline
                && case.is_unchanged(cache);
            self.0.set(case.name(), key(cache, entry, slot), is_certain.then_some(outcome));
        }
        *self.0.observed.lock() = observed;
        self.0.save(cache);
    }
}

fn key(cache: &Cache, entry: &Entry<'_>, slot: usize) -> Hash {
    let case = entry.case(slot);
    let comparison = entry.prepared.selection.rules.comparison(case.case.extras());
    Digest::hash(&(case.key(cache), comparison, entry.prepared.worth(case.case)))
}
