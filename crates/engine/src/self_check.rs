//! What `doctor` looks up, and what it tries for real with the workspace's own folders.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use judge_core::cancel::Cancel;
use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::{Blob, Scratch, Store, visible};
use judge_core::model::{Abort, Attempt, Exit, Fault, Limits, MIB};
use judge_sandbox::{Finished, Isolation, SandboxMode};
use judge_toolchain::build::{Code, Kind, Source, Toolchain};
use judge_toolchain::config::{Language, Workspace};

use crate::run::{Pool, Session};

const REMEDY: &str = "open the folders that it needs with `[sandbox] read`, or pass --sandbox off";

/// A name, and what was found or what is wrong.
pub type Checked = (String, Result<String, Fault>);

pub struct Examination {
    pub available: Isolation,
    pub toolchains: Vec<Checked>,
    pub warm_starts: Vec<Checked>,
    pub protections: Vec<Checked>,
    pub cache: PathBuf,
    /// The sandbox cannot run anything, or is required and incomplete. A missing compiler is no
    /// such failure: nobody needs them all.
    pub is_broken: bool,
}

pub fn examine(
    workspace: &Workspace,
    store: &Store,
    mode: SandboxMode,
    cancel: Cancel<'_>,
) -> Attempt<Examination> {
    let available = Isolation::available();
    let session = || {
        Session::new(workspace, store, Pool::new(available, 1, cancel)?, &[], Default::default())
    };
    let checked = |name: &str, found: Attempt<String>| {
        Attempt::Ok((name.to_owned(), found.map(Ok).or_else(|abort| abort.into_fault().map(Err))?))
    };
    let version = |name: &str| {
        let found = Toolchain::resolve(name, workspace, store)?;
        Ok(if found.version.is_empty() { found.path.display().to_string() } else { found.version })
    };
    let mut languages: Vec<_> = workspace.languages.iter().collect();
    languages.sort_by_key(|language| &language.name);
    let (mut toolchains, mut warm_starts) = (Vec::new(), Vec::new());
    for language in languages {
        let versions = language.programs().map(version).collect::<Attempt<Vec<_>>>();
        if language.is_python() && versions.is_ok() {
            warm_starts.push(checked(
                &language.name,
                session().map_err(Abort::from).and_then(|session| warm_start(&session, language)),
            )?);
        }
        toolchains.push(checked(&language.name, versions.map(|versions| versions.join("; ")))?);
    }

    let mut protections = Vec::new();
    for defence in available.defences() {
        let lack = Error::judge(format!("needs {}", defence.needs)).remedy(
            "use a kernel that has it; in a container, let its calls through the seccomp profile",
        );
        let found = if defence.active { Ok("restricted".into()) } else { Err(lack.into()) };
        protections.push(checked(defence.what, found)?);
    }
    if available.confines() {
        protections.push(checked("temporary files and file modes", broker(available))?);
    }
    let mut is_broken = mode == SandboxMode::Required && available.shortfall().is_some();
    for (name, trial) in [
        ("a trial run", running as fn(&Session<'_>) -> _),
        ("a trial build", building),
        ("a trial read", reading),
    ] {
        let found = session().map_err(Abort::from).and_then(|session| trial(&session));
        is_broken |= found.is_err();
        protections.push(checked(name, found)?);
    }
    Ok(Examination {
        available,
        toolchains,
        warm_starts,
        protections,
        cache: store.root().into(),
        is_broken,
    })
}

fn broker(isolation: Isolation) -> Attempt<String> {
    if isolation.has_broker() {
        return Ok("allowed in a run's own folder".into());
    }
    let lack = Error::judge(
        "the sandbox has no seccomp listener, so `tmpfile` and `chmod` fail in programs",
    );
    Err(lack
        .remedy("on WSL, turn mirrored networking off in .wslconfig; or pass --sandbox off")
        .into())
}

fn running(session: &Session<'_>) -> Attempt<String> {
    let command = Kind::Command("echo 1 > written && test -s written".into());
    run_cleanly(session, &Source::new(&session.workspace.root, command))?;
    Ok("/bin/sh ran under these protections, and wrote in its folder".into())
}

fn building(session: &Session<'_>) -> Attempt<String> {
    let folder = Scratch::new()?;
    let script = folder.path().join("build");
    fs::write(&script, "#!/bin/sh\nprintf '#!/bin/sh\\n' > run\n").writing(&script)?;
    run_cleanly(session, &Source::new(folder.path(), Kind::Scripted(Default::default())))?;
    Ok(format!("a program was built in {}, and ran from there", shown(session.cache.store.root())))
}

fn reading(session: &Session<'_>) -> Attempt<String> {
    let root = &session.workspace.root;
    if !root.join(Workspace::FILE).is_file() {
        return Ok("not tried, since this is no workspace".into());
    }
    run_cleanly(session, &Source::new(root, Kind::Command(format!("cat {}", Workspace::FILE))))?;
    Ok(format!("a program read {}", Workspace::FILE))
}

/// Tries a warm start of an empty script in `language`.
fn warm_start(session: &Session<'_>, language: &Arc<Language>) -> Attempt<String> {
    if !session.pool.isolation.can_warm() {
        let why = "runs are cold, since only on Linux can judge tell that nothing is left of one";
        return Err(Error::judge(why).into());
    }
    let folder = Scratch::new()?;
    let script = folder.path().join("empty");
    fs::write(&script, "").writing(&script)?;
    let code = Kind::Code(Code::new(language.clone(), script.clone()));
    let run = run(session, &Source::new(&script, code), true)?.run;
    if !run.is_warm || run.stop.is_some() || run.exit != Exit::Code(0) {
        let why = "runs are cold, since a fork of the interpreter did not end cleanly";
        return Err(Error::judge(why).into());
    }
    Ok("runs are forked from a started interpreter".into())
}

fn run_cleanly(session: &Session<'_>, source: &Source) -> Attempt<()> {
    let finished = run(session, source, false)?;
    if finished.run.exit != Exit::Code(0) {
        let said = visible::ends(&finished.stderr, 2, 2);
        return Err(Error::judge(format!("/bin/sh did not run properly: {said}"))
            .remedy(REMEDY)
            .into());
    }
    Ok(())
}

fn run(session: &Session<'_>, source: &Source, is_warm: bool) -> Attempt<Finished> {
    let worker = &mut session.pool.first();
    let program = session.builder.build(source, worker).or_else(|failure| {
        let log = failure.into_compile_error()?.log;
        Attempt::Err(Error::judge(format!("the build failed: {log}")).remedy(REMEDY).into())
    })?;
    if is_warm {
        worker.warming.hurry();
        worker.warming.begin();
    }
    let limits = Limits::new(Duration::from_secs(5), 256 * MIB, MIB);
    let job = program.job([""; 0], &worker.tool_folder.fresh()?, limits);
    worker.run(job, &Blob::default())
}
