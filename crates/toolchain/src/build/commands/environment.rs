//! What programs are shown of the machine: variables, and paths to read.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use judge_core::files::{Digest, Store, entries, extension_of, home, name_of, resolve};
use judge_core::model::naming;
use judge_sandbox::Policy;

use super::template::variable;
use super::toolchain::{home_folder, search_path};
use crate::build::profile::Profile;
use crate::cache::Cache;
use crate::config::Workspace;
use crate::config::sites::{TOKEN_FILES, TOKEN_VARIABLE};

/// The parts of an installation that its programs need.
const INSTALLED: [&str; 8] =
    ["lib", "lib64", "libexec", "include", "pyvenv.cfg", "versions", "version", "plugins"];

/// What no program may read, at build time or later.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// Everything that holds cases or answers.
    pub hidden: Vec<PathBuf>,
    /// The parts of those that hold none.
    pub open: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct ProgramEnvironment {
    /// `NAME=value` pairs.
    pub variables: Vec<OsString>,
    /// For every program.
    pub policy: Policy,
    with_search_path: OnceLock<Policy>,
    /// A digest of the variables, and of the paths that the user opened.
    pub identity: String,
    /// The workspace's folder, unless the command was given outside any workspace.
    root: Option<PathBuf>,
    here: PathBuf,
    hidden_beside_scripts: Vec<String>,
}

impl ProgramEnvironment {
    pub fn new(workspace: &Workspace, cache: &Cache, secrets: Secrets, profile: Profile) -> Self {
        let runtime = workspace.languages.runtime();
        let mut variables = BTreeMap::<&str, OsString>::new();
        variables.extend(runtime.env.iter().map(|(name, value)| (name.as_str(), value.into())));
        if profile == Profile::Debug {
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
        variables.remove(TOKEN_VARIABLE);
        let variables: Vec<_> =
            variables.into_iter().map(|(name, value)| variable(name, value)).collect();
        let opened = workspace.sandbox.read.iter().map(|path| cache.portable(path));
        let described: Vec<_> =
            variables.iter().map(|text| cache.portable(text)).chain(opened).collect();
        Self {
            variables,
            policy: base_policy(workspace, secrets)
                .read(&libraries)
                .list(libraries.iter().filter(|path| path.is_dir()))
                .etc(&runtime.etc),
            with_search_path: OnceLock::new(),
            identity: Digest::of(&described),
            root: workspace.exists().then(|| workspace.root.clone()),
            here: workspace.here.clone(),
            hidden_beside_scripts: runtime.hide.clone(),
        }
    }

    /// For programs that start others: everything on the PATH, with what it needs.
    pub fn with_search_path(&self) -> Policy {
        let policy = self.with_search_path.get_or_init(|| {
            let folders = search_path();
            let prefixes = folders
                .iter()
                .filter(|dir| !dir.starts_with("/usr"))
                .filter_map(|dir| dir.parent());
            let installed: Vec<_> =
                prefixes.flat_map(|prefix| INSTALLED.map(|part| prefix.join(part))).collect();
            self.policy.clone().installed(installed).installed(folders)
        });
        policy.clone()
    }

    /// For running the script `main`: the programs on the PATH, and the user's code.
    pub fn for_script(&self, main: &Path) -> Policy {
        self.for_project(main).join(&self.around(main))
    }

    /// What all the scripts of a project share. The user's code is anywhere in the workspace, or
    /// else in the repository or the current folder that `main` lies in.
    pub fn for_project(&self, main: &Path) -> Policy {
        let is_project = |folder: &&Path| {
            folder.parent().is_some() && !home().is_some_and(|home| home.starts_with(folder))
        };
        let folders = || main.ancestors().skip(1).filter(is_project);
        let repository = || folders().find(|folder| folder.join(".git").exists());
        let here = || folders().find(|folder| *folder == self.here);
        let code = self.root.as_deref().or_else(repository).or_else(here);
        self.with_search_path().read(code).list(code)
    }

    /// For building `main`. With no workspace, a library may also lie beside `main`'s folder.
    pub fn for_build(&self, main: &Path) -> Policy {
        let above = main.ancestors().nth(2).filter(|folder| folder.parent().is_some());
        self.for_script(main).read(if self.root.is_none() { above } else { None })
    }

    /// Opens `file` and what lies beside it, cases excepted.
    pub fn around(&self, file: &Path) -> Policy {
        let real = file.canonicalize().unwrap_or_else(|_| file.into());
        let mut policy = Policy::default();
        for folder in [file, &real]
            .into_iter()
            .take(if real == file { 1 } else { 2 })
            .filter_map(Path::parent)
        {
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

fn base_policy(workspace: &Workspace, secrets: Secrets) -> Policy {
    let home = home().unwrap_or_else(|| "/nonexistent".into());
    let personal = [".ssh", ".cargo/credentials", ".cargo/credentials.toml", ".cache/judge"];
    let own =
        [workspace.problems(), workspace.root.join(Store::FOLDER), workspace.root.join(".git")];
    let tokens =
        TOKEN_FILES.map(|name| home.join(name)).map(|path| path.canonicalize().unwrap_or(path));
    let hidden = secrets
        .hidden
        .into_iter()
        .chain(personal.map(|name| home.join(name)))
        .chain(tokens.clone())
        .chain(own);
    let policy = Policy::default().hide(hidden.map(|path| path.canonicalize().unwrap_or(path)));
    // A table that is kept among the cases is opened only by naming it exactly.
    let is_named_table = |path: &&PathBuf| {
        policy.hides(path) && path.is_file() && !is_case_like(path) && !tokens.contains(path)
    };
    let tables = workspace.sandbox.read.iter().filter(is_named_table);
    let open = secrets.open.iter().filter(|folder| !policy.hides_part_of(folder));
    policy.clone().reveal(tables).reveal(open)
}

fn is_case_like(path: &Path) -> bool {
    let name = name_of(path);
    let by_folder = path
        .ancestors()
        .skip(1)
        .take(2)
        .any(|folder| naming::folder_role(&name_of(folder)).is_some());
    let is_program = name == "a.out"
        && judge_core::files::is_executable(path)
        && !path.with_extension("in").exists();
    !is_program
        && (by_folder
            || naming::classify(&name).is_some()
            || name.starts_with('.')
            || extension_of(path) == "zip")
}
