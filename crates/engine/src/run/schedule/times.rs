//! Which cases of a solution were slow last time, so that they can be started first.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_core::files::{Digest, Part, Store};
use judge_core::model::CaseOutcome;

use super::entry::Entry;

/// A case that takes less than this is not worth starting early.
const SLOW: Duration = Duration::from_millis(50);

pub struct Times {
    key: String,
    /// In milliseconds.
    slow: BTreeMap<String, u64>,
}

impl Times {
    pub fn open(store: &Store, entry: &Entry<'_>) -> Self {
        let key = Digest::of(&(entry.prepared.name(), &entry.solution.name));
        Self { slow: store.load(Part::Times, &key).unwrap_or_default(), key }
    }

    /// The highest goes first: samples, since they are shown first, and then the slowest.
    pub fn urgency(&self, case: &str) -> u64 {
        if case.starts_with("sample") {
            u64::MAX
        } else {
            self.slow.get(case).copied().unwrap_or(0)
        }
    }

    pub fn save(&self, store: &Store, entry: &Entry<'_>, outcomes: &[CaseOutcome]) {
        let mut slow = self.slow.clone();
        for (slot, outcome) in outcomes.iter().enumerate() {
            let name = entry.case(slot).name();
            match outcome.usage {
                Some(usage) if usage.wall >= SLOW => {
                    slow.insert(name.into(), usage.wall.as_millis() as u64)
                }
                Some(_) => slow.remove(name),
                None => None,
            };
        }
        if slow != self.slow {
            store.save(Part::Times, &self.key, &slow);
        }
    }
}
