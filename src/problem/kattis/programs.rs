//! A package's programs: one file or one folder each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::package::Package;
use crate::build::{Kind, Overlay, Source, which};
use crate::config::Language;
use crate::files::source_text;
use crate::files::{entries, extension_of, is_clutter, name_of};
use crate::model::Unusable;

pub fn is_skipped(name: &str) -> bool {
    name.starts_with('-') || is_clutter(name)
}

pub fn listed(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| !is_skipped(&name_of(path))).collect()
}

impl Package<'_> {
    pub fn program(&self, path: &Path) -> Result<Source, Unusable> {
        let source = Source::at(path, &self.workspace.languages)?;
        let Some(code) = source.code().filter(|code| code.language.name == "python") else {
            return Ok(source);
        };
        let text = source_text(&code.main);
        let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
        let prints_as_statement = |line: &str| {
            line.trim_start()
                .strip_prefix("print ")
                .is_some_and(|rest| !rest.trim_start().starts_with(['(', '=']))
        };
        let looks_old = self.is_legacy
            && !shebang.contains('3')
            && (text.lines().any(prints_as_statement)
                || text.contains("raw_input(")
                || text.contains("xrange("));
        if extension_of(&code.main) == "py"
            && (shebang.contains("python2") || shebang.contains("pypy2") || looks_old)
        {
            let language = self
                .workspace
                .languages
                .named("py2")
                .ok_or(Unusable::UnknownLanguage("Python 2".into()))?;
            return Ok(source.with_code(|code| code.language = language.clone()));
        }
        Ok(source)
    }

    /// Juries time Python under PyPy, so their submissions get it where it is installed, unless they
    /// ask for CPython or the user has chosen an interpreter.
    pub fn submission(&self, path: &Path) -> Result<Source, Unusable> {
        Ok(self.program(path)?.with_code(|code| {
            let wants_cpython = || {
                ["cpython", "numpy", "scipy"]
                    .iter()
                    .any(|word| source_text(&code.main).contains(word))
            };
            if code.language.run == ["python3", "{source}"]
                && !wants_cpython()
                && which("pypy3", self.dir).is_some()
            {
                let run = vec!["pypy3".into(), "{source}".into()];
                code.language = Arc::new(Language { run, ..(*code.language).clone() });
            }
        }))
    }

    pub fn validator(&self, path: &Path) -> Result<Source, Unusable> {
        let constants = self.constants.constants.clone();
        let overlay = Arc::new(Overlay { constants, ..Overlay::default() });
        if path.is_dir() && (path.join("build").is_file() || path.join("run").is_file()) {
            return Ok(Source::new(path, Kind::Scripted(overlay)));
        }
        let overlay = (!overlay.constants.is_empty()).then_some(overlay);
        // Validators share headers, often through links that leave the package.
        let targets = listed(if path.is_dir() { path } else { self.dir })
            .into_iter()
            .filter(|file| file.is_symlink());
        let mut source =
            self.program(path)?.with_code(|code| code.overlay = overlay).trusted_with(self.dir);
        source.trusted_with.extend(targets.filter_map(|link| link.canonicalize().ok()));
        Ok(source)
    }
}
