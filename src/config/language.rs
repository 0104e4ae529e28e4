//! Languages, which are data: the built-in table and the user's have one form.

use std::collections::{BTreeMap, HashSet};
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::parse::parse_toml;
use super::runtime::Runtime;
use super::settings::NonNegative;
use crate::error::{Error, Result, did_you_mean};
use crate::files::{extension_of, stem_of};

const PLACEHOLDERS: [&str; 14] = [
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
    pub run: Vec<String>,
    /// Follow the first word of `run` under `--debug`.
    pub debug_flags: Vec<String>,
    pub time_factor: f64,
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
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageTable {
    extensions: Option<Vec<String>>,
    build: Option<Template>,
    debug_build: Option<Template>,
    run: Option<Template>,
    debug_flags: Option<Vec<String>>,
    time_factor: Option<NonNegative>,
    precompile: Option<String>,
    include_flag: Option<String>,
    out_of_memory: Option<Vec<String>>,
    depfile_is_complete: Option<bool>,
    standard_flag: Option<String>,
    fallback_standard: Option<String>,
    macos_stack_flags: Option<Vec<String>>,
    reserved_names: Option<Vec<String>>,
    #[serde(default)]
    runtime: Runtime,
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
    fn commands(&self) -> [&Vec<String>; 4] {
        [&self.build, &self.debug_build, &self.run, &self.debug_flags]
    }

    fn update(&mut self, table: LanguageTable) {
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

#[derive(Clone, Debug)]
pub struct Languages {
    /// Those that the user declared come first, and so win an extension.
    languages: Vec<Arc<Language>>,
    runtime: Arc<Runtime>,
    built_in_words: HashSet<String>,
}

impl Languages {
    pub fn built_in() -> Result<Self> {
        let runtime = parse_toml(include_str!("runtime.toml"), Path::new("runtime.toml"))?;
        let mut languages = Self {
            languages: Vec::new(),
            runtime: Arc::new(runtime),
            built_in_words: HashSet::new(),
        };
        let tables = parse_toml(include_str!("languages.toml"), Path::new("languages.toml"))?;
        languages.declare(tables).map_err(Error::judge)?;
        languages.built_in_words =
            languages.iter().flat_map(|language| language.commands()).flatten().cloned().collect();
        Ok(languages)
    }

    /// Whether a built-in language has `word` in one of its commands.
    pub fn is_built_in_word(&self, word: &str) -> bool {
        self.built_in_words.contains(word)
    }

    pub fn shared_runtime(&self) -> Arc<Runtime> {
        self.runtime.clone()
    }

    /// The `runtime` tables of all languages, added up.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    pub fn declare(&mut self, tables: BTreeMap<String, LanguageTable>) -> Result<(), String> {
        for (name, mut table) in tables.into_iter().rev() {
            Arc::make_mut(&mut self.runtime).add(std::mem::take(&mut table.runtime));
            let known = self.languages.iter().position(|language| language.name == name);
            let fresh = || Language { name: name.clone(), time_factor: 1.0, ..Language::default() };
            let mut language =
                known.map_or_else(fresh, |at| Arc::unwrap_or_clone(self.languages.remove(at)));
            language.update(table);
            if language.extensions.is_empty() || language.run.is_empty() {
                return Err(format!("[languages.{name}] needs both `extensions` and `run`"));
            }
            if !(0.01..=1000.0).contains(&language.time_factor) {
                return Err(format!("[languages.{name}] needs a `time_factor` from 0.01 to 1000"));
            }
            self.languages.insert(0, Arc::new(language));
        }
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.languages.iter()
    }

    /// By name, or else by extension.
    pub fn named(&self, name: &str) -> Option<&Arc<Language>> {
        self.iter().find(|language| language.name == name).or_else(|| self.with_extension(name))
    }

    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = extension_of(path);
        self.with_extension(extension).or_else(|| self.with_extension(&extension.to_lowercase()))
    }

    fn with_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        self.iter().find(|language| language.extensions.iter().any(|known| known == extension))
    }
}
