//! Keeps the whole output of a case that did not pass.

use judge_core::error::shown;
use judge_core::files::{Blob, Part, Store, name_of, remove_tree};

use crate::run::schedule::entry::Entry;

/// Saves `output`, and returns where. Failing to is no reason to lose a verdict.
pub fn save(store: &Store, entry: &Entry<'_>, slot: usize, output: &Blob) -> Option<String> {
    let folder = store.folder(Part::Outputs).ok()?.join(folder_name(entry));
    let path = folder.join(format!("{}.out", entry.case(slot).name()));
    std::fs::create_dir_all(path.parent()?).ok()?;
    remove_tree(&path).ok()?;
    if output.link_or_save(&path).is_err() {
        let _ = remove_tree(&path);
        return None;
    }
    Some(shown(&path))
}

/// The solution's name, and a tag that tells it from others of that name. Users' scripts see it, so
/// it does not change between versions.
fn folder_name(entry: &Entry<'_>) -> String {
    let safe = |c: char| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '_' };
    let name: String = name_of(entry.solution.name.as_ref()).chars().map(safe).take(40).collect();
    let names = format!("{}\n", serde_json::json!([entry.prepared.name(), entry.solution.name]));
    format!("{name}-{}", &blake3::hash(names.as_bytes()).to_hex()[..6])
}
