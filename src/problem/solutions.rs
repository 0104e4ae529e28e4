//! Solutions, and which problem each file in `solutions/` belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::build::{Kind, Source, cargo_targets};
use crate::config::{Languages, Workspace};
use crate::error::Result;
use crate::files::source_text;
use crate::files::{entries, extension_of, is_clutter, name_of, stem_of};
use crate::model::Expectation;

#[derive(Clone, Debug)]
pub struct Solution {
    pub name: String,
    pub path: PathBuf,
    /// Or why it cannot be run, and is skipped.
    pub source: Result<Source, String>,
    pub expectation: Expectation,
    /// A `judge: expect` comment that could not be read: its line, and why.
    pub bad_expectation: Option<(usize, String)>,
    pub is_main: bool,
}

impl Solution {
    pub fn new(
        workspace: &Workspace,
        path: &Path,
        source: Result<Source, String>,
        expectation: Expectation,
    ) -> Self {
        Self {
            name: workspace.name(path),
            path: path.into(),
            source,
            expectation,
            bad_expectation: None,
            is_main: false,
        }
    }

    /// One of the user's, whose expectation is in its comments.
    pub fn of(workspace: &Workspace, source: Source) -> Self {
        let declared = source
            .main_file()
            .map_or(Ok(None), |file| Expectation::from_source(&source_text(file)));
        let expectation = declared.clone().ok().flatten().unwrap_or_else(Expectation::accepted);
        Self {
            bad_expectation: declared.err(),
            ..Self::new(workspace, &source.path.clone(), Ok(source), expectation)
        }
    }

    /// A package's submission is skipped when its compiler is missing: a contest uses many languages.
    pub(super) fn submitted(
        workspace: &Workspace,
        path: &Path,
        source: Result<Source, String>,
        expectation: Expectation,
    ) -> Self {
        let installed = |source: Source| {
            let mut programs = source.code().into_iter().flat_map(|code| code.language.programs());
            match programs.find(|name| crate::build::which(name, &workspace.root).is_none()) {
                Some(name) => Err(format!("`{name}` is not installed")),
                None if matches!(source.kind, Kind::Executable) => {
                    Err("it is not a source in a declared language".into())
                }
                None => Ok(source.clone()),
            }
        };
        Self::new(workspace, path, source.and_then(installed), expectation)
    }

    pub fn is_expected_to_pass(&self) -> bool {
        self.expectation.is_accepted() && self.bad_expectation.is_none()
    }
}

/// The content of `solutions/`.
#[derive(Debug)]
pub struct Solutions {
    entries: Vec<PathBuf>,
    manifest: PathBuf,
    targets: BTreeMap<String, PathBuf>,
}

impl Solutions {
    pub fn read(workspace: &Workspace, store: &crate::files::Store) -> Result<Self> {
        let manifest = workspace.solutions().join("Cargo.toml");
        let targets =
            if manifest.exists() { cargo_targets(&manifest, store)? } else { BTreeMap::new() };
        Ok(Self { entries: visible(&workspace.solutions()), manifest, targets })
    }

    /// The source at `path`, which may be a Cargo target's.
    pub fn source(&self, path: &Path, languages: &Languages) -> Result<Source, String> {
        match self.targets.iter().find(|(_, main)| *main == path) {
            Some((target, _)) => Ok(Source::new(
                path,
                Kind::Cargo { manifest: self.manifest.clone(), target: target.clone() },
            )),
            None => Source::at(path, languages),
        }
    }

    /// The problem that a solution at `path` is for, going by its name and its folder's.
    pub fn owner<'a>(&self, path: &Path, problems: &'a [String]) -> Option<&'a String> {
        let target =
            self.targets.iter().find(|(_, main)| *main == path).map(|(target, _)| target.clone());
        let (stem, folder) = (target.unwrap_or_else(|| stem_of(path)), path.parent().map(name_of));
        let by_folder = problems.iter().find(|problem| Some(*problem) == folder.as_ref());
        by_folder.or_else(|| longest_prefix(&stem, problems))
    }

    /// The main solutions of `problem`, then its variants.
    pub fn of(&self, problem: &str, problems: &[String], workspace: &Workspace) -> Vec<Solution> {
        let is_target = |path: &PathBuf| self.targets.values().any(|main| main == path);
        let is_named = |path: &&PathBuf| {
            name_of(path) == problem
                || (stem_of(path) == problem && !problems.contains(&name_of(path)))
        };
        let mains = self
            .entries
            .iter()
            .filter(is_named)
            .filter(|path| !path.is_dir())
            .map(|path| (path.clone(), true));
        let folder: Vec<_> = visible(&workspace.solutions().join(problem))
            .into_iter()
            .filter(|path| !path.is_dir())
            .collect();
        let texts: Vec<_> = folder.iter().map(|path| (path, source_text(path))).collect();
        let variants = texts
            .iter()
            .filter(|(path, text)| !is_helper(path, text, &texts))
            .map(|(path, _)| ((*path).clone(), false));
        let targets = self.targets.iter().filter(|(target, _)| {
            longest_prefix(target, problems).is_some_and(|owner| owner == problem)
        });
        let targets = targets.map(|(target, path)| (path.clone(), target == problem));

        let files = mains.chain(variants).filter(|(path, _)| !is_target(path)).chain(targets);
        let solution = |(path, is_main): (PathBuf, bool)| {
            Some(Solution {
                is_main,
                ..Solution::of(workspace, self.source(&path, &workspace.languages).ok()?)
            })
        };
        let mut solutions: Vec<_> = files.filter_map(solution).collect();
        solutions.sort_by_key(|solution| !solution.is_main);
        solutions
    }

    /// The files that are not among `used`, each with the reason.
    pub fn strays(
        &self,
        used: &[&Path],
        problems: &[String],
        languages: &Languages,
    ) -> Vec<(PathBuf, String)> {
        let is_cargo = |path: &&PathBuf| {
            self.manifest.exists()
                && ["Cargo.toml", "Cargo.lock", "src", "target", "build.rs"]
                    .contains(&name_of(path).as_str())
        };
        let open = |path: &PathBuf| {
            if path.is_dir() && problems.contains(&name_of(path)) {
                visible(path)
            } else {
                vec![path.clone()]
            }
        };
        let files = self
            .entries
            .iter()
            .filter(|path| !is_cargo(path))
            .flat_map(open)
            .chain(self.targets.values().cloned());
        let reason = |path: &Path| {
            let stem = stem_of(path);
            let is_placed = problems.contains(&stem)
                || path.parent().is_some_and(|folder| problems.contains(&name_of(folder)));
            let guess = crate::error::did_you_mean(&stem, problems.iter().map(String::as_str));
            match self.source(path, languages) {
                Err(why) if is_placed => why,
                Ok(_) if is_placed => "it is a helper for the solutions beside it".into(),
                _ => format!(
                    "it belongs to no problem{}",
                    guess.map(|guess| format!("; {guess}")).unwrap_or_default()
                ),
            }
        };
        files
            .filter(|path| !used.contains(&path.as_path()))
            .map(|path| (path.clone(), reason(&path)))
            .collect()
    }
}

fn visible(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| !is_clutter(&name_of(path))).collect()
}

/// The longest problem name that is `name`, or starts it before a hyphen.
fn longest_prefix<'a>(name: &str, problems: &'a [String]) -> Option<&'a String> {
    let fits = |problem: &&String| {
        name.strip_prefix(problem.as_str())
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    problems.iter().filter(fits).max_by_key(|problem| problem.len())
}

/// A module that the files beside it import, and that is not a program itself.
fn is_helper(path: &Path, text: &str, neighbours: &[(&PathBuf, String)]) -> bool {
    let (stem, extension) = (stem_of(path), extension_of(path));
    let imports = |line: &str| {
        let keywords = [
            "import ", "from ", "mod ", "pub mod ", "#include", "#[path", "include!", "require",
            "use ",
        ];
        (extension == "java"
            || keywords.iter().any(|keyword| line.trim_start().starts_with(keyword)))
            && mentions(line, &stem)
    };
    let is_imported = || {
        neighbours.iter().any(|(other, text)| {
            *other != path && extension_of(other) == extension && text.lines().any(imports)
        })
    };
    stem.starts_with('_')
        || (!Source::defines_main(text) && !text.contains("judge:") && is_imported())
}

/// Whether `word` stands in `text` as a whole word.
fn mentions(text: &str, word: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    !word.is_empty()
        && text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(in_word) && !text[at + word.len()..].starts_with(in_word)
        })
}
