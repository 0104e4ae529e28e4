//! A package's programs: one file or one folder each.

use std::path::Path;
use std::sync::Arc;

use judge_core::files::{extension_of, source_text};
use judge_core::model::Unusable;
use judge_toolchain::build::{BuildLimits, Kind, Overlay, Source};

use super::package::{Package, listed};
use crate::formats::{dialect, python2};

/// C++23, as the reference builds it, under the name that older compilers know too.
const CPP_STANDARD: &str = "gnu++2b";

fn program(package: &Package<'_>, path: &Path) -> Result<Source, Unusable> {
    let languages = &package.workspace.languages;
    let shell = if source_text(path)
        .lines()
        .next()
        .is_some_and(|line| line.starts_with("#!") && line.contains("bash"))
    {
        "bash"
    } else {
        "sh"
    };
    if let Some(script) = dialect::shell_script(path, shell, languages) {
        return Ok(script);
    }
    let source = dialect::with_cpp_standard(Source::at(path, languages)?, CPP_STANDARD);
    if !source
        .code()
        .is_some_and(|code| extension_of(&code.main) == "py" && is_python2(package, &code.main))
    {
        // The format's tools run Python under PyPy, which orders a set differently, and lacks these libraries.
        let text = source.main_file().map(source_text).unwrap_or_default();
        let wants_cpython = ["cpython", "numpy", "scipy", "networkx", "matplotlib"]
            .iter()
            .any(|word| text.contains(word));
        return Ok(if wants_cpython { source } else { dialect::with_pypy(source) });
    }
    let language = languages.named("py2").ok_or(Unusable::UnknownLanguage("Python 2".into()))?;
    Ok(source.with_code(|code| code.language = language.clone()))
}

fn is_python2(package: &Package<'_>, file: &Path) -> bool {
    let text = source_text(file);
    let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    python2::is_named_in(shebang)
        || (package.is_legacy() && !shebang.contains('3') && python2::is_used_in(&text))
}

pub fn submission(package: &Package<'_>, path: &Path) -> Result<Source, Unusable> {
    let given = &package.yaml.limits;
    Ok(dialect::with_full_heap(program(package, path)?).with_code(|code| {
        code.build_limits = BuildLimits {
            time: given.compilation_time.map(|time| time.0),
            memory: given.compilation_memory.map(|size| size.0),
        };
    }))
}

/// A validator, a generator or a grader.
pub fn jury(package: &Package<'_>, path: &Path) -> Result<Source, Unusable> {
    let constants = package.constants.constants.clone();
    let overlay = Arc::new(Overlay { constants, ..Overlay::default() });
    if path.is_dir() && (path.join("build").is_file() || path.join("run").is_file()) {
        return Ok(Source::new(path, Kind::Scripted(overlay)));
    }
    let mut source = program(package, path)?.trusted_with(package.dir);
    if !overlay.constants.is_empty() {
        source = source.with_code(|code| code.overlay = Some(overlay));
    }
    // Validators share headers, often through links that leave the package.
    let files =
        [listed(if path.is_dir() { path } else { package.dir }), vec![path.into()]].concat();
    let links = files.iter().filter(|file| file.is_symlink());
    source.trusted_with.extend(links.filter_map(|link| link.canonicalize().ok()));
    Ok(source)
}
