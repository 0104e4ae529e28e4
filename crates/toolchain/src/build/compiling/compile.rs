//! Makes a program from code, by carrying out its plan.

use std::ffi::OsString;
use std::path::Path;

use judge_core::files::Access;
use judge_sandbox::{Job, Observed};

use super::diagnose::BuildFailure;
use super::plan::BuildPlan;
use super::{depfile, header, shared_jvm, stand_in};
use crate::build::artifact::{Artifact, ArtifactCache, Inputs};
use crate::build::commands::template;
use crate::build::context::BuildContext;
use crate::build::profile::Profile;
use crate::build::program::{CodePlace, Program, make_runnable};
use crate::build::sources::project;
use crate::build::sources::source::{Code, Source};

const IMPORT_PATH: &str = "PYTHONPATH";

/// `copy` is the artifact that `code` lies in, if the judge copied it there.
pub fn program(
    context: &mut BuildContext<'_>,
    source: &Source,
    code: &Code,
    copy: Option<&Artifact>,
) -> Result<Program, BuildFailure> {
    let copy_identity = copy.map(|copy| copy.identity.as_str());
    let plan = BuildPlan::new(context, source, code, copy_identity)?;
    let artifact = if plan.build.is_empty() {
        None
    } else {
        let cache = context.cache;
        Some(
            ArtifactCache::PROGRAMS
                .get_or_make(cache, &plan.key, |folder| compile(context, &plan, folder))?,
        )
    };

    let beside_source = code.main.parent().unwrap_or(context.root());
    let folder = artifact.as_ref().map_or(beside_source, |artifact| &artifact.folder);
    let argv = plan.run.argv(&plan.placeholders(folder));
    if artifact.is_some() && Path::new(&argv[0]).starts_with(folder) {
        make_runnable(Path::new(&argv[0]), &code.language.name)?;
    }
    let policy = if code.language.is_interpreted() {
        context.environment.for_script(&code.main).reveal(&plan.revealed)
    } else if plan.run.toolchain.is_some() {
        context.environment.with_search_path()
    } else {
        context.environment.policy.clone()
    };
    let compiler = plan.build.toolchain.iter().flat_map(|toolchain| &toolchain.reads);
    let policy = plan.run.allow(policy).installed(compiler);
    let imports = project::import_root(code, &context.workspace.here)
        .filter(|_| std::env::var_os(IMPORT_PATH).is_none());
    let policy = policy.read(imports).list(imports);
    let of_memory = (&code.language.out_of_memory, code.language.memory_allowance);
    let of_code = (&plan.sources, copy_identity, &plan.classes.main);
    let choices = (
        imports.map(|folder| context.cache.portable(folder)),
        &plan.run.identity,
        of_code,
        of_memory,
    );
    let mut program = context.program(argv, policy, artifact.as_ref(), &choices);
    program.env.extend(imports.map(|folder| template::variable(IMPORT_PATH, folder)));
    program.out_of_memory.clone_from(&code.language.out_of_memory);
    program.memory_allowance = code.language.memory_allowance;
    program.code = Some(CodePlace {
        main: code.main.clone(),
        copy_name: plan.copy_name(),
        base: beside_source.into(),
    });
    program.host_kind = code.language.host_kind().filter(|_| context.profile == Profile::Release);
    program.has_own_stack = !plan.stack_flags().is_empty();
    if let Some(copy) = copy {
        program.files = program.files.iter().chain(copy.files.iter()).cloned().collect();
    }
    Ok(program)
}

fn compile(
    context: &mut BuildContext<'_>,
    plan: &BuildPlan<'_>,
    folder: &Path,
) -> Result<Inputs, BuildFailure> {
    let code = plan.code;
    let mut observed = Observed::default();
    observed.look_at(&code.main, Access::Read);
    context.cache.note(&observed);

    let header = header::precompiled(context, plan)?;
    let header_folder = header.as_ref().map(|header| &header.folder);
    let mut flags: Vec<_> = plan.stack_flags().iter().map(OsString::from).collect();
    flags.extend(stand_in::header_flags(plan, folder)?);
    if header.is_some() {
        flags.push(header::SPARE_COLLECTIONS.into());
    }
    if let Some(flag) = &code.language.include_flag {
        for dir in header_folder.into_iter().chain(&code.includes) {
            flags.push(OsString::from_iter([flag.as_ref(), dir.as_os_str()]));
        }
    }
    let policy =
        context.environment.for_build(&code.main).reveal(&plan.revealed).reveal(header_folder);
    let module = project::module_root(&code.main);
    let packages = module.unwrap_or(project::package_root(&code.main));
    let policy = policy.read([packages]).read(&code.others).list([packages]);
    let policy = plan.build.allow(policy);
    if flags.is_empty()
        && let Some(read) = shared_jvm::compile(context, plan, &policy, folder)?
    {
        observed.add(read);
        return Ok(observed.into());
    }
    let mut job = plan.job(context, &plan.with_source_in(folder)?, flags, policy)?;
    job.start = module.map(OsString::from);
    job.needs = header_folder.into_iter().chain([&code.main]).cloned().collect();
    // A build that fails is run again under observation, to learn what it lacked.
    if code.language.depfile_is_complete && context.succeeds_unobserved(job.clone())? {
        depfile::add_complete(&mut observed, folder);
    } else {
        observed.add(run_in_either_standard(context, job, code)?);
        depfile::add_listed(&mut observed, folder);
    }
    Ok(Inputs { observed, artifacts: Vec::from_iter(header) })
}

/// Runs the build, and again in the language's fallback standard if the source does not compile.
fn run_in_either_standard(
    context: &mut BuildContext<'_>,
    mut job: Job,
    code: &Code,
) -> Result<Observed, BuildFailure> {
    let sources = std::slice::from_ref(&code.main);
    let first = context.run(job.clone(), sources);
    let (Err(BuildFailure::Compile(error)), Some(flag), Some(standard)) =
        (&first, &code.language.standard_flag, &code.language.fallback_standard)
    else {
        return first;
    };
    if error.limit.is_some() {
        return first;
    }
    for word in
        job.argv.iter_mut().filter(|word| word.as_encoded_bytes().starts_with(flag.as_bytes()))
    {
        *word = format!("{flag}{standard}").into();
    }
    match context.run(job, sources) {
        // Of two lists of errors, the shorter is from the standard that the source was written in.
        Err(BuildFailure::Compile(second)) if second.log.len() >= error.log.len() => first,
        second => second,
    }
}
