//! Languages, which are data: the built-in table and the user's have one form.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::Path;

use judge_core::error::did_you_mean;
use judge_core::files::{home, stem_of};
use judge_sandbox::HostKind;
use serde::Deserialize;

use super::runtime::Runtime;
use super::settings::NonNegative;

const PLACEHOLDERS: [&str; 19] = [
    "package_root",
    "flags",
    "copy",
    "cache",
    "stack_kib",
    "source",
    "sources",
    "source_dir",
    "class_source",
    "main_class",
    "binary",
    "dir",
    "depfile",
    "root",
    "cwd",
    "classpath",
    "heap_mib",
    "memory_mib",
    "stack_mib",
];

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    /// Empty when there is nothing to build.
    pub build: Vec<String>,
    /// Replaces `build` under `--debug`, unless empty.
    pub debug_build: Vec<String>,
    /// Added to every build.
    pub build_flags: Vec<String>,
    /// Added to a build under `--debug`.
    pub debug_build_flags: Vec<String>,
    /// Added to a build for a debugger.
    pub debugger_flags: Vec<String>,
    /// A function at which a debugger is to stop, since the program would then exit by itself.
    pub breakpoint: Option<String>,
    /// The extension of another language, whose template serves this one too.
    pub template: Option<String>,
    /// Variables for the build alone.
    pub build_env: BTreeMap<String, String>,
    pub run: Vec<String>,
    /// Follow the first word of `run` under `--debug`.
    pub debug_flags: Vec<String>,
    pub time_factor: f64,
    pub warm_start: WarmStart,
    /// A header worth precompiling.
    pub precompile: Option<String>,
    /// What goes before a folder of headers in `build`.
    pub include_flag: Option<String>,
    /// What its runtime prints on dying for lack of memory.
    pub out_of_memory: Vec<String>,
    /// `{depfile}` names all that can change the program, so a build need not be observed.
    pub depfile_is_complete: bool,
    /// How the word of `build` starts that chooses the language's standard.
    pub standard_flag: Option<String>,
    /// The standard to try when a source does not build.
    pub fallback_standard: Option<String>,
    /// Link a program so that it has a large stack on macOS, which caps the limit on stacks.
    pub macos_stack_flags: Vec<String>,
    /// The modules of its standard library that a source of the same name would hide.
    pub reserved_names: Vec<String>,
    /// The memory that its runtime may use on top of the limit. Only packages grant any.
    pub memory_allowance: u64,
    /// A table that is a whole language by itself replaces this one, and does not add to it.
    pub gives_way: bool,
}

/// How runs can start from a process that has started already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WarmStart {
    #[default]
    Off,
    /// Through `sitecustomize`, which CPython and PyPy import as they start.
    Python,
    /// By a fork before `main`, in searches only.
    Native,
    /// In one JVM, in searches only.
    Jvm,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageTable {
    extensions: Option<Vec<String>>,
    build: Option<Template>,
    debug_build: Option<Template>,
    standard: Option<Standard>,
    build_flags: Option<Flags>,
    debug_build_flags: Option<Flags>,
    build_env: Option<BTreeMap<String, String>>,
    debugger_flags: Option<Vec<String>>,
    breakpoint: Option<String>,
    template: Option<String>,
    gives_way: Option<bool>,
    run: Option<Template>,
    debug_flags: Option<Vec<String>>,
    time_factor: Option<NonNegative>,
    warm_start: Option<WarmStart>,
    precompile: Option<String>,
    include_flag: Option<String>,
    out_of_memory: Option<Vec<String>>,
    depfile_is_complete: Option<bool>,
    standard_flag: Option<String>,
    fallback_standard: Option<String>,
    macos_stack_flags: Option<Vec<String>>,
    reserved_names: Option<Vec<String>>,
    #[serde(default)]
    pub(super) runtime: Runtime,
}

impl LanguageTable {
    pub(super) fn is_whole(&self) -> bool {
        self.extensions.is_some() && self.run.is_some()
    }
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a standard, such as \"c++17\" or 2024")]
enum Standard {
    Name(String),
    Year(u16),
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a list of flags, such as [\"-Wall\", \"-Ilib\"]")]
enum Flags {
    List(Vec<String>),
    /// As they are typed in a shell.
    Line(String),
}

impl Flags {
    /// No shell sees them, so `~/` is filled in here.
    fn words(self) -> Result<Vec<String>, String> {
        let words = match self {
            Self::List(words) => words,
            Self::Line(line) => shlex::split(&line).ok_or("has flags with an unclosed quote")?,
        };
        let from_home = |word: String| match (word.split_once("~/"), home()) {
            (Some((flag @ ("" | "-I" | "-L"), rest)), Some(home)) => {
                format!("{flag}{}", home.join(rest).display())
            }
            _ => word,
        };
        Ok(words.into_iter().map(from_home).collect())
    }
}

/// A command whose placeholders all exist.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
struct Template(Vec<String>);

impl TryFrom<Vec<String>> for Template {
    type Error = String;

    fn try_from(words: Vec<String>) -> Result<Self, String> {
        // Braces also belong to shells and awk, so only a near miss is taken for a mistake.
        let names = words.iter().flat_map(|word| word.split('{').zip(word.split('{').skip(1)));
        let names = names
            .filter(|(before, _)| !before.ends_with('$'))
            .filter_map(|(_, rest)| Some(rest.split_once('}')?.0));
        for name in names.filter(|name| {
            !PLACEHOLDERS.contains(name) && name.chars().all(|c| c.is_alphabetic() || c == '_')
        }) {
            if let Some(guess) = did_you_mean(name, PLACEHOLDERS) {
                return Err(format!("there is no placeholder {{{name}}}; {guess}"));
            }
        }
        Ok(Self(words))
    }
}

/// Languages are the same if they build and run a source in the same way.
impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.commands() == other.commands() && self.memory_allowance == other.memory_allowance
    }
}

impl Eq for Language {}

impl Hash for Language {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.commands().hash(state);
    }
}

impl Language {
    /// One that a package uses, and that needs nothing but its interpreter.
    pub fn script(name: &str, interpreter: &str) -> Self {
        Self {
            name: name.into(),
            run: vec![interpreter.into(), "{source}".into()],
            time_factor: 1.0,
            ..Self::default()
        }
    }

    pub(super) fn commands(&self) -> [&Vec<String>; 6] {
        [
            &self.build,
            &self.debug_build,
            &self.run,
            &self.debug_flags,
            &self.build_flags,
            &self.debug_build_flags,
        ]
    }

    pub(super) fn update(&mut self, table: LanguageTable) -> Result<(), String> {
        fn set<T>(field: &mut T, value: Option<T>) {
            if let Some(value) = value {
                *field = value;
            }
        }
        let dotless = |list: Vec<String>| {
            list.iter().map(|extension| extension.trim_start_matches('.').into()).collect()
        };
        let words = |template: Option<Template>| template.map(|template| template.0);
        // These go with the commands that they were written for.
        if table.build.is_some() {
            self.standard_flag = None;
            self.fallback_standard = None;
            self.macos_stack_flags.clear();
        }
        if table.build.is_some() || table.debug_build.is_some() {
            self.depfile_is_complete = false;
        }
        if table.run.is_some() {
            self.warm_start = WarmStart::Off;
        }
        set(&mut self.warm_start, table.warm_start);
        set(&mut self.depfile_is_complete, table.depfile_is_complete);
        set(&mut self.standard_flag, table.standard_flag.map(Some));
        set(&mut self.fallback_standard, table.fallback_standard.map(Some));
        set(&mut self.macos_stack_flags, table.macos_stack_flags);
        set(&mut self.reserved_names, table.reserved_names);
        set(&mut self.extensions, table.extensions.map(dotless));
        set(&mut self.build, words(table.build));
        set(&mut self.debug_build, words(table.debug_build));
        set(&mut self.run, words(table.run));
        set(&mut self.debug_flags, table.debug_flags);
        set(&mut self.time_factor, table.time_factor.map(|factor| factor.0));
        set(
            &mut self.precompile,
            table.precompile.map(|header| Some(header).filter(|header| !header.is_empty())),
        );
        set(&mut self.include_flag, table.include_flag.map(Some));
        set(&mut self.out_of_memory, table.out_of_memory);
        set(&mut self.build_flags, table.build_flags.map(Flags::words).transpose()?);
        set(&mut self.debug_build_flags, table.debug_build_flags.map(Flags::words).transpose()?);
        set(&mut self.build_env, table.build_env);
        set(&mut self.debugger_flags, table.debugger_flags);
        set(&mut self.breakpoint, table.breakpoint.map(Some));
        set(&mut self.template, table.template.map(Some));
        self.gives_way = table.gives_way.unwrap_or(false);
        match table.standard {
            Some(_) if self.standard_flag.is_none() => {
                return Err("has a `standard`, but no `standard_flag` to pass it with".into());
            }
            Some(Standard::Name(name)) => self.set_standard(&name),
            Some(Standard::Year(year)) => self.set_standard(&year.to_string()),
            None => {}
        }
        self.warn_of_misplaced_flags();
        Ok(())
    }

    fn warn_of_misplaced_flags(&self) {
        let name = &self.name;
        if self.is_native() && !self.debug_flags.is_empty() {
            tracing::warn!(
                "[languages.{name}] `debug_flags` go to the program, and not to its compiler; \
                 flags for the compiler belong in `debug_build_flags`"
            );
        }
        if !self.takes_flags() && self.build_flags.len() + self.debug_build_flags.len() > 0 {
            tracing::warn!(
                "[languages.{name}] is not compiled, so flags for its build have no effect"
            );
        }
    }

    /// The command that builds a source, with the user's flags and then `more` at `{flags}`, or
    /// else at its end.
    pub fn build_command(&self, is_debug: bool, more: &[String]) -> Vec<String> {
        let uses_debug_build = is_debug && !self.debug_build.is_empty();
        let mut command = if uses_debug_build { &self.debug_build } else { &self.build }.clone();
        let mut flags = Vec::new();
        if self.takes_flags() {
            flags.extend_from_slice(&self.build_flags);
            if is_debug {
                flags.extend_from_slice(&self.debug_build_flags);
            }
            flags.extend_from_slice(more);
        }
        match command.iter().position(|word| word == "{flags}") {
            Some(at) => _ = command.splice(at..=at, flags),
            None => command.extend(flags),
        }
        command
    }

    pub fn run_command(&self, is_debug: bool) -> Vec<String> {
        let mut command = self.run.clone();
        if is_debug {
            command.splice(1..1, self.debug_flags.iter().cloned());
        }
        command
    }

    /// Whether it has a compiler, and not just a check of its syntax.
    pub fn takes_flags(&self) -> bool {
        !self.build.is_empty() && !self.is_interpreted()
    }

    pub fn is_python(&self) -> bool {
        self.host_kind() == Some(HostKind::Python)
    }

    pub fn host_kind(&self) -> Option<HostKind> {
        match self.warm_start {
            WarmStart::Python if self.run.last().is_some_and(|word| word == "{source}") => {
                Some(HostKind::Python)
            }
            WarmStart::Native if self.run == ["{binary}"] => Some(HostKind::Native),
            WarmStart::Jvm => Some(HostKind::Jvm),
            _ => None,
        }
    }

    /// Whether its build makes an executable.
    pub fn is_native(&self) -> bool {
        self.run.first().is_some_and(|program| program == "{binary}")
    }

    /// Has it built in `standard`, if its table says how.
    pub fn set_standard(&mut self, standard: &str) {
        let Some(flag) = &self.standard_flag else { return };
        for word in self.build.iter_mut().chain(&mut self.debug_build) {
            if word.starts_with(flag) {
                *word = format!("{flag}{standard}");
            }
        }
        self.fallback_standard = None;
    }

    /// Whether a source at `path` would hide a standard module from the sources beside it.
    pub fn is_shadowed_by(&self, path: &Path) -> bool {
        self.reserved_names.contains(&stem_of(path))
    }

    /// Whether the source itself is what runs.
    pub fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{source"))
    }

    /// The outside programs that it needs.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        let firsts = self
            .build
            .first()
            .into_iter()
            .chain(self.run.first().filter(|run| Some(*run) != self.build.first()));
        firsts.map(String::as_str).filter(|word| !word.contains('{'))
    }
}
