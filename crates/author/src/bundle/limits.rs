//! How large a bundle may grow.

use std::path::Path;

use judge_core::error::{Error, Result};

/// Sites take far less. This only stops files that include each other without end.
const LARGEST: usize = 8 << 20;
const DEEPEST: usize = 100;

pub fn check_size(text: &str, depth: usize, file: &Path) -> Result<()> {
    if text.len() > LARGEST || depth > DEEPEST {
        let message =
            format!("with it the bundle passes 8 MiB, or nests files more than {DEEPEST} deep");
        return Err(Error::in_file(file, message)
            .remedy("look for files that include each other with no guard"));
    }
    Ok(())
}
