//! Files with one command to a line.

use std::path::Path;

use judge_core::error::{Error, Result};
use judge_core::files::{read_text, span_in};

/// Passes each line of `file` to `read`, whose complaint becomes an error at that line.
pub fn read_lines(file: &Path, mut read: impl FnMut(&str) -> Result<(), String>) -> Result<()> {
    let text = read_text(file)?;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let span = start..start + line.trim_end().len();
        read(line.trim()).map_err(|why| {
            Error::usage(why).at(span_in(file, &text, span)).remedy("correct that line")
        })?;
        start += line.len();
    }
    Ok(())
}
