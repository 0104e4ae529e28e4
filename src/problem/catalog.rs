//! The workspace's problems: their names, and which format loads each.

use std::path::{Path, PathBuf};

use super::{Format, Problem, Solutions, kattis, library_checker, native, polygon};
use crate::config::{Settings, Workspace, read_toml};
use crate::error::{Error, OnFile, Result, did_you_mean, shown};
use crate::files::{Part, Store, archive, digest_file, entries, is_clutter, name_of, stem_of};
use crate::model::{naming, words};

pub struct Catalog<'a> {
    workspace: &'a Workspace,
    store: &'a Store,
    /// From the command line; they beat every file.
    flags: &'a Settings,
    pub names: Vec<String>,
    pub solutions: Solutions,
}

/// The format of the package in `dir`, if it is one.
pub fn package_format(dir: &Path) -> Option<Format> {
    let has = |name: &str| dir.join(name).exists();
    if has("problem.yaml") || (has("data/secret") && has("submissions")) {
        Some(Format::Kattis)
    } else if has("problem.xml") {
        Some(Format::Polygon)
    } else {
        (has("info.toml") && has("sol")).then_some(Format::LibraryChecker)
    }
}

fn problem_name(path: &Path) -> Option<String> {
    let name = Some(name_of(path)).filter(|name| !is_clutter(name))?;
    if path.is_dir() { Some(name) } else { archive::is_archive(path).then(|| stem_of(path)) }
}

impl<'a> Catalog<'a> {
    pub fn open(workspace: &'a Workspace, store: &'a Store, flags: &'a Settings) -> Result<Self> {
        // Library Checker's shared headers may be kept beside its problems.
        let is_shared = |path: &PathBuf| path.ends_with("common") && path.join("random.h").exists();
        let mut names: Vec<_> = entries(&workspace.problems())
            .iter()
            .filter(|path| !is_shared(path))
            .filter_map(|path| problem_name(path))
            .collect();
        names.sort_by_cached_key(|name| naming::order_key(name).split_off(1));
        names.dedup();
        Ok(Self { workspace, store, flags, names, solutions: Solutions::read(workspace, store)? })
    }

    /// The problem whose folder the command was given in.
    pub fn current(&self) -> Option<&String> {
        let inside = [self.workspace.problems(), self.workspace.solutions()]
            .into_iter()
            .find_map(|dir| self.workspace.here.strip_prefix(dir).ok());
        let first = inside?.iter().next()?;
        self.names.iter().find(|name| first == name.as_str())
    }

    /// The problem that the user means: by its name, its folder, or a solution of it.
    pub fn find(&self, typed: &str) -> Result<&String> {
        let path = crate::files::resolve(&self.workspace.here.join(typed));
        let by_folder =
            || self.names.iter().find(|name| self.workspace.problems().join(name) == path);
        if let Some(name) =
            self.names.iter().find(|name| *name == typed.trim_end_matches('/')).or_else(by_folder)
        {
            return Ok(name);
        }
        let remedy = match self.solutions.owner(&path, &self.names).filter(|_| path.is_file()) {
            Some(owner) => {
                format!(
                    "to judge that file, write `judge run {owner} -s {}`",
                    words::shell_word(typed)
                )
            }
            None if path.is_dir() => format!(
                "to judge a folder outside problems/, write `judge run -d {}`",
                words::shell_word(typed)
            ),
            None if self.names.is_empty() => {
                return Err(self.empty(&format!("there is no problem `{typed}`: ")));
            }
            None => did_you_mean(typed, self.names.iter().map(String::as_str))
                .unwrap_or_else(|| format!("the problems are {}", words::some_of(&self.names))),
        };
        Err(Error::usage(format!("there is no problem `{typed}`")).remedy(remedy))
    }

    pub fn empty(&self, context: &str) -> Error {
        Error::usage(format!("{context}there are no problems in {}", self.workspace.problems().display()))
            .remedy("start with `judge init` and `judge new NAME`, or judge any folder with `judge run -d DIR -c COMMAND`")
    }

    /// One problem, unless its folder is a contest of packages.
    pub fn load(&self, name: &str) -> Result<Vec<Problem>> {
        let folder = self.workspace.problems().join(name);
        let zipped = || {
            entries(&self.workspace.problems())
                .into_iter()
                .find(|path| problem_name(path).as_deref() == Some(name))
        };
        let mut problems = self
            .load_path(name, &if folder.is_dir() { folder } else { zipped().unwrap_or(folder) })?;
        if let [problem] = problems.as_mut_slice() {
            let mut own = self.solutions.of(name, &self.names, self.workspace);
            if !own.is_empty() {
                problem.solutions.iter_mut().for_each(|solution| solution.is_main = false);
            }
            for solution in &mut own {
                solution.source = solution
                    .source
                    .clone()
                    .map(|source| source.with_code(|code| code.overlay = problem.overlay.clone()));
            }
            problem.solutions.splice(..0, own);
        }
        Ok(problems)
    }

    /// The problems in any folder or zip.
    pub fn load_path(&self, name: &str, path: &Path) -> Result<Vec<Problem>> {
        let real = path.canonicalize().reading(path)?;
        let dir = if archive::is_archive(&real) { self.unpack(&real)? } else { real.clone() };
        if !dir.is_dir() {
            return Err(Error::in_file(path, "it is not a folder or a zip")
                .remedy("name the folder that holds the cases"));
        }
        let format = package_format(&dir);
        let mut packages = if format.is_some() { Vec::new() } else { subfolders(&dir) };
        packages.retain(|sub| package_format(sub).is_some());
        let mut problems = Vec::new();
        for package in &packages {
            problems.extend(self.load_path(&format!("{name}/{}", name_of(package)), package)?);
        }
        if packages.is_empty() {
            let mut problem = self.load_one(name, &dir, format.unwrap_or_default())?;
            problem.apply(self.flags);
            if dir != real {
                for solution in &mut problem.solutions {
                    solution.name = format!(
                        "{}/{}",
                        self.workspace.name(path),
                        crate::files::relative(&solution.path, &dir)
                    );
                }
                problem.linked.push(real.clone());
                problem.archive = Some(real);
            }
            problems.push(problem);
        }
        Ok(problems)
    }

    fn load_one(&self, name: &str, dir: &Path, format: Format) -> Result<Problem> {
        let file = dir.join("problem.toml");
        let own: Settings =
            if file.symlink_metadata().is_ok() { read_toml(&file)? } else { Settings::default() };
        let mut problem = match format {
            Format::Native => {
                return native::load(name, dir, own.or(&self.workspace.defaults), self.workspace);
            }
            Format::Kattis => kattis::load(name, dir, self.workspace)?,
            Format::Polygon => polygon::load(name, dir, self.workspace)?,
            Format::LibraryChecker => library_checker::load(name, dir, self.workspace, self.store)?,
        };
        problem.apply(&own);
        let runnable =
            |solution: &&super::Solution| solution.source.is_ok() && solution.is_expected_to_pass();
        problem.reference = problem
            .solutions
            .iter()
            .find(runnable)
            .and_then(|solution| solution.source.clone().ok());
        Ok(problem)
    }

    fn unpack(&self, zip: &Path) -> Result<PathBuf> {
        let unpacked = self.store.folder(Part::Packages)?.join(digest_file(zip).reading(zip)?);
        if !unpacked.is_dir() {
            let staged =
                tempfile::tempdir_in(self.store.path(Part::Packages)).writing(&unpacked)?;
            archive::unpack(zip, staged.path())?;
            // Another judge may have got there first, with the same content.
            if let Err(error) = std::fs::rename(staged.path(), &unpacked)
                && !unpacked.is_dir()
            {
                return Err(Error::judge(format!("cannot unpack {}: {error}", shown(zip)))
                    .remedy("run `judge clean`"));
            }
        }
        Store::touch(&unpacked);
        Ok(archive::unwrapped(&unpacked))
    }
}

/// Only the start of a long listing is looked at: a contest has few entries, and a folder of cases
/// should not be read twice.
fn subfolders(dir: &Path) -> Vec<PathBuf> {
    let listed = std::fs::read_dir(dir).into_iter().flatten().flatten().take(200);
    let mut folders: Vec<_> = listed
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()))
        .map(|entry| entry.path())
        .collect();
    folders.retain(|folder| !is_clutter(&name_of(folder)));
    folders.sort();
    folders
}
