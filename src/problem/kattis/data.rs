//! `data/`: the cases, in the package's order, with what their groups set for them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::package::Package;
use super::yaml::{Yaml, words_of};
use super::{flags, programs};
use crate::error::{Error, Result};
use crate::files::{extension_of, stem_of};
use crate::model::FindingKind;
use crate::problem::listing::Listing;
use crate::problem::{Availability, Case, CaseExtras, OutputCheck, Problem};

/// A folder under `data/`.
#[derive(Debug, Default)]
pub struct Folder {
    /// Its path from `data/`.
    pub name: String,
    /// Its own group file, then its ancestors', nearest first.
    pub settings: Vec<Yaml>,
    pub has_group_file: bool,
    pub children: Vec<Child>,
}

#[derive(Debug)]
pub enum Child {
    Case(String),
    Folder(Folder),
}

/// The nearest of `settings` that has `key`.
pub fn nearest<'a>(settings: &'a [Yaml], key: &str) -> Option<&'a Yaml> {
    settings.iter().find(|yaml| yaml.get(key).is_some())
}

struct Loader<'a> {
    package: &'a Package<'a>,
    data: PathBuf,
    files: HashSet<PathBuf>,
    broken: HashSet<PathBuf>,
}

pub fn load(package: &Package<'_>, problem: &mut Problem) -> Result<Folder> {
    let data = package.dir.join("data");
    let listing = if data.is_dir() {
        Listing::of(&data, |name| programs::is_skipped(name) || name.ends_with(".files"))?
    } else {
        Listing::default()
    };
    problem.origin.linked = listing
        .links
        .into_iter()
        .map(|(_, target)| target)
        .filter(|target| !target.starts_with(package.dir))
        .collect();
    let is_judged = |file: &&PathBuf| {
        (file.starts_with("sample") || file.starts_with("secret")) && extension_of(file) == "in"
    };
    let mut inputs: Vec<_> =
        listing.files.iter().filter(is_judged).map(|file| file.with_extension("")).collect();
    inputs.sort();
    let loader = Loader {
        package,
        data,
        files: listing.files.into_iter().collect(),
        broken: listing.unreadable,
    };
    let folder = loader.folder(Path::new(""), &inputs, &[], problem)?;

    let is_orphan = |file: &&PathBuf| {
        file.starts_with("secret")
            && extension_of(file) == "ans"
            && !loader.files.contains(&file.with_extension("in"))
    };
    let mut orphans: Vec<_> = loader.files.iter().filter(is_orphan).collect();
    orphans.sort();
    for orphan in orphans {
        problem.report_on(
            package.workspace.name(&loader.data.join(orphan)),
            FindingKind::AnswerWithoutInput,
        );
    }
    Ok(folder)
}

impl Loader<'_> {
    /// `inputs` are the sorted cases below `path`, without their extension.
    fn folder(
        &self,
        path: &Path,
        inputs: &[PathBuf],
        inherited: &[Yaml],
        problem: &mut Problem,
    ) -> Result<Folder> {
        let file = ["test_group.yaml", "testdata.yaml"]
            .map(|name| path.join(name))
            .into_iter()
            .find(|file| self.files.contains(file));
        let own = file.as_ref().map(|file| self.yaml(file)).transpose()?.unwrap_or_default();
        let settings = [&[own], inherited].concat();
        let depth = path.iter().count();
        let is_case = |input: &PathBuf| input.iter().count() == depth + 1;
        let mut children = Vec::new();
        for run in inputs.chunk_by(|a, b| {
            a.iter().nth(depth) == b.iter().nth(depth) && !is_case(a) && !is_case(b)
        }) {
            children.push(if is_case(&run[0]) {
                let case = self.case(&run[0], &settings, problem)?;
                let name = case.name.clone();
                problem.cases.push(case);
                Child::Case(name)
            } else {
                Child::Folder(self.folder(
                    &run[0].iter().take(depth + 1).collect::<PathBuf>(),
                    run,
                    &settings,
                    problem,
                )?)
            });
        }
        Ok(Folder {
            name: path.to_string_lossy().into(),
            settings,
            has_group_file: file.is_some(),
            children,
        })
    }

    fn yaml(&self, file: &Path) -> Result<Yaml> {
        Yaml::read_with(&self.data.join(file), |text| self.package.constants.substitute(&text))
    }

    fn case(&self, base: &Path, inherited: &[Yaml], problem: &mut Problem) -> Result<Case> {
        let [input, answer, yaml, files] = ["in", "ans", "yaml", "files"]
            .map(|extension| PathBuf::from(format!("{}.{extension}", base.display())));
        let own = self.files.contains(&yaml).then(|| self.yaml(&yaml)).transpose()?;
        let words = |keys: &[&str]| {
            let value = own
                .iter()
                .chain(inherited)
                .find_map(|yaml| keys.iter().find_map(|key| yaml.get(key)));
            value.cloned().unwrap_or_default()
        };
        let checker_args = [
            self.package.yaml.words("validator_flags"),
            words_of(&words(&["output_validator_args", "output_validator_flags"])),
        ]
        .concat();
        let comparison = (problem.rules.needs_answers() && problem.rules.unsupported().is_none())
            .then(|| flags::comparison(&checker_args))
            .transpose();
        let comparison = comparison.map_err(|why| {
            Error::judge(format!("{}: {why}", crate::error::shown(self.package.dir)))
                .remedy("correct the flags in problem.yaml or the group's file")
        })?;
        if let Some(comparison) = comparison {
            problem.rules.check = OutputCheck::by(comparison);
        }
        let args = words_of(&words(&["args"]));
        let validator_args =
            validator_args(&words(&["input_validator_args", "input_validator_flags"]));

        let has_answer = self.files.contains(&answer) && !self.broken.contains(&answer);
        let mut case = Case::new(
            base.to_string_lossy().into(),
            self.data.join(&input),
            has_answer.then(|| self.data.join(&answer)),
        );
        if self.broken.contains(&input) {
            case.availability = Availability::Broken(
                Error::judge(format!("data/{} is a broken link", input.display())).into(),
            );
        }
        let files =
            Some(self.data.join(files)).filter(|files| !self.package.is_legacy && files.is_dir());
        *case.extras_mut() = CaseExtras {
            args,
            checker_args,
            validator_args,
            comparison,
            files,
            ..CaseExtras::default()
        };
        Ok(case)
    }
}

fn validator_args(value: &Value) -> BTreeMap<String, Vec<String>> {
    let named = |entry: &Value| {
        Some((
            stem_of(Path::new(entry.get("name")?.as_str()?)),
            entry.get("flags").map(words_of).unwrap_or_default(),
        ))
    };
    match value {
        Value::Object(_) if value.get("name").is_some() => named(value).into_iter().collect(),
        Value::Object(map) => {
            map.iter().map(|(name, args)| (stem_of(Path::new(name)), words_of(args))).collect()
        }
        Value::Array(entries) if entries.iter().any(Value::is_object) => {
            entries.iter().filter_map(named).collect()
        }
        all => BTreeMap::from([(String::new(), words_of(all))]),
    }
}
