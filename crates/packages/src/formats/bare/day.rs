//! Finds a puzzle's input and examples: the data files of its project whose paths have its day.

use std::path::{Path, PathBuf};

use judge_core::error::{OnFile, Result};
use judge_core::files::{
    Part, Store, entries, extension_of, is_clutter, is_executable, name_of, project_folders,
    stem_of, write_atomically,
};
use judge_core::model::naming::is_source;
use judge_toolchain::build::outline;
use walkdir::WalkDir;

use super::day_names::{Name, real_names};
use super::layout::{Layout, Stock};
use crate::cases::pairing::Found;
use crate::problem::case::Case;
use crate::problem::puzzle_files::PuzzleFiles;

/// No more of a project's entries are looked at, from any one folder.
const MOST_ENTRIES: usize = 5000;
const DEEPEST: usize = 7;
const BUILD_FOLDERS: [&str; 8] =
    ["target", "build", "bin", "obj", "node_modules", "venv", "dist", "unconfirmed"];

/// The one case of a program that runs every day.
pub const ALL_DAYS: &str = "private/all-days";

struct DataFile {
    path: PathBuf,
    name: Name,
}

pub struct Day {
    /// `None` for a source whose path has no day.
    pub number: Option<u32>,
    /// The part that the source solves, if another beside it solves the other.
    pub part: Option<u32>,
    /// The source has no day, and its project has the inputs of several.
    pub runs_every_day: bool,
    /// Its number is not a mere count, as that of `3.cpp` may be.
    is_day_sure: bool,
    source: PathBuf,
    /// Names are read from below this folder.
    top: PathBuf,
    /// Nearest first.
    folders: Vec<PathBuf>,
    files: Vec<DataFile>,
}

fn name_below(top: &Path, path: &Path) -> Name {
    let names = path.strip_prefix(top).unwrap_or(path).iter();
    Name::of_path(names.filter_map(|name| name.to_str()))
}

fn is_named_after_year(folder: &Path) -> bool {
    let name = name_of(folder).to_lowercase();
    (name.contains("aoc") || name.contains("advent")) && !name.contains("day")
}

/// As [`name_below`], where the top folder's own name says nothing of examples and answers.
fn data_name(top: &Path, near: &Path, path: &Path) -> Name {
    let inside = Name::of_path(
        path.strip_prefix(near).unwrap_or(path).iter().filter_map(|name| name.to_str()),
    );
    Name { is_example: inside.is_example, is_answer: inside.is_answer, ..name_below(top, path) }
}

impl Day {
    /// `asked` is the day that the user names, for a source that can run any.
    pub fn of(layout: &Layout<'_>, here: &Path, asked: Option<u32>) -> Self {
        let source = layout.source;
        let mut folders: Vec<PathBuf> =
            project_folders(source, here).into_iter().map(Into::into).collect();
        folders.extend(
            layout.bases.iter().filter(|base| !folders.contains(base)).cloned().collect::<Vec<_>>(),
        );
        let mut top = folders[folders.len() - 1].clone();
        // A project's own name gives the day only if nothing else does: the 25 of `aoc25` is a year.
        if name_below(&top, &source.with_extension("")).day.is_none() && !is_named_after_year(&top)
        {
            top.pop();
        }
        let own = name_below(&top, &source.with_extension(""));
        let part_of = |name: &Name| {
            name.part.or(name.count.filter(|count| name.day.is_some() && *count <= 2))
        };
        let is_other_part = |other: &PathBuf| {
            let name = name_below(&top, &other.with_extension(""));
            (is_source(&name_of(other)) || other.is_dir())
                && name.day == own.day
                && part_of(&name) != part_of(&own)
        };
        let has_other_part = || {
            own.part.is_some()
                || folders.iter().take(2).any(|folder| entries(folder).iter().any(is_other_part))
        };
        let mut day = Self {
            number: asked.or(own.day),
            part: part_of(&own).filter(|_| has_other_part()),
            runs_every_day: false,
            is_day_sure: asked.is_some() || own.is_day_sure,
            source: source.into(),
            top,
            folders,
            files: Vec::new(),
        };
        if day.number.is_some() {
            day.files = day.search(own.year, |name| name.day == day.number);
        }
        if day.real_input().is_none() {
            let beside = layout
                .bases
                .iter()
                .rev()
                .flat_map(|base| entries(base))
                .filter(|path| is_data(path));
            let named = beside.map(|path| DataFile { name: Name::of(&name_of(&path), true), path });
            let beside: Vec<_> = named
                .filter(|file| !file.name.has_other_words && file.name.day.is_none())
                .collect();
            if beside
                .iter()
                .any(|file| ["input", "input.txt"].contains(&name_of(&file.path).as_str()))
            {
                day.files = beside;
            }
        }
        if day.files.is_empty() && day.number.is_none() && layout.is_generic() {
            day.files = day.search(own.year, |name| name.is_day_sure);
            let has_several_days =
                day.inputs().any(|file| day.inputs().any(|other| other.name.day != file.name.day));
            day.runs_every_day = has_several_days;
            day.files.retain(|_| day.runs_every_day);
        }
        day
    }

    /// The data files below the nearest folder that has a real input which is `wanted`.
    fn search(&self, year: Option<u32>, wanted: impl Fn(&Name) -> bool) -> Vec<DataFile> {
        let top = &self.top;
        let fits =
            |name: &Name| name.year.zip(year).is_none_or(|(its, own)| its == own % 100 + 2000);
        let may_hold = |path: &Path| {
            let name = name_below(top, path);
            let is_made =
                BUILD_FOLDERS.contains(&name_of(path).as_str()) && !self.source.starts_with(path);
            !is_clutter(&name_of(path))
                && !is_made
                && fits(&name)
                && (name.day.is_none() || wanted(&name))
        };
        let mut nearest = Vec::new();
        for folder in &self.folders {
            let walk = WalkDir::new(folder).max_depth(DEEPEST).sort_by_file_name().into_iter();
            let walk = walk.filter_entry(|entry| entry.depth() == 0 || may_hold(entry.path()));
            let paths = walk
                .flatten()
                .take(MOST_ENTRIES)
                .map(walkdir::DirEntry::into_path)
                .filter(|path| is_data(path));
            let files = paths.map(|path| DataFile { name: data_name(top, folder, &path), path });
            let files: Vec<_> =
                files.filter(|file| wanted(&file.name) && !file.name.has_other_words).collect();
            if files.iter().any(|file| !file.name.is_example && !file.name.is_answer) {
                return files;
            }
            if nearest.is_empty() {
                nearest = files;
            }
        }
        nearest
    }

    fn inputs(&self) -> impl Iterator<Item = &DataFile> {
        self.files.iter().filter(|file| !file.name.is_answer)
    }

    /// Of several, the one for the source's part, or else the plainest.
    fn real_input(&self) -> Option<&DataFile> {
        let real = self.inputs().filter(|file| !file.name.is_example && !self.runs_every_day);
        real.min_by_key(|file| {
            let mark = file.name.part.or(file.name.count);
            // `part1-2.in` is a case that is named after `part1.py`.
            let is_numbered_case = extension_of(&file.path) == "in"
                && stem_of(&file.path)
                    .strip_prefix(&stem_of(&self.source))
                    .is_some_and(|number| !number.is_empty());
            (
                is_numbered_case,
                mark != self.part,
                mark,
                std::cmp::Reverse(file.name.year),
                stem_of(&file.path) != "input",
                file.path.as_os_str().len(),
            )
        })
    }

    /// Whether it is a puzzle even if it has cases of its own.
    pub fn is_sure(&self) -> bool {
        self.is_day_sure && self.has_input()
    }

    pub fn has_input(&self) -> bool {
        self.real_input().is_some() || self.runs_every_day
    }

    /// Whether it has only examples, in a repository of puzzles. Real inputs are often kept out of git.
    pub fn lacks_its_input(&self) -> bool {
        self.is_day_sure && !self.has_input() && self.inputs().next().is_some()
    }

    /// A contest has days too, so only its name shows that a folder with no real input is of puzzles.
    pub fn is_of_advent(&self) -> bool {
        self.has_input()
            || (self.lacks_its_input()
                && self.folders.iter().any(|folder| is_named_after_year(folder)))
    }

    /// Where the real input would be, going by the examples.
    fn missing_inputs(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.folders[0].join("input.txt"), self.folders[0].join("input")];
        for example in self.inputs() {
            let inside = example.path.strip_prefix(&self.top).unwrap_or(&example.path);
            paths.extend(real_names(&inside.to_string_lossy()).map(|name| self.top.join(name)));
        }
        paths.retain(|path| !path.exists());
        paths.sort();
        paths.dedup();
        paths
    }

    /// `namesake` is an input that is named just as the source is, which it may open too.
    pub fn files(&self, namesake: Option<&Path>) -> Option<PuzzleFiles> {
        let real = self.real_input().map(|file| &file.name);
        let is_real = |file: &&DataFile| {
            real.is_some_and(|real| {
                !file.name.is_example
                    && (file.name.part, file.name.count) == (real.part, real.count)
            })
        };
        let (inputs, others): (Vec<_>, Vec<_>) = self.inputs().partition(is_real);
        let paths =
            |files: Vec<&DataFile>| Vec::from_iter(files.into_iter().map(|file| file.path.clone()));
        let mut inputs = if self.lacks_its_input() { self.missing_inputs() } else { paths(inputs) };
        inputs.extend(namesake.map(PathBuf::from).filter(|file| !inputs.contains(file)));
        // Java finds its resources from there.
        let resources = inputs
            .iter()
            .flat_map(|file| file.ancestors())
            .filter(|folder| folder.ends_with("resources"));
        let starts = self.folders.iter().cloned().chain(resources.map(PathBuf::from)).collect();
        let must_be_read = self.is_day_sure && self.is_of_advent();
        (!inputs.is_empty() || self.runs_every_day).then(|| PuzzleFiles {
            inputs,
            others: paths(others),
            starts,
            must_be_read,
        })
    }

    /// The real input and the examples, without those that are `known` already.
    pub fn cases(&self, known: &[&Path], store: &Store) -> Result<Stock> {
        let mut cases = Vec::new();
        if self.runs_every_day {
            // It opens each day's input itself.
            let empty = store.folder(Part::Packages)?.join("no-input");
            if !empty.exists() {
                write_atomically(&empty, std::io::empty()).writing(&empty)?;
            }
            let mut case = Case::new(ALL_DAYS.into(), empty, None);
            let answer = self.folders[0].join("answers-of-all-days.txt");
            (case.answer, case.extras_mut().answer_home) =
                (answer.is_file().then(|| answer.clone()), Some(answer));
            cases.push(case);
        }
        let is_for_it =
            |file: &&DataFile| file.name.part.zip(self.part).is_none_or(|(its, own)| its == own);
        let examples: Vec<_> = self
            .inputs()
            .filter(|file| file.name.is_example && self.number.is_some())
            .filter(is_for_it)
            .collect();
        for file in examples
            .iter()
            .copied()
            .chain(self.real_input())
            .filter(|file| !known.contains(&file.path.as_path()))
        {
            let name = match (file.name.is_example, self.number) {
                (true, _) => match file.name.part.or(file.name.count) {
                    Some(count) => format!("example-{count}"),
                    None => "example".into(),
                },
                (false, Some(_)) => "private/input".into(),
                (false, None) => "input".into(),
            };
            let mut case = Case::new(name, file.path.clone(), self.answer_to(file));
            let extras = case.extras_mut();
            extras.answer_home = Some(self.answer_home(file));
            // A crash on every example is forgiven only if the real input can show it.
            extras.may_be_for_another_part = file.name.is_example
                && self.has_input()
                && (examples.len() > 1 || file.name.count.or(file.name.part).is_some());
            cases.push(case);
        }
        let place = self.folders[0].clone();
        Ok(Stock { place, is_whole: false, found: Found { cases, ..Found::default() } })
    }

    fn answer_home(&self, file: &DataFile) -> PathBuf {
        let part = self.part.map_or(String::new(), |part| format!("-part{part}"));
        let stem = if extension_of(&file.path) == "txt" || extension_of(&file.path) == "in" {
            stem_of(&file.path)
        } else {
            name_of(&file.path)
        };
        file.path.with_file_name(if stem == "input" {
            format!("answer{part}.txt")
        } else {
            format!("{stem}{part}.out")
        })
    }

    fn answer_to(&self, input: &DataFile) -> Option<PathBuf> {
        let is_its = |file: &&DataFile| {
            let (name, own) = (&file.name, &input.name);
            // An answer for the whole day has a line for each part.
            let is_for_its_part = name.part == self.part
                || (name.part.is_none()
                    && self.part == Some(1)
                    && judge_core::files::source_text(&file.path).trim().lines().count() == 1);
            // What the program itself writes must not be taken for the answer.
            name.is_answer
                && (name.is_example, name.count, name.year) == (own.is_example, own.count, own.year)
                && is_for_its_part
                && !outline::names(&self.source, &telling_name(&file.path, &input.path))
        };
        let found = || {
            self.files
                .iter()
                .filter(is_its)
                .min_by_key(|file| (file.name.part.is_none(), name_of(&file.path)))
        };
        Some(self.answer_home(input))
            .filter(|home| home.is_file())
            .or_else(|| Some(found()?.path.clone()))
    }
}

/// The last name in `path` that `other` does not have in the same place.
fn telling_name(path: &Path, other: &Path) -> String {
    let differing = path.iter().rev().zip(other.iter().rev()).find(|(own, theirs)| own != theirs);
    differing.map_or_else(|| name_of(path), |(own, _)| own.to_string_lossy().into())
}

fn is_data(path: &Path) -> bool {
    let is_filled = || path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    let name = name_of(path);
    // A compiler leaves `day01` and `a.out` beside a source.
    let is_built = || {
        is_executable(path)
            && judge_core::files::Blob::head_of(path, 64).is_ok_and(|head| head.contains(&0))
    };
    !is_source(&name)
        && !is_clutter(&name)
        && !Name::of(extension_of(path), true).has_other_words
        && is_filled()
        && !is_built()
}
