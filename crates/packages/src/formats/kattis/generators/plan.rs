//! The cases and group files that `generators.yaml` calls for, and how they replace those in `data/`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use judge_core::error::{Error, Result};
use judge_core::files::{Store, hash_file};
use judge_core::model::{Fault, FindingKind};
use serde::Deserialize;
use serde_json::Value;

use super::rule::RuleReader;
use super::tree::{Leaf, Tree};
use crate::formats::kattis::package::Package;
use crate::formats::kattis::settings::GroupYaml;
use crate::formats::yaml;
use crate::problem::case::{Availability, Case, Generator};
use crate::problem::invocation::Invocation;
use crate::problem::specification::Problem;

/// Paths start from `data/`, and have no extension. It is empty if the package has no such file.
#[derive(Default)]
pub struct Plan {
    pub file: PathBuf,
    pub cases: BTreeMap<PathBuf, Planned>,
    pub groups: HashMap<PathBuf, GroupYaml>,
}

pub struct Planned {
    input: Result<Input, Error>,
    answer: Option<PathBuf>,
    solution: Result<Option<Invocation>, Error>,
    /// What a test of the output validator puts to it.
    pub output: Option<PathBuf>,
    pub settings: Option<GroupYaml>,
    is_copy: bool,
}

enum Input {
    Given(PathBuf),
    Generated(Box<Generator>),
}

impl Plan {
    pub fn read(package: &Package<'_>, problem: &Problem, store: &Store) -> Result<Self> {
        let file = package.dir.join("generators/generators.yaml");
        let root = yaml::read_value(&file, &Default::default())?;
        let tree = Tree::of(&root)
            .map_err(|why| Error::in_file(&file, why).remedy("correct that entry"))?;
        let mut plan = Self { file, ..Self::default() };
        for (path, value) in &tree.group_files {
            plan.groups.insert(path.clone(), plan.settings(value, path, package)?);
        }
        let mut reader = RuleReader::new(package, &root, problem.overlay.clone(), store);
        for (path, leaf) in &tree.cases {
            if let Some(planned) = plan.case(path, leaf, &mut reader, package)? {
                plan.cases.insert(path.clone(), planned);
            }
        }
        Ok(plan)
    }

    fn mistake(&self, path: &Path, why: impl std::fmt::Display) -> Error {
        Error::in_file(&self.file, format!("data/{}: {why}", path.display()))
            .remedy("correct that entry")
    }

    fn settings(&self, value: &Value, path: &Path, package: &Package<'_>) -> Result<GroupYaml> {
        let filled =
            serde_json::from_str::<Value>(&package.constants.substitute(&value.to_string()));
        let settings = filled
            .and_then(Option::<GroupYaml>::deserialize)
            .map_err(|why| self.mistake(path, why))?;
        Ok(settings.unwrap_or_default())
    }

    /// `None` for an entry that has no input, such as a sample that is only for the statement.
    fn case(
        &self,
        path: &Path,
        leaf: &Leaf<'_>,
        reader: &mut RuleReader<'_>,
        package: &Package<'_>,
    ) -> Result<Option<Planned>> {
        let is_only_shown = |reader: &RuleReader<'_>| {
            ["in.statement", "interaction"]
                .iter()
                .any(|extension| matches!(reader.file(leaf, extension), Ok(Some(_))))
        };
        let input = match (reader.file(leaf, "in")?, reader.generator(leaf)) {
            (Some(file), _) => Ok(Input::Given(file)),
            (None, Ok(Some(generator))) => Ok(Input::Generated(generator.into())),
            (None, Ok(None)) if is_only_shown(reader) => return Ok(None),
            (None, Ok(None)) => Err(RuleReader::copied(leaf)
                .map_or("nothing makes its input".into(), |base| {
                    format!("there is no file {base}.in to copy")
                })),
            (None, Err(why)) => Err(why),
        };
        let settings = match leaf.entry.get("yaml") {
            Some(value @ Value::Object(_)) => Some(self.settings(value, path, package)?),
            _ => reader
                .file(leaf, "yaml")?
                .map(|file| yaml::read_with_constants(&file, &package.constants))
                .transpose()?,
        };
        Ok(Some(Planned {
            input: input.map_err(|why| self.mistake(path, why)),
            answer: reader.file(leaf, "ans")?,
            solution: reader.solution(leaf).map_err(|why| self.mistake(path, why)),
            output: reader.file(leaf, "out")?,
            settings,
            is_copy: leaf.is_copy,
        }))
    }
}

impl Planned {
    /// Has `case`, which is as `data/` has it or lacks it, made in this way. Returns why it cannot be,
    /// if its files are there and are used instead.
    pub fn apply(&self, case: &mut Case, needs_answer: bool) -> Option<Error> {
        let kept = case.clone();
        let is_kept = kept.input.is_file();
        case.extras_mut().is_copy = self.is_copy;
        let error = self.make(case, needs_answer).err()?;
        *case = kept;
        if is_kept {
            return Some(error);
        }
        case.availability = Availability::Broken(error.into());
        None
    }

    fn make(&self, case: &mut Case, needs_answer: bool) -> Result<()> {
        case.availability = Availability::Present;
        match self.input.as_ref().map_err(Clone::clone)? {
            Input::Generated(generator) => case.extras_mut().generator = Some(*generator.clone()),
            Input::Given(file) if hash_file(file).ok() == hash_file(&case.input).ok() => {}
            Input::Given(file) => (case.input, case.answer) = (file.clone(), None),
        }
        if self.answer.is_some() {
            case.answer.clone_from(&self.answer);
        } else if needs_answer && (case.is_generated() || case.answer.is_none()) {
            case.extras_mut().answer_from = self.solution.clone()?;
        }
        Ok(())
    }
}

/// One finding for all the cases that keep their files, each with the reason.
pub fn report_unmade(unmade: Vec<(String, Error)>, problem: &mut Problem) {
    if let Some((_, error)) = unmade.first().cloned() {
        let cases = unmade.into_iter().map(|(name, _)| name).collect();
        problem.report(FindingKind::UnmadeCases { cases, why: Fault::Error(error) });
    }
}
