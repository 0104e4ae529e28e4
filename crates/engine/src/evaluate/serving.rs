//! Puts a case's input wherever a puzzle's solution looks for its own.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use judge_core::error::{OnFile, Result};
use judge_core::files::{Access, Blob, Decoded, without_dots};
use judge_packages::PuzzleFiles;
use judge_sandbox::{Finished, Reads};

/// Places inside `folder` get copies. For the others, it returns the redirects of the job.
pub fn serve(puzzle: &PuzzleFiles, input: &Blob, folder: &Path) -> Result<Vec<(OsString, String)>> {
    let mut redirects = BTreeMap::new();
    for (number, file) in puzzle.inputs.iter().chain(&puzzle.others).enumerate() {
        let is_input = number < puzzle.inputs.len();
        let content = if is_input { input.clone() } else { Decoded::open(file, false)?.blob };
        let copy = format!(".served-{number}");
        content.save(&folder.join(&copy)).writing(folder)?;
        for place in puzzle.places_of(file, folder).into_iter().chain([file.clone()]) {
            if !place.starts_with(folder) {
                redirects.entry(place.into_os_string()).or_insert(copy.clone());
            } else if !place.exists()
                && std::fs::create_dir_all(place.parent().unwrap_or(folder)).is_ok()
            {
                content.save(&place).writing(&place)?;
            }
        }
    }
    Ok(redirects.into_iter().collect())
}

/// Whether the run in `folder` is known to have taken its input in no way. `named` is the file that `io` gives it.
pub fn went_unread(puzzle: &PuzzleFiles, named: &str, finished: &Finished, folder: &Path) -> bool {
    let Reads::Seen(sightings) = &finished.reads else { return false };
    let mut places =
        vec![folder.join(named), "/dev/stdin".into(), "/dev/fd/0".into(), "/proc/self/fd/0".into()];
    places.extend(
        puzzle
            .inputs
            .iter()
            .flat_map(|file| puzzle.places_of(file, folder).into_iter().chain([file.clone()])),
    );
    let is_input = |path: &Path| {
        places.contains(&without_dots(path))
            || path.canonicalize().is_ok_and(|real| places.contains(&real))
    };
    finished.ignored_stdin
        && !sightings.iter().any(|seen| seen.access == Access::Read && is_input(seen.path()))
}
