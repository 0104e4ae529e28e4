//! Values for many cases that share one record, and so one read set.

use std::collections::HashMap;

use judge_core::files::{Hash, Part};
use judge_sandbox::Observed;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::records::{Cache, Record};

type Rows<V> = HashMap<String, Row<V>>;

/// What one program made of each case of a problem.
pub struct Table<V> {
    part: Part,
    key: String,
    rows: Rows<V>,
}

#[derive(Serialize, serde::Deserialize)]
pub struct Row<V> {
    /// Covers the case's own files and settings.
    pub key: Hash,
    pub value: V,
}

impl<V: Serialize + DeserializeOwned> Table<V> {
    /// `choices` covers everything that is the same for all the cases.
    pub fn open(cache: &Cache, part: Part, choices: &impl Serialize) -> Self {
        let key = cache.key(choices);
        let rows = cache.load(part, &key).map(|entry| entry.value).unwrap_or_default();
        Self { part, key, rows }
    }

    pub fn get(&self, case: &str, key: Hash) -> Option<&V> {
        self.rows.get(case).filter(|row| row.key == key).map(|row| &row.value)
    }

    /// Frees the rows, once they have been looked up.
    pub fn forget_rows(&mut self) {
        self.rows = Rows::new();
    }

    /// Stores the `changes` that `observed` work made. A row of `None` is removed.
    pub fn save(&self, cache: &Cache, changes: Vec<(String, Option<Row<V>>)>, observed: &Observed) {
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
