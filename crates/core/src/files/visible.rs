//! Untrusted bytes as short, harmless text.

use std::fmt::Write;
use std::io;

use super::blob::Blob;
use crate::model::words;

/// The characters of a line that an excerpt shows.
const WIDTH: usize = 160;

/// Characters that look like something else, or like nothing.
pub fn is_deceptive(c: char) -> bool {
    matches!(c, '\u{80}'..='\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{2000}'..='\u{200f}' | '\u{2028}'..='\u{202f}'
        | '\u{205f}'..='\u{206f}' | '\u{3000}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}')
}

/// Replaces everything that a terminal would obey or hide. Line feeds and tabs stay.
pub fn block(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\n' | '\t' => text.push(c),
                '\0'..='\x1f' => text.extend(char::from_u32(0x2400 + c as u32)),
                '\x7f' => text.push('␡'),
                _ if is_deceptive(c) => _ = write!(text, "<U+{:04X}>", c as u32),
                _ => text.push(c),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// As [`block`], on one line.
pub fn line(bytes: impl AsRef<[u8]>) -> String {
    block(bytes).replace('\n', "␊").replace('\t', "→")
}

/// The first `width` characters of `text`, with an ellipsis if there are more.
pub fn clip(text: &str, width: usize) -> String {
    match text.char_indices().nth(width) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text.into(),
    }
}

/// The first `lines` lines, and the whole size if that is not all.
pub fn head(blob: &Blob, lines: usize) -> io::Result<String> {
    let bytes = blob.head(16 * 1024)?;
    let shown: Vec<_> = bytes.split_inclusive(|byte| *byte == b'\n').take(lines).collect();
    let cut = shown.iter().map(|line| line.len() as u64).sum::<u64>() < blob.len();
    let mut text: Vec<_> = shown.into_iter().map(|line| clipped(line, WIDTH)).collect();
    if cut {
        text.push(format!("… ({} in all)", words::size(blob.len())));
    }
    Ok(text.join("\n"))
}

/// As [`head`], but a small text is shown whole.
pub fn head_or_all(blob: &Blob, lines: usize) -> io::Result<String> {
    const SMALL_BYTES: u64 = 400;
    const SMALL_LINES: usize = 40;
    let is_small = blob.len() <= SMALL_BYTES && blob.to_text()?.lines().count() <= SMALL_LINES;
    head(blob, if is_small { SMALL_LINES } else { lines })
}

/// The first `first` and last `last` lines of a log.
pub fn ends(bytes: &[u8], first: usize, last: usize) -> String {
    let lines: Vec<_> = bytes.trim_ascii_end().split_inclusive(|byte| *byte == b'\n').collect();
    let show =
        |lines: &[&[u8]]| lines.iter().map(|line| clipped(line, 2 * WIDTH)).collect::<Vec<_>>();
    if lines.len() <= first + last + 1 {
        return show(&lines).join("\n");
    }
    [show(&lines[..first]), vec!["…".into()], show(&lines[lines.len() - last..])]
        .concat()
        .join("\n")
}

fn clipped(line: &[u8], width: usize) -> String {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    clip(&block(&line[..line.len().min(4 * width + 4)]), width)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn no_control_character_survives(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
            let text = line(&bytes);
            prop_assert!(!text.chars().any(|c| c.is_control() || is_deceptive(c)));
            prop_assert_eq!(line(&text), text);
        }
    }
}
