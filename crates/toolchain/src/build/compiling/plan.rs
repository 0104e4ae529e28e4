//! How a piece of code is to be built and run, worked out before anything is started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::error::{OnFile, Result};
use judge_core::files::{Decoded, Part, extension_of, name_of, source_text};
use judge_core::model::Limits;
use judge_sandbox::{Job, Policy};

use super::diagnose::BuildFailure;
use crate::build::commands::command_line::{CommandLine, Placeholders};
use crate::build::commands::template;
use crate::build::context::{BUILD_LIMITS, BuildContext};
use crate::build::profile::Profile;
use crate::build::program::with_folder;
use crate::build::sources::java::Classes;
use crate::build::sources::source::{Code, Source};

pub struct BuildPlan<'a> {
    pub code: &'a Code,
    /// Empty when there is nothing to build.
    pub build: CommandLine,
    pub run: CommandLine,
    pub classes: Classes,
    /// The hidden folders that the build, and a script as it runs, may read all the same.
    pub revealed: Vec<PathBuf>,
    /// Covers all that the judge chose for the build. What the compiler reads is its read set.
    pub key: String,
    /// The program's own files, as they go into keys.
    pub sources: Vec<Vec<u8>>,
    root: PathBuf,
}

impl<'a> BuildPlan<'a> {
    /// `copy` is the identity of the folder that `code` is in, if the judge made that folder.
    pub fn new(
        context: &BuildContext<'_>,
        source: &Source,
        code: &'a Code,
        copy: Option<&str>,
    ) -> Result<Self, BuildFailure> {
        let language = &code.language;
        let is_debug = context.profile == Profile::Debug;
        let build = CommandLine::new(context, &language.build_command(is_debug, &source.flags))?;
        let run = CommandLine::new(context, &language.run_command(is_debug))?;
        let classes = if build.uses("{class_source}") || run.uses("{main_class}") {
            Classes::of(&source_text(&code.main), &code.main)
        } else {
            Classes::default()
        };
        let own_folder = Some(&source.path).filter(|path| path.is_dir());
        let opened = own_folder.into_iter().chain(&source.trusted_with).chain(&code.includes);
        let revealed = opened.cloned().collect();

        let portable = |path: &PathBuf| match path.strip_prefix(&source.path) {
            Ok(inside) if copy.is_some() => context.cache.portable(inside),
            _ => context.cache.portable(path),
        };
        let sources: Vec<_> = [&code.main].into_iter().chain(&code.others).map(portable).collect();
        let folders: Vec<_> =
            code.includes.iter().chain(&source.trusted_with).map(portable).collect();
        // The read set has the main file too. Here it gives each version a place of its own, so that
        // undoing an edit needs no build.
        let version = context.cache.digest(&code.main).map(|digest| digest.hash);
        let flags =
            (&language.include_flag, &language.fallback_standard, &language.macos_stack_flags);
        let of_code = (&classes.main, code.build_limits, code.binary_name);
        let extras = (flags, &language.build_env, &language.precompile, of_code);
        let key = context.key(&(&build.identity, &sources, folders, copy, version, extras));
        Ok(Self { code, build, run, classes, revealed, key, sources, root: context.root().into() })
    }

    /// The name of the copy of the source that the build is given, if it is given one.
    pub fn copy_name(&self) -> Option<String> {
        let main = &self.code.main;
        if self.build.uses("{class_source}") {
            let extension = extension_of(main).to_lowercase();
            return Some(format!("{}.{extension}", self.classes.file_stem));
        }
        self.build.uses("{copy}").then(|| name_of(main))
    }

    /// The flags that give the program a stack of its own, on a system that needs them.
    pub fn stack_flags(&self) -> &[String] {
        if cfg!(target_os = "macos") { &self.code.language.macos_stack_flags } else { &[] }
    }

    /// The placeholders' values for a build into `dir`.
    pub fn placeholders<'b>(&'b self, dir: &'b Path) -> Placeholders<'b> {
        let sources = [&self.code.main].into_iter().chain(&self.code.others);
        Placeholders {
            main: &self.code.main,
            sources: sources.map(OsString::from).collect(),
            binary: dir.join(self.code.binary_name),
            dir,
            main_class: &self.classes.main,
            root: &self.root,
        }
    }

    /// As [`Self::placeholders`], once `dir` has the copy of the source that the build may need.
    pub fn with_source_in<'b>(&'b self, dir: &'b Path) -> Result<Placeholders<'b>> {
        let mut values = self.placeholders(dir);
        if let Some(name) = self.copy_name() {
            let copy = dir.join(name);
            Decoded::open(&self.code.main, false)?.blob.save(&copy).writing(&copy)?;
            values.sources[0] = copy.into();
        }
        Ok(values)
    }

    /// The job that builds into `values.dir`, with `flags` after the program's name.
    pub fn job(
        &self,
        context: &BuildContext<'_>,
        values: &Placeholders<'_>,
        flags: Vec<OsString>,
        mut policy: Policy,
    ) -> Result<Job> {
        let memory = |name: &str| name.ends_with("_mib").then(|| "1024".into());
        let argv = self.build.argv(values);
        let mut argv: Vec<_> = argv.iter().map(|word| template::fill(word, &memory)).collect();
        argv.splice(1..1, flags);
        let mut env = with_folder(&context.environment.variables, values.dir);
        for (name, value) in &self.code.language.build_env {
            let mut value = OsString::from(value);
            if value.to_string_lossy().contains("{cache}") {
                let folder =
                    context.cache.store.folder(Part::Compilers)?.join(&self.code.language.name);
                std::fs::create_dir_all(&folder).writing(&folder)?;
                value = template::fill(&value, &|name| {
                    (name == "cache").then(|| folder.clone().into())
                });
                policy = policy.write(folder);
            }
            env.push(template::variable(name, value));
        }
        let given = self.code.build_limits;
        let limits = Limits {
            cpu: given.time.unwrap_or(BUILD_LIMITS.cpu),
            wall: given.time.map_or(BUILD_LIMITS.wall, |time| time.max(BUILD_LIMITS.wall)),
            memory: given.memory.unwrap_or(BUILD_LIMITS.memory),
            ..BUILD_LIMITS
        };
        Ok(Job::new(argv, env, values.dir, Arc::new(self.build.allow(policy)), limits))
    }
}
