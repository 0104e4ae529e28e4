//! The languages that a command knows: the built-in ones, and those that the user declared.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::thread::JoinHandle;

use judge_core::error::{Error, Result, did_you_mean};
use judge_core::files::extension_of;
use parking_lot::Mutex;

use super::language::{Language, LanguageTable};
use super::parse::parse_toml;
use super::runtime::Runtime;

#[derive(Clone, Debug)]
pub struct Languages {
    /// Those that the user declared come first, and so win an extension.
    languages: Vec<Arc<Language>>,
    runtime: Arc<Runtime>,
    built_in_words: HashSet<String>,
}

static READ_AHEAD: Mutex<Option<JoinHandle<Result<Languages>>>> = Mutex::new(None);

/// A flag means the same wherever it stands. Any other word does so only after the same word.
fn in_context(previous: &str, word: &str) -> String {
    if word.starts_with('-') { word.into() } else { format!("{previous} {word}") }
}

impl Languages {
    /// Has another thread read the built-in tables, while the caller does something else.
    pub fn read_ahead() {
        *READ_AHEAD.lock() = std::thread::Builder::new().spawn(Self::read).ok();
    }

    pub fn built_in() -> Result<Self> {
        let reading = READ_AHEAD.lock().take();
        reading.and_then(|thread| thread.join().ok()).unwrap_or_else(Self::read)
    }

    fn read() -> Result<Self> {
        let runtime = parse_toml(include_str!("runtime.toml"), Path::new("runtime.toml"))?;
        let mut languages = Self {
            languages: Vec::new(),
            runtime: Arc::new(runtime),
            built_in_words: HashSet::new(),
        };
        let tables = parse_toml(include_str!("languages.toml"), Path::new("languages.toml"))?;
        languages.declare(tables).map_err(Error::judge)?;
        let commands = languages.iter().flat_map(|language| language.commands());
        let pairs = commands.flat_map(|command| command.windows(2));
        languages.built_in_words = pairs.map(|pair| in_context(&pair[0], &pair[1])).collect();
        Ok(languages)
    }

    /// Whether a built-in language has `word` in one of its commands.
    pub fn is_built_in_word(&self, previous: &str, word: &str) -> bool {
        self.built_in_words.contains(&in_context(previous, word))
    }

    pub fn without_own_flags(&self) -> Self {
        let plain = |language: &Arc<Language>| {
            Arc::new(Language {
                build_flags: Vec::new(),
                time_factor: 1.0,
                ..Language::clone(language)
            })
        };
        Self { languages: self.languages.iter().map(plain).collect(), ..self.clone() }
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
            let known = known.map(|at| Arc::unwrap_or_clone(self.languages.remove(at)));
            let is_kept = |known: &Language| !(known.gives_way && table.is_whole());
            let mut language = known.filter(is_kept).unwrap_or_else(fresh);
            language.update(table).map_err(|why| format!("[languages.{name}] {why}"))?;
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

    /// The language that the user typed.
    pub fn find(&self, name: &str) -> Result<&Arc<Language>> {
        self.named(&name.to_lowercase()).ok_or_else(|| {
            let mut names: Vec<_> = self.iter().map(|language| language.name.as_str()).collect();
            names.sort_unstable();
            let all = || format!("use one of {}, or declare it in judge.toml", names.join(", "));
            let remedy = did_you_mean(name, names.iter().copied()).unwrap_or_else(all);
            Error::usage(format!("there is no language `{name}`")).remedy(remedy)
        })
    }

    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = extension_of(path);
        self.with_extension(extension).or_else(|| self.with_extension(&extension.to_lowercase()))
    }

    fn with_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        self.iter().find(|language| language.extensions.iter().any(|known| known == extension))
    }
}
