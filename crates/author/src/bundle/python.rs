//! Puts the user's modules into a Python script, behind an importer, so that each keeps its own names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_core::error::Result;
use judge_core::files::read_text;
use judge_toolchain::build::outline::imported_modules;

use super::limits::check_size;

const IMPORTER: &str = r#"

class _Bundled:
    def find_spec(self, name, path=None, target=None):
        if name in _MODULES:
            from importlib.machinery import ModuleSpec
            return ModuleSpec(name, self, is_package=_MODULES[name][0])

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(compile(_MODULES[module.__name__][1], module.__name__, "exec"), module.__dict__)


__import__("sys").meta_path.insert(0, _Bundled())

"#;

struct Module {
    is_package: bool,
    /// A package need not have an `__init__.py`.
    file: Option<PathBuf>,
}

/// `roots` are the folders that modules are looked for in. Also returns the files that went in.
pub fn bundle_python(main: &Path, roots: &[PathBuf]) -> Result<(String, Vec<PathBuf>)> {
    let modules = modules_of(main, roots);
    let script = read_text(main)?;
    if modules.is_empty() {
        return Ok((script, Vec::new()));
    }
    let mut table = String::from("_MODULES = {\n");
    for (name, module) in &modules {
        let text = module.file.as_deref().map(read_text).transpose()?.unwrap_or_default();
        let quoted = text.replace('\\', "\\\\").replace("'''", "\\'\\'\\'");
        table += &format!(
            "    '{name}': ({}, '''\\\n{quoted}\n'''),\n",
            if module.is_package { "True" } else { "False" }
        );
        check_size(&table, 0, main)?;
    }
    // These must come before any other code.
    let futures = script
        .match_indices("from __future__ import")
        .filter(|(at, _)| *at == 0 || script[..*at].ends_with('\n'));
    let start = futures
        .last()
        .map_or(0, |(at, _)| script[at..].find('\n').map_or(script.len(), |end| at + end + 1));
    let text = format!("{}{table}}}\n{IMPORTER}{}", &script[..start], &script[start..]);
    Ok((text, modules.into_values().filter_map(|module| module.file).collect()))
}

fn modules_of(main: &Path, roots: &[PathBuf]) -> BTreeMap<String, Module> {
    let mut modules = BTreeMap::new();
    // Each file with the package that its relative imports start from.
    let mut waiting = vec![(main.to_owned(), Vec::<String>::new())];
    while let Some((file, package)) = waiting.pop() {
        for imported in imported_modules(&file) {
            let rest = imported.trim_start_matches('.');
            let dots = imported.len() - rest.len();
            let above =
                if dots == 0 { &[] } else { &package[..package.len().saturating_sub(dots - 1)] };
            let path: Vec<String> =
                above.iter().cloned().chain(rest.split_terminator('.').map(String::from)).collect();
            for names in (1..=path.len()).map(|length| &path[..length]) {
                let Some(module) =
                    find(names, roots).filter(|_| !modules.contains_key(&names.join(".")))
                else {
                    continue;
                };
                let package = names[..names.len() - usize::from(!module.is_package)].to_vec();
                waiting.extend(module.file.clone().map(|file| (file, package)));
                modules.insert(names.join("."), module);
            }
        }
    }
    // A folder that merely has a library's name is no package.
    let filled: Vec<_> = modules
        .iter()
        .filter(|(_, module)| module.file.is_some())
        .map(|(name, _)| format!("{name}."))
        .collect();
    modules.retain(|name, _| filled.iter().any(|other| other.starts_with(&format!("{name}."))));
    modules
}

fn find(names: &[String], roots: &[PathBuf]) -> Option<Module> {
    let places = || roots.iter().map(|root| root.join(PathBuf::from_iter(names)));
    let with_file = places().find_map(|place| {
        let files = [(true, place.join("__init__.py")), (false, place.with_extension("py"))];
        files
            .into_iter()
            .find(|(_, file)| file.is_file())
            .map(|(is_package, file)| Module { is_package, file: Some(file) })
    });
    with_file.or_else(|| {
        places().any(|place| place.is_dir()).then_some(Module { is_package: true, file: None })
    })
}
