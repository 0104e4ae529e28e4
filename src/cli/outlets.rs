//! Where a report goes: the terminal, files, GitHub, and standard output as JSON.

use std::path::Path;

use super::args::{Global, Reports};
use crate::error::Result;
use crate::model::{Mode, Severity};
use crate::report::{Console, Destination, Report, Terminal, publish_to_github, to_json};

pub struct Outlets<'a> {
    global: &'a Global,
    files: Vec<Destination>,
}

impl<'a> Outlets<'a> {
    pub fn open(global: &'a Global, reports: &Reports) -> Result<Self> {
        let files = reports.reports.iter().map(|path| Destination::open(path));
        Ok(Self { global, files: files.collect::<Result<_>>()? })
    }

    /// Whether one of them shows what an accepted case read and printed.
    pub fn show_accepted_cases(&self) -> bool {
        self.global.verbose || self.files.iter().any(Destination::is_detailed)
    }

    /// `None` when standard output is for JSON.
    pub fn terminal(&self, mode: Mode) -> Option<Terminal> {
        (!self.global.json).then(|| Terminal::new(mode, self.global.verbosity()))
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
        publish_to_github(&report, root, self.global.json);
        if self.global.json
            && let Ok(json) = to_json(&report)
        {
            Console::emit(json.as_bytes());
        }
        report.exit_code
    }
}
