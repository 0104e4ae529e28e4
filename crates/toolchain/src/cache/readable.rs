//! Lists what a run could have read, for systems on which it cannot be observed.

use std::time::SystemTime;

use judge_core::files::{Access, Sighting, Stamp, Store};
use judge_core::model::MIB;
use judge_sandbox::Policy;

/// With more than this to look through, running again is quicker.
const MAX_ENTRIES: usize = 10_000;
const MAX_BYTES: u64 = 512 * MIB;

/// Every file and folder of the user's that `policy` opens. `None` if there are too many, or if one
/// has changed `since` the run began.
pub fn everything_in(policy: &Policy, since: SystemTime) -> Option<Vec<Sighting>> {
    let mut sightings = Vec::new();
    let mut bytes = 0;
    for top in policy.user_paths() {
        sightings.push(Sighting::new(top, Access::Read));
        let walk = walkdir::WalkDir::new(top).follow_links(true).into_iter();
        let is_open = |entry: &walkdir::DirEntry| {
            entry.file_name() != Store::FOLDER && policy.allows(entry.path())
        };
        for entry in walk.filter_entry(is_open).flatten() {
            let access = if entry.file_type().is_dir() { Access::List } else { Access::Read };
            let sighting = Sighting::new(entry.path(), access);
            bytes += sighting.stamp.map_or(0, |stamp| stamp.size);
            let is_newer = |stamp: Stamp| stamp.changed_at() > since;
            if sightings.len() > MAX_ENTRIES
                || bytes > MAX_BYTES
                || sighting.stamp.is_some_and(is_newer)
            {
                tracing::debug!("not cached: cannot account for all of {}", top.display());
                return None;
            }
            sightings.push(sighting);
        }
    }
    Some(sightings)
}
