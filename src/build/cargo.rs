//! The binary targets of `solutions/Cargo.toml`.
//!
//! Cargo needs the network and the home folder, so it runs under limits but outside the sandbox.
//! What it builds runs inside.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Deserialize;

use super::builder::{BUILD_LIMITS, Bench, BuildFailure, Builder};
use super::cache::read_depfile;
use super::compile::make_runnable;
use super::{Program, template};
use crate::config::read_toml;
use crate::error::{Error, OnFile, Result};
use crate::files::{
    Digest, digest_file, entries, extension_of, name_of, relative, remove_tree, stem_of,
};
use crate::model::Limits;
use crate::sandbox::Job;

const CARGO_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(3600),
    wall: Duration::from_secs(1800),
    memory: 8 * BUILD_LIMITS.memory,
    ..BUILD_LIMITS
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    package: Package,
    bin: Vec<Target>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Package {
    name: String,
    autobins: Option<bool>,
    /// In a lock file; absent for the user's own packages.
    source: Option<String>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    path: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Lock {
    package: Vec<Package>,
}

/// Each binary's name and main file. Asking Cargo would cost more than judging a case.
pub fn targets(manifest_path: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let manifest: Manifest = read_toml(manifest_path)?;
    let source = |path: &str| manifest_path.with_file_name("src").join(path);
    let mut found = BTreeMap::from([(manifest.package.name, source("main.rs"))]);
    for path in entries(&source("bin")) {
        found.insert(
            stem_of(&path),
            if extension_of(&path) == "rs" { path } else { path.join("main.rs") },
        );
    }
    found.retain(|_, path| path.is_file());
    let mut targets =
        if manifest.package.autobins == Some(false) { BTreeMap::new() } else { found.clone() };
    for Target { name, path } in manifest.bin {
        let Some(path) = path
            .map(|path| crate::files::resolve(&manifest_path.with_file_name(path)))
            .or_else(|| found.get(&name).cloned())
        else {
            continue;
        };
        targets.retain(|_, other| *other != path);
        targets.insert(name, path);
    }
    Ok(targets)
}

pub(super) fn program(
    bench: &mut Bench<'_>,
    manifest: &Path,
    target: &str,
) -> Result<Program, BuildFailure> {
    let builder = bench.builder;
    let (cargo, rustc) = (builder.toolchain("cargo")?, builder.toolchain("rustc")?);
    let flags = std::env::var("RUSTFLAGS").ok();
    let key = Digest::of(&(
        relative(manifest, builder.root()),
        target,
        &rustc.identity,
        &flags,
        builder.debug,
    ));
    let artifact = builder.cache("builds").get_or_make(&key, |folder| {
        let _lock = builder.store.lock("cargo", "");
        let target_dir = builder.store.folder("cargo")?;
        let built = target_dir.join(if builder.debug { "debug" } else { "release" });
        let seen_key = format!("seen-{}", name_of(&built));
        let mut seen = builder.store.load("cargo", &seen_key).unwrap_or_default();
        forget_backdated(&seen, manifest, &built);

        let mut argv: Vec<OsString> = vec![
            cargo.path.clone().into(),
            "--manifest-path".into(),
            manifest.into(),
            "--target-dir".into(),
            target_dir.into(),
        ];
        let options = [
            "build",
            "--quiet",
            "--color=never",
            "--bin",
            target,
            "--config",
            "build.rustflags=['--cfg', 'ONLINE_JUDGE', '--check-cfg=cfg(ONLINE_JUDGE)']",
        ];
        argv.splice(
            1..1,
            options.into_iter().chain((!builder.debug).then_some("--release")).map(OsString::from),
        );
        let inherited = std::env::vars_os().filter(|(name, _)| name != "RUSTFLAGS");
        let mut env: Vec<_> = inherited
            .map(|(name, value)| template::variable(&name.to_string_lossy(), value))
            .collect();
        env.extend(
            flags.iter().map(|flags| {
                template::variable("RUSTFLAGS", format!("{flags} --cfg ONLINE_JUDGE"))
            }),
        );
        env.push("ONLINE_JUDGE=1".into());
        let mut job = Job::new(
            argv,
            env,
            manifest.parent().unwrap_or(folder),
            Default::default(),
            CARGO_LIMITS,
        );
        job.folder_is_shared = true;
        job.is_trusted = true;
        bench
            .step(job, &Vec::from_iter(targets(manifest)?.remove(target)))
            .map_err(blame_registry)?;

        fs::copy(built.join(target), folder.join("main")).writing(folder)?;
        let read = inputs(builder, manifest, &built.join(format!("{target}.d")));
        seen.extend(
            read.iter().map(|path| (path.clone(), (digest_file(path).ok(), SystemTime::now()))),
        );
        builder.store.save("cargo", &seen_key, &seen);
        Ok::<_, BuildFailure>(read)
    })?;
    let binary = artifact.folder.join("main");
    make_runnable(&binary, "cargo")?;
    Ok(builder.program(
        vec![binary.into()],
        builder.site.policy.clone().reveal([artifact.folder]),
        artifact.identity,
        artifact.inputs,
    ))
}

/// The sources, and the manifests and settings of the packages that they belong to.
fn inputs(builder: &Builder, manifest: &Path, depfile: &Path) -> Vec<PathBuf> {
    let mut read = read_depfile(depfile);
    read.retain(|path| !path.starts_with(builder.store.root()));
    let manifests = read.iter().flat_map(|path| {
        path.ancestors().map(|dir| dir.join("Cargo.toml")).filter(|path| path.is_file())
    });
    let near = manifest.ancestors().skip(1).take(2).flat_map(|dir| {
        ["Cargo.lock", ".cargo/config.toml", "build.rs"].map(|name| dir.join(name))
    });
    let settings: Vec<_> = manifests.chain(near).chain([manifest.into()]).collect();
    [read, settings].concat()
}

/// Cargo goes by modification times. If a file changed and yet looks old, it is made to forget the
/// user's packages.
fn forget_backdated(
    seen: &BTreeMap<PathBuf, (Option<String>, SystemTime)>,
    manifest: &Path,
    built: &Path,
) {
    let backdated = |(path, (digest, when)): (&PathBuf, &(Option<String>, SystemTime))| {
        path.metadata().and_then(|meta| meta.modified()).is_ok_and(|modified| modified <= *when)
            && digest_file(path).ok() != *digest
    };
    if !seen.is_empty() && seen.keys().any(|path| path == manifest) && !seen.iter().any(backdated) {
        return;
    }
    let lock = manifest
        .ancestors()
        .find_map(|dir| read_toml::<Lock>(&dir.join("Cargo.lock")).ok())
        .unwrap_or_default();
    let is_foreign = |name: &str| {
        lock.package.iter().any(|package| package.name == name && package.source.is_some())
    };
    for record in entries(&built.join(".fingerprint")) {
        if !name_of(&record).rsplit_once('-').is_some_and(|(name, _)| is_foreign(name)) {
            let _ = remove_tree(&record);
        }
    }
}

/// A registry that cannot be reached is not the solution's fault.
fn blame_registry(failure: BuildFailure) -> BuildFailure {
    match failure {
        BuildFailure::Compile(log)
            if ["failed to download", "failed to query", "download of "]
                .iter()
                .any(|text| log.contains(text)) =>
        {
            Error::judge(format!("Cargo could not fetch a crate\n{log}"))
                .remedy("check the network, or run `cargo fetch` in solutions/")
                .into()
        }
        other => other,
    }
}
