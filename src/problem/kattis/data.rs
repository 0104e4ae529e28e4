//! `data/`: the cases, in the package's order, with what their groups set for them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::flags;
use super::package::{Package, is_skipped};
use super::settings::GroupYaml;
use crate::error::{Error, Result, shown};
use crate::files::extension_of;
use crate::model::FindingKind;
use crate::problem::case::{Availability, Case, CaseExtras};
use crate::problem::listing::Listing;
use crate::problem::rules::OutputCheck;
use crate::problem::specification::Problem;
use crate::problem::yaml;

/// These test the validators, and no submission.
const SELF_TESTS: [&str; 9] = [
    "bad",
    "invalid_input",
    "invalid_inputs",
    "invalid_answer",
    "invalid_answers",
    "invalid_output",
    "invalid_outputs",
    "valid_output",
    "valid_outputs",
];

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
    // Each case has a comparison of its own. The problem shows that of the last, which is a secret one.
    if let Some(comparison) = problem.cases.last().and_then(|case| case.extras().comparison) {
        problem.rules.check = OutputCheck::by(comparison);
    }
    loader.report_gaps(problem);
    Ok(folder)
}

impl Loader<'_> {
    /// Names the files that are in no case, and the cases that lack a file.
    fn report_gaps(&self, problem: &mut Problem) {
        let name = |file: &Path| self.package.workspace.name(&self.data.join(file));
        let mut files: Vec<_> = self.files.iter().collect();
        files.sort();
        let mut unpaired = Vec::new();
        for file in files {
            let has = |extension: &str| self.files.contains(&file.with_extension(extension));
            let is_judged = file.starts_with("sample") || file.starts_with("secret");
            let is_self_test = SELF_TESTS.iter().any(|folder| file.starts_with(folder));
            match extension_of(file) {
                "in" if is_judged => {}
                "ans"
                    if is_judged && !["in", "interaction", "in.statement"].into_iter().any(has) =>
                {
                    problem.report_on(name(file), FindingKind::AnswerWithoutInput);
                }
                other if other.eq_ignore_ascii_case("in") && !is_self_test => {
                    unpaired.push(name(file))
                }
                _ => {}
            }
        }
        if !unpaired.is_empty() {
            problem.report(FindingKind::Unpaired(unpaired));
        }
        for folder in SELF_TESTS.iter().filter(|folder| self.data.join(folder).exists()) {
            problem.report(FindingKind::PartIgnored(format!(
                "data/{folder}/, which tests the validators,"
            )));
        }
        let unanswered = problem.cases.iter().filter(|case| case.answer.is_none());
        let unanswered: Vec<_> = unanswered.map(|case| case.name.clone()).collect();
        if !unanswered.is_empty() && !problem.rules.checkers().is_empty() {
            problem.report(FindingKind::MissingAnswers(unanswered));
        }
    }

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
