//! Gives a run a file of its own folder in place of one that it opens elsewhere.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use judge_core::files::without_dots;
use rustix::fs::{Mode, OFlags};

use super::request::{Answer, Request};
use crate::protocol::Job;

#[derive(Default)]
pub struct Redirects(HashMap<PathBuf, PathBuf>);

impl Redirects {
    pub fn of(job: &Job) -> Self {
        let folder = Path::new(&job.folder);
        Self(
            job.redirects.iter().map(|(asked, given)| (asked.into(), folder.join(given))).collect(),
        )
    }

    /// `None` if the run is to get `path` itself.
    pub fn answer(
        &self,
        request: &Request<'_>,
        path: &Path,
        flags: i32,
    ) -> Option<io::Result<Answer>> {
        let is_namesake = self.0.keys().any(|asked| asked.file_name() == path.file_name());
        let real = || self.0.get(&path.canonicalize().ok()?);
        let given = is_namesake.then(|| self.0.get(&without_dots(path)).or_else(real))??;
        // The run may have put a link to the answer there, or a FIFO.
        let opened = rustix::fs::open(
            given,
            OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC,
            Mode::empty(),
        );
        Some(
            opened
                .map_err(Into::into)
                .and_then(|file| request.hand_over(&file, flags))
                .map(Answer::Return),
        )
    }
}
