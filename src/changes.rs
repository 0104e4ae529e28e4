//! Notices changes to files, for `--watch`.
//!
//! Whole folders, which may hold very many cases, are followed through the system's notifications.
//! The paths that programs read are few, may be absent or behind links, and are looked at in turn.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use judge_core::error::{Error, Result};
use judge_core::files::{Access, Sighting, entries, is_clutter};
use notify::event::{EventKind, ModifyKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

const POLL: Duration = Duration::from_millis(60);

pub struct Changes {
    watcher: RecommendedWatcher,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    has_changed: AtomicBool,
    trees: Mutex<HashSet<PathBuf>>,
    paths: Mutex<Vec<Followed>>,
    /// Written by each judging, so they must not start the next.
    reports: Vec<PathBuf>,
}

enum Followed {
    Path(Sighting),
    /// A folder that a program listed, and the names in it that matter.
    Listing(PathBuf, Vec<OsString>),
}

impl Changes {
    pub fn new(reports: Vec<PathBuf>) -> Result<Self> {
        let shared = Arc::new(Shared { reports, ..Shared::default() });
        let notified = shared.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| notified.matters(&event)) {
                notified.has_changed.store(true, SeqCst);
            }
        });
        let watcher = watcher.map_err(|error| {
            Error::judge("cannot watch for changes")
                .caused_by(error)
                .remedy("raise fs.inotify.max_user_instances")
        })?;
        let polled = Arc::downgrade(&shared);
        std::thread::spawn(move || {
            while let Some(shared) = polled.upgrade() {
                shared.poll();
                std::thread::sleep(POLL);
            }
        });
        Ok(Self { watcher, shared })
    }

    /// Also follows all that is in `folders`. One that does not exist yet can be given again later.
    pub fn follow_trees(&mut self, folders: &[PathBuf]) {
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            let _ = self.watcher.watch(folder, RecursiveMode::Recursive);
            self.shared.trees.lock().insert(folder.clone());
        }
    }

    /// Follows these paths, in place of the last ones, for any difference from how they were seen.
    pub fn follow_paths(&self, sightings: Vec<Sighting>) {
        let followed = |seen: Sighting| match seen.access {
            Access::List => {
                Followed::Listing(seen.path().into(), self.shared.names_in(seen.path()))
            }
            _ => Followed::Path(seen),
        };
        let wanted = sightings.into_iter().filter(|seen| !self.shared.is_report(seen.path()));
        *self.shared.paths.lock() = wanted.map(followed).collect();
    }

    pub fn has_any(&self) -> bool {
        self.shared.has_changed.load(SeqCst)
    }

    /// Whether anything has changed since this was last asked.
    pub fn take(&self) -> bool {
        self.shared.has_changed.swap(false, SeqCst)
    }
}

/// What editors and Cargo make beside the files that matter.
fn is_noise(name: &OsStr) -> bool {
    is_clutter(&name.to_string_lossy())
        || ["target", "Cargo.lock", "4913"].iter().any(|noise| name == *noise)
}

impl Shared {
    fn is_report(&self, path: &Path) -> bool {
        self.reports.iter().any(|report| report == path)
    }

    fn matters(&self, event: &notify::Event) -> bool {
        let is_write = !matches!(
            event.kind,
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))
        );
        let trees = self.trees.lock();
        let is_followed = |path: &PathBuf| {
            let mut insides = path
                .ancestors()
                .filter(|tree| trees.contains(*tree))
                .filter_map(|tree| path.strip_prefix(tree).ok());
            !self.is_report(path) && insides.any(|inside| !inside.iter().any(is_noise))
        };
        event.need_rescan() || (is_write && event.paths.iter().any(is_followed))
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let paths = entries(folder).into_iter().filter(|path| !self.is_report(path));
        paths
            .filter_map(|path| Some(path.file_name()?.to_owned()))
            .filter(|name| !is_noise(name))
            .collect()
    }

    fn poll(&self) {
        let differs = |followed: &Followed| match followed {
            Followed::Path(seen) => seen.access.stamp(seen.path()) != seen.stamp,
            Followed::Listing(folder, names) => self.names_in(folder) != *names,
        };
        let paths = self.paths.lock();
        if paths.iter().any(differs) {
            self.has_changed.store(true, SeqCst);
        }
    }
}
