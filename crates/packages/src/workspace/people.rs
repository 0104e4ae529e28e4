//! People's solutions, in folders or zips, as they are kept by hand or come from Moodle, Canvas or GitHub Classroom.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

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
const CANVAS: &str = r"^(?<person>[^_]+(?:_[^_\d]+)*?)_(?:LATE_|late_)?(?<id>\d+)_(?:\d+_(?<file>.+)|(?:text|link)\.html)$";
/// What a package manager or a build tool leaves in a repository.
const NOT_THEIR_OWN: [&str; 6] =
    ["venv", "site-packages", "node_modules", "vendor", "target", "__pycache__"];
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

static MOODLE_NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(MOODLE).expect("it is valid"));

/// By a person's name and number: their files and folders, each with what they called it.
type HandIns = BTreeMap<(String, String), Vec<(PathBuf, String)>>;

/// The folder that has the hand-ins of `place`, which may be a zip.
fn class_folder(place: &Path, store: &Store) -> Result<PathBuf> {
    let mut dir = place.to_owned();
    if archive::is_archive(place) {
        dir = archive::unpack_into_store(place, store, false)?;
        // The folder of a class's only hand-in looks like one that wraps them all.
        let mut unpacked = dir.ancestors().take_while(|folder| folder.starts_with(store.root()));
        let only = unpacked.find(|folder| MOODLE_NAME.is_match(&name_of(folder)));
        dir = only.and_then(Path::parent).unwrap_or(&dir).into();
    }
    std::fs::read_dir(&dir).reading(&dir)?;
    Ok(dir)
}

/// Also returns the names of the files that are nobody's.
fn hand_ins(dir: &Path) -> (HandIns, Vec<String>) {
    let canvas = Regex::new(CANVAS).expect("it is valid");
    let (mut hand_ins, mut loose) = (HandIns::new(), Vec::new());
    for path in listed(dir) {
        let name = name_of(&path);
        let parts =
            MOODLE_NAME.captures(&name).or(canvas.captures(&name).filter(|_| !path.is_dir()));
        let (key, file) = match parts {
            Some(parts) => {
                let file = parts.name("file").map_or(name.as_str(), |file| file.as_str());
                ((parts["person"].into(), parts["id"].into()), file.to_owned())
            }
            None if path.is_dir() => ((name.clone(), String::new()), name),
            None if archive::is_archive(&path) => ((stem_of(&path), String::new()), name),
            None => {
                loose.push(name);
                continue;
            }
        };
        hand_ins.entry(key).or_default().push((path, file));
    }
    (hand_ins, loose)
}

/// The people in a folder or a zip, and the files there that are nobody's.
pub fn people_in(place: &Path, store: &Store) -> Result<(Vec<Person>, Vec<String>)> {
    let dir = class_folder(place, store)?;
    let (hand_ins, loose) = hand_ins(&dir);
    let mut people = Vec::new();
    for ((name, id), files) in &hand_ins {
        let has_namesake = hand_ins.keys().any(|(other, its)| other == name && its != id);
        let name =
            if has_namesake && !id.is_empty() { format!("{name} ({id})") } else { name.clone() };
        let mut person =
            Person { name, folders: Vec::new(), items: Vec::new(), unopened: Vec::new() };
        // With its files' names in it, the key never gives a folder that has one which was taken back.
        let key = Digest::of(&Vec::from_iter(files.iter().map(|(path, _)| path.as_os_str())));
        for (path, file) in files {
            let origin = place.join(name_of(path));
            if path.is_dir() {
                let real = path.canonicalize().reading(path)?;
                person.add_folder(&real, "", (dir != place).then_some(&origin), store, 0);
            } else {
                // Canvas numbers a file that is handed in again, and the others still use its old name.
                let stem = stem_of(file.as_ref());
                let old = format!("{}.{}", without_copy_number(&stem), extension_of(file.as_ref()));
                let is_free = files.iter().all(|(_, other)| *other != old);
                person.add_loose(path, file, is_free.then_some(&old), &origin, &key, store)?;
            }
        }
        people.push(person);
    }
    if people.is_empty() {
        return Err(Error::usage(format!("{} has no folder for any person", shown(place))).remedy("save each solution as PERSON/PROBLEM.EXT in it, or name what Moodle or Canvas gave you"));
    }
    Ok((people, loose))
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
        let is_theirs =
            |name: String| !is_clutter(&name) && !NOT_THEIR_OWN.contains(&name.as_str());
        for entry in walk.filter_entry(|entry| is_theirs(name_of(entry.path()))).flatten() {
            let inside = relative(entry.path(), folder);
            let (name, origin) =
                (format!("{above}{inside}"), origin.map(|origin| origin.join(&inside)));
            if entry.file_type().is_file()
                && archive::is_archive(entry.path())
                && zips < DEEPEST_ZIP
            {
                let outermost = origin.unwrap_or(entry.path().into());
                self.add_zip(entry.path(), &name, &outermost, store, zips);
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
        other_name: Option<&String>,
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
            for copy in other_name.map(|name| folder.join(name)).iter().chain([&copy]) {
                if !std::fs::read(copy).is_ok_and(|old| old == bytes) {
                    write_atomically(copy, bytes.as_slice()).writing(copy)?;
                }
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
        let has_source = |own: &&Item| {
            own.path.is_symlink()
                || self
                    .items
                    .iter()
                    .any(|item| item.path.starts_with(&own.path) && is_source(&item.path))
        };
        let candidates =
            || self.items.iter().filter(|item| item.path.is_dir() || is_source(&item.path));
        let is_its = |item: &&Item| {
            let name = own_name(item);
            name == short(problem)
                || (without_copy_number(&name) == short(problem)
                    && all.iter().all(|other| short(other) != name))
        };
        let mut found: Vec<_> = candidates().filter(is_its).filter(has_source).collect();
        // A repository for one assignment has its solution under a name of the teacher's choosing.
        if found.is_empty() && all.len() == 1 {
            found.extend(candidates().filter(|item| {
                is_source(&item.path) && ["main", "solution"].contains(&own_name(item).as_str())
            }));
        }
        let least = found.iter().map(|item| item.name.matches('/').count()).min();
        found.retain(|item| Some(item.name.matches('/').count()) == least);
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
