//! Reads a problem's statement: the rules of its input, its samples and its limits. It uses no model.
//!
//! `markup` and `page` give the text of each section, and `text` its sentences. `layout` finds the
//! input's lines in them, and `facts` what else each says, both by the table in `phrases`. `rules`
//! holds that to the samples, and writes a format. A sentence that is left over is unread.

mod facts;
mod judging;
mod layout;
mod lists;
mod markup;
mod page;
mod phrases;
mod remainder;
mod rules;
#[cfg(test)]
mod tests;
mod text;

use std::path::Path;
use std::sync::OnceLock;

use facts::Account;
use judge_core::error::{Error, Result};
use judge_input::Format;
pub use judging::{CommonToAnswers, Judging};
use markup::Markup;
pub use page::Sample;
use page::{Page, Section};

/// A saved page has scripts and styles besides its text.
pub const MOST_BYTES: usize = 2 * 1024 * 1024;
const MOST_TEXT: usize = 128 * 1024;
/// The cases that stand in for samples have this many bytes at most, unless the smallest has more.
const MOST_SAMPLE_BYTES: usize = 20_000;

pub struct Statement {
    markup: Markup,
    page: Page,
    judging: OnceLock<Judging>,
}

/// What a statement says of the input.
#[derive(Debug)]
pub struct Reading {
    /// `None` if its lines could not be made out. It has an `unread` line for each of `unread`.
    pub format: Option<Format>,
    /// The sentences that may forbid an input which the format allows.
    pub unread: Vec<String>,
}

impl Reading {
    /// `guess` with an `unread` line for each of the sentences.
    pub fn added_to(&self, guess: &Format) -> Result<Format> {
        guess.with_unread(
            self.unread
                .iter()
                .take(rules::MOST_UNREAD)
                .map(|sentence| rules::quotable(sentence, rules::LONGEST_UNREAD)),
        )
    }
}

impl Statement {
    /// `path` is for messages.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let too_large = |limit: &str| {
            Error::in_file(path, format!("a statement may have {limit}"))
                .remedy("keep only the problem's own text")
        };
        if text.len() > MOST_BYTES {
            return Err(too_large("2 MiB"));
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let markup = Markup::of(&text);
        let page = Page::new(&markup.blocks(&text), markup, MOST_TEXT)
            .ok_or_else(|| too_large("128 KiB of text, besides its samples"))?;
        Ok(Self { markup, page, judging: OnceLock::new() })
    }

    /// Whether it has a section on the input. Without one, it is some other text.
    pub fn describes_input(&self) -> bool {
        self.page.sections.iter().any(|(section, _)| *section == Section::Input)
    }

    /// Whether that section speaks of the input's lines, as a note on a sample does not.
    pub fn speaks_of_lines(&self) -> bool {
        let mut inputs =
            self.page.sections.iter().filter(|(section, _)| *section == Section::Input);
        inputs.any(|(_, text)| {
            ["line", "following format", "integer"].iter().any(|word| text.contains(word))
        })
    }

    /// For a file that holds it.
    pub fn extension(&self) -> &'static str {
        self.markup.extension()
    }

    pub fn samples(&self) -> &[Sample] {
        &self.page.samples
    }

    pub fn judging(&self) -> Judging {
        self.judging.get_or_init(|| Judging::of(&self.page)).clone()
    }

    /// `cases` are inputs of the problem, smallest first. They stand in if the page has no samples.
    pub fn read(&self, cases: &[String], name: &str) -> Reading {
        let account = Account::of(&self.page);
        let own: Vec<_> = self.samples().iter().map(|sample| sample.input.as_str()).collect();
        let cases: Vec<_> = cases.iter().map(String::as_str).collect();
        let read = |samples: &[&str]| {
            let mut bytes = 0;
            let small = samples.iter().enumerate().take_while(|(place, sample)| {
                bytes += sample.len();
                *place == 0 || bytes <= MOST_SAMPLE_BYTES
            });
            rules::format(
                &account,
                &Vec::from_iter(small.map(|(_, sample)| *sample)),
                self.markup,
                name,
            )
        };
        // A paste can spoil the samples, as by losing their line ends.
        let format = match (own.is_empty(), cases.is_empty()) {
            (false, false) => read(&own).or_else(|| read(&cases)),
            (false, true) => read(&own),
            (true, _) => read(&cases),
        };
        let unread = format
            .as_ref()
            .map_or_else(|| account.all_about_the_input(), |format| format.unread.clone());
        Reading { format, unread }
    }
}
