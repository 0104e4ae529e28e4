//! What `doctor` tries for real, with the workspace's own folders.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use judge_core::error::{Error, OnFile, shown};
use judge_core::files::{Blob, Scratch, visible};
use judge_core::model::{Attempt, Exit, Limits, MIB};
use judge_engine::run::{Pool, Session};
use judge_sandbox::{Isolation, Worker};
use judge_toolchain::build::{Code, Kind, Program, Source};
use judge_toolchain::config::{Language, Workspace};

use crate::context::Context;
use crate::signals::interrupted;

const REMEDY: &str = "open the folders that it needs with `[sandbox] read`, or pass --sandbox off";

/// It returns what it found.
type Trial = fn(&Context<'_>, Isolation) -> Attempt<String>;

pub const ALL: [(&str, Trial); 3] =
    [("a trial run", running), ("a trial build", building), ("a trial read", reading)];

fn running(context: &Context<'_>, isolation: Isolation) -> Attempt<String> {
    let command = Kind::Command("echo 1 > written && test -s written".into());
    run(context, isolation, &Source::new(&context.workspace.root, command))?;
    Ok("/bin/sh ran under these protections, and wrote in its folder".into())
}

fn building(context: &Context<'_>, isolation: Isolation) -> Attempt<String> {
    let folder = Scratch::new()?;
    let script = folder.path().join("build");
    fs::write(&script, "#!/bin/sh\nprintf '#!/bin/sh\\n' > run\n").writing(&script)?;
    run(context, isolation, &Source::new(folder.path(), Kind::Scripted(Default::default())))?;
    Ok(format!("a program was built in {}, and ran from there", shown(context.store.root())))
}

fn reading(context: &Context<'_>, isolation: Isolation) -> Attempt<String> {
    let root = &context.workspace.root;
    if !root.join(Workspace::FILE).is_file() {
        return Ok("not tried, since this is no workspace".into());
    }
    run(context, isolation, &Source::new(root, Kind::Command(format!("cat {}", Workspace::FILE))))?;
    Ok(format!("a program read {}", Workspace::FILE))
}

fn session<'a>(context: &'a Context<'_>, isolation: Isolation) -> Result<Session<'a>, Error> {
    Session::new(
        &context.workspace,
        &context.store,
        Pool::new(isolation, 1)?,
        &[],
        Default::default(),
        &interrupted,
    )
}

fn built(session: &Session<'_>, source: &Source, worker: &mut Worker) -> Attempt<Arc<Program>> {
    session.builder.build(source, worker, &interrupted).map_err(|failure| {
        match failure.into_compile_error() {
            Ok(error) => {
                Error::judge(format!("the build failed: {}", error.log)).remedy(REMEDY).into()
            }
            Err(abort) => abort,
        }
    })
}

fn limits() -> Limits {
    Limits::new(Duration::from_secs(5), 256 * MIB, MIB)
}

fn run(context: &Context<'_>, isolation: Isolation, source: &Source) -> Attempt<()> {
    let session = session(context, isolation)?;
    let worker = &mut session.pool.first();
    let job = built(&session, source, worker)?.job([""; 0], &worker.tool_folder.fresh()?, limits());
    let finished = worker.run(job, &Blob::default(), &interrupted)?;
    if finished.run.exit != Exit::Code(0) {
        return Err(Error::judge(format!(
            "/bin/sh did not run properly: {}",
            visible::ends(&finished.stderr, 2, 2)
        ))
        .remedy(REMEDY)
        .into());
    }
    Ok(())
}

/// Tries a warm start of an empty script in `language`.
pub fn warm_start(
    context: &Context<'_>,
    isolation: Isolation,
    language: &Arc<Language>,
) -> Attempt<String> {
    if !isolation.can_warm() {
        return Err(Error::judge(
            "runs are cold, since only on Linux can judge tell that nothing is left of one",
        )
        .into());
    }
    let folder = Scratch::new()?;
    let script = folder.path().join("empty");
    fs::write(&script, "").writing(&script)?;
    let session = session(context, isolation)?;
    let worker = &mut session.pool.first();
    let program = built(
        &session,
        &Source::new(&script, Kind::Code(Code::new(language.clone(), script.clone()))),
        worker,
    )?;
    worker.warming.hurry();
    worker.warming.begin();
    let job = program.job([""; 0], &worker.tool_folder.fresh()?, limits());
    let run = worker.run(job, &Blob::default(), &interrupted)?.run;
    if !run.is_warm || run.stop.is_some() || run.exit != Exit::Code(0) {
        return Err(Error::judge(
            "runs are cold, since a fork of the interpreter did not end cleanly",
        )
        .into());
    }
    Ok("runs are forked from a started interpreter".into())
}
