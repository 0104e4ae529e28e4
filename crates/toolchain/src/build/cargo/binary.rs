//! Builds a binary target of a Cargo package.
//!
//! Cargo needs the network and the home folder, so it runs under limits but outside the sandbox.
//! What it builds runs inside.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use judge_core::error::OnFile;
use judge_core::files::{
    Access, Digest, FileKind, Hash, Part, entries, hash_file, name_of, remove_tree,
};
use judge_core::model::Limits;
use judge_sandbox::{Job, Observed};
use serde::{Deserialize, Serialize};

use crate::build::artifact::{ArtifactCache, Inputs};
use crate::build::commands::template;
use crate::build::commands::toolchain::{Toolchain, home_folder};
use crate::build::compiling::depfile;
use crate::build::compiling::diagnose::BuildFailure;
use crate::build::context::{BUILD_LIMITS, BuildContext};
use crate::build::profile::Profile;
use crate::build::program::{CodePlace, Program, make_runnable};
use crate::build::sources::source::Source;
use crate::cache::Reuse;
use crate::config::read_toml;
use crate::config::sites::TOKEN_VARIABLE;

const CARGO_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(3600),
    wall: Duration::from_secs(1800),
    memory: 8 * BUILD_LIMITS.memory,
    ..BUILD_LIMITS
};
/// Cargo gets the caller's whole environment. These variables describe the shell, and no build.
const SHELL_VARIABLES: [&str; 6] = ["_", "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES"];

pub fn program(
    context: &mut BuildContext<'_>,
    source: &Source,
    manifest: &Path,
    target: &str,
) -> Result<Program, BuildFailure> {
    let cargo = context.toolchain("cargo")?;
    let rustc = context.toolchain("rustc")?;
    let cache = context.cache;
    let env = environment();
    let variables: Vec<_> = env.iter().map(|variable| cache.portable(variable)).collect();
    let key =
        context.key(&(cache.portable(manifest), target, &source.flags, &rustc.identity, variables));
    let build = CargoBuild { cargo, manifest, target, source, env };
    let artifact =
        ArtifactCache::PROGRAMS.get_or_make(cache, &key, |folder| build.make(context, folder))?;
    let binary = artifact.folder.join("main");
    make_runnable(&binary, "cargo")?;
    let policy = context.environment.policy.clone();
    let mut program = context.program(vec![binary.into()], policy, Some(&artifact), &"cargo");
    let package = manifest.parent().unwrap_or(manifest);
    program.code =
        Some(CodePlace { main: source.path.clone(), copy_name: None, base: package.into() });
    Ok(program)
}

fn environment() -> Vec<OsString> {
    let mut variables: BTreeMap<_, _> = std::env::vars_os().collect();
    variables.retain(|name, _| {
        !SHELL_VARIABLES.iter().any(|shell| name == shell) && name != TOKEN_VARIABLE
    });
    if let Some(flags) = variables.get_mut(&OsString::from("RUSTFLAGS")) {
        flags.push(" --cfg ONLINE_JUDGE");
    }
    variables.insert("ONLINE_JUDGE".into(), "1".into());
    variables
        .into_iter()
        .map(|(name, value)| template::variable(&name.to_string_lossy(), value))
        .collect()
}

struct CargoBuild<'a> {
    cargo: Toolchain,
    manifest: &'a Path,
    target: &'a str,
    source: &'a Source,
    env: Vec<OsString>,
}

impl CargoBuild<'_> {
    fn make(self, context: &mut BuildContext<'_>, folder: &Path) -> Result<Inputs, BuildFailure> {
        let store = &context.cache.store;
        let _lock = store.lock(Part::Cargo, "");
        let target_dir = store.folder(Part::Cargo)?;
        let profile = if context.profile == Profile::Debug { "debug" } else { "release" };
        let built = target_dir.join(profile);
        let history_key = format!("seen-{}", Digest::of(&(profile, self.manifest.as_os_str())));
        let history: Option<History> = store.load(Part::Cargo, &history_key);
        let is_fresh = context.cache.reuse == Reuse::ToolchainOnly;
        if is_fresh || history.as_ref().is_none_or(History::has_backdated_file) {
            forget_own_packages(self.manifest, &built);
        }

        let job = self.job(&target_dir, context.profile);
        let mut observed = context.run_for(folder, job, std::slice::from_ref(&self.source.path))?;
        fs::copy(built.join(self.target), folder.join("main")).writing(folder)?;
        let mut history = history.unwrap_or_default();
        let listed = fs::read(built.join(format!("{}.d", self.target))).unwrap_or_default();
        history.add(depfile::prerequisites(&listed));
        history.add(own_files(&observed, self.manifest, context.root()));
        store.save(Part::Cargo, &history_key, &history);
        // Cargo's record of its own downloads changes with every use.
        let home = home_folder("CARGO_HOME", ".cargo");
        observed.sightings.retain(|seen| {
            seen.path().parent() != Some(&home) || !name_of(seen.path()).starts_with('.')
        });
        Ok(observed.into())
    }

    fn job(&self, target_dir: &Path, profile: Profile) -> Job {
        let flags = "build.rustflags=['--cfg', 'ONLINE_JUDGE', '--check-cfg=cfg(ONLINE_JUDGE)']";
        let mut argv = vec![OsString::from(&self.cargo.path)];
        argv.extend(
            ["build", "--quiet", "--color=never", "--bin", self.target, "--config", flags]
                .map(Into::into),
        );
        argv.extend(["--manifest-path".into(), self.manifest.into()]);
        argv.extend(["--target-dir".into(), target_dir.into()]);
        if profile == Profile::Release {
            argv.push("--release".into());
        }
        argv.extend(self.source.flags.iter().map(OsString::from));
        let package = self.manifest.parent().unwrap_or(target_dir);
        let mut job = Job::new(argv, self.env.clone(), package, Default::default(), CARGO_LIMITS);
        job.folder_is_shared = true;
        job.is_trusted = true;
        job
    }
}

/// The files in the workspace or the package that the build read.
fn own_files(observed: &Observed, manifest: &Path, root: &Path) -> Vec<PathBuf> {
    let package = manifest.parent().unwrap_or(root);
    let read = observed.sightings.iter().filter(|seen| {
        seen.access == Access::Read
            && seen.stamp.is_some_and(|stamp| matches!(stamp.kind, FileKind::File { .. }))
    });
    let paths = read.map(|seen| seen.path().to_path_buf());
    let is_own = |path: &PathBuf| path.starts_with(root) || path.starts_with(package);
    paths
        .filter(is_own)
        .filter(|path| !path.iter().any(|step| step == judge_core::files::Store::FOLDER))
        .collect()
}

/// What Cargo has built from. It goes by modification times, which an edit need not advance.
#[derive(Default, Serialize, Deserialize)]
struct History(BTreeMap<OsString, Seen>);

#[derive(Serialize, Deserialize)]
struct Seen {
    hash: Option<Hash>,
    at: SystemTime,
}

impl History {
    fn add(&mut self, paths: Vec<PathBuf>) {
        for path in paths {
            let seen = Seen { hash: hash_file(&path).ok(), at: SystemTime::now() };
            self.0.insert(path.into(), seen);
        }
    }

    /// Whether a file has changed, and yet looks old.
    fn has_backdated_file(&self) -> bool {
        self.0.iter().any(|(path, seen)| {
            let modified = fs::metadata(path).and_then(|meta| meta.modified());
            modified.is_ok_and(|modified| modified <= seen.at)
                && hash_file(path.as_ref()).ok() != seen.hash
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LockFile {
    package: Vec<LockedPackage>,
}

#[derive(Deserialize)]
struct LockedPackage {
    name: String,
    /// Absent for the user's own packages.
    source: Option<String>,
}

/// Makes Cargo build the user's packages again, and keep the crates that it downloaded.
fn forget_own_packages(manifest: &Path, built: &Path) {
    let lock =
        manifest.ancestors().find_map(|dir| read_toml::<LockFile>(&dir.join("Cargo.lock")).ok());
    let packages = lock.unwrap_or_default().package;
    let is_downloaded = |name: &str| {
        packages.iter().any(|package| package.name == name && package.source.is_some())
    };
    for record in entries(&built.join(".fingerprint")) {
        if !name_of(&record).rsplit_once('-').is_some_and(|(name, _)| is_downloaded(name)) {
            let _ = remove_tree(&record);
        }
    }
}
