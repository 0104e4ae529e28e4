//! Builds Java and Kotlin in a JVM that stays for the next build, since its start is most of the cost.
//!
//! Such a build stands only if it succeeds, and could read just what a plain one could. Any other is
//! done again plainly.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use judge_core::error::OnFile;
use judge_core::files::{Access, Blob, Sighting, copy_tree, name_of};
use judge_core::model::{Abort, breach_of};
use judge_sandbox::{Job, Observed, Policy};

use super::diagnose::BuildFailure;
use super::plan::BuildPlan;
use crate::build::context::BuildContext;
use crate::build::hosts::own_source;

const JVM_FLAG: &[u8] = b"-J";
/// The host needs this to reach its socket.
const OPEN_DESCRIPTORS: &str = "--add-opens=java.base/java.io=ALL-UNNAMED";

/// Builds into `folder`, and returns what was read. `None` if the build is still to be done, under `own_policy`.
pub fn compile(
    context: &mut BuildContext<'_>,
    plan: &BuildPlan<'_>,
    own_policy: &Policy,
    folder: &Path,
) -> Result<Option<Observed>, BuildFailure> {
    let Some(compiler) = plan.build.toolchain.as_ref().map(|toolchain| &toolchain.path) else {
        return Ok(None);
    };
    if !["javac", "kotlinc"].contains(&name_of(compiler).as_str())
        || !context.worker.warming.is_allowed()
    {
        return Ok(None);
    }
    if !context.shared_jvms.may_serve(compiler) {
        return Ok(None);
    }

    let place = context.worker.build_folder.fresh()?;
    let policy = context.environment.for_project(&plan.code.main);
    let plain = plan.job(context, &plan.with_source_in(&place)?, Vec::new(), policy)?;
    let Some(job) = in_shared_jvm(context, plain, compiler) else { return Ok(None) };

    let (finished, observed) = context
        .worker
        .observe(|worker| worker.coldly(|worker| worker.run(job.clone(), &Blob::default())));
    let finished = match finished {
        Ok(finished) => finished,
        Err(Abort::Cancelled) => return Err(Abort::Cancelled.into()),
        Err(why) => {
            tracing::debug!("{} cannot share a JVM: {why:?}", compiler.display());
            context.shared_jvms.give_up(compiler);
            return Ok(None);
        }
    };
    let is_alike = |seen| may_read(&job.policy, seen) == may_read(own_policy, seen);
    let host = &job.argv[..job.hosting.map_or(0, |hosting| hosting.words)];
    let mut of_the_build =
        observed.sightings.iter().filter(|seen| host.iter().all(|word| word != seen.path()));
    if breach_of(&finished.run, &job.limits).is_some()
        || finished.run.stop.is_some()
        || !observed.unobserved.is_empty()
        || !of_the_build.all(is_alike)
    {
        return Ok(None);
    }
    context.keep_warnings(&finished, &place)?;
    copy_tree(&place, folder).writing(folder)?;
    Ok(Some(observed))
}

fn may_read(policy: &Policy, seen: &Sighting) -> bool {
    let Ok(real) = seen.path().canonicalize() else { return true };
    !matches!(seen.access, Access::Read | Access::List)
        || policy.allows(&real)
        || (real.is_dir() && policy.lists(&real))
}

/// `job`, as a request to the JVM that the compiler's own command would start.
fn in_shared_jvm(context: &BuildContext<'_>, mut job: Job, compiler: &Path) -> Option<Job> {
    // Only the compiler's own command expands the `*` of a class path.
    let class_path =
        job.env.iter().filter(|variable| variable.as_bytes().starts_with(b"CLASSPATH="));
    if class_path.chain(&job.argv).any(|word| word.as_bytes().contains(&b'*')) {
        return None;
    }
    let real = compiler.canonicalize().ok()?;
    let kotlin_home = real.ancestors().nth(2).filter(|_| name_of(compiler) == "kotlinc");
    let java = match (kotlin_home, std::env::var_os("JAVA_HOME")) {
        (None, _) => real.with_file_name("java"),
        (Some(_), Some(home)) => Path::new(&home).join("bin/java"),
        (Some(_), None) => context.toolchain("java").ok()?.path,
    };
    let text = include_str!("../hosts/JudgeCompiler.java");
    let source = own_source(&context.cache.store, "JudgeCompiler.java", text).ok()?;
    let (flags, arguments): (Vec<_>, Vec<_>) =
        job.argv.drain(..).skip(1).partition(|word| word.as_bytes().starts_with(JVM_FLAG));
    let flags =
        flags.iter().map(|flag| std::ffi::OsStr::from_bytes(&flag.as_bytes()[JVM_FLAG.len()..]));
    job.argv = vec![java.into(), OPEN_DESCRIPTORS.into()];
    let words = flags.chain([source.as_os_str()]).chain(kotlin_home.map(Path::as_os_str));
    job.argv.extend(words.map(OsString::from));
    job.policy = Arc::new(Policy::clone(&job.policy).reveal([source]));
    job.sent_to_jvm(arguments)
}
