//! A folder of people's solutions: `DIR/PERSON/PROBLEM.EXT`.

use std::path::{Path, PathBuf};

use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::{entries, is_clutter, name_of, stem_of};
use judge_core::model::{Expectation, Unusable, Verdicts, naming};
use judge_toolchain::build::{Kind, Source};
use judge_toolchain::config::Workspace;

use crate::problem::solution::Solution;
use crate::problem::specification::Problem;

pub struct Person {
    pub name: String,
    pub folder: PathBuf,
    files: Vec<PathBuf>,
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

impl Person {
    /// One for each folder in `dir`, and the files there that are in none.
    pub fn all_in(dir: &Path) -> Result<(Vec<Self>, Vec<PathBuf>)> {
        std::fs::read_dir(dir).reading(dir)?;
        let (folders, loose): (Vec<_>, Vec<_>) =
            listed(dir).into_iter().partition(|path| path.is_dir());
        if folders.is_empty() {
            return Err(Error::usage(format!("{} has no folder for any person", shown(dir)))
                .remedy("save each solution as PERSON/PROBLEM.EXT in it"));
        }
        let person = |path: &PathBuf| {
            let folder = path.canonicalize().reading(path)?;
            Ok(Self { name: name_of(path), files: listed(&folder), folder })
        };
        Ok((folders.iter().map(person).collect::<Result<_>>()?, loose))
    }

    fn files_for<'a>(
        &'a self,
        problem: &Problem,
        workspace: &'a Workspace,
    ) -> impl Iterator<Item = &'a PathBuf> {
        let name = problem.name.rsplit('/').next().unwrap_or_default().to_lowercase();
        self.files.iter().filter(move |path| {
            let is_source =
                workspace.languages.of(path).is_some() || naming::is_source(&name_of(path));
            let is_header = path.extension().is_some_and(|extension| {
                ["h", "hh", "hpp"].iter().any(|header| extension == *header)
            });
            let own_name = if path.is_dir() { name_of(path) } else { stem_of(path) };
            own_name.to_lowercase() == name && (path.is_dir() || (is_source && !is_header))
        })
    }

    /// The files that are a solution to none of `problems`.
    pub fn strays<'a>(
        &self,
        problems: impl Iterator<Item = &'a Problem>,
        workspace: &Workspace,
    ) -> Vec<String> {
        let used: Vec<_> =
            problems.flat_map(|problem| self.files_for(problem, workspace)).collect();
        self.files.iter().filter(|file| !used.contains(file)).map(|file| name_of(file)).collect()
    }

    /// Judge itself reads a solution's files, and follows links that the sandbox would not.
    fn link_that_leaves(&self, path: &Path) -> Option<PathBuf> {
        let all = walkdir::WalkDir::new(path)
            .follow_links(true)
            .into_iter()
            .flatten()
            .map(walkdir::DirEntry::into_path);
        [path.to_owned()]
            .into_iter()
            .chain(all)
            .find(|path| !path.canonicalize().is_ok_and(|real| real.starts_with(&self.folder)))
    }

    pub fn handed_in(&self, problem: &Problem, workspace: &Workspace) -> HandedIn {
        let path = match self.files_for(problem, workspace).collect::<Vec<_>>()[..] {
            [] => return HandedIn::Missing,
            [only] => only,
            ref several => {
                return HandedIn::Ambiguous(several.iter().map(|path| name_of(path)).collect());
            }
        };
        if let Some(link) = self.link_that_leaves(path) {
            return HandedIn::Link(name_of(&link));
        }
        let source = match Source::at(path, &workspace.languages) {
            Ok(source) if source.kind == Kind::Executable => {
                return HandedIn::Unusable(name_of(path), Unusable::NotASource);
            }
            Ok(source) => problem.as_solution(source).trusted_with(&self.folder),
            Err(why) => return HandedIn::Unusable(name_of(path), why),
        };
        let anything = Expectation::of(Verdicts::default(), Verdicts::ALL);
        let solution = Solution {
            expectation: anything,
            bad_expectation: None,
            ..Solution::of(workspace, source)
        };
        HandedIn::Solution(solution.into())
    }
}
