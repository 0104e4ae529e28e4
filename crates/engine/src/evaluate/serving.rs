//! Puts a case's input wherever a puzzle's solution looks for its own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_core::error::{OnFile, Result};
use judge_core::files::{Blob, Decoded};
use judge_packages::PuzzleFiles;

/// `file`, and where it leads if it is a link.
pub fn names(file: &Path) -> impl Iterator<Item = PathBuf> {
    [file.into()].into_iter().chain(file.canonicalize())
}

/// Places inside `folder` get copies. For the others, it returns the redirects of the job.
pub fn serve(puzzle: &PuzzleFiles, input: &Blob, folder: &Path) -> Result<Vec<(OsString, String)>> {
    let mut redirects = Vec::new();
    for (number, file) in puzzle.inputs.iter().chain(&puzzle.others).enumerate() {
        let is_input = number < puzzle.inputs.len();
        let content = if is_input { input.clone() } else { Decoded::open(file, false)?.blob };
        let copy = format!(".served-{number}");
        content.save(&folder.join(&copy)).writing(folder)?;
        redirects.extend(names(file).map(|name| (name.into(), copy.clone())));
        for place in puzzle.places_of(file, folder) {
            if place.starts_with(folder)
                && !place.exists()
                && std::fs::create_dir_all(place.parent().unwrap_or(folder)).is_ok()
            {
                content.save(&place).writing(&place)?;
            }
        }
    }
    Ok(redirects)
}
