//! Finds compilers and interpreters, once.
//!
//! A version manager's proxy costs tens of milliseconds a call and lives in the home folder, so the
//! real program is asked for and remembered, with stamps of the files that could change the answer.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use judge_core::error::{Error, Result};
use judge_core::files::{
    Digest, Part, Stamp, Store, digest_file, home, is_executable, name_of, visible,
};
use serde::{Deserialize, Serialize};

use crate::config::{Probe, Runtime, Workspace};

/// The file in which asdf and mise choose the version of any program.
const COMMON_PIN: &str = ".tool-versions";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Toolchain {
    pub path: PathBuf,
    /// Empty for a program that no language says how to ask.
    pub version: String,
    pub(crate) identity: String,
    /// What it needs to read.
    pub(crate) reads: Vec<PathBuf>,
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

pub fn search_path() -> Vec<PathBuf> {
    let list = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&list).filter(|dir| dir.is_absolute()).collect()
}

/// The executable that `name` means: on the PATH, or from `base` if it has a slash.
pub fn which(name: &str, base: &Path) -> Option<PathBuf> {
    which::which_in(name, std::env::join_paths(search_path()).ok(), base).ok()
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

/// The folder that a `home_env` variable names.
pub fn home_folder(variable: &str, usual: &str) -> PathBuf {
    let in_home = || home().unwrap_or_else(|| "/nonexistent".into()).join(usual);
    std::env::var_os(variable).map_or_else(in_home, PathBuf::from)
}

impl Toolchain {
    pub fn resolve(name: &str, workspace: &Workspace, store: &Store) -> Result<Self> {
        let runtime = workspace.languages.runtime();
        let remedy = || runtime.install_remedy(&name_of(name.as_ref()));
        let Some(found) = which(name, &workspace.root) else {
            let message = format!("`{name}` is not installed, or not on the PATH");
            return Err(Error::judge(message).remedy(remedy()));
        };
        let variables =
            runtime.pass_env.iter().chain(&runtime.path_env).chain(runtime.home_env.keys());
        let values: Vec<_> = variables.map(std::env::var_os).collect();
        let probe = runtime.probe(&name_of(&found)).cloned().unwrap_or_default();
        let questions = (&probe.version, &probe.locate);
        let key =
            Digest::of(&(found.as_os_str(), workspace.root.as_os_str(), home(), values, questions));
        if let Some(known) = store.load(Part::Toolchains, &key).filter(Self::is_current) {
            return Ok(known);
        }
        tracing::debug!("asking {} about itself", found.display());
        let toolchain = Self::probe(&found, &probe, runtime, &workspace.root).map_err(|why| {
            Error::judge(format!("{} does not work: {why}", found.display())).remedy(remedy())
        })?;
        store.save(Part::Toolchains, &key, &toolchain);
        Ok(toolchain)
    }

    fn is_current(&self) -> bool {
        self.stamps.iter().all(|(path, stamp)| Stamp::of(path) == *stamp)
    }

    fn probe(found: &Path, probe: &Probe, runtime: &Runtime, root: &Path) -> Result<Self, String> {
        let answer = ask(found, &probe.locate, root)?;
        let located = answer.lines().map(PathBuf::from);
        let located = located.filter(|path| path.is_absolute() && path.parent().is_some());
        let (programs, mut reads): (Vec<_>, Vec<_>) = located.partition(|path| is_executable(path));
        // Anything but the manager's own proxy may be a wrapper that the user wants called.
        let is_proxy = probe.manager.iter().any(|manager| is_managed_by(found, manager));
        let proxied = reads.first().map(|folder| folder.join("bin").join(name_of(found)));
        let proxied = proxied.filter(|real| is_proxy && real.exists());
        let path = programs.into_iter().next().or(proxied).unwrap_or_else(|| found.into());
        let version = ask(&path, &probe.version, root)?;
        let real = path.canonicalize().map_err(|error| error.to_string())?;

        // Installing a package changes one of the folders, and can add to them.
        let mut stamped = [vec![found.into(), path.clone()], reads.clone()].concat();
        let homes = runtime.home_env.iter().map(|(variable, usual)| home_folder(variable, usual));
        for folder in root.ancestors().map(PathBuf::from).chain(homes) {
            stamped.extend(probe.pins.iter().map(|pin| folder.join(pin)));
            stamped.push(folder.join(COMMON_PIN));
        }
        reads.extend([&path, &real].into_iter().filter_map(|program| installation(program)));
        Ok(Self {
            identity: Digest::of(&(&version, digest_file(&real).ok())),
            version: version.lines().next().unwrap_or_default().into(),
            stamps: stamped.into_iter().map(|path| (path.clone(), Stamp::of(&path))).collect(),
            path,
            reads,
        })
    }
}

fn is_managed_by(program: &Path, manager: &str) -> bool {
    program.with_file_name(manager).exists()
        || program.canonicalize().is_ok_and(|real| name_of(&real).starts_with(manager))
}

/// What `program` prints when given `arguments`. With none, it is not run.
fn ask(program: &Path, arguments: &[String], root: &Path) -> Result<String, String> {
    if arguments.is_empty() {
        return Ok(String::new());
    }
    let mut command = Command::new(program);
    command.args(arguments).current_dir(root).stdin(Stdio::null());
    let output = command.output().map_err(|error| error.to_string())?;
    if !output.status.success() {
        return Err(visible::ends(&output.stderr, 3, 3));
    }
    let printed = if output.stdout.is_empty() { output.stderr } else { output.stdout };
    Ok(String::from_utf8_lossy(&printed).into_owned())
}
