//! Where a report goes: the terminal, files, GitHub, and standard output as JSON.

use std::path::Path;

use judge_core::error::Result;
use judge_core::files::Overwrite;
use judge_core::model::{Mode, Severity};
use judge_report::{Console, Destination, Events, Report, Terminal, publish_to_github, to_json};

use crate::flags::args::{Global, Reports};

pub struct Outlets<'a> {
    global: &'a Global,
    files: Vec<Destination>,
    /// Standard output gets the run as JSON lines.
    pub streams_events: bool,
}

impl<'a> Outlets<'a> {
    pub fn open(global: &'a Global, reports: &Reports) -> Result<Self> {
        let files = reports
            .reports
            .iter()
            .map(|path| Destination::open(path, Overwrite::output(global.force)));
        Ok(Self { global, files: files.collect::<Result<_>>()?, streams_events: false })
    }

    /// Whether standard output is for a person to read.
    pub fn has_terminal(&self) -> bool {
        !self.global.json && !self.streams_events
    }

    /// Whether one of them shows what an accepted case read and printed.
    pub fn show_accepted_cases(&self) -> bool {
        self.global.verbose || self.files.iter().any(Destination::is_detailed)
    }

    /// `None` when standard output is for JSON.
    pub fn terminal(&self, mode: Mode) -> Option<Terminal> {
        self.has_terminal().then(|| Terminal::new(mode, self.global.verbosity()))
    }

    /// Returns the exit code. File names in `report` are relative to `root`.
    pub fn publish(&self, mut report: Report, root: &Path) -> u8 {
        report.withhold_private_inputs();
        let failures: Vec<_> =
            self.files.iter().filter_map(|file| file.write(&report).err()).collect();
        for error in failures {
            Console::warn(Severity::Error, &error);
            report.fail(&error.into());
        }
        publish_to_github(&report, root, !self.has_terminal());
        if self.streams_events {
            Events::finish(&report);
        } else if self.global.json
            && let Ok(json) = to_json(&report)
        {
            Console::emit(json.as_bytes());
        }
        report.exit_code
    }
}
