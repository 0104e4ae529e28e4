//! What programs are shown of the machine: variables, and paths to read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::template::variable;
use super::toolchain::search_path;
use crate::config::Workspace;
use crate::files::{entries, extension_of, home, name_of};
use crate::model::naming;
use crate::sandbox::Policy;

/// Variables that are passed on, and whose values are lists of paths that may then be read.
const PATH_LISTS: [&str; 11] = [
    "LD_LIBRARY_PATH",
    "LIBRARY_PATH",
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "PYTHONPATH",
    "CLASSPATH",
    "PERL5LIB",
    "NODE_PATH",
    "JAVA_HOME",
    "VIRTUAL_ENV",
];
/// The parts of an installation that its programs need.
const INSTALLED: [&str; 8] =
    ["lib", "lib64", "libexec", "include", "pyvenv.cfg", "versions", "version", "plugins"];

#[derive(Debug)]
pub struct Site {
    pub env: Vec<OsString>,
    /// For every program.
    pub policy: Policy,
    /// Folders, from the configuration and the environment, that programs may take code and data from.
    pub libraries: Vec<PathBuf>,
}

impl Site {
    /// `secret` is everything that holds cases or answers, and `open` its parts that hold none.
    pub fn new(
        workspace: &Workspace,
        secret: Vec<PathBuf>,
        mut open: Vec<PathBuf>,
        debug: bool,
    ) -> Self {
        let home = home().unwrap_or_else(|| "/nonexistent".into());
        let mut env: Vec<_> =
            ["LANG=C.UTF-8", "ONLINE_JUDGE=1", "PYTHONDONTWRITEBYTECODE=1", "PYTHONHASHSEED=0"]
                .map(OsString::from)
                .into();
        if debug {
            env.extend(
                [
                    "RUST_BACKTRACE=1",
                    "ASAN_OPTIONS=detect_leaks=0",
                    "UBSAN_OPTIONS=print_stacktrace=1",
                ]
                .map(OsString::from),
            );
        }
        // A run's HOME is its own folder, so what lives in the real one is pointed out.
        for (name, usual) in
            [("RUSTUP_HOME", ".rustup"), ("PYENV_ROOT", ".pyenv"), ("PYTHONUSERBASE", ".local")]
        {
            env.push(variable(
                name,
                std::env::var_os(name).unwrap_or_else(|| home.join(usual).into()),
            ));
        }
        let mut libraries = workspace.sandbox.read.clone();
        for (name, list) in
            PATH_LISTS.iter().filter_map(|name| Some((name, std::env::var_os(name)?)))
        {
            let paths: Vec<_> = std::env::split_paths(&list)
                .filter(|path| !path.as_os_str().is_empty())
                .map(|path| workspace.here.join(path))
                .collect();
            env.extend(std::env::join_paths(&paths).map(|list| variable(name, list)));
            libraries.extend(paths);
        }
        let passed = ["PATH", "PYENV_VERSION", "RUSTUP_TOOLCHAIN"]
            .into_iter()
            .chain(workspace.sandbox.env.iter().map(String::as_str));
        for (name, value) in passed.filter_map(|name| Some((name, std::env::var_os(name)?))) {
            env.retain(|set| !set.as_encoded_bytes().starts_with(format!("{name}=").as_bytes()));
            env.push(variable(name, value));
        }

        let private = [".ssh", ".cargo/credentials", ".cargo/credentials.toml", ".cache/judge"]
            .map(|name| home.join(name));
        let own =
            [workspace.problems(), workspace.root.join(".judge"), workspace.root.join(".git")];
        let hidden = secret
            .into_iter()
            .chain(private)
            .chain(own)
            .map(|path| path.canonicalize().unwrap_or(path));
        let policy = Policy::default().hide(hidden).read(&libraries);
        // A table that is kept among the cases is opened only by naming it exactly.
        let named = workspace
            .sandbox
            .read
            .iter()
            .filter(|path| policy.hides(path) && path.is_file() && !is_case_like(path));
        open.retain(|folder| !policy.hides_part_of(folder));
        let policy = policy.clone().reveal(named).reveal(open);
        Self { env, policy, libraries }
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
                // Python would trust a stale compiled module that has the source's size and time.
                let compiled = Some(folder.join("__pycache__")).filter(|cache| cache.exists());
                policy.read([folder]).list([folder]).hide(compiled)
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
