//! What the `type` of a source says about how Polygon builds and runs it.

use std::path::Path;

use judge_core::model::Unusable;
use judge_toolchain::build::Source;
use judge_toolchain::config::Languages;

use crate::formats::dialect;

pub fn source(path: &Path, kind: &str, languages: &Languages) -> Result<Source, Unusable> {
    if ["python.2", "python.pypy2"].contains(&kind) {
        return Err(Unusable::UnknownLanguage(format!("`{kind}`")));
    }
    let source = dialect::with_full_heap(Source::at(path, languages)?);
    Ok(match cpp_standard(kind) {
        Some(standard) => dialect::with_cpp_standard(source, standard),
        None if kind.starts_with("python.pypy") => dialect::with_pypy(source),
        None if kind == "rust.2024" => dialect::with_standard(source, "2024"),
        None => source,
    })
}

/// As in `cpp.g++17`, `cpp.msys2-mingw64-9-g++17` and `cpp.gcc14-64-msys2-g++23`.
fn cpp_standard(kind: &str) -> Option<&'static str> {
    let compiler = kind.strip_prefix("cpp.")?;
    Some(match compiler.rsplit_once("++").map_or(compiler, |(_, year)| year) {
        "" | "11" | "ms" => "gnu++11",
        "14" => "gnu++14",
        "17" | "ms2017" => "gnu++17",
        "23" => "gnu++2b",
        _ => return None,
    })
}
