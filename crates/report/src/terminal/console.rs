//! Writing to the terminal: colours, the progress bar, and a reader that goes away.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::OnceLock;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use judge_core::error::Error;
use judge_core::files::visible;
use judge_core::model::{Severity, Verdict};
use parking_lot::Mutex;
use unicode_width::UnicodeWidthStr;

use super::wrap;

static WRITE_FAILURE: OnceLock<std::io::ErrorKind> = OnceLock::new();

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

/// The only way that text gets a style. It also makes the text harmless.
#[derive(Clone, Copy)]
pub struct Paint(Style);

impl Paint {
    pub const PLAIN: Self = Self(Style::new());
    pub const BOLD: Self = Self(Style::new().bold());
    pub const DIM: Self = Self(Style::new().dimmed());
    pub const GOOD: Self = Self(AnsiColor::Green.on_default());
    pub const BAD: Self = Self(AnsiColor::Red.on_default());
    pub const WARY: Self = Self(AnsiColor::Yellow.on_default());
    pub const CALM: Self = Self(AnsiColor::Cyan.on_default());

    pub fn verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ac => Self::GOOD,
            Verdict::Wa | Verdict::Ce => Self::BAD,
            Verdict::Tle | Verdict::Mle | Verdict::Ole => Self::WARY,
            Verdict::Re | Verdict::Je => Self(AnsiColor::Magenta.on_default()),
            Verdict::Unchecked => Self::CALM,
            Verdict::Skipped => Self::DIM,
        }
    }

    pub fn severity(severity: Severity) -> Self {
        match severity {
            Severity::JudgeError | Severity::Error => Self::BAD,
            Severity::Warning => Self::WARY,
            Severity::Advice | Severity::Note => Self::CALM,
        }
    }

    pub fn bold(self) -> Self {
        Self(self.0.bold())
    }

    pub fn inverted(self) -> Self {
        Self(self.0.invert())
    }

    /// `text` on one line.
    pub fn on(self, text: impl Display) -> String {
        let (Self(style), text) = (self, visible::block(text.to_string()).replace('\n', "␊"));
        // Padding stays outside the style, so that it can be trimmed from the end of a line.
        let is_highlight = style.get_effects().contains(anstyle::Effects::INVERT);
        let (words, padding) =
            text.split_at(if is_highlight { text.len() } else { text.trim_end_matches(' ').len() });
        if words.is_empty() { text } else { format!("{style}{words}{style:#}{padding}") }
    }

    /// `text` with `indent` before each line but the first.
    pub fn lines(self, text: impl Display, indent: &str) -> String {
        text.to_string()
            .lines()
            .map(|line| self.on(line))
            .collect::<Vec<_>>()
            .join(&format!("\n{indent}"))
    }
}

pub fn label(severity: Severity) -> &'static str {
    match severity {
        Severity::JudgeError => "JE",
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Advice => "advice",
        Severity::Note => "note",
    }
}

/// `text` with spaces after it, to fill `width` columns.
pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

#[derive(Default)]
pub struct Console {
    bar: Option<ProgressBar>,
    /// What it was given to say, if it is to keep that and print nothing.
    kept: Option<Mutex<String>>,
}

impl Console {
    /// Why standard output can no longer be written, as after `| head -1`.
    pub fn write_failure() -> Option<std::io::ErrorKind> {
        WRITE_FAILURE.get().copied()
    }

    /// With a progress bar, if a person is watching.
    pub fn with_progress() -> Self {
        let is_watched = std::io::stdout().is_terminal() && std::io::stderr().is_terminal();
        let bar = is_watched.then(ProgressBar::no_length);
        let console = Self { bar, kept: None };
        console.set_style("{spinner} {msg}");
        if let Some(bar) = &console.bar {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        console
    }

    /// One that prints nothing, and keeps it for [`Self::kept`].
    pub(crate) fn keeping() -> Self {
        Self { bar: None, kept: Some(Mutex::default()) }
    }

    pub(crate) fn kept(&self) -> String {
        self.kept.as_ref().map(|kept| kept.lock().clone()).unwrap_or_default()
    }

    /// The columns and rows of standard output, if it is a terminal.
    pub fn size() -> Option<(usize, usize)> {
        wrap::size_of(std::io::stdout())
    }

    fn set_style(&self, template: &str) {
        if let (Some(bar), Ok(style)) = (&self.bar, ProgressStyle::with_template(template)) {
            bar.set_style(style.progress_chars("━╸─"));
        }
    }

    pub fn set_total(&self, total: usize) {
        if let Some(bar) = &self.bar {
            bar.set_length(total as u64);
        }
        self.set_style("{spinner} {bar:24} {pos}/{len} {msg}");
    }

    /// Shows that this `share` of the work is done.
    pub fn set_share(&self, share: f64, status: impl Display) {
        let Some(bar) = &self.bar else { return };
        if bar.length().is_none() {
            bar.set_length(1000);
            self.set_style("{spinner} {bar:24} {msg}");
        }
        bar.set_position((share * 1000.0) as u64);
        self.set_status(status);
    }

    /// Counts what has no known total.
    pub fn set_counter(&self, status: impl Display) {
        self.set_style("{spinner} {pos} {msg}");
        self.set_status(status);
    }

    pub fn set_status(&self, status: impl Display) {
        if let Some(bar) = &self.bar {
            bar.set_message(visible::clip(&visible::line(status.to_string()), 64));
        }
    }

    pub fn advance(&self) {
        if let Some(bar) = &self.bar {
            bar.inc(1);
        }
    }

    pub fn end_progress(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    /// Prints painted `text` and a line feed on standard output.
    pub fn say(&self, text: impl Display) {
        let text = defused(&fitted(text.to_string(), Self::size(), None));
        if let Some(kept) = &self.kept {
            return kept.lock().push_str(&text);
        }
        self.suspend(|| Self::write(anstream::stdout().lock(), text.as_bytes()));
    }

    /// Does `work` with the progress bar out of the way.
    pub fn suspend<T>(&self, work: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(work),
            None => work(),
        }
    }

    /// Prints on standard output exactly what is given.
    pub fn emit(bytes: &[u8]) {
        Self::write(std::io::stdout().lock(), bytes);
    }

    pub(crate) fn emit_json(value: &impl serde::Serialize) {
        match to_json(value) {
            Ok(json) => Self::emit(json.as_bytes()),
            Err(error) => Self::warn(Severity::Error, error),
        }
    }

    fn write(mut stream: impl Write, bytes: &[u8]) {
        if let Err(error) = stream.write_all(bytes).and_then(|()| stream.flush()) {
            WRITE_FAILURE.get_or_init(|| error.kind());
        }
    }

    /// Prints `label: text` on standard error.
    pub fn warn(severity: Severity, text: impl Display) {
        let line = format!(
            "{} {}",
            Paint::severity(severity).bold().on(format!("{}:", label(severity))),
            Paint::PLAIN.lines(text, "  ")
        );
        let line = fitted(line, wrap::size_of(std::io::stderr()), Some(2));
        // There is nowhere left to report a failure to.
        let _ = anstream::stderr().write_all(defused(&line).as_bytes());
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.end_progress();
    }
}

fn fitted(text: String, size: Option<(usize, usize)>, hang: Option<usize>) -> String {
    match size {
        Some((columns, _)) => wrap::fit(&text, columns, hang),
        None => text,
    }
}

pub(crate) fn to_json(value: &impl serde::Serialize) -> judge_core::error::Result<String> {
    let json = serde_json::to_string(value)
        .map_err(|error| Error::judge(format!("cannot write JSON: {error}")))?;
    // CI runners obey `##[` anywhere in a log. It can only be inside a string, where this means the same.
    Ok(json.replace("##[", "#\\u0023[") + "\n")
}

/// CI runners obey lines that start with `::`, and `##[` anywhere. Each line gets its line feed.
fn defused(text: &str) -> String {
    let is_command = |line: &str| {
        line.contains("::")
            && anstream::adapter::strip_str(line).to_string().trim_start().starts_with("::")
    };
    let lines = text.split('\n').map(|line| {
        format!("{}{}\n", if is_command(line) { "│" } else { "" }, line.trim_end_matches(' '))
    });
    lines.collect::<String>().replace("##[", "## [")
}
