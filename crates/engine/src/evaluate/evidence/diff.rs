//! Shows a difference. Only a window around it is read, so the cost is the same for any size.
//!
//! It is not beside the comparison, whose crate is fully optimised: `similar` is slow to compile there.

use std::io;

use judge_core::compare::{Comparison, Difference, Position, Spacing, compare};
use judge_core::files::{Blob, visible};
use judge_core::model::{Change, DiffLine, DiffSpan};
use similar::{Algorithm, ChangeTag, DiffTag, TextDiff};

const CONTEXT: usize = 2;
/// The lines of each side that are aligned.
const WINDOW_LINES: usize = 60;
const WINDOW_BYTES: u64 = 64 * 1024;
const SHOWN_LINES: usize = 16;
/// The lines shown of one run of changes, on each side.
const SHOWN_IN_A_ROW: usize = 5;
const WIDTH: usize = 100;
/// A long line is shown from this many bytes before the difference.
const LEAD: u64 = 30;

pub fn diff(
    output: &Blob,
    answer: &Blob,
    at: Difference,
    rules: &Comparison,
) -> io::Result<Vec<DiffLine>> {
    Ok(align(&Window::around(output, at.output)?, &Window::around(answer, at.answer)?, rules))
}

/// The lines around a position, with their line feeds.
struct Window {
    lines: Vec<Vec<u8>>,
    /// The index of the position's line.
    focus: usize,
    first_number: u64,
    /// There is more text after the last line.
    cut: bool,
}

impl Window {
    fn around(text: &Blob, at: Position) -> io::Result<Self> {
        let lines_of = |bytes: Vec<u8>| -> Vec<Vec<u8>> {
            bytes.split_inclusive(|byte| *byte == b'\n').map(<[u8]>::to_vec).collect()
        };
        let back = at.line_start.min(1024);
        let mut lines = lines_of(text.slice(at.line_start - back, back).to_vec()?);
        let partial = usize::from(back < at.line_start);
        lines.drain(..lines.len().saturating_sub(CONTEXT).max(partial).min(lines.len()));
        let focus = lines.len();

        let far_in = at.offset - at.line_start > 2 * LEAD;
        let start = if far_in { at.offset - LEAD } else { at.line_start };
        let mut bytes = text.slice(start, WINDOW_BYTES).to_vec()?;
        if let Some(end) = memchr::memchr_iter(b'\n', &bytes).nth(WINDOW_LINES - 1) {
            bytes.truncate(end + 1);
        }
        let cut = start + (bytes.len() as u64) < text.len();
        if far_in {
            let inside_character =
                bytes.iter().take(3).take_while(|byte| **byte & 0xc0 == 0x80).count();
            bytes.splice(..inside_character, "…".bytes());
        }
        lines.extend(lines_of(bytes));
        Ok(Self { lines, focus, first_number: (at.newlines + 1).saturating_sub(focus as u64), cut })
    }

    /// A line as it is shown: changed lines also show their trailing spaces and a missing line feed.
    fn shown(&self, index: usize, rules: &Comparison, changed: bool) -> String {
        let line = &self.lines[index];
        let body = line.strip_suffix(b"\n").unwrap_or(line);
        let text = visible::line(&body[..body.len().min(4 * WIDTH + 4)]);
        let kept = if changed { text.trim_end_matches(' ') } else { &text };
        let unended =
            changed && body.len() == line.len() && !self.cut && rules.spacing == Spacing::Exact;
        let marks =
            "·".repeat(text.len() - kept.len()) + if unended { " (no newline)" } else { "" };
        visible::clip(&format!("{kept}{marks}"), WIDTH)
    }

    fn row(&self, change: Change, index: usize, spans: Vec<DiffSpan>) -> DiffLine {
        DiffLine { change, line: self.first_number + index as u64, spans }
    }
}

fn align(output: &Window, answer: &Window, rules: &Comparison) -> Vec<DiffLine> {
    let plain = |text| vec![DiffSpan { text, changed: false }];
    let context = |index| output.row(Change::Same, index, plain(output.shown(index, rules, false)));
    let gap = || DiffLine { change: Change::Gap, line: 0, spans: Vec::new() };
    let wanted = &answer.lines[answer.focus..];
    let given = &output.lines[output.focus..];
    // An output line that the rules forgive stands in as the answer's, so that it does not show as changed.
    let forgiven = |a: &Vec<u8>, b: &Vec<u8>| {
        matches!(compare(&a.clone().into(), &b.clone().into(), rules), Ok(None))
    };
    let stand_ins: Vec<_> = (given.iter().enumerate())
        .map(|(index, line)| {
            wanted
                .get(index)
                .filter(|other| index > 0 && forgiven(line, other))
                .unwrap_or(line)
                .clone()
        })
        .collect();

    let mut rows: Vec<_> = (0..output.focus).map(context).collect();
    let mut elided = output.cut || answer.cut;
    let ops = similar::capture_diff_slices(Algorithm::Myers, wanted, &stand_ins);
    for (position, (tag, old, new)) in ops.iter().map(similar::DiffOp::as_tag_tuple).enumerate() {
        let old = old.start + answer.focus..old.end + answer.focus;
        let new = new.start + output.focus..new.end + output.focus;
        // Where a window was cut, the sides differ only by the cut.
        let artefact = position > 0
            && position + 1 == ops.len()
            && tag != DiffTag::Equal
            && (output.cut || answer.cut);
        if rows.len() >= SHOWN_LINES || artefact {
            elided = true;
            break;
        }
        if tag == DiffTag::Equal {
            rows.extend(new.clone().take(CONTEXT).map(context));
            if new.len() > CONTEXT {
                rows.push(gap());
            }
            continue;
        }
        let texts = |window: &Window, range: std::ops::Range<usize>| -> Vec<String> {
            range.take(SHOWN_IN_A_ROW).map(|index| window.shown(index, rules, true)).collect()
        };
        let olds = texts(answer, old.clone());
        let news = texts(output, new.clone());
        for index in 0..olds.len().max(news.len()) {
            let words = TextDiff::from_words(
                olds.get(index).map_or("", String::as_str),
                news.get(index).map_or("", String::as_str),
            );
            let spans = |without| {
                let changes = words.iter_all_changes().filter(|change| change.tag() != without);
                merge(changes.map(|change| DiffSpan {
                    text: change.value().into(),
                    changed: change.tag() != ChangeTag::Equal,
                }))
            };
            if index < olds.len() {
                rows.push(answer.row(Change::Answer, old.start + index, spans(ChangeTag::Insert)));
            }
            if index < news.len() {
                rows.push(output.row(Change::Output, new.start + index, spans(ChangeTag::Delete)));
            }
        }
        if old.len().max(new.len()) > SHOWN_IN_A_ROW {
            rows.push(gap());
        }
    }
    if elided && rows.last().is_some_and(|row| row.change != Change::Gap) {
        rows.push(gap());
    }
    rows
}

fn merge(spans: impl Iterator<Item = DiffSpan>) -> Vec<DiffSpan> {
    let mut merged: Vec<DiffSpan> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if last.changed == span.changed => last.text += &span.text,
            _ => merged.push(span),
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use judge_core::compare::Tolerance;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    const SPACINGS: &[Spacing] =
        &[Spacing::Exact, Spacing::Strict, Spacing::Lines, Spacing::Words, Spacing::Tokens];
    const PIECES: &[&str] =
        &["", " ", "\t", "\n", "\r\n", "\r", "a", "A", "é", "1", "1.0", "1.01", "0", "-"];

    /// Two texts that share a long start, and then mostly agree.
    fn texts() -> impl Strategy<Value = [Blob; 2]> {
        let pair = prop_oneof![3 => select(PIECES).prop_map(|piece| (piece, piece)), 1 => (select(PIECES), select(PIECES))];
        (1..3000usize, prop::collection::vec(pair, 0..7)).prop_map(|(lines, pairs)| {
            let (output, answer): (String, String) = pairs.into_iter().unzip();
            [output, answer].map(|end| Blob::from(("x 12\n".repeat(lines) + &end).as_str()))
        })
    }

    proptest! {
        #![proptest_config(judge_core::testing::seeded(200))]

        #[test]
        fn every_difference_shows_a_changed_line([output, answer] in texts(), spacing in select(SPACINGS), ignore_case: bool, is_tolerant: bool) {
            let tolerance = is_tolerant.then(|| Tolerance::new(0.05));
            let rules = Comparison { spacing, ignore_case, tolerance, ..Comparison::default() };
            if let Some(at) = compare(&output, &answer, &rules).unwrap() {
                let shown = diff(&output, &answer, at, &rules).unwrap();
                prop_assert!(shown.iter().any(|line| line.change != Change::Same));
            }
        }
    }
}
