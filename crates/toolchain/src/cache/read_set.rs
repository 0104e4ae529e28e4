//! The paths that a piece of work asked about, each with what it found there.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use judge_core::files::{Access, Digest, FileKind, Hash, Sighting, Stamp, Store};
use serde::{Deserialize, Serialize};

use super::digests::{Digests, FileDigest};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReadSet {
    /// A path is relative to the workspace where it can be, so that a cache can move to another
    /// checkout.
    facts: BTreeMap<(OsString, Access), Fact>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Fact {
    content: Content,
    /// While the path has this stamp, it need not be read again.
    stamp: Option<Stamp>,
}

/// What was found at a path, apart from where and when it was stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Content {
    Absent,
    /// Only its kind could matter, or it could not be read.
    Present(FileKind),
    /// A file's bytes, a link's target or a folder's names.
    Hashed(FileKind, Hash),
}

/// Whether a read set still describes the files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    Holds,
    /// It holds, and has new stamps that are worth saving.
    Refreshed,
    Stale,
}

impl ReadSet {
    /// `None` if one of the paths has changed since it was seen, so that what was read is unknown.
    pub(super) fn of<'a>(
        sightings: impl Iterator<Item = &'a Sighting>,
        root: &Path,
        digests: &Digests,
    ) -> Option<Self> {
        let mut facts = BTreeMap::new();
        for sighting in sightings {
            let path = sighting.path();
            let content = Content::at(path, sighting.access, sighting.stamp, digests);
            if sighting.access.stamp(path) != sighting.stamp {
                tracing::debug!("not cached: {} changed while it was in use", path.display());
                return None;
            }
            // A program that learns a file's size may act on it. Times are left out, so that a cache
            // holds in another checkout.
            let access = match sighting.access {
                Access::Inspect | Access::Execute => Access::Read,
                other => other,
            };
            let inside = path.strip_prefix(root).unwrap_or(path);
            let stamp = sighting.stamp.filter(Stamp::is_settled);
            facts.insert((inside.into(), access), Fact { content, stamp });
        }
        Some(Self { facts })
    }

    /// Compares every fact with the files as they are, and passes each path to `visit`.
    pub(super) fn check(
        &mut self,
        root: &Path,
        digests: &Digests,
        mut visit: impl FnMut(&Path, Access, Option<Stamp>),
    ) -> Freshness {
        let mut freshness = Freshness::Holds;
        for ((inside, access), fact) in &mut self.facts {
            let path = root.join(inside);
            let stamp = access.stamp(&path);
            visit(&path, *access, stamp);
            if stamp.is_some() && stamp == fact.stamp {
                continue;
            }
            if Content::at(&path, *access, stamp, digests) != fact.content {
                tracing::debug!("not reused: {} has changed", path.display());
                return Freshness::Stale;
            }
            fact.stamp = stamp.filter(Stamp::is_settled);
            if fact.stamp.is_some() {
                freshness = Freshness::Refreshed;
            }
        }
        freshness
    }

    /// Tells `digests` what this set knows, which spares reading those files again.
    pub(super) fn share_digests(&self, root: &Path, digests: &Digests) {
        for ((inside, _), fact) in &self.facts {
            if let (Content::Hashed(FileKind::File { .. }, hash), Some(stamp)) =
                (fact.content, fact.stamp)
            {
                digests.remember(&root.join(inside), FileDigest { hash, stamp });
            }
        }
    }

    /// Adds the facts of `other`. It fails if the two saw different things at one path.
    pub fn join(mut self, other: &Self) -> Option<Self> {
        for (key, fact) in &other.facts {
            if self.facts.entry(key.clone()).or_insert(*fact).content != fact.content {
                return None;
            }
        }
        Some(self)
    }

    /// Whether a file in the workspace was read.
    pub fn touches_workspace(&self) -> bool {
        self.facts.iter().any(|((path, _), fact)| {
            Path::new(path).is_relative() && matches!(fact.content, Content::Hashed(..))
        })
    }
}

impl Content {
    fn at(path: &Path, access: Access, stamp: Option<Stamp>, digests: &Digests) -> Self {
        let Some(stamp) = stamp else { return Self::Absent };
        let hash = match stamp.kind {
            FileKind::File { .. } => digests.of(path, stamp),
            FileKind::Link => {
                fs::read_link(path).ok().map(|target| Digest::hash(&target.as_os_str()))
            }
            FileKind::Folder if access == Access::List => listing(path),
            FileKind::Folder | FileKind::Special => None,
        };
        hash.map_or(Self::Present(stamp.kind), |hash| Self::Hashed(stamp.kind, hash))
    }
}

fn listing(folder: &Path) -> Option<Hash> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).ok()? {
        let entry = entry.ok()?;
        if entry.file_name() != Store::FOLDER {
            names.push((entry.file_name(), entry.file_type().ok()?.is_dir()));
        }
    }
    names.sort();
    Some(Digest::hash(&names))
}
