//! Finds compilers and interpreters, once.
//!
//! The rustup and pyenv shims cost tens of milliseconds a call and live in the home folder, so the
//! real program is asked for and remembered, with stamps of every file that could change the answer.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files::{Digest, Stamp, Store, digest_file, home, is_executable, name_of, visible};

/// Variables that choose between installed versions.
const SELECTORS: [&str; 8] = [
    "PATH",
    "HOME",
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "PYENV_VERSION",
    "PYENV_ROOT",
    "PYTHONPATH",
    "PYTHONUSERBASE",
];
/// Files that do so, in the workspace or above it.
const PINS: [&str; 4] =
    ["rust-toolchain", "rust-toolchain.toml", ".python-version", ".tool-versions"];
const ASK_PYTHON: &str = "import sys, site; print(sys.executable, sys.prefix, sys.base_prefix, site.getusersitepackages(), *sys.path[1:], sep='\\n')";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Toolchain {
    pub path: PathBuf,
    /// Empty for a program that is not known to answer `--version`.
    pub version: String,
    pub(super) identity: String,
    /// What it needs to read.
    pub(super) reads: Vec<PathBuf>,
    watched: Vec<(PathBuf, Option<Stamp>)>,
}

pub fn search_path() -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .filter(|dir| dir.is_absolute())
        .collect()
}

/// The executable that `name` means: on the PATH, or from `base` if it has a slash.
pub fn which(name: &str, base: &Path) -> Option<PathBuf> {
    which::which_in(name, std::env::join_paths(search_path()).ok(), base).ok()
}

pub fn install_remedy(name: &str) -> String {
    let how = match name {
        "rustc" | "cargo" => "install Rust with rustup",
        "gcc" | "cc" => "install it (Debian and Ubuntu: apt install gcc)",
        "g++" => "install it (Debian and Ubuntu: apt install g++)",
        "java" | "javac" => "install a JDK (Debian and Ubuntu: apt install default-jdk)",
        "python3" => "install it (Debian and Ubuntu: apt install python3)",
        _ => "install it",
    };
    format!("{how}, or name another program under [languages] in judge.toml")
}

/// The installation that the program at `path` belongs to.
pub fn installation(path: &Path) -> Option<PathBuf> {
    let folder = path.parent()?;
    let prefix = folder.parent().filter(|_| matches!(name_of(folder).as_str(), "bin" | "shims"));
    let is_personal = |dir: &Path| {
        dir.parent().is_none()
            || home().is_some_and(|home| home.starts_with(dir) || dir == home.join(".local"))
    };
    Some(prefix.filter(|prefix| !is_personal(prefix)).unwrap_or(folder).into())
}

impl Toolchain {
    pub fn resolve(name: &str, root: &Path, store: &Store) -> Result<Self> {
        let missing = || {
            Error::judge(format!("`{name}` is not installed, or not on the PATH"))
                .remedy(install_remedy(name))
        };
        let found = which(name, root).ok_or_else(missing)?;
        let key = Digest::of(&(&found, root, SELECTORS.map(std::env::var_os)));
        let current =
            |known: &Self| known.watched.iter().all(|(path, stamp)| Stamp::of(path) == *stamp);
        if let Some(known) = store.load("toolchains", &key).filter(current) {
            return Ok(known);
        }
        let toolchain = Self::probe(&found, root).map_err(|why| {
            Error::judge(format!("{} does not work: {why}", found.display()))
                .remedy(install_remedy(name))
        })?;
        store.save("toolchains", &key, &toolchain);
        store.prune("toolchains", 1 << 20, std::time::Duration::ZERO);
        Ok(toolchain)
    }

    fn probe(found: &Path, root: &Path) -> Result<Self, String> {
        let name = name_of(found);
        let family = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
        let (mut path, mut reads) = (found.to_path_buf(), Vec::new());
        let is_rustup = found.canonicalize().is_ok_and(|real| name_of(&real).starts_with("rustup"))
            || found.with_file_name("rustup").exists();
        match family {
            "rustc" => {
                let sysroot = PathBuf::from(ask(found, &["--print", "sysroot"], root)?.trim());
                let real = sysroot.join("bin/rustc");
                // Anything but rustup's own proxy may be a wrapper that the user wants called.
                if is_rustup && real.exists() {
                    path = real;
                }
                reads.push(sysroot);
            }
            "python" | "pypy" => {
                let answer = ask(found, &["-c", ASK_PYTHON], root).unwrap_or_default();
                let mut lines = answer.lines().map(PathBuf::from).filter(|path| path.is_absolute());
                path = lines.next().filter(|real| is_executable(real)).unwrap_or(path);
                reads.extend(lines.filter(|dir| dir.parent().is_some()));
            }
            _ => {}
        }
        let answers_version =
            ["rustc", "cargo", "python", "pypy", "gcc", "g++", "clang", "clang++", "java", "javac"]
                .contains(&family);
        let version = answers_version
            .then(|| ask(&path, &["--version"], root).ok())
            .flatten()
            .unwrap_or_default();
        let real = path.canonicalize().map_err(|e| e.to_string())?;
        reads.extend([&path, &real].into_iter().filter_map(|program| installation(program)));

        let rustup = std::env::var_os("RUSTUP_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(home()?.join(".rustup")));
        let mut watched = vec![found.into(), path.clone()];
        watched.extend(
            rustup
                .map(|dir| dir.join("settings.toml"))
                .into_iter()
                .chain(installation(found).map(|dir| dir.join("version"))),
        );
        watched.extend(root.ancestors().flat_map(|dir| PINS.map(|pin| dir.join(pin))));
        // Installing a package changes these folders, and can add to the paths that Python reads.
        let packages = reads.iter().filter(|dir| name_of(dir).ends_with("-packages"));
        watched.extend(packages.clone().cloned());
        let installed: Vec<_> = packages
            .flat_map(|dir| crate::files::entries(dir))
            .map(|path| name_of(&path))
            .filter(|name| name.ends_with("-info"))
            .collect();
        Ok(Self {
            identity: Digest::of(&(&version, digest_file(&real).ok(), installed)),
            version: version.lines().next().unwrap_or_default().into(),
            watched: watched.into_iter().map(|path| (path.clone(), Stamp::of(&path))).collect(),
            path,
            reads,
        })
    }
}

fn ask(program: &Path, args: &[&str], root: &Path) -> Result<String, String> {
    let output = Command::new(program)
        .args(args)
        .current_dir(root)
        .stdin(Stdio::null())
        .output()
        .map_err(|e| e.to_string())?;
    if !output.status.success() {
        return Err(visible::ends(&output.stderr, 3, 3));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
