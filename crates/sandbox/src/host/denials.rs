//! Finds what the sandbox denied a run, among the paths that the run asked about.

use std::path::Path;

use judge_core::error::shown;
use judge_core::files::{Access, Sighting};
use judge_core::model::{Denial, Hint};

use super::observed::Observed;
use crate::policy::Policy;

/// Runtimes look at much in these, and do without.
const OPTIONAL: [&str; 6] = ["/etc", "/sys", "/proc", "/run", "/var", "/dev"];
const MOST_HINTS: usize = 3;

/// The denials that a failing run in `folder` may have suffered from. `said` is what it printed.
pub fn denials(observed: &Observed, policy: &Policy, folder: &Path, said: &str) -> Vec<Hint> {
    let mut denied: Vec<_> = observed
        .sightings
        .iter()
        .filter_map(|seen| Some((seen.path(), denial(seen, policy, folder)?)))
        .collect();
    denied.sort_by_key(|(path, _)| *path);
    denied.dedup();
    let is_named = |path: &Path| said.contains(&*path.to_string_lossy());
    if denied.iter().any(|(path, _)| is_named(path)) {
        denied.retain(|(path, _)| is_named(path));
    } else {
        denied.retain(|(path, _)| !is_optional(path));
    }
    let hint = |(path, denial): (&Path, Denial)| Hint::Denied {
        path: shown(&judge_core::files::resolve(path)),
        denial,
    };
    denied.into_iter().take(MOST_HINTS).map(hint).collect()
}

fn is_optional(path: &Path) -> bool {
    let is_system =
        OPTIONAL.iter().any(|folder| path.starts_with(folder)) && !path.starts_with("/dev/shm");
    is_system || path.iter().any(|step| step == "__pycache__")
}

fn denial(seen: &Sighting, policy: &Policy, folder: &Path) -> Option<Denial> {
    let path = seen.path();
    match seen.access {
        Access::Write => {
            let parent = path.parent()?.canonicalize().ok()?;
            // A nameless file, which is asked for by its folder, is given.
            let is_given =
                parent.starts_with(folder) || path.is_dir() || path == Path::new("/dev/null");
            if is_given { None } else { Some(Denial::Write) }
        }
        Access::Read | Access::Execute => {
            let real = path.canonicalize().ok()?;
            if real.starts_with(folder)
                || policy.allows(&real)
                || (real.is_dir() && policy.lists(&real))
            {
                None
            } else if policy.hides(&real) {
                Some(Denial::ReadHidden)
            } else {
                Some(Denial::Read)
            }
        }
        Access::Inspect | Access::ReadLink | Access::List => None,
    }
}
