//! Values for many cases that share one record, and so one read set.

use std::collections::HashMap;

use judge_core::files::{Hash, Part};
use judge_sandbox::{Observed, Worker};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::records::{Cache, Record};

type Rows<V> = HashMap<String, Row<V>>;

/// What one program made of each case of a problem.
pub struct Table<V> {
    part: Part,
    key: String,
    rows: Rows<V>,
    /// What is to be saved. A row of `None` is to be removed.
    changes: Mutex<Vec<(String, Option<Row<V>>)>>,
    /// What the work behind the changes has read.
    pub observed: Mutex<Observed>,
}

#[derive(Serialize, serde::Deserialize)]
struct Row<V> {
    /// Covers the case's own files and settings.
    key: Hash,
    value: V,
}

impl<V: Serialize + DeserializeOwned> Table<V> {
    /// `choices` covers everything that is the same for all the cases.
    pub fn open(cache: &Cache, part: Part, choices: &impl Serialize) -> Self {
        let key = cache.key(choices);
        let rows = cache.load(part, &key).map(|entry| entry.value).unwrap_or_default();
        Self { part, key, rows, changes: Mutex::default(), observed: Mutex::default() }
    }

    pub fn get(&self, case: &str, key: Hash) -> Option<&V> {
        self.rows.get(case).filter(|row| row.key == key).map(|row| &row.value)
    }

    /// Frees the rows, once they have been looked up.
    pub fn forget_rows(&mut self) {
        self.rows = Rows::new();
    }

    /// Does `work`, and has the table depend on what its programs read.
    pub fn observe<'w, T>(
        &self,
        worker: &mut Worker<'w>,
        work: impl FnMut(&mut Worker<'w>) -> T,
    ) -> T {
        let (value, observed) = worker.observe(work);
        self.observed.lock().add(observed);
        value
    }

    /// With no `value`, what is known of the case is to be forgotten.
    pub fn set(&self, case: &str, key: Hash, value: Option<V>) {
        self.changes.lock().push((case.into(), value.map(|value| Row { key, value })));
    }

    /// Stores all that was set.
    pub fn save(&self, cache: &Cache) {
        let (changes, observed) =
            (std::mem::take(&mut *self.changes.lock()), &self.observed.lock());
        if changes.is_empty() {
            return cache.note(observed);
        }
        let Some(reads) = cache.read_set(observed) else { return };
        let _lock = cache.store.lock(self.part, &self.key);
        // Another shard may have saved in the meantime.
        let mut entry = Record { value: Rows::new(), reads };
        if let Some(earlier) = cache.load::<Rows<V>>(self.part, &self.key)
            && let Some(reads) = earlier.reads.join(&entry.reads)
        {
            entry = Record { value: earlier.value, reads };
        }
        for (case, row) in changes {
            match row {
                Some(row) => entry.value.insert(case, row),
                None => entry.value.remove(&case),
            };
        }
        cache.save(self.part, &self.key, &entry);
    }
}
