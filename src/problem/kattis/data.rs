//! `data/`: the cases, in the package's order, with what their groups set for them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::package::{Package, is_skipped};
use super::settings::GroupYaml;
use super::{flags, yaml};
use crate::error::{Error, Result, shown};
use crate::files::extension_of;
use crate::model::FindingKind;
use crate::problem::case::{Availability, Case, CaseExtras};
use crate::problem::listing::Listing;
use crate::problem::rules::OutputCheck;
use crate::problem::specification::Problem;

/// A folder under `data/`.
#[derive(Debug, Default)]
pub struct Folder {
    /// Its path from `data/`.
    pub name: String,
    /// Its own group file, then its ancestors', nearest first.
    pub settings: Vec<GroupYaml>,
    pub group_file: Option<PathBuf>,
    pub children: Vec<Child>,
}

#[derive(Debug)]
pub enum Child {
    Case(String),
    Folder(Folder),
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
        Listing::of(&data, |name| is_skipped(name) || name.ends_with(".files"))?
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
        (file.starts_with("secret") || file.starts_with("sample"))
            && !loader.files.contains(&file.with_extension("interaction"))
            && !loader.files.contains(&file.with_extension("in.statement"))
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
        inherited: &[GroupYaml],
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
            group_file: file.map(|file| self.data.join(file)),
            children,
        })
    }

    fn yaml(&self, file: &Path) -> Result<GroupYaml> {
        yaml::read_with_constants(&self.data.join(file), &self.package.constants)
    }

    fn case(&self, base: &Path, inherited: &[GroupYaml], problem: &mut Problem) -> Result<Case> {
        let [input, answer, yaml, files] = ["in", "ans", "yaml", "files"]
            .map(|extension| PathBuf::from(format!("{}.{extension}", base.display())));
        let own = self.files.contains(&yaml).then(|| self.yaml(&yaml)).transpose()?;
        let nearest_first = || own.iter().chain(inherited);
        let group_args = nearest_first().find_map(|yaml| {
            yaml.output_validator_args.clone().or(yaml.output_validator_flags.clone())
        });
        let checker_args =
            [self.package.yaml.validator_flags.0.clone(), group_args.unwrap_or_default().0]
                .concat();
        let comparison = (problem.rules.needs_answers() && problem.rules.unsupported().is_none())
            .then(|| flags::comparison(&checker_args))
            .transpose();
        let comparison = comparison.map_err(|why| {
            Error::judge(format!("{}: {why}", shown(self.package.dir)))
                .remedy("correct the flags in problem.yaml or the group's file")
        })?;
        if let Some(comparison) = comparison {
            problem.rules.check = OutputCheck::by(comparison);
        }
        let args = nearest_first().find_map(|yaml| yaml.args.clone()).unwrap_or_default().0;
        let validator_args = nearest_first().find_map(|yaml| {
            yaml.input_validator_args.clone().or(yaml.input_validator_flags.clone())
        });
        let validator_args = validator_args.unwrap_or_default().0;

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
            Some(self.data.join(files)).filter(|files| !self.package.is_legacy() && files.is_dir());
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
