//! The statement and the bounds that the command line gives.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use judge_author::cases::Page;
use judge_core::error::Result;
use judge_core::files::{Blob, decode, name_of, read_text};
use judge_core::model::naming::is_source;
use judge_packages::{Selection, statement_in_comment};
use judge_search::{Wishes, choose_format};
use judge_toolchain::config::Settings;

use crate::flags::args::InputRules;

impl InputRules {
    pub fn are_given(&self) -> bool {
        self.statement.is_some() || !self.requires.is_empty()
    }

    /// The statement in the named file, or on standard input.
    pub fn page(&self) -> Result<Option<Page>> {
        let Some(path) = &self.statement else { return Ok(None) };
        if path != Path::new("-") {
            let comment = is_source(&name_of(path)).then(|| statement_in_comment(path)).flatten();
            return Page::new(comment.map_or_else(|| read_text(path), Ok)?, path).map(Some);
        }
        if std::io::stdin().is_terminal() {
            eprintln!("Paste the problem's page, then press Ctrl-D on an empty line:");
        }
        let pasted =
            Blob::collect(std::io::stdin().lock().take(judge_statement::MOST_BYTES as u64 + 1))?;
        Page::new(decode(pasted)?.blob.to_text()?, &PathBuf::from("the pasted text")).map(Some)
    }

    /// Has `selection` make its inputs by `page`, or by the statement that the problem has.
    pub fn apply(
        &self,
        selection: &mut Selection,
        page: Option<&Page>,
        flags: Settings,
    ) -> Result<()> {
        let statement = page.map(|page| &page.found);
        choose_format(selection, &Wishes { statement, requires: &self.requires, flags })
    }
}
