//! The files that a puzzle's solution opens by name, and the paths by which it may ask for them.

use std::path::{Path, PathBuf};

use judge_core::files::{digest_file, without_dots};

#[derive(Debug, Default)]
pub struct PuzzleFiles {
    /// Whoever opens one of these gets the case's input.
    pub inputs: Vec<PathBuf>,
    /// Examples and the like, which are given as they are.
    pub others: Vec<PathBuf>,
    /// The folders that the user may start the solution in.
    pub starts: Vec<PathBuf>,
    /// A run that does not take the case's input has answered for some other one.
    pub must_be_read: bool,
}

impl PuzzleFiles {
    /// Where a program in `folder` ends up if it asks for `file` as it would from each start.
    pub fn places_of(&self, file: &Path, folder: &Path) -> Vec<PathBuf> {
        let from = |start: &PathBuf| {
            let (steps_up, inside) = start
                .ancestors()
                .enumerate()
                .find_map(|(steps, above)| Some((steps, file.strip_prefix(above).ok()?)))?;
            Some(without_dots(&folder.join("../".repeat(steps_up)).join(inside)))
        };
        self.starts.iter().filter_map(from).collect()
    }

    pub(crate) fn identity(&self) -> impl serde::Serialize + use<> {
        let others: Vec<_> = self.others.iter().map(|file| digest_file(file).ok()).collect();
        let files = self.inputs.iter().chain(&self.others);
        let places: Vec<_> =
            files.map(|file| self.places_of(file, Path::new("/a/b/c/d/e/f"))).collect();
        (format!("{places:?}"), others, self.must_be_read)
    }
}
