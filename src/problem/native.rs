//! A folder of cases, with an optional `problem.toml`.

use std::collections::HashSet;
use std::path::Path;

use super::pairing::MAX_CASES;
use super::{Case, Format, Generator, Invocation, Problem, Recipe, Tool, find_cases};
use crate::build::{Kind, Source, which};
use crate::compare::Comparison;
use crate::config::{
    GenerateTable, GroupTable, Languages, NamedFiles, ScoringRule, Settings, Workspace,
};
use crate::error::{Error, Result, did_you_mean, shown};
use crate::files::{entries, name_of, resolve};
use crate::model::words::shell_word;
use crate::model::{Aggregate, Group, Pattern, naming, reject_cycles};

/// `settings` are the problem's own over the workspace's.
pub fn load(name: &str, dir: &Path, settings: Settings, workspace: &Workspace) -> Result<Problem> {
    let invalid = |key: &str, error: Error| {
        let files = [dir.join("problem.toml"), workspace.root.join(Workspace::FILE)];
        let sets_key = |line: &str| line.trim_start_matches([' ', '\t', '[']).starts_with(key);
        let place = files.iter().find_map(|file| {
            Some((file, crate::files::read_text(file).ok()?.lines().position(sets_key)? + 1))
        });
        let place = place
            .map_or_else(|| shown(&files[0]), |(file, line)| format!("{}:{line}", shown(file)));
        error.about(format!("{place}: {key}"))
    };
    let call = |key: &str, text: &str| {
        invocation(text, dir, &workspace.languages).map_err(|error| invalid(key, error))
    };
    let tool = |key: &str, text: &Option<String>| {
        let made = text.as_ref().map(|text| call(key, text)).transpose()?;
        Result::<_>::Ok(
            made.map(|call| Tool { call, protocol: settings.protocol.unwrap_or_default() }),
        )
    };

    let found = find_cases(dir)?;
    let mut problem = Problem {
        title: settings.title.clone(),
        raw: settings.raw.unwrap_or(false),
        parts: settings.parts.map(|parts| parts.get().into()),
        interactor: tool("interactor", &settings.interactor)?,
        validators: tool("validator", &settings.validator)?.into_iter().collect(),
        passes: settings.passes.map_or(1, |passes| passes.get().into()),
        cases: found.cases,
        orphans: found.orphans,
        linked: found.linked,
        open: if !dir.starts_with(workspace.problems()) { found.caseless } else { Vec::new() },
        ..Problem::new(name, dir, Format::Native)
    };
    problem.apply(&settings);
    match &settings.checker {
        Some(name) if name.starts_with("std::") => {
            let unknown = || {
                let all =
                    || format!("the built-in ones are {}", Comparison::STANDARD_NAMES.join(", "));
                Error::usage(format!("there is no checker `{name}`"))
                    .remedy(did_you_mean(name, Comparison::STANDARD_NAMES).unwrap_or_else(all))
            };
            problem.comparison =
                Comparison::standard(name).ok_or_else(|| invalid("checker", unknown()))?;
            problem.compares_interaction = problem.interactor.is_some();
        }
        checker => problem.checkers.extend(tool("checker", checker)?),
    }
    if problem.passes > 1 && !problem.needs_no_answers() {
        return Err(invalid(
            "passes",
            Error::usage("nothing could ask for a second pass")
                .remedy("add a checker or an interactor"),
        ));
    }

    for table in &settings.generate {
        let answer_from =
            table.answer_from.as_ref().map(|text| call("answer_from", text)).transpose()?;
        let generator = call("command", &table.command)?;
        let cases = generated(table, &generator, answer_from.map(|call| call.source));
        add_generated(&mut problem, cases).map_err(|error| invalid("generate", error))?;
    }
    if let Some(stress) = &settings.stress {
        problem.generator =
            stress.generator.as_ref().map(|text| call("generator", text)).transpose()?;
        problem.reference = stress
            .reference
            .as_ref()
            .map(|text| call("reference", text))
            .transpose()?
            .map(|call| call.source);
        problem.max_size = stress.max_size.map(Into::into);
    }
    if !settings.group.is_empty() {
        problem.groups =
            Some(groups(&settings.group, &problem.cases).map_err(|error| invalid("group", error))?);
    }
    Ok(problem)
}

/// Reads `gen.rs 1 2`: a source or executable from `base`, or a program on the PATH, and its arguments.
pub fn invocation(text: &str, base: &Path, languages: &Languages) -> Result<Invocation> {
    let words =
        if base.join(text).is_file() { Some(vec![text.into()]) } else { shlex::split(text) };
    let Some((first, args)) = words.as_ref().and_then(|words| words.split_first()) else {
        return Err(Error::usage(format!("`{text}` is empty, or has an unclosed quote"))
            .remedy("name a program, then its arguments"));
    };
    let path = resolve(&base.join(first));
    if !path.exists() && which(first, base).is_some() {
        let fixed = args.iter().take_while(|arg| !arg.contains('{')).count();
        let command: Vec<_> =
            [first].into_iter().chain(&args[..fixed]).map(|word| shell_word(word)).collect();
        let source = Source::new(base, Kind::Command(command.join(" "))).trusted_with(base);
        return Ok(Invocation { source, args: args[fixed..].to_vec() });
    }
    let source = Source::at(&path, languages).map_err(|why| {
        let beside: Vec<_> =
            entries(path.parent().unwrap_or(base)).iter().map(|file| name_of(file)).collect();
        let guess = did_you_mean(&name_of(&path), beside.iter().map(String::as_str))
            .filter(|_| !path.exists());
        let remedy = guess.unwrap_or_else(|| {
            format!("name a source file or an executable, relative to {}", shown(base))
        });
        Error::usage(format!("cannot use {}: {why}", shown(&path))).remedy(remedy)
    })?;
    let folder = path.parent().unwrap_or(base).to_path_buf();
    // A jury program may use whatever is kept beside it among the cases.
    let among_cases =
        folder.starts_with(base) || folder.ancestors().any(|step| step.ends_with("problems"));
    Ok(Invocation {
        source: if among_cases { source.trusted_with(&folder) } else { source },
        args: args.to_vec(),
    })
}

fn generated(
    table: &GenerateTable,
    call: &Invocation,
    answer_from: Option<Source>,
) -> impl Iterator<Item = Case> {
    (1..=table.count.map_or(1, Into::into)).map(move |seed: u32| {
        let mut case = Case::new(format!("{}/{seed}", table.name), Default::default(), None);
        let generator = Some(Generator { call: call.with("seed", seed), file: None });
        case.extras_mut().recipe =
            Recipe { generator, answer_from: answer_from.clone(), ..Recipe::default() };
        case
    })
}

fn add_generated(problem: &mut Problem, cases: impl Iterator<Item = Case>) -> Result<()> {
    if problem.cases.len() + cases.size_hint().0 > MAX_CASES {
        return Err(
            Error::usage(format!("that makes more than {MAX_CASES} cases")).remedy("lower `count`")
        );
    }
    let mut names: HashSet<_> = problem.cases.iter().map(|case| case.name.clone()).collect();
    for case in cases {
        if case.name.split('/').any(|part| !NamedFiles::is_plain_name(part))
            || !names.insert(case.name.clone())
        {
            return Err(Error::usage(format!(
                "the case name `{}` is taken, or is not a plain name",
                case.name
            ))
            .remedy("choose another `name`"));
        }
        problem.cases.push(case);
    }
    problem.cases.sort_by_cached_key(|case| naming::order_key(&case.name));
    Ok(())
}

fn groups(tables: &[GroupTable], cases: &[Case]) -> Result<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for table in tables {
        let patterns: Vec<_> = table.cases.iter().map(|text| Pattern::new(text)).collect();
        let idle =
            patterns.iter().find(|pattern| !cases.iter().any(|case| pattern.matches(&case.name)));
        if idle.is_some() || patterns.is_empty() {
            let cause = format!(
                "`{}` in the group `{}` matches no case",
                idle.map_or("cases", |pattern| &pattern.text),
                table.name
            );
            return Err(Error::usage(cause)
                .remedy("cases are named by their path without the extension, as in \"small/*\""));
        }
        if table.name.is_empty() || groups.iter().any(|group| group.name == table.name) {
            return Err(Error::usage(format!(
                "the group name `{}` is empty, or used twice",
                table.name
            ))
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
            &table.name,
            table.points.0,
            aggregate,
            members.map(|case| case.name.clone()).collect(),
        );
        groups.push(Group { requires: table.requires.clone(), ..group });
    }
    let total = Group::total(groups);
    reject_cycles(&total).map_err(|why| Error::usage(why).remedy("correct its `requires`"))?;
    Ok(total)
}
