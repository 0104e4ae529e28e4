//! What a piece of work is known to have read.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use judge_core::files::{Access, Sighting};

use crate::policy::Policy;

#[derive(Clone, Debug)]
pub struct Observed {
    pub began: SystemTime,
    pub sightings: HashSet<Sighting>,
    /// What the runs that could not be observed were allowed to read.
    pub unobserved: Vec<Arc<Policy>>,
    /// One of those was not held to its policy, and so could have read anything.
    pub is_unbounded: bool,
}

impl Default for Observed {
    fn default() -> Self {
        Self {
            began: SystemTime::now(),
            sightings: HashSet::new(),
            unobserved: Vec::new(),
            is_unbounded: false,
        }
    }
}

impl Observed {
    /// Notes that the judge itself is about to read `path`.
    pub fn look_at(&mut self, path: &Path, access: Access) {
        self.sightings.insert(Sighting::new(path, access));
    }

    /// As [`Self::look_at`], for a file or for a folder and all that it holds.
    pub fn look_at_tree(&mut self, top: &Path) {
        self.look_at(top, Access::Read);
        for entry in walkdir::WalkDir::new(top).follow_links(true).into_iter().flatten() {
            let access = if entry.file_type().is_dir() { Access::List } else { Access::Read };
            self.look_at(entry.path(), access);
        }
    }

    pub fn add(&mut self, other: Self) {
        self.began = self.began.min(other.began);
        self.sightings.extend(other.sightings);
        for policy in other.unobserved {
            self.add_unobserved(policy);
        }
        self.is_unbounded |= other.is_unbounded;
    }

    pub(crate) fn add_unobserved(&mut self, policy: Arc<Policy>) {
        if !self.unobserved.contains(&policy) {
            self.unobserved.push(policy);
        }
    }
}
