//! What programs are shown of the machine: variables, and paths to read.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::template::variable;
use super::toolchain::{home_folder, search_path};
use crate::config::Workspace;
use crate::files::{entries, extension_of, home, name_of, resolve};
use crate::model::naming;
use crate::sandbox::Policy;

/// The parts of an installation that its programs need.
const INSTALLED: [&str; 8] =
    ["lib", "lib64", "libexec", "include", "pyvenv.cfg", "versions", "version", "plugins"];

#[derive(Debug)]
pub struct ProgramEnvironment {
    pub env: Vec<OsString>,
    /// For every program.
    pub policy: Policy,
    /// Folders, from the configuration and the environment, that programs may take code and data from.
    pub libraries: Vec<PathBuf>,
    hidden_beside_scripts: Vec<String>,
}

impl ProgramEnvironment {
    /// `secret` is everything that holds cases or answers, and `open` its parts that hold none.
    pub fn new(
        workspace: &Workspace,
        secret: Vec<PathBuf>,
        mut open: Vec<PathBuf>,
        debug: bool,
    ) -> Self {
        let runtime = workspace.languages.runtime();
        let mut variables = BTreeMap::<&str, OsString>::new();
        variables.extend(runtime.env.iter().map(|(name, value)| (name.as_str(), value.into())));
        if debug {
            variables.extend(
                runtime.debug_env.iter().map(|(name, value)| (name.as_str(), value.into())),
            );
        }
        // A run's HOME is its own folder, so what lives in the real one is pointed out.
        for (name, usual) in &runtime.home_env {
            variables.insert(name, home_folder(name, usual).into());
        }
        let mut libraries = workspace.sandbox.read.clone();
        for name in &runtime.path_env {
            let Some(list) = std::env::var_os(name) else { continue };
            let paths = std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty());
            let paths: Vec<_> = paths.map(|path| resolve(&workspace.here.join(path))).collect();
            if let Ok(list) = std::env::join_paths(&paths) {
                variables.insert(name, list);
            }
            libraries.extend(paths);
        }
        for name in runtime.pass_env.iter().chain(&workspace.sandbox.env) {
            if let Some(value) = std::env::var_os(name) {
                variables.insert(name, value);
            }
        }
        let env = variables.into_iter().map(|(name, value)| variable(name, value)).collect();

        let home = home().unwrap_or_else(|| "/nonexistent".into());
        let private = [".ssh", ".cargo/credentials", ".cargo/credentials.toml", ".cache/judge"]
            .map(|name| home.join(name));
        let own =
            [workspace.problems(), workspace.root.join(".judge"), workspace.root.join(".git")];
        let hidden = secret
            .into_iter()
            .chain(private)
            .chain(own)
            .map(|path| path.canonicalize().unwrap_or(path));
        let policy = Policy::default().hide(hidden).read(&libraries).etc(&runtime.etc);
        // A table that is kept among the cases is opened only by naming it exactly.
        let named = workspace
            .sandbox
            .read
            .iter()
            .filter(|path| policy.hides(path) && path.is_file() && !is_case_like(path));
        open.retain(|folder| !policy.hides_part_of(folder));
        let policy = policy.clone().reveal(named).reveal(open);
        Self { env, policy, libraries, hidden_beside_scripts: runtime.hide.clone() }
    }

    /// For programs that start others: everything on the PATH, with what it needs.
    pub fn with_search_path(&self) -> Policy {
        let folders = search_path();
        let prefixes =
            folders.iter().filter(|dir| !dir.starts_with("/usr")).filter_map(|dir| dir.parent());
        let installed: Vec<_> =
            prefixes.flat_map(|prefix| INSTALLED.map(|part| prefix.join(part))).collect();
        self.policy.clone().read(installed).read(folders)
    }

    /// Opens `file` and what lies beside it, cases excepted.
    pub fn around(&self, file: &Path) -> Policy {
        let real = file.canonicalize().unwrap_or_else(|_| file.into());
        let mut policy = Policy::default();
        for folder in [file, &real].into_iter().filter_map(Path::parent) {
            policy = if self.policy.hides(folder) {
                let harmless =
                    |path: &PathBuf| !is_case_like(path) && !path.is_symlink() && path.is_file();
                policy.reveal(entries(folder).into_iter().filter(harmless)).list([folder])
            } else {
                let hidden = self.hidden_beside_scripts.iter().map(|name| folder.join(name));
                policy.read([folder]).list([folder]).hide(hidden.filter(|path| path.exists()))
            };
        }
        policy
    }
}

fn is_case_like(path: &Path) -> bool {
    let name = name_of(path);
    let by_folder = path
        .ancestors()
        .skip(1)
        .take(2)
        .any(|folder| naming::folder_role(&name_of(folder)).is_some());
    let is_program =
        name == "a.out" && crate::files::is_executable(path) && !path.with_extension("in").exists();
    !is_program
        && (by_folder
            || naming::classify(&name).is_some()
            || name.starts_with('.')
            || extension_of(path) == "zip")
}
