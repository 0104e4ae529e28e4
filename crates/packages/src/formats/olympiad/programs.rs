//! A task's programs, built as olympiads build them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::files::{
    entries, extension_of, is_clutter, is_executable, name_of, source_text, stem_of,
};
use judge_core::model::{Unusable, naming};
use judge_toolchain::build::{Kind, Overlay, Source, which};
use judge_toolchain::config::{Language, Workspace};

use crate::formats::{dialect, python2};

/// Tasks are kept for many years, so a source that does not build is tried in this standard too.
const OLD_CPP_STANDARD: &str = "gnu++14";
const HEADERS: [&str; 3] = ["h", "hh", "hpp"];
/// What defines `EVAL` in each language that has such flags.
const EVAL_FLAGS: [(&str, &str); 5] = [
    ("c", "-DEVAL"),
    ("cpp", "-DEVAL"),
    ("pascal", "-dEVAL"),
    ("csharp", "-define:EVAL"),
    ("rust", "--cfg=EVAL"),
];

pub struct Programs<'a> {
    pub dir: &'a Path,
    pub workspace: &'a Workspace,
    pub cpp_standard: &'static str,
}

pub fn is_header(path: &Path) -> bool {
    HEADERS.contains(&extension_of(path))
}

/// The sources and headers in `folder`.
pub fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let is_source =
        |path: &PathBuf| naming::is_source(&name_of(path)) && !is_clutter(&name_of(path));
    entries(folder).into_iter().filter(is_source).collect()
}

/// Has solutions built with `graders`, of which those called `entry_point` start the program.
pub fn overlay(task: &str, mut graders: Vec<PathBuf>, entry_point: &str) -> Arc<Overlay> {
    graders.sort_by_key(|file| stem_of(file) != entry_point);
    let flags = EVAL_FLAGS
        .iter()
        .map(|(language, flag)| (language.to_string(), vec![flag.to_string()]))
        .collect();
    Arc::new(Overlay { graders, task: task.into(), flags, ..Overlay::default() })
}

impl Programs<'_> {
    /// The first program that has one of these paths, whatever its extension. A source comes before
    /// the binary that was built from it, and C++ before other languages.
    pub fn find(&self, paths: &[&str]) -> Option<PathBuf> {
        paths.iter().map(|path| self.dir.join(path)).find_map(|bare| {
            let sources = sources_in(bare.parent()?)
                .into_iter()
                .filter(|file| stem_of(file) == name_of(&bare) && !is_header(file));
            let best = sources
                .min_by_key(|file| (self.source(file).is_err(), extension_of(file) != "cpp"));
            best.or(Some(bare).filter(|bare| bare.is_file()))
        })
    }

    /// A generator, a validator, a checker or a manager.
    pub fn jury(&self, path: &Path) -> Result<Source, Unusable> {
        Ok(self.source(path)?.trusted_with(self.dir))
    }

    pub fn source(&self, path: &Path) -> Result<Source, Unusable> {
        let languages = &self.workspace.languages;
        let text = source_text(path);
        // A script can be a link to a program, such as `echo`.
        if text.is_empty() && path.is_symlink() && is_executable(path) {
            return Ok(Source::new(path, Kind::Executable));
        }
        if let Some(script) = dialect::shell_script(path, "bash", languages) {
            return Ok(script);
        }
        let source = dialect::with_full_heap(Source::at(path, languages)?);
        let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
        match source.language_name() {
            "cpp" => Ok(dialect::with_standards(source, self.cpp_standard, OLD_CPP_STANDARD)),
            "pascal" => Ok(dialect::with_plain_pascal(source)),
            "python"
                if python2::is_named_in(shebang)
                    || (!shebang.contains('3') && python2::is_used_in(&text)) =>
            {
                self.as_python2(source)
            }
            "python" if shebang.contains("pypy") => Ok(dialect::with_pypy(source)),
            _ => Ok(source),
        }
    }

    fn as_python2(&self, source: Source) -> Result<Source, Unusable> {
        if let Some(language) = self.workspace.languages.named("py2") {
            return Ok(source.with_code(|code| code.language = language.clone()));
        }
        which("python2", self.dir).ok_or(Unusable::NotInstalled("python2".into()))?;
        Ok(source.with_code(|code| code.language = Language::script("python2", "python2").into()))
    }
}
