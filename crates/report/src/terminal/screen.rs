//! What `--watch` leaves on the screen while it waits.

use super::console::{Console, Paint, Verbosity};
use super::live::Terminal;
use crate::document::results::Report;
use crate::wording::summary;

pub const CLEAR: &[u8] = b"\x1b[H\x1b[2J";

/// Draws `report` again if it is taller than the terminal: its failures alone, from the first.
pub fn fit_to_screen(report: &Report, verbosity: Verbosity) {
    let Some((_, rows)) = Console::size() else { return };
    // The last line and the cursor need a row each.
    let room = rows.saturating_sub(2).max(2);
    if verbosity == Verbosity::Verbose
        || report.error.is_some()
        || Terminal::render(report, verbosity).lines().count() <= room
    {
        return;
    }
    let failures = Terminal::render(report, Verbosity::Quiet);
    let mut lines: Vec<_> = failures.lines().map(String::from).collect();
    if lines.len() > room {
        let more = lines.split_off(room - 1).len();
        lines.push(Paint::DIM.on(format!("… {more} more lines; -v shows everything")));
    }
    Console::emit(CLEAR);
    Console::default().say(lines.join("\n"));
}

/// The verdict in a few words, and that judge is waiting.
pub fn last_line(report: &Report, has_keys: bool) -> String {
    let verdict = match report.results.as_slice() {
        [only] if only.cases.is_empty() => Paint::verdict(only.verdict).bold().on(only.verdict),
        [only] => Paint::verdict(only.verdict).bold().on(format!(
            "{}, {}",
            only.verdict,
            summary::tally(only)
        )),
        [] => Paint::BAD.on("nothing was judged"),
        _ => if report.ok { Paint::GOOD } else { Paint::BAD }.bold().on(summary::headline(report)),
    };
    let waiting = Paint::DIM.on(if has_keys {
        "watching; r rerun, a add, s stress, u submit, q quit"
    } else {
        "watching for changes; Ctrl-C ends"
    });
    if Console::size().is_some() { format!("{verdict}  {waiting}") } else { waiting }
}
