//! Reads configuration files and sources as text, and points at places in them.

use std::ops::Range;
use std::path::Path;

use super::blob::Blob;
use super::visible;
use crate::error::{Error, OnFile, Result, Span, shown};
use crate::model::{MIB, words};

/// The largest configuration file.
const MAX_TEXT: u64 = 4 * MIB;
/// How much of a source is looked at.
const SOURCE_HEAD: u64 = MIB;
/// How much of a line an error quotes.
const QUOTED: usize = 200;

/// The text with LF line ends, and whether a byte in it had to be replaced.
fn to_text(bytes: &[u8]) -> (String, bool) {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    (text.replace("\r\n", "\n").replace('\r', "\n"), is_damaged)
}

/// Reads a configuration file.
pub fn read_text(path: &Path) -> Result<String> {
    let blob = Blob::open(path).reading(path)?;
    if blob.len() > MAX_TEXT {
        let size = words::size(blob.len());
        let message = format!("it is {size}, and the limit is {}", words::size(MAX_TEXT));
        return Err(Error::in_file(path, message).remedy("check that this is the right file"));
    }
    let (text, is_damaged) = to_text(&blob.to_vec().reading(path)?);
    if text.contains('\0') {
        return Err(Error::in_file(path, "it holds NUL bytes, so it is not text")
            .remedy("save it as UTF-8"));
    }
    if is_damaged {
        tracing::warn!("{}: bytes that are not UTF-8 were replaced; save it as UTF-8", shown(path));
    }
    Ok(text)
}

/// The start of a source; nothing if it cannot be read or is an executable's machine code.
pub fn source_text(path: &Path) -> String {
    match Blob::open(path).and_then(|blob| blob.head(SOURCE_HEAD)) {
        Ok(bytes) if !bytes.starts_with(b"\x7fELF") => to_text(&bytes).0,
        _ => String::new(),
    }
}

/// The place of `bytes` in `text`, which was read from `path`. Only its first line is kept.
pub fn span_in(path: &Path, text: &str, bytes: Range<usize>) -> Span {
    let before = text.get(..bytes.start).unwrap_or(text);
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let rest = text[before.len()..].lines().next().unwrap_or_default();
    let (marked, after) = rest.split_at_checked(bytes.len()).unwrap_or((rest, ""));
    let [lead, marked, after] = [&before[line_start..], marked, after]
        .map(|part| visible::clip(&visible::line(part), QUOTED));
    Span {
        path: path.into(),
        line_number: before.matches('\n').count() + 1,
        columns: lead.len()..lead.len() + marked.len(),
        line: [lead, marked, after].concat(),
    }
}
