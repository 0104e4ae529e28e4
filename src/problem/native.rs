//! A folder of cases, with an optional `problem.toml`.

use std::collections::HashSet;
use std::path::Path;

use toml::Spanned;

use super::case::{Case, Generator};
use super::invocation::{Invocation, Tool};
use super::listing::MAX_CASES;
use super::pairing::{Found, find_cases};
use super::rules::{OutputCheck, Rules, Task};
use super::specification::{Origin, Problem, StressSettings};
use crate::compare::Comparison;
use crate::config::{
    GenerateTable, GroupTable, NamedFiles, Protocol, ScoringRule, Settings, Workspace, read_toml,
};
use crate::error::{Error, Result, did_you_mean};
use crate::files::{read_text, span_in};
use crate::model::{Aggregate, FindingKind, Group, Pattern, naming, reject_cycles};

struct Loader<'a> {
    dir: &'a Path,
    workspace: &'a Workspace,
    /// What `problem.toml` sets.
    own: &'a Settings,
    /// The same, over the workspace's defaults.
    settings: Settings,
}

/// What the `problem.toml` in `dir` sets, if there is one.
pub fn settings_in(dir: &Path) -> Result<Settings> {
    let file = dir.join("problem.toml");
    if file.symlink_metadata().is_ok() { read_toml(&file) } else { Ok(Settings::default()) }
}

pub fn load(name: &str, dir: &Path, own: &Settings, workspace: &Workspace) -> Result<Problem> {
    assemble(name, dir, own, &Settings::default(), find_cases(dir)?, workspace)
}

/// `implied` is what the cases' layout calls for, where `own` is silent.
pub fn assemble(
    name: &str,
    dir: &Path,
    own: &Settings,
    implied: &Settings,
    found: Found,
    workspace: &Workspace,
) -> Result<Problem> {
    let loader =
        Loader { dir, workspace, own, settings: own.clone().or(implied).or(&workspace.defaults) };
    let open = if dir.starts_with(workspace.problems()) { Vec::new() } else { found.caseless };
    let mut problem = Problem {
        name: name.into(),
        title: loader.settings.title.clone(),
        origin: Origin { dir: dir.into(), linked: found.linked, open, ..Origin::default() },
        rules: loader.rules()?.with(&loader.settings, name),
        cases: found.cases,
        stress: loader.stress()?,
        ..Problem::default()
    };
    for orphan in &found.orphans {
        problem.report_on(workspace.name(orphan), FindingKind::AnswerWithoutInput);
    }
    if !found.unpaired.is_empty() {
        problem.report(FindingKind::Unpaired(
            found.unpaired.iter().map(|file| workspace.name(file)).collect(),
        ));
    }
    loader.add_generated(&mut problem.cases)?;
    problem.groups = loader.groups(&problem.cases)?;
    Ok(problem)
}

impl Loader<'_> {
    /// Points `error` at the value of `key`, which is in `problem.toml` if `is_own`, and else is a default.
    fn at<T>(&self, key: &str, value: &Spanned<T>, is_own: bool, error: Error) -> Error {
        let path = if is_own {
            self.dir.join("problem.toml")
        } else {
            self.workspace.root.join(Workspace::FILE)
        };
        let text = read_text(&path).unwrap_or_default();
        error.about(key).at(span_in(&path, &text, value.span()))
    }

    fn invocation(&self, key: &str, text: &Spanned<String>, is_own: bool) -> Result<Invocation> {
        let parsed = Invocation::parse(text.get_ref(), self.dir, &self.workspace.languages);
        parsed.map_err(|error| self.at(key, text, is_own, error))
    }

    fn tool(&self, key: &str, text: &Spanned<String>, is_own: bool) -> Result<Tool> {
        let protocol = self.settings.protocol.unwrap_or_default();
        Ok(Tool { call: self.invocation(key, text, is_own)?, protocol })
    }

    fn rules(&self) -> Result<Rules> {
        let settings = &self.settings;
        let mut rules = Rules::default();
        rules.is_raw = settings.raw.unwrap_or(false);
        rules.has_labels = settings.labels.unwrap_or(false);
        rules.args = settings.args.clone().unwrap_or_default();
        rules.protocol = settings.protocol.unwrap_or_default();
        let format = self.dir.join(Rules::FORMAT_FILE);
        if format.symlink_metadata().is_ok() {
            rules.read_format(&format)?;
        }
        rules.check = self.check()?;
        if let Some(text) = &settings.interactor {
            let is_own = self.own.interactor.is_some();
            if settings.protocol == Some(Protocol::Cms) {
                let error = Error::usage("the cms protocol has no interactors")
                    .remedy("use the testlib or kattis protocol");
                return Err(self.at("interactor", text, is_own, error));
            }
            rules.task = Task::Interactive(self.tool("interactor", text, is_own)?);
        }
        if let Some(text) = &settings.validator {
            rules.validators.push(self.tool("validator", text, self.own.validator.is_some())?);
        }
        if let Some(passes) = &settings.passes {
            rules.passes = passes.get_ref().get().into();
            if rules.passes > 1 && rules.needs_answers() {
                let error = Error::usage("nothing could ask for a second pass")
                    .remedy("add a checker or an interactor");
                return Err(self.at("passes", passes, self.own.passes.is_some(), error));
            }
        }
        Ok(rules)
    }

    fn check(&self) -> Result<OutputCheck> {
        let is_own = self.own.checker.is_some();
        let comparison = match &self.settings.checker {
            None if self.settings.interactor.is_some() => return Ok(OutputCheck::None),
            None => Comparison::default(),
            Some(name) if name.get_ref().starts_with("std::") => {
                standard_checker(name.get_ref())
                    .map_err(|error| self.at("checker", name, is_own, error))?
            }
            Some(text) => {
                return Ok(OutputCheck::Checkers(vec![self.tool("checker", text, is_own)?]));
            }
        };
        Ok(OutputCheck::Compare {
            comparison,
            parts: self.settings.parts.map(|parts| parts.get().into()),
        })
    }

    fn stress(&self) -> Result<StressSettings> {
        let Some(table) = &self.settings.stress else { return Ok(StressSettings::default()) };
        let call = |key, text: &Option<Spanned<String>>| {
            text.as_ref()
                .map(|text| self.invocation(key, text, self.own.stress.is_some()))
                .transpose()
        };
        Ok(StressSettings {
            generator: call("generator", &table.generator)?,
            reference: call("reference", &table.reference)?,
            max_size: table.max_size.map(Into::into),
        })
    }

    fn add_generated(&self, cases: &mut Vec<Case>) -> Result<()> {
        if self.settings.generate.is_empty() {
            return Ok(());
        }
        let is_own = !self.own.generate.is_empty();
        let mut names: HashSet<_> = cases.iter().map(|case| case.name.clone()).collect();
        for table in &self.settings.generate {
            let generator = self.invocation("command", &table.command, is_own)?;
            let reference =
                table.answer_from.as_ref().map(|text| self.invocation("answer_from", text, is_own));
            let generated = generated_cases(table, &generator, reference.transpose()?, &mut names);
            cases.extend(
                generated.map_err(|error| self.at("generate", &table.name, is_own, error))?,
            );
        }
        cases.sort_by_cached_key(|case| naming::order_key(&case.name));
        Ok(())
    }

    fn groups(&self, cases: &[Case]) -> Result<Option<Group>> {
        let Some(first) = self.settings.group.first() else { return Ok(None) };
        let is_own = !self.own.group.is_empty();
        let mut groups = Vec::new();
        for table in &self.settings.group {
            let made = group(table, cases, &groups);
            groups.push(made.map_err(|error| self.at("group", &table.name, is_own, error))?);
        }
        let total = Group::total(groups);
        reject_cycles(&total).map_err(|why| {
            self.at(
                "group",
                &first.name,
                is_own,
                Error::usage(why).remedy("correct its `requires`"),
            )
        })?;
        Ok(Some(total))
    }
}

pub(super) fn standard_checker(name: &str) -> Result<Comparison> {
    Comparison::standard(name).ok_or_else(|| {
        let all = || format!("the built-in ones are {}", Comparison::STANDARD_NAMES.join(", "));
        Error::usage(format!("there is no checker `{name}`"))
            .remedy(did_you_mean(name, Comparison::STANDARD_NAMES).unwrap_or_else(all))
    })
}

/// `names` are those in use, and gain the new ones.
fn generated_cases(
    table: &GenerateTable,
    generator: &Invocation,
    reference: Option<Invocation>,
    names: &mut HashSet<String>,
) -> Result<Vec<Case>> {
    let count = table.count.map_or(1, u32::from);
    if names.len() + count as usize > MAX_CASES {
        return Err(
            Error::usage(format!("that makes more than {MAX_CASES} cases")).remedy("lower `count`")
        );
    }
    let mut cases = Vec::new();
    for seed in 1..=count {
        let name = format!("{}/{seed}", table.name.get_ref());
        if !name.split('/').all(NamedFiles::is_plain_name) || !names.insert(name.clone()) {
            let message = format!("the case name `{name}` is taken, or is not a plain name");
            return Err(Error::usage(message).remedy("choose another `name`"));
        }
        let mut case = Case::new(name, Default::default(), None);
        case.extras_mut().generator =
            Some(Generator { call: generator.with("seed", seed), file: None });
        case.extras_mut().answer_from = reference.as_ref().map(|call| call.with("seed", seed));
        cases.push(case);
    }
    Ok(cases)
}

fn group(table: &GroupTable, cases: &[Case], earlier: &[Group]) -> Result<Group> {
    let name = table.name.get_ref();
    let patterns: Vec<_> = table.cases.iter().map(|text| Pattern::new(text)).collect();
    let idle =
        patterns.iter().find(|pattern| !cases.iter().any(|case| pattern.matches(&case.name)));
    if idle.is_some() || patterns.is_empty() {
        let text = idle.map_or("cases", |pattern| &pattern.text);
        return Err(Error::usage(format!("`{text}` in the group `{name}` matches no case"))
            .remedy("cases are named by their path without the extension, as in \"small/*\""));
    }
    if name.is_empty() || earlier.iter().any(|group| group.name == *name) {
        return Err(Error::usage(format!("the group name `{name}` is empty, or used twice"))
            .remedy("give each group its own name"));
    }
    let members =
        cases.iter().filter(|case| patterns.iter().any(|pattern| pattern.matches(&case.name)));
    let aggregate = match table.scoring {
        ScoringRule::All => Aggregate::AllOrNothing(table.points.0),
        ScoringRule::Each => Aggregate::Sum,
        ScoringRule::Min => Aggregate::Min,
    };
    let group = Group::worth(
        name,
        table.points.0,
        aggregate,
        members.map(|case| case.name.clone()).collect(),
    );
    Ok(Group { requires: table.requires.clone(), ..group })
}
