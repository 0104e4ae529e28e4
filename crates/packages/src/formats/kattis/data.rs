//! `data/`: the cases, in the package's order, with what their groups set for them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use judge_core::error::{Error, Result, shown};
use judge_core::files::extension_of;
use judge_core::model::FindingKind;
use judge_core::pairing::Listing;

use super::generators::{Plan, report_unmade};
use super::package::{Package, is_skipped};
use super::settings::GroupYaml;
use super::{flags, self_tests};
use crate::formats::yaml;
use crate::problem::case::{Availability, Case, CaseExtras};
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
    plan: &'a Plan,
    data: PathBuf,
    files: HashSet<PathBuf>,
    broken: HashSet<PathBuf>,
    /// The cases that the plan cannot make, and that keep their files.
    unmade: Vec<(String, Error)>,
}

pub fn load(package: &Package<'_>, plan: &Plan, problem: &mut Problem) -> Result<Folder> {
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
    let listed = listing
        .files
        .iter()
        .filter(|file| extension_of(file) == "in")
        .map(|file| file.with_extension(""));
    let all: BTreeSet<_> = listed.chain(plan.cases.keys().cloned()).collect();
    let (inputs, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|base| is_judged(base));
    let mut loader = Loader {
        package,
        plan,
        data,
        files: listing.files.into_iter().collect(),
        broken: listing.unreadable,
        unmade: Vec::new(),
    };
    let folder = loader.folder(Path::new(""), &inputs, &[], problem)?;
    loader.add_self_tests(&others, problem)?;
    report_unmade(std::mem::take(&mut loader.unmade), problem);
    // Each case has a comparison of its own. The problem shows that of the last, which is a secret one.
    if let Some(comparison) = problem.cases.last().and_then(|case| case.extras().comparison) {
        problem.rules.check = OutputCheck::by(comparison);
    }
    loader.report_gaps(problem);
    Ok(folder)
}

fn is_judged(path: &Path) -> bool {
    path.starts_with("sample") || path.starts_with("secret")
}

fn with_extension(base: &Path, extension: &str) -> PathBuf {
    format!("{}.{extension}", base.display()).into()
}

impl Loader<'_> {
    fn add_self_tests(&mut self, bases: &[PathBuf], problem: &mut Problem) -> Result<()> {
        let mut files = Vec::new();
        for base in bases.iter().filter(|base| self_tests::holds(base)) {
            let settings =
                base.ancestors().skip(1).map(|folder| Ok(self.group_settings(folder)?.1));
            let settings: Vec<_> = settings.collect::<Result<_>>()?;
            let kept = Some(with_extension(base, "out"))
                .filter(|file| self.files.contains(file))
                .map(|file| self.data.join(file));
            let output =
                self.plan.cases.get(base).and_then(|planned| planned.output.clone()).or(kept);
            files.push((self.case(base, &settings, problem)?, output));
        }
        self_tests::add(files, problem);
        Ok(())
    }

    /// What the folder at `path` sets itself, and the file that does if there is one.
    fn group_settings(&self, path: &Path) -> Result<(Option<PathBuf>, GroupYaml)> {
        if let Some(settings) = self.plan.groups.get(path) {
            return Ok((Some(self.plan.file.clone()), settings.clone()));
        }
        let mut files =
            ["test_group.yaml", "testdata.yaml"].into_iter().map(|name| path.join(name));
        match files.find(|file| self.files.contains(file)) {
            Some(file) => Ok((Some(self.data.join(&file)), self.yaml(&file)?)),
            None => Ok((None, GroupYaml::default())),
        }
    }

    /// Names the files that are in no case, and the cases that lack a file.
    fn report_gaps(&self, problem: &mut Problem) {
        let name = |file: &Path| self.package.workspace.name(&self.data.join(file));
        let mut files: Vec<_> = self.files.iter().collect();
        files.sort();
        let mut unpaired = Vec::new();
        for file in files {
            let has = |extension: &str| self.files.contains(&file.with_extension(extension));
            let is_judged = is_judged(file);
            let is_self_test = self_tests::holds(file)
                || ["fuzz", "testing_tool_test"].iter().any(|folder| file.starts_with(folder));
            match extension_of(file) {
                "in" if is_judged => {}
                "ans"
                    if is_judged
                        && !self.plan.cases.contains_key(&file.with_extension(""))
                        && !["in", "interaction", "in.statement"].into_iter().any(has) =>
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
        for folder in
            ["fuzz", "testing_tool_test"].iter().filter(|folder| self.data.join(folder).exists())
        {
            problem.report(FindingKind::PartIgnored(format!("data/{folder}/")));
        }
        let unanswered = problem.cases.iter().filter(|case| {
            case.answer.is_none() && !self.plan.cases.contains_key(Path::new(&case.name))
        });
        let unanswered: Vec<_> = unanswered.map(|case| case.name.clone()).collect();
        if !unanswered.is_empty() && !problem.rules.checkers().is_empty() {
            problem.report(FindingKind::MissingAnswers(unanswered));
        }
    }

    /// `inputs` are the sorted cases below `path`, without their extension.
    fn folder(
        &mut self,
        path: &Path,
        inputs: &[PathBuf],
        inherited: &[GroupYaml],
        problem: &mut Problem,
    ) -> Result<Folder> {
        let (group_file, own) = self.group_settings(path)?;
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
                let subfolder: PathBuf = run[0].iter().take(depth + 1).collect();
                Child::Folder(self.folder(&subfolder, run, &settings, problem)?)
            });
        }
        Ok(Folder { name: path.to_string_lossy().into(), settings, group_file, children })
    }

    fn yaml(&self, file: &Path) -> Result<GroupYaml> {
        yaml::read_with_constants(&self.data.join(file), &self.package.constants)
    }

    fn case(
        &mut self,
        base: &Path,
        inherited: &[GroupYaml],
        problem: &mut Problem,
    ) -> Result<Case> {
        let [input, answer, yaml, files] =
            ["in", "ans", "yaml", "files"].map(|extension| with_extension(base, extension));
        let planned = self.plan.cases.get(base);
        let own = self.files.contains(&yaml).then(|| self.yaml(&yaml)).transpose()?;
        let own = planned.and_then(|planned| planned.settings.clone()).or(own);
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
        let rules = &problem.rules;
        let needs_answer = is_judged(base) && rules.interactor().is_none() && rules.passes == 1;
        if let Some(error) = planned.and_then(|planned| planned.apply(&mut case, needs_answer)) {
            self.unmade.push((case.name.clone(), error));
        }
        Ok(case)
    }
}
