//! `confirm` and `remove`.

use judge_core::error::{Error, Result, did_you_mean, exit, shown};
use judge_core::files::Decoded;
use judge_core::model::naming::{UNCONFIRMED, is_private};
use judge_core::model::{Attempt, words};
use judge_engine::evaluate::Validators;
use judge_packages::Case;
use judge_report::{Paint, WITHHELD, wording};
use serde_json::json;

use crate::common::any_problem_and_rest;
use crate::context::Context;
use crate::flags::args::Cases;
use crate::signals::interrupted;

pub fn confirm(context: &Context<'_>, args: &Cases) -> Attempt<u8> {
    let (problem, names) =
        any_problem_and_rest(&context.catalog()?, args.dir.clone(), args.words())?;
    if problem.unconfirmed.is_empty() {
        let remedy =
            "`stress`, `scale` and `harden` save them when they have to guess the input's rules";
        return Err(Error::usage(format!("{} has no unconfirmed case", problem.name))
            .remedy(remedy)
            .into());
    }
    let mut cases = named(&Vec::from_iter(&problem.unconfirmed), &names)?;
    if names.is_empty() {
        cases.extend(&problem.unconfirmed);
    }
    let session = context.session(std::slice::from_ref(&problem), Default::default())?;
    let worker = &mut session.pool.first();
    let validators = Validators::build(&problem.rules, &session.builder, worker, &interrupted)?;
    for case in &cases {
        let input = Decoded::open(&case.input, problem.rules.is_raw)?.blob;
        if let Some(rejection) =
            validators.first_rejection(&input, case.extras(), worker, &interrupted)?
        {
            let why = if is_private(&case.name) {
                WITHHELD.into()
            } else {
                wording::rejection(&rejection)
            };
            let message = format!("{} is invalid, and nothing was confirmed: {why}", case.name);
            return Err(Error::failed(message).remedy("delete it with `judge remove`").into());
        }
    }
    let mut written = Vec::new();
    for case in &cases {
        written.extend(judge_author::confirm(&problem, case)?.written);
    }
    context.global.wrote(&written, &format!("confirmed {}", words::count(cases.len(), "case")))
}

pub fn remove(context: &Context<'_>, args: &Cases) -> Attempt<u8> {
    let (problem, names) =
        any_problem_and_rest(&context.catalog()?, args.dir.clone(), args.words())?;
    if names.is_empty() {
        return Err(Error::usage("no case is named").remedy("`judge list` shows the names").into());
    }
    let cases = named(&Vec::from_iter(problem.cases.iter().chain(&problem.unconfirmed)), &names)?;
    let removed: Vec<_> =
        judge_author::remove(&problem, &cases)?.iter().map(|file| shown(file)).collect();
    for file in &removed {
        context.global.say(format!("{} {}", Paint::GOOD.on("removed"), Paint::PLAIN.on(file)));
    }
    context.global.conclude(exit::OK, json!({ "removed": removed }))
}

/// An unconfirmed case may be named without its folder, if no other case has that name.
fn named<'a>(cases: &[&'a Case], names: &[String]) -> Result<Vec<&'a Case>> {
    let mut found: Vec<&Case> = Vec::new();
    for name in names {
        let spellings = [name.clone(), format!("{UNCONFIRMED}/{name}")];
        let case = spellings.iter().find_map(|name| cases.iter().find(|case| case.name == *name));
        let case = case.ok_or_else(|| {
            let known: Vec<_> = cases.iter().map(|case| case.name.as_str()).collect();
            let remedy = did_you_mean(name, known.iter().copied())
                .unwrap_or(format!("name one of {}", words::some_of(&known)));
            Error::usage(format!("there is no such case as `{name}`")).remedy(remedy)
        })?;
        if !found.iter().any(|other| other.name == case.name) {
            found.push(case);
        }
    }
    Ok(found)
}
