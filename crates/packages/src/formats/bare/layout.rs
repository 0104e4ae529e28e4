//! Finds the cases of a source among the files and folders near it.

use std::path::{Path, PathBuf};

use judge_core::error::Result;
use judge_core::files::{entries, extension_of, is_clutter, name_of, stem_of};
use judge_core::model::naming::{Role, classify, folder_role, is_source};
use judge_toolchain::config::Languages;

use super::names::{Names, REFERENCES};
use crate::cases::pairing::{Found, find_cases, find_cases_among};
use crate::problem::case::Case;
use crate::problem::invocation::Invocation;
use crate::problem::rules::Rules;
use crate::statement_files;

const SHARED_FOLDERS: [&str; 3] = ["tests", "test", "testcases"];

/// Besides its number, the name of a case that is nobody's has at most one of these.
const CASE_WORDS: [&str; 11] = [
    "",
    "in",
    "input",
    "sample",
    "sampleinput",
    "example",
    "test",
    "testinput",
    "case",
    "testcase",
    "t",
];

const GENERIC_STEMS: [&str; 11] = [
    "main", "sol", "solution", "solve", "index", "app", "program", "run", "aoc", "part", "__main__",
];

/// The cases that were found in one place.
pub struct Stock {
    /// A folder or a file. It is hidden from programs if it `is_whole`.
    pub place: PathBuf,
    /// It holds nothing but this source's cases.
    pub is_whole: bool,
    pub found: Found,
}

pub struct Layout<'a> {
    pub source: &'a Path,
    /// The name that its cases go by.
    pub stem: String,
    /// The folders that they are looked for from: its Cargo package's, and its own.
    pub bases: Vec<PathBuf>,
    names: Names,
}

impl<'a> Layout<'a> {
    pub fn new(source: &'a Path, package: Option<&Path>) -> Self {
        let folder = source.parent().unwrap_or(source);
        let is_folder_target =
            package.is_some() && folder.parent().is_some_and(|above| above.ends_with("src/bin"));
        let stem = if is_folder_target { name_of(folder) } else { stem_of(source) };
        let own = stem.to_lowercase();
        let sources = entries(folder).into_iter().filter(|path| is_source(&name_of(path)));
        let others = sources
            .map(|path| stem_of(&path).to_lowercase())
            .filter(|other| *other != own)
            .collect();
        let mut bases: Vec<PathBuf> = package.into_iter().chain([folder]).map(Into::into).collect();
        bases.dedup();
        Self { source, stem, bases, names: Names { own, others } }
    }

    /// Each day that one source runs has cases and settings of its own.
    pub fn for_day(self, day: u32) -> Self {
        let stem = format!("day{day:02}");
        Self { names: Names { own: stem.clone(), others: Vec::new() }, stem, ..self }
    }

    /// The slow solution that is named after it, or kept with its cases, or beside it alone.
    pub fn reference(&self, home: &Path, languages: &Languages) -> Option<Invocation> {
        let beside = entries(self.source.parent()?)
            .into_iter()
            .filter(|file| self.names.is_its_reference(&stem_of(file)));
        let at_home =
            entries(home).into_iter().filter(|file| REFERENCES.contains(&stem_of(file).as_str()));
        let mut files =
            at_home.chain(beside).filter(|file| file != self.source && is_source(&name_of(file)));
        files.find_map(|file| Invocation::parse(&name_of(&file), file.parent()?, languages).ok())
    }

    /// Each folder that would be this source's own, whether it exists or not.
    fn own_folders(&self) -> Vec<PathBuf> {
        let parents = self
            .bases
            .iter()
            .flat_map(|base| ["tests", "test", "testcases", ""].map(|name| base.join(name)));
        let named = |parent: PathBuf| {
            let exact = parent.join(&self.stem);
            let in_any_case = || {
                entries(&parent)
                    .into_iter()
                    .find(|path| name_of(path).to_lowercase() == self.names.own)
            };
            if exact.exists() { exact } else { in_any_case().unwrap_or(exact) }
        };
        // The folder `test` of `test.cpp` is everybody's.
        let is_shared = |folder: &PathBuf| self.shared_folders().any(|shared| shared == *folder);
        parents
            .map(named)
            .filter(|folder| !is_shared(folder) && !self.source.starts_with(folder))
            .collect()
    }

    fn shared_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.bases.iter().flat_map(|base| SHARED_FOLDERS.map(|name| base.join(name)))
    }

    /// The folder that holds its settings, and that new cases are written to.
    pub fn home(&self) -> PathBuf {
        let folders = self.own_folders();
        let configured = folders.iter().find(|folder| {
            ["problem.toml", Rules::FORMAT_FILE].iter().any(|file| folder.join(file).exists())
                || statement_files(folder).next().is_some()
        });
        configured.unwrap_or(&self.bases[0].join("tests").join(&self.stem)).clone()
    }

    /// The folders in which a new file could be a case of it.
    pub fn searched(&self) -> Vec<PathBuf> {
        let tools = self.bases.iter().flat_map(|base| [base.join(".cph"), base.join("TestCases")]);
        self.bases
            .iter()
            .cloned()
            .chain(self.shared_folders())
            .chain(tools)
            .chain(self.own_folders())
            .collect()
    }

    /// The cases in its own folders other than `home`, and those that are named after it. The
    /// second list has the inputs that nearly are.
    pub fn own_cases(&self, home: &Path) -> Result<(Vec<Stock>, Vec<PathBuf>)> {
        let mut stocks = Vec::new();
        let mut near_misses = Vec::new();
        for folder in self.bases.iter().cloned().chain(self.shared_folders()) {
            let mut found =
                find_cases_among(&folder, files_in(&folder, |name| self.names.starts(name)))?;
            adopt_lone_inputs(&mut found);
            let others = found.cases.extract_if(.., |case| !self.names.owns(&case.name));
            near_misses.extend(
                others.filter(|case| self.names.resembles(&case.name)).map(|case| case.input),
            );
            // `a.out` is as likely to be what a compiler or a program left there.
            found.orphans.retain(|file| {
                self.names.owns(&stem_of(file)) && stem_of(file).len() > self.stem.len()
            });
            let unanswered = found.cases.iter().filter(|case| case.answer.is_none());
            let unanswered: Vec<_> = unanswered.map(|case| stem_of(&case.input)).collect();
            // Beside `a.cpp`, `a.o` and `a` are the compiler's.
            found.unpaired.retain(|file| {
                unanswered.contains(&stem_of(file)) && !["", "o", "d"].contains(&extension_of(file))
            });
            stocks.push(Stock { place: folder, is_whole: false, found });
        }
        for folder in
            self.own_folders().into_iter().filter(|folder| folder.is_dir() && folder != home)
        {
            stocks.push(Stock { found: find_cases(&folder)?, place: folder, is_whole: true });
        }
        Ok((stocks, near_misses))
    }

    /// Whether the other sources in its folder are only its helpers.
    pub fn is_only_problem(&self) -> bool {
        self.names.is_alone()
    }

    /// The cases at the top of `test/` and the like that are nobody else's. If it is its folder's only
    /// problem, those beside it count too.
    pub fn shared_cases(&self) -> Result<Vec<Stock>> {
        let mut stocks = Vec::new();
        for folder in self
            .shared_folders()
            .chain(self.bases.iter().filter(|_| self.is_only_problem()).cloned())
        {
            let mut files = files_in(&folder, |_| true);
            for inner in
                entries(&folder).iter().filter(|inner| folder_role(&name_of(inner)).is_some())
            {
                let subfolder = PathBuf::from(name_of(inner));
                files.extend(files_in(inner, |_| true).iter().map(|file| subfolder.join(file)));
            }
            let mut found = find_cases_among(&folder, files)?;
            found
                .cases
                .retain(|case| !self.names.owns(&case.name) && !self.names.is_anothers(&case.name));
            found.orphans.retain(|file| !self.names.is_anothers(&stem_of(file)));
            found.unpaired.retain(|file| !self.names.is_anothers(&stem_of(file)));
            if self.bases.contains(&folder) {
                // Much else lies beside a source, and a lone `input.txt` has rules of its own.
                found.cases.retain(|case| {
                    let words: String = case
                        .name
                        .to_lowercase()
                        .chars()
                        .filter(|letter| letter.is_alphabetic())
                        .collect();
                    case.answer.is_some()
                        && case.name.contains(|letter: char| letter.is_ascii_digit())
                        && CASE_WORDS.contains(&words.as_str())
                });
                found = Found { cases: found.cases, ..Found::default() };
            }
            stocks.push(Stock { place: folder, is_whole: false, found });
        }
        Ok(stocks)
    }

    /// The inputs beside it, such as `1.in`, whose names do not say which source they are for.
    pub fn numbered_inputs(&self) -> Result<Vec<PathBuf>> {
        let mut inputs = Vec::new();
        for folder in &self.bases {
            let files =
                files_in(folder, |name| name.starts_with(|first: char| first.is_ascii_digit()));
            let cases = find_cases_among(folder, files)?.cases.into_iter();
            inputs.extend(
                cases.filter(|case| !self.names.is_anothers(&case.name)).map(|case| case.input),
            );
        }
        Ok(inputs)
    }

    /// Whether its name says nothing of its problem, so that its folder's must.
    pub fn is_generic(&self) -> bool {
        GENERIC_STEMS.contains(&self.names.own.trim_end_matches(|last: char| last.is_ascii_digit()))
    }
}

/// The names of the files in `folder` that are `wanted`.
fn files_in(folder: &Path, wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let files = entries(folder)
        .into_iter()
        .filter(|path| wanted(&name_of(path)) && !is_clutter(&name_of(path)) && path.is_file());
    files.filter_map(|path| path.file_name().map(Into::into)).collect()
}

/// CompetiTest's `a_input0.txt` is a case even before it has an answer.
fn adopt_lone_inputs(found: &mut Found) {
    for input in std::mem::take(&mut found.unpaired) {
        let file = name_of(&input);
        if let Some((stem, rest)) = file.rsplit_once('_')
            && let Some((Role::Input, _, number)) = classify(rest)
        {
            let mut case = Case::new(format!("{stem}_{number}"), input.clone(), None);
            case.extras_mut().answer_home =
                Some(input.with_file_name(format!("{stem}_output{number}.txt")));
            found.cases.push(case);
        }
    }
}
