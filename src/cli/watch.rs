//! `run --watch`.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use notify::event::{EventKind, ModifyKind};
use notify::{RecursiveMode, Watcher};

use super::context::{catch_signals, current_folder, interrupted};
use super::judging::Job;
use crate::config::Workspace;
use crate::error::{Error, Result, exit};
use crate::files::{is_clutter, resolve};
use crate::report::{Console, Paint};

/// An editor's save is several events; a round starts when they have stopped for this long.
const QUIET: Duration = Duration::from_millis(40);

/// What a change must be in to matter.
#[derive(Default)]
struct Interests {
    folders: HashSet<PathBuf>,
    files: HashSet<PathBuf>,
    /// Written by each round, so they must not start the next.
    reports: Vec<PathBuf>,
}

impl Interests {
    fn include(&self, path: &Path) -> bool {
        let is_noise = |part: &std::ffi::OsStr| {
            is_clutter(&part.to_string_lossy())
                || ["target", "Cargo.lock", "4913"].iter().any(|name| part == *name)
        };
        let in_folder = self
            .folders
            .iter()
            .filter_map(|folder| path.strip_prefix(folder).ok())
            .any(|inside| !inside.iter().any(is_noise));
        (in_folder || self.files.contains(path))
            && !self.reports.iter().any(|report| report == path)
    }
}

pub fn watch(mut job: Job<'_>) -> Result<u8> {
    catch_signals();
    let here = current_folder()?;
    let root = here
        .ancestors()
        .find(|dir| dir.join(Workspace::FILE).exists())
        .unwrap_or(&here)
        .to_path_buf();
    let changed = Arc::new(AtomicBool::new(false));
    let reports = job.args.output.reports.iter().map(|path| resolve(path)).collect();
    let interests = Arc::new(Mutex::new(Interests { reports, ..Interests::default() }));
    let (flag, filter) = (changed.clone(), interests.clone());
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let Ok(event) = event else { return };
        let is_write = !matches!(
            event.kind,
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))
        );
        let interests = filter.lock().unwrap_or_else(PoisonError::into_inner);
        if event.need_rescan()
            || (is_write && event.paths.iter().any(|path| interests.include(path)))
        {
            flag.store(true, SeqCst);
        }
    })
    .map_err(|error| {
        Error::judge(format!("cannot watch for changes: {error}"))
            .remedy("raise fs.inotify.max_user_instances")
    })?;

    let mut follow = |folders: Vec<PathBuf>, files: Vec<PathBuf>| {
        // Editors replace a file when they save it, so it is its folder that is watched. One that
        // does not exist yet is tried again after the next round.
        let above: HashSet<_> = files
            .iter()
            .filter_map(|file| file.parent())
            .filter(|parent| !folders.iter().any(|folder| parent.starts_with(folder)))
            .collect();
        above.into_iter().for_each(|parent| _ = watcher.watch(parent, RecursiveMode::NonRecursive));
        folders.iter().for_each(|folder| _ = watcher.watch(folder, RecursiveMode::Recursive));
        let mut interests = interests.lock().unwrap_or_else(PoisonError::into_inner);
        interests.folders.extend(folders);
        interests.files.extend(files);
    };
    let usual: Vec<_> = [root.join("problems"), root.join("solutions")]
        .into_iter()
        .chain(job.args.problems.dir.as_deref().map(resolve))
        .collect();
    let named = job.args.solutions.solutions.iter().map(|path| resolve(path));
    follow(usual.clone(), named.chain([root.join(Workspace::FILE)]).collect());

    while !interrupted() {
        if std::io::stdout().is_terminal() && !job.global.json {
            Console::emit(b"\x1b[H\x1b[2J");
        }
        let round = job.round(&|| interrupted() || changed.load(SeqCst));
        follow([usual.clone(), round.folders].concat(), round.sources);
        if round.report.exit_code != exit::INTERRUPTED {
            let failures = round
                .report
                .results
                .iter()
                .flat_map(|result| &result.cases)
                .filter(|case| case.verdict.is_failure());
            if round.report.results.iter().any(|result| !result.cases.is_empty()) {
                job.options.first = failures.map(|case| case.name.clone()).take(100).collect();
            }
            job.outlets.publish(round.report, &round.root);
            job.global.say(Paint::DIM.on("watching for changes; Ctrl-C ends"));
        }
        while !changed.load(SeqCst) && !interrupted() {
            std::thread::sleep(QUIET / 2);
        }
        while changed.swap(false, SeqCst) && !interrupted() {
            std::thread::sleep(QUIET);
        }
    }
    Ok(exit::INTERRUPTED)
}
