//! Puts back the case files that a program changed while it ran outside the sandbox.

use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use judge_core::error::{OnFile, Result};
use judge_core::files::{
    Digest, FileSet, Overwrite, Part, Scratch, Stamp, Store, hash_file, name_of,
};
use judge_packages::Problem;

pub struct CaseGuard {
    /// Each file, its copy, and how it stood.
    files: Vec<(PathBuf, PathBuf, Option<Stamp>)>,
    _copies: Scratch,
}

impl CaseGuard {
    /// Copies every answer of `problem`, and the inputs in the `folder` that the program is run in.
    pub fn of(problem: &Problem, folder: &Path) -> Result<Self> {
        let copies = Scratch::new()?;
        let mut files = Vec::new();
        for case in problem.cases.iter().chain(&problem.unconfirmed) {
            let input = Some(&case.input).filter(|input| input.parent() == Some(folder));
            let args = input.map(|input| input.with_extension("args"));
            for file in input
                .into_iter()
                .chain(&case.answer)
                .chain(&args)
                .filter_map(|file| file.canonicalize().ok())
            {
                if !is_redirected_to(&file) {
                    let copy = copies.path().join(files.len().to_string());
                    std::fs::copy(&file, &copy).reading(&file)?;
                    let stamp = Stamp::of(&file).filter(Stamp::is_settled);
                    files.push((file, copy, stamp));
                }
            }
        }
        Ok(Self { files, _copies: copies })
    }

    /// Returns each file that it put back, and where what was found in its place is kept.
    pub fn restore(self, store: &Store) -> Result<Vec<(PathBuf, PathBuf)>> {
        let mut restored = Vec::new();
        let mut files = FileSet::default();
        for (file, copy, stamp) in &self.files {
            let is_untouched = stamp.is_some() && Stamp::of(file) == *stamp;
            if !is_untouched && hash_file(file).ok() != hash_file(copy).ok() {
                let unique = format!("{}-{}", &Digest::of(file)[..6], name_of(file));
                let kept = store.folder(Part::Outputs)?.join(unique);
                let _ = std::fs::copy(file, &kept);
                restored.push((file.clone(), kept));
            }
        }
        // All of them are named, so that an input which is put back keeps its answer.
        for (file, copy, _) in self.files.iter().filter(|_| !restored.is_empty()) {
            files.copy(copy, file.clone());
        }
        files.write(Overwrite::Always)?;
        Ok(restored)
    }
}

/// Whether the user sent judge's own output to `file`, and so means it to change.
fn is_redirected_to(file: &Path) -> bool {
    let identity = |status: rustix::fs::Stat| (status.st_dev, status.st_ino);
    let target = rustix::fs::stat(file).map(identity).ok();
    [std::io::stdout().as_fd(), std::io::stderr().as_fd()]
        .iter()
        .any(|stream| rustix::fs::fstat(stream).map(identity).ok() == target)
}
