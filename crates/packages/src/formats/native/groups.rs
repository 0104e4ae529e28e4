//! `[[group]]` tables: their cases, their points, and what the validator is told of them.

use std::sync::Arc;

use judge_core::error::{Error, Result};
use judge_core::model::{Aggregate, Group, Pattern, reject_cycles};
use judge_toolchain::build::outline;
use judge_toolchain::config::{GroupTable, Protocol, ScoringRule};

use super::keys::Keys;
use crate::problem::case::{Case, Validation};
use crate::problem::rules::Rules;
use crate::problem::specification::Problem;

pub fn add(keys: &Keys<'_>, problem: &mut Problem) -> Result<()> {
    let Some(first) = keys.settings.group.first() else { return Ok(()) };
    let is_own = !keys.own.group.is_empty();
    let mut groups: Vec<Group> = Vec::new();
    for table in &keys.settings.group {
        let at_table = |error| keys.at("group", &table.name, is_own, error);
        let name = table.name.get_ref();
        if name.is_empty() || groups.iter().any(|group| group.name == *name) {
            let message = format!("the group name `{name}` is empty, or used twice");
            return Err(at_table(Error::usage(message).remedy("give each group its own name")));
        }
        let patterns = patterns(table, &problem.cases).map_err(at_table)?;
        let validation = validation(table, &problem.rules).map_err(at_table)?;
        let mut members = Vec::new();
        for case in problem
            .cases
            .iter_mut()
            .filter(|case| patterns.iter().any(|pattern| pattern.matches(&case.name)))
        {
            members.push(case.name.clone());
            if let Some(validation) = &validation {
                case.extras_mut().validations.push(validation.clone());
            }
        }
        let aggregate = match table.scoring {
            ScoringRule::All => Aggregate::AllOrNothing(table.points.0),
            ScoringRule::Each => Aggregate::Sum,
            ScoringRule::Min => Aggregate::Min,
        };
        groups.push(Group {
            requires: table.requires.clone(),
            ..Group::worth(name, table.points.0, aggregate, members)
        });
    }
    let mut named = problem.rules.format.iter().flat_map(|format| format.groups());
    if let Some(unknown) = named.find(|name| groups.iter().all(|group| group.name != **name)) {
        let message = format!("it has a rule for `{unknown}`, which is no group of problem.toml");
        return Err(Error::in_file(&keys.dir.join(Rules::FORMAT_FILE), message)
            .remedy("correct the name after `for`"));
    }
    let total = Group::total(groups);
    reject_cycles(&total).map_err(|why| {
        keys.at("group", &first.name, is_own, Error::usage(why).remedy("correct its `requires`"))
    })?;
    problem.groups = Some(total);
    Ok(())
}

fn patterns(table: &GroupTable, cases: &[Case]) -> Result<Vec<Pattern>> {
    let patterns: Vec<_> = table.cases.iter().map(|text| Pattern::new(text)).collect();
    let idle =
        patterns.iter().find(|pattern| !cases.iter().any(|case| pattern.matches(&case.name)));
    if idle.is_some() || patterns.is_empty() {
        let text = idle.map_or("cases", |pattern| &pattern.text);
        return Err(Error::usage(format!(
            "`{text}` in the group `{}` matches no case",
            table.name.get_ref()
        ))
        .remedy("cases are named by their path without the extension, as in \"small/*\""));
    }
    Ok(patterns)
}

/// The validator's call for the group's cases, unless it is the same as for any input.
pub fn validation(table: &GroupTable, rules: &Rules) -> Result<Option<Arc<Validation>>> {
    let Some(validator) = rules.validators.first() else {
        if table.validator_args.is_empty() {
            let name = table.name.get_ref();
            let has_rules =
                rules.format.iter().any(|format| format.groups().any(|group| group == name));
            return Ok(has_rules.then(|| Arc::new(Validation::new(0, name))));
        }
        return Err(Error::usage(
            "the group has `validator_args`, and the problem has no validator",
        )
        .remedy("set `validator`"));
    };
    let group = table.name.get_ref();
    let mut args = table.validator_args.clone();
    let is_told = validator.call.has("group")
        || validator.call.args.iter().chain(&args).any(|arg| arg == "--group");
    // A validator that knows nothing of the flag might take it for the name of its input.
    let names = |sign: &&str| {
        validator.call.source.main_file().is_some_and(|file| outline::names(file, sign))
    };
    if !is_told
        && validator.protocol != Protocol::Kattis
        && ["testlib.h", "--group"].iter().any(names)
    {
        args.extend(["--group".into(), group.clone()]);
    }
    Ok((is_told || !args.is_empty())
        .then(|| Arc::new(Validation { args, ..Validation::new(0, group) })))
}
