//! `solutions/`, and which problem each file in it belongs to.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use judge_core::error::{Result, closest};
use judge_core::files::{Store, entries, extension_of, is_clutter, name_of, source_text, stem_of};
use judge_core::model::naming::is_source;
use judge_core::model::{Expectation, Stray, Unusable};
use judge_toolchain::build::outline::{self, defines_main};
use judge_toolchain::build::{Kind, Source, cargo_targets};
use judge_toolchain::config::{Languages, Workspace};

use crate::problem::solution::Solution;

/// What a Cargo package keeps in `solutions/` besides solutions.
const CARGO_FILES: [&str; 5] = ["Cargo.toml", "Cargo.lock", "src", "target", "build.rs"];

const HEADERS: [&str; 3] = ["h", "hh", "hpp"];

#[derive(Debug)]
pub struct SolutionsFolder {
    dir: PathBuf,
    problems: BTreeSet<String>,
    /// The files at the top, and the Cargo targets, by the problem that each is for.
    owned: HashMap<String, Vec<Candidate>>,
    /// What is at the top, or is a Cargo target, and is for no problem.
    unowned: Vec<PathBuf>,
    /// The name of each Cargo target, by its main file.
    targets: HashMap<PathBuf, String>,
}

/// A file that is placed as a solution is.
#[derive(Clone, Debug)]
struct Candidate {
    path: PathBuf,
    is_main: bool,
}

/// A file that is not judged.
#[derive(Debug)]
pub struct StrayFile {
    pub path: PathBuf,
    pub why: Stray,
}

/// What the folder holds for one problem.
#[derive(Debug, Default)]
pub struct Holdings {
    /// The main solutions, then the variants.
    pub solutions: Vec<Solution>,
    pub strays: Vec<StrayFile>,
}

impl SolutionsFolder {
    pub fn read(workspace: &Workspace, store: &Store, problems: &[String]) -> Result<Self> {
        let mut folder = Self {
            dir: workspace.solutions(),
            problems: problems.iter().cloned().collect(),
            owned: HashMap::new(),
            unowned: Vec::new(),
            targets: HashMap::new(),
        };
        let is_package = folder.manifest().exists();
        let targets =
            if is_package { cargo_targets(&folder.manifest(), store)? } else { Default::default() };
        folder.targets =
            targets.iter().map(|(target, path)| (path.clone(), target.clone())).collect();
        for path in visible(&folder.dir) {
            let name = name_of(&path);
            if (is_package && CARGO_FILES.contains(&name.as_str()))
                || folder.targets.contains_key(&path)
            {
                continue;
            }
            let owner =
                [name, stem_of(&path)].into_iter().find(|name| folder.problems.contains(name));
            match owner {
                Some(_) if path.is_dir() => {}
                Some(owner) => {
                    folder.owned.entry(owner).or_default().push(Candidate { path, is_main: true })
                }
                None => folder.unowned.push(path),
            }
        }
        for (target, path) in targets {
            match folder.longest_prefix(&target).cloned() {
                Some(owner) => {
                    let is_main = owner == target;
                    folder.owned.entry(owner).or_default().push(Candidate { path, is_main });
                }
                None => folder.unowned.push(path),
            }
        }
        Ok(folder)
    }

    fn manifest(&self) -> PathBuf {
        self.dir.join("Cargo.toml")
    }

    /// The source at `path`, which may be a Cargo target's.
    fn source(&self, path: &Path, languages: &Languages) -> Result<Source, Unusable> {
        match self.targets.get(path) {
            Some(target) => Ok(Source::new(
                path,
                Kind::Cargo { manifest: self.manifest(), target: target.clone() },
            )),
            None => Source::at(path, languages),
        }
    }

    /// The problem that a solution at `path` is for, going by its name and its folder's.
    pub fn owner(&self, path: &Path) -> Option<&String> {
        let name = self.targets.get(path).cloned().unwrap_or_else(|| stem_of(path));
        let by_folder = path.parent().and_then(|folder| self.problems.get(&name_of(folder)));
        by_folder.or_else(|| self.longest_prefix(&name))
    }

    /// The longest problem name that is `name`, or starts it before a hyphen.
    fn longest_prefix(&self, name: &str) -> Option<&String> {
        let prefixes = name.rmatch_indices('-').map(|(at, _)| &name[..at]);
        [name].into_iter().chain(prefixes).find_map(|prefix| self.problems.get(prefix))
    }

    pub fn holdings(&self, problem: &str, workspace: &Workspace) -> Holdings {
        let mut holdings = Holdings::default();
        let mut candidates = self.owned.get(problem).cloned().unwrap_or_default();
        let (folders, mut files): (Vec<_>, Vec<_>) =
            visible(&self.dir.join(problem)).into_iter().partition(|path| path.is_dir());
        files.retain(|path| !self.targets.contains_key(path));
        let imported = imported_names(&files);
        for path in files {
            if is_helper(&path, &imported) {
                holdings.strays.push(StrayFile { path, why: Stray::Helper });
            } else {
                candidates.push(Candidate { path, is_main: false });
            }
        }
        // Variants that are Cargo targets come after those that are files.
        candidates.sort_by_key(|candidate| {
            (!candidate.is_main, self.targets.contains_key(&candidate.path))
        });
        for Candidate { path, is_main } in candidates {
            match self.source(&path, &workspace.languages) {
                Ok(source) => {
                    holdings.solutions.push(Solution { is_main, ..Solution::of(workspace, source) })
                }
                Err(why) => holdings.strays.push(StrayFile { path, why: Stray::Unusable(why) }),
            }
        }
        let nested = folders.iter().flat_map(|folder| files_below(folder));
        let nested = nested.filter(|path| !self.targets.contains_key(path));
        holdings.strays.extend(nested.map(|path| StrayFile { path, why: Stray::TooDeep }));
        holdings
    }

    /// Every file that is not judged.
    pub fn all_strays(&self, workspace: &Workspace) -> Vec<StrayFile> {
        let owned =
            self.problems.iter().flat_map(|problem| self.holdings(problem, workspace).strays);
        let mut strays: Vec<_> = owned.chain(self.unowned()).collect();
        strays.sort_by(|first, second| first.path.cmp(&second.path));
        strays
    }

    /// What belongs to no problem.
    pub fn unowned(&self) -> Vec<StrayFile> {
        // Comparing every name with every problem's would not stay linear.
        const GUESSED: usize = 20;
        let stray = |(index, path): (usize, &PathBuf)| {
            let names = self.problems.iter().map(String::as_str).filter(|_| index < GUESSED);
            let guess = closest(&stem_of(path), names).map(String::from);
            StrayFile { path: path.clone(), why: Stray::NoProblem(guess) }
        };
        self.unowned.iter().enumerate().map(stray).collect()
    }
}

impl StrayFile {
    /// Whether its author evidently meant it to be judged.
    pub fn is_a_solution(&self) -> bool {
        let name = name_of(&self.path);

        match self.why {
            Stray::Helper => false,
            Stray::Unusable(Unusable::NoSuchFile) => true,
            Stray::Unusable(_)
                if is_source(&name) && !HEADERS.contains(&extension_of(&self.path)) =>
            {
                true
            }
            _ => {
                !name.starts_with('_')
                    && files_below(&self.path).iter().any(|file| declares_expectation(file))
            }
        }
    }

    /// Whether it could be a program. Data, and modules that cannot run alone, are not worth naming.
    pub fn may_be_a_program(&self, languages: &Languages) -> bool {
        let runs_alone = |path: &PathBuf| {
            languages
                .of(path)
                .is_some_and(|language| language.is_interpreted() || defines_main(path))
        };
        self.is_a_solution() || files_below(&self.path).iter().any(runs_alone)
    }
}

fn declares_expectation(file: &Path) -> bool {
    !matches!(Expectation::from_source(&source_text(file)), Ok(None))
}

fn visible(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| !is_clutter(&name_of(path))).collect()
}

/// The first files in `top`, or `top` itself if it is one.
fn files_below(top: &Path) -> Vec<PathBuf> {
    const MOST: usize = 200;
    let walk = walkdir::WalkDir::new(top).sort_by_file_name().into_iter();
    let walk = walk.filter_entry(|entry| {
        entry.depth() == 0 || !is_clutter(&entry.file_name().to_string_lossy())
    });
    walk.flatten()
        .filter(|entry| !entry.file_type().is_dir())
        .take(MOST)
        .map(|entry| entry.into_path())
        .collect()
}

/// Each word on a line of `files` that imports something, with the files' extension and the files
/// that have it there.
type ImportedNames = HashMap<(String, String), BTreeSet<PathBuf>>;

fn imported_names(files: &[PathBuf]) -> ImportedNames {
    let mut names = ImportedNames::new();
    for file in files {
        for name in outline::imported_names(file) {
            names.entry((name, extension_of(file).into())).or_default().insert(file.clone());
        }
    }
    names
}

/// A module that the files beside it import, and that is not a program itself.
fn is_helper(path: &Path, imported: &ImportedNames) -> bool {
    let stem = stem_of(path);
    let importers = imported.get(&(stem.clone(), extension_of(path).into()));
    let is_imported = importers.is_some_and(|files| files.iter().any(|file| file != path));
    let is_program = || defines_main(path) || declares_expectation(path);
    stem.starts_with('_') || (is_imported && !is_program())
}
