//! The workspace's problems: their names, and which format loads each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::error::{Error, OnFile, Result, did_you_mean, shown};
use judge_core::files::{
    Digest, Glance, Part, Store, archive, entries, is_clutter, name_of, relative, resolve, stem_of,
};
use judge_core::model::{Finding, FindingKind, Unusable, naming, words};
use judge_toolchain::build::{Source, cargo_source};
use judge_toolchain::cache::Reuse;
use judge_toolchain::config::{Settings, Workspace};

use super::discovery::{package_format, packages_in, refuse_half_known, refuse_several_problems};
use super::solutions_folder::{SolutionsFolder, StrayFile};
use crate::formats::olympiad::{cms, tps};
use crate::formats::{bare, kattis, library_checker, native, polygon};
use crate::problem::solution::Solution;
use crate::problem::specification::{PackageKind, Problem};

pub struct Catalog<'a> {
    pub workspace: &'a Workspace,
    store: &'a Store,
    reuse: Reuse,
    pub names: Vec<String>,
    /// The folder or zip of each problem.
    paths: HashMap<String, PathBuf>,
    pub solutions: SolutionsFolder,
    /// The puzzle that a source is to run, if it can run any.
    day: Option<u32>,
}

/// The problems that could be loaded, and those that could not.
#[derive(Default)]
pub struct Loaded {
    pub problems: Vec<Arc<Problem>>,
    pub failures: Vec<Unloadable>,
}

pub struct Unloadable {
    pub name: String,
    pub error: Error,
}

impl Loaded {
    fn failed(name: &str, error: Error) -> Self {
        Self { problems: Vec::new(), failures: vec![Unloadable { name: name.into(), error }] }
    }

    pub fn add(&mut self, other: Self) {
        self.problems.extend(other.problems);
        self.failures.extend(other.failures);
    }

    /// Fails if there is no problem to go on with. Otherwise one bad problem must not stop the others.
    pub fn unless_all_failed(mut self) -> Result<Self> {
        if self.problems.is_empty() && self.failures.len() == 1 {
            return Err(self.failures.remove(0).error);
        }
        Ok(self)
    }

    pub fn findings(&self) -> Vec<Finding> {
        let finding = |failure: &Unloadable| {
            Finding::new(&failure.name, FindingKind::Unloadable(failure.error.clone()))
        };
        self.failures.iter().map(finding).collect()
    }
}

/// `a.cpp` for `a`, if no other source has that stem.
pub fn only_source_named(stem: &Path) -> Option<PathBuf> {
    let mut sources = entries(resolve(stem).parent()?);
    sources.retain(|file| stem_of(file) == name_of(stem) && naming::is_source(&name_of(file)));
    sources.pop().filter(|_| sources.is_empty())
}

fn problem_name(path: &Path) -> Option<String> {
    let name = Some(name_of(path)).filter(|name| !is_clutter(name))?;
    if path.is_dir() { Some(name) } else { archive::is_archive(path).then(|| stem_of(path)) }
}

impl<'a> Catalog<'a> {
    pub fn open(workspace: &'a Workspace, store: &'a Store, reuse: Reuse) -> Result<Self> {
        let mut paths = HashMap::new();
        for path in entries(&workspace.problems()) {
            // Library Checker's shared headers may be kept beside its problems.
            let is_shared = path.ends_with("common") && path.join("random.h").exists();
            if let Some(name) = problem_name(&path)
                && !is_shared
            {
                // A folder comes before its zip, and wins.
                paths.entry(name).or_insert(path);
            }
        }
        let mut names: Vec<_> = paths.keys().cloned().collect();
        names.sort_by_cached_key(|name| naming::order_key(name).split_off(1));
        let solutions = SolutionsFolder::read(workspace, store, &names)?;
        Ok(Self { workspace, store, reuse, names, paths, solutions, day: None })
    }

    pub fn for_day(self, day: Option<u32>) -> Self {
        Self { day, ..self }
    }

    /// The problem whose folder the command was given in.
    pub fn current(&self) -> Option<&String> {
        let inside = [self.workspace.problems(), self.workspace.solutions()]
            .into_iter()
            .find_map(|dir| self.workspace.here.strip_prefix(dir).ok());
        let first = inside?.iter().next()?;
        self.names.iter().find(|name| first == name.as_str())
    }

    /// The problem that has just this name, or this folder.
    fn exactly(&self, typed: &str) -> Option<&String> {
        let by_folder = || {
            let path = resolve(&self.workspace.here.join(typed));
            self.names.iter().find(|name| self.workspace.problems().join(name) == path)
        };
        self.names.iter().find(|name| *name == typed.trim_end_matches('/')).or_else(by_folder)
    }

    /// The problem that the user means: by its name or its folder, its letter in the last contest, or
    /// the start of its name.
    pub fn find(&self, typed: &str) -> Result<&String> {
        let lower = typed.to_lowercase();
        let by_letter =
            || self.exactly(&self.store.load::<String>(Part::Contest, &Digest::of(&lower))?);
        let in_any_case = || self.names.iter().find(|name| name.to_lowercase() == lower);
        if let Some(name) = self.exactly(typed).or_else(in_any_case).or_else(by_letter) {
            return Ok(name);
        }
        let started: Vec<_> = self
            .names
            .iter()
            .filter(|name| !lower.is_empty() && name.to_lowercase().starts_with(&lower))
            .collect();
        let path = self.workspace.here.join(typed);
        let remedy = match started[..] {
            _ if path.is_dir() && started.len() != 1 => format!(
                "to judge a folder outside problems/, write `judge run -d {}`",
                words::shell_word(typed)
            ),
            [only] => return Ok(only),
            [] if naming::is_source(typed) => {
                let beside: Vec<_> = entries(path.parent().unwrap_or(&path))
                    .iter()
                    .map(|file| name_of(file))
                    .collect();
                let sources =
                    beside.iter().map(String::as_str).filter(|file| naming::is_source(file));
                let guess = did_you_mean(&name_of(&path), sources);
                return Err(Error::usage(format!("there is no file {typed}"))
                    .remedy(guess.unwrap_or("check the path's spelling".into())));
            }
            [] if self.names.is_empty() => {
                return Err(self.empty(&format!("there is no problem `{typed}`: ")));
            }
            [] => did_you_mean(typed, self.names.iter().map(String::as_str))
                .unwrap_or_else(|| format!("the problems are {}", words::some_of(&self.names))),
            _ => format!("several start so: {}", words::some_of(&started)),
        };
        Err(Error::usage(format!("there is no problem `{typed}`")).remedy(remedy))
    }

    /// The file that `typed` names, unless a problem has that name.
    pub fn file(&self, typed: &str) -> Option<PathBuf> {
        let path = resolve(&self.workspace.here.join(typed));
        let is_program =
            || self.workspace.languages.of(&path).is_some() || self.find(typed).is_err();
        let own = (path.is_file() && self.exactly(typed).is_none() && is_program())
            .then_some(path.clone());
        // Beside `a.cpp`, the executable `a` may be stale, and is still what was named.
        own.or_else(|| self.find(typed).err().and_then(|_| only_source_named(&path)))
    }

    /// The source at `path`. If it is a binary of a Cargo package, that package builds it.
    pub fn source(&self, path: &Path) -> Result<Result<Source, Unusable>> {
        Ok(match cargo_source(path, self.store)? {
            Some(source) => Ok(source),
            None => Source::at(path, &self.workspace.languages),
        })
    }

    /// The problem that the source at `path` is to be judged on: the one that it is kept with, else
    /// the cases near it, else the one that it is named after.
    pub fn load_file(&self, path: &Path) -> Result<Loaded> {
        let source = self.source(path)?.map_err(|why| {
            Error::usage(format!("cannot judge {}: {why}", shown(path))).remedy(
                "name a source file or an executable; judge.toml can declare more languages",
            )
        })?;
        let solution = Solution::of(self.workspace, source);
        let namesake = self.solutions.owner(path);
        let host = self.names.iter().find(|name| path.starts_with(&self.paths[*name]));
        let mut owner = host.or(namesake.filter(|_| path.starts_with(self.workspace.solutions())));
        if owner.is_none() {
            let problem = bare::load(solution.clone(), self.day, self.workspace, self.store)?;
            owner = namesake.filter(|_| problem.cases.is_empty() || problem.origin.borrows_cases);
            if owner.is_none() {
                return Ok(Loaded { problems: vec![problem.into()], failures: Vec::new() });
            }
        }
        let name = owner.map_or("", String::as_str);
        Ok(self.load_all(name, &self.paths[name], &|problem| {
            self.add_users_solutions(problem);
            let known = problem.solutions.iter().find(|known| known.path == path);
            problem.named = Some(known.cloned().unwrap_or_else(|| Solution {
                source: solution.source.clone().map(|source| problem.as_solution(source)),
                ..solution.clone()
            }));
        }))
    }

    /// Has `letter` name `problem` from now on.
    pub fn remember_letter(store: &Store, letter: &str, problem: &str) {
        store.save(Part::Contest, &Digest::of(&letter.to_lowercase()), &problem);
    }

    pub fn empty(&self, context: &str) -> Error {
        Error::usage(format!("{context}there are no problems in {}", self.workspace.problems().display()))
            .remedy("name a source, as in `judge a.cpp`; or start a workspace with `judge init` and `judge new NAME`")
    }

    /// One problem, unless its folder is a contest of packages.
    pub fn load(&self, name: &str) -> Loaded {
        let path =
            self.paths.get(name).cloned().unwrap_or_else(|| self.workspace.problems().join(name));
        self.load_all(name, &path, &|problem| self.add_users_solutions(problem))
    }

    /// The problems in any folder or zip.
    pub fn load_path(&self, name: &str, path: &Path) -> Loaded {
        let folder = Glance::at(path);
        if package_format(&folder).is_none()
            && packages_in(&folder).is_empty()
            && let Err(error) = refuse_several_problems(&folder)
        {
            return Loaded::failed(name, error);
        }
        self.load_all(name, path, &|_| {})
    }

    /// The files under `solutions/` that belong to no problem, and could be programs.
    pub fn unowned_findings(&self) -> Vec<Finding> {
        let strays = self.solutions.unowned();
        strays.iter().filter_map(|stray| self.finding_on("solutions", stray)).collect()
    }

    fn finding_on(&self, problem: &str, stray: &StrayFile) -> Option<Finding> {
        if !stray.may_be_a_program(&self.workspace.languages) {
            return None;
        }
        let kind =
            FindingKind::NotJudged { why: stray.why.clone(), is_a_solution: stray.is_a_solution() };
        Some(Finding::new(problem, kind).on(self.workspace.name(&stray.path)))
    }

    fn add_users_solutions(&self, problem: &mut Problem) {
        let mut holdings = self.solutions.holdings(&problem.name, self.workspace);
        if !holdings.solutions.is_empty() {
            for submission in &mut problem.solutions {
                submission.is_main = false;
            }
        }
        for solution in &mut holdings.solutions {
            if let Ok(source) = &mut solution.source {
                *source = problem.as_solution(source.clone());
            }
        }
        problem.solutions.splice(..0, holdings.solutions);
        let findings =
            holdings.strays.iter().filter_map(|stray| self.finding_on(&problem.name, stray));
        problem.findings.extend(findings.collect::<Vec<_>>());
    }

    /// `complete` is called on the problem, unless `path` holds several.
    fn load_all(&self, name: &str, path: &Path, complete: &dyn Fn(&mut Problem)) -> Loaded {
        let failed = |error| Loaded::failed(name, error);
        let place = match self.place(path) {
            Ok(place) => place,
            Err(error) => return failed(error),
        };
        let packages = packages_in(&place.folder);
        if packages.is_empty() {
            return match self.load_one(name, &place) {
                Ok(mut problem) => {
                    complete(&mut problem);
                    Loaded { problems: vec![Arc::new(problem)], failures: Vec::new() }
                }
                Err(error) => failed(error),
            };
        }
        // A zip with a package's name is that package once more.
        let is_other_zip = |file: &PathBuf| {
            archive::is_archive(file)
                && packages.iter().all(|package| name_of(package) != stem_of(file))
        };
        for zip in entries(&place.folder.dir).into_iter().filter(is_other_zip) {
            tracing::warn!(
                "{} is not opened; if it is a package too, name it with -d",
                shown(&zip)
            );
        }
        let mut loaded = Loaded::default();
        for package in &packages {
            let name = format!("{name}/{}", relative(package, &place.folder.dir));
            loaded.add(self.load_path(&name, package));
        }
        loaded
    }

    fn place(&self, path: &Path) -> Result<Place> {
        let (real, name) = (path.canonicalize().reading(path)?, self.workspace.name(path));
        if archive::is_archive(&real) {
            let dir =
                archive::unpack_into_store(&real, self.store, self.reuse == Reuse::ToolchainOnly)?;
            return Ok(Place { folder: Glance::at(&dir), archive: Some(real), name });
        }
        if !real.is_dir() {
            return Err(Error::in_file(path, "it is not a folder or a zip")
                .remedy("name the folder that holds the cases"));
        }
        Ok(Place { folder: Glance::at(&real), archive: None, name })
    }

    fn load_one(&self, name: &str, place: &Place) -> Result<Problem> {
        let dir = &place.folder.dir;
        let file = dir.join("problem.toml");
        let own = native::settings_in(dir)?;
        let everybodys = self.workspace.impersonal();
        let mut problem = match package_format(&place.folder).unwrap_or_default() {
            PackageKind::Cms | PackageKind::Tps if own.says_how_to_judge() => {
                native::load(name, dir, &own, self.workspace)?
            }
            PackageKind::Cms => adapt(cms::load(name, dir, everybodys)?, &own),
            PackageKind::Tps => adapt(tps::load(name, dir, everybodys, self.store)?, &own),
            PackageKind::Native => refuse_half_known(&place.folder)
                .and_then(|()| native::load(name, dir, &own, self.workspace))?,
            PackageKind::Kattis => adapt(kattis::load(name, dir, everybodys, self.store)?, &own),
            PackageKind::Polygon => adapt(polygon::load(name, dir, everybodys)?, &own),
            PackageKind::LibraryChecker => {
                adapt(library_checker::load(name, dir, everybodys, self.store)?, &own)
            }
        };
        problem.add_finds(self.workspace)?;
        let ignored = problem.rules.ignores(&own);
        if !ignored.is_empty() {
            problem.report_on(self.workspace.name(&file), FindingKind::IgnoredSettings(ignored));
        }
        if let Some(archive) = &place.archive {
            for solution in &mut problem.solutions {
                solution.name = format!("{}/{}", place.name, relative(&solution.path, dir));
            }
            problem.origin.linked.push(archive.clone());
            problem.origin.archive = Some(archive.clone());
        }
        Ok(problem)
    }
}

/// A folder to load from.
struct Place {
    folder: Glance,
    /// The zip that it was unpacked from.
    archive: Option<PathBuf>,
    /// What the user named, as reports name it.
    name: String,
}

/// Applies the `problem.toml` that the user added to a package.
fn adapt(mut package: Problem, own: &Settings) -> Problem {
    package.rules = package.rules.with(&Settings { args: None, ..own.clone() }, &package.name);
    let uuid = own.uuid.clone().or(package.origin.settings.uuid.take());
    package.origin.settings = Settings { uuid, ..own.clone().or(&package.origin.settings) };
    let ignored = own.keys_for_own_problems();
    if !ignored.is_empty() {
        package.report(FindingKind::IgnoredSettings(ignored));
    }
    package
}
