//! A case as plain files, for other tools to read.

use std::path::Path;

use judge_core::error::Result;
use judge_core::files::{Decoded, FileSet};
use judge_engine::run::PreparedCase;
use judge_packages::Rules;

/// Adds `NAME.in` in `folder`, with its answer and its arguments.
pub fn add_plain_case(
    files: &mut FileSet,
    case: &PreparedCase<'_>,
    folder: &Path,
    rules: &Rules,
) -> Result<()> {
    let path = |extension: &str| folder.join(format!("{}.{extension}", case.name()));
    add_as_judged(files, case.input(), &path("in"), rules)?;
    if let Some(answer) = case.answer() {
        add_as_judged(files, answer, &path("out"), rules)?;
    }
    files.add_args(folder, case.name(), &case.case.extras().args);
    files.keep_private(folder, case.name());
    Ok(())
}

/// Adds a copy of `from` that has the bytes which programs are given.
pub(crate) fn add_as_judged(
    files: &mut FileSet,
    from: &Path,
    to: &Path,
    rules: &Rules,
) -> Result<()> {
    match Decoded::open(from, rules.is_raw)? {
        Decoded { blob, from: Some(_) } => files.add(to.into(), blob),
        Decoded { from: None, .. } => files.copy(from, to.into()),
    }
    Ok(())
}
