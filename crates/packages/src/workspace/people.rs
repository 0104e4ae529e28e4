//! People's solutions, in folders or zips, as they are kept by hand or come from Moodle, Canvas or GitHub Classroom.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::{
    Digest, Part, Store, archive, entries, extension_of, is_clutter, name_of, relative, stem_of,
    write_atomically,
};
use judge_core::model::{Expectation, Unusable, Verdicts, naming};
use judge_toolchain::build::{Kind, Source};
use judge_toolchain::config::Workspace;
use regex_lite::Regex;

use crate::problem::solution::Solution;
use crate::problem::specification::Problem;

/// A hand-in's name, with the person's name, their number, and what they called the file.
const MOODLE: &str =
    r"^(?<person>.+?)_(?<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?<file>.*)$";
const CANVAS: &str = r"^(?<person>[^_]+)_(?:LATE_|late_)?(?<id>\d+)_\d+_(?<file>.+)$";
const DEEPEST: usize = 12;
const DEEPEST_ZIP: usize = 2;

pub struct Person {
    pub name: String,
    /// Their own folders, and those that their zips were unpacked into.
    pub folders: Vec<PathBuf>,
    /// Their files and folders, at every depth.
    items: Vec<Item>,
    /// The zips that could not be opened, each with the reason.
    unopened: Vec<String>,
}

struct Item {
    path: PathBuf,
    /// Its path in the hand-in.
    name: String,
    /// Where the grader can find it, if `path` is a copy.
    origin: Option<PathBuf>,
}

/// What a person has for one problem.
pub enum HandedIn {
    Missing,
    /// Each of these could be the solution.
    Ambiguous(Vec<String>),
    /// This link leads nowhere, or out of the person's folder.
    Link(String),
    Unusable(String, Unusable),
    Solution(Box<Solution>),
}

fn listed(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| !is_clutter(&name_of(path))).collect()
}

/// The people in a folder or a zip, and the files there that are nobody's.
pub fn people_in(place: &Path, store: &Store) -> Result<(Vec<Person>, Vec<String>)> {
    let mut dir = place.to_owned();
    if archive::is_archive(place) {
        dir = archive::unpack_into_store(place, store, false)?;
    }
    std::fs::read_dir(&dir).reading(&dir)?;
    let patterns = [MOODLE, CANVAS]
        .map(|pattern| Regex::new(pattern).map_err(|why| Error::judge(why.to_string())));
    let patterns: Vec<_> = patterns.into_iter().collect::<Result<_>>()?;
    let (mut people, mut loose) = (BTreeMap::<(String, String), Person>::new(), Vec::new());
    for path in listed(&dir) {
        let name = name_of(&path);
        let (key, file) = match patterns.iter().find_map(|pattern| pattern.captures(&name)) {
            Some(parts) => ((parts["person"].into(), parts["id"].into()), parts["file"].to_owned()),
            None if path.is_dir() => ((name.clone(), String::new()), name),
            None if archive::is_archive(&path) => ((stem_of(&path), String::new()), name),
            None => {
                loose.push(name);
                continue;
            }
        };
        let person = people.entry(key.clone()).or_insert_with(|| Person {
            name: key.0.clone(),
            folders: Vec::new(),
            items: Vec::new(),
            unopened: Vec::new(),
        });
        let origin = place.join(name_of(&path));
        if path.is_dir() {
            person.add_folder(
                &path.canonicalize().reading(&path)?,
                "",
                (dir != place).then_some(&origin),
                store,
                0,
            );
        } else {
            person.add_loose(&path, &file, &origin, &Digest::of(&(place, key)), store)?;
        }
    }
    if people.is_empty() {
        return Err(Error::usage(format!("{} has no folder for any person", shown(place))).remedy("save each solution as PERSON/PROBLEM.EXT in it, or name what Moodle or Canvas gave you"));
    }
    let keys: Vec<_> = people.keys().cloned().collect();
    for ((name, id), person) in &mut people {
        if keys.iter().any(|(other, its)| other == name && its != id) && !id.is_empty() {
            person.name = format!("{name} ({id})");
        }
    }
    Ok((people.into_values().collect(), loose))
}

/// `sum` for `Sum-1` and `sum (2)`, as a file is called when it is handed in again.
fn without_copy_number(stem: &str) -> &str {
    let rest = stem.trim_end_matches(')').trim_end_matches(|last: char| last.is_ascii_digit());
    [" (", "(", "-"].into_iter().find_map(|mark| rest.strip_suffix(mark)).unwrap_or(stem)
}

impl Person {
    /// `above` is its path in the hand-in, and `zips` how many zips it is inside.
    fn add_folder(
        &mut self,
        folder: &Path,
        above: &str,
        origin: Option<&PathBuf>,
        store: &Store,
        zips: usize,
    ) {
        self.folders.push(folder.into());
        let walk = walkdir::WalkDir::new(folder)
            .min_depth(1)
            .max_depth(DEEPEST)
            .sort_by_file_name()
            .into_iter();
        for entry in walk.filter_entry(|entry| !is_clutter(&name_of(entry.path()))).flatten() {
            let inside = relative(entry.path(), folder);
            let (name, origin) =
                (format!("{above}{inside}"), origin.map(|origin| origin.join(&inside)));
            if entry.file_type().is_file()
                && archive::is_archive(entry.path())
                && zips < DEEPEST_ZIP
            {
                self.add_zip(
                    entry.path(),
                    &name,
                    &origin.unwrap_or(entry.path().into()),
                    store,
                    zips,
                );
            } else {
                self.items.push(Item { path: entry.into_path(), name, origin });
            }
        }
    }

    fn add_zip(&mut self, zip: &Path, name: &str, origin: &PathBuf, store: &Store, zips: usize) {
        match archive::unpack_into_store(zip, store, false) {
            Ok(folder) => {
                self.add_folder(&folder, &format!("{name}/"), Some(origin), store, zips + 1)
            }
            Err(error) => self.unopened.push(format!("{name} ({})", error.message())),
        }
    }

    /// A file that lies among everybody's gets a folder of the person's own, and its own name back.
    fn add_loose(
        &mut self,
        path: &Path,
        name: &str,
        origin: &PathBuf,
        key: &str,
        store: &Store,
    ) -> Result<()> {
        if path.is_symlink() || name.is_empty() {
            self.unopened.push(format!("{} (it is no plain file)", name_of(path)));
        } else if archive::is_archive(path) {
            self.add_zip(path, name, origin, store, 0);
        } else {
            let folder = store.folder(Part::Packages)?.join(key);
            let (copy, bytes) = (folder.join(name), std::fs::read(path).reading(path)?);
            if !std::fs::read(&copy).is_ok_and(|old| old == bytes) {
                write_atomically(&copy, bytes.as_slice()).writing(&copy)?;
            }
            Store::touch(&folder);
            self.folders.push(folder);
            self.items.push(Item { path: copy, name: name.into(), origin: Some(origin.clone()) });
        }
        Ok(())
    }

    /// Those that are named after the problem, and lie least deep. `all` are the problems that are graded.
    fn items_for(&self, problem: &Problem, all: &[&Problem], workspace: &Workspace) -> Vec<&Item> {
        let short =
            |problem: &Problem| problem.name.rsplit('/').next().unwrap_or_default().to_lowercase();
        let is_source = |path: &Path| {
            (workspace.languages.of(path).is_some() || naming::is_source(&name_of(path)))
                && !["h", "hh", "hpp"].contains(&extension_of(path))
        };
        let own_name = |item: &Item| {
            if item.path.is_dir() { name_of(&item.path) } else { stem_of(&item.path) }
                .to_lowercase()
        };
        let candidates =
            || self.items.iter().filter(|item| item.path.is_dir() || is_source(&item.path));
        let is_its = |item: &&Item| {
            let name = own_name(item);
            name == short(problem)
                || (without_copy_number(&name) == short(problem)
                    && all.iter().all(|other| short(other) != name))
        };
        let mut found: Vec<_> = candidates().filter(is_its).collect();
        let least = found.iter().map(|item| item.name.matches('/').count()).min();
        found.retain(|item| Some(item.name.matches('/').count()) == least);
        // A repository for one assignment has its solution under a name of the teacher's choosing.
        if found.is_empty() && all.len() == 1 {
            found.extend(candidates().filter(|item| {
                is_source(&item.path) && ["main", "solution"].contains(&own_name(item).as_str())
            }));
        }
        found
    }

    /// Every file that is a solution to none of `problems`.
    pub fn ungraded(&self, problems: &[&Problem], workspace: &Workspace) -> Vec<String> {
        let used: Vec<_> = problems
            .iter()
            .flat_map(|problem| self.items_for(problem, problems, workspace))
            .collect();
        let files = self.items.iter().filter(|item| {
            !item.path.is_dir() && !used.iter().any(|used| item.path.starts_with(&used.path))
        });
        files.map(|item| item.name.clone()).chain(self.unopened.iter().cloned()).collect()
    }

    /// Judge itself reads a solution's files, and follows links that the sandbox would not.
    fn link_that_leaves(&self, path: &Path) -> Option<PathBuf> {
        let all = walkdir::WalkDir::new(path)
            .follow_links(true)
            .into_iter()
            .flatten()
            .map(walkdir::DirEntry::into_path);
        let is_inside = |real: PathBuf| {
            self.folders
                .iter()
                .any(|folder| real.starts_with(folder.canonicalize().as_ref().unwrap_or(folder)))
        };
        [path.to_owned()]
            .into_iter()
            .chain(all)
            .find(|path| !path.canonicalize().is_ok_and(is_inside))
    }

    pub fn handed_in(
        &self,
        problem: &Problem,
        all: &[&Problem],
        workspace: &Workspace,
    ) -> HandedIn {
        let item = match self.items_for(problem, all, workspace)[..] {
            [] => return HandedIn::Missing,
            [only] => only,
            ref several => {
                return HandedIn::Ambiguous(several.iter().map(|item| item.name.clone()).collect());
            }
        };
        if let Some(link) = self.link_that_leaves(&item.path) {
            return HandedIn::Link(name_of(&link));
        }
        let source = match Source::at(&item.path, &workspace.languages) {
            Ok(source) if source.kind == Kind::Executable => {
                return HandedIn::Unusable(item.name.clone(), Unusable::NotASource);
            }
            Ok(source) => self
                .folders
                .iter()
                .fold(problem.as_solution(source), |source, folder| source.trusted_with(folder)),
            Err(why) => return HandedIn::Unusable(item.name.clone(), why),
        };
        let solution = Solution {
            name: workspace.name(item.origin.as_ref().unwrap_or(&item.path)),
            expectation: Expectation::of(Verdicts::default(), Verdicts::ALL),
            bad_expectation: None,
            ..Solution::of(workspace, source)
        };
        HandedIn::Solution(solution.into())
    }
}
