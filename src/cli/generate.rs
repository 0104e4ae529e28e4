//! `gen`.

use serde_json::json;

use super::args::{Problems, Solutions};
use super::context::Context;
use super::select;
use crate::config::Settings;
use crate::error::{Result, exit, shown};
use crate::model::{Severity, Verdict, words};
use crate::problem::{Catalog, State};
use crate::report::{Console, Paint};
use crate::run::prepare;

pub fn generate(context: &Context<'_>, args: &Problems) -> Result<u8> {
    let (workspace, flags) = (&context.workspace, Settings::default());
    let catalog = Catalog::open(workspace, &context.store, &flags)?;
    let mut problems = select::problems(&catalog, workspace, args, &Solutions::default())?;
    for problem in &mut problems {
        problem.cases.retain(|case| {
            case.extras().recipe.generator.is_some() || case.extras().recipe.answer_from.is_some()
        });
    }
    problems.retain(|problem| !problem.cases.is_empty());
    let session = context.session(&problems, false)?;
    prepare(&session, &mut problems, None, false, &mut ())?
        .into_iter()
        .try_for_each(|jury| jury.map(drop))?;

    let (mut made, mut code) = (Vec::new(), exit::OK);
    for (problem, case) in problems
        .iter()
        .flat_map(|problem| problem.cases.iter().map(move |case| (&problem.name, case)))
    {
        if let State::Broken(why) = &case.state {
            Console::warn(Severity::JudgeError, format!("{problem}: {}: {why}", case.name));
            code = exit::JUDGE_ERROR;
            made.push(json!({ "problem": problem, "name": case.name, "verdict": Verdict::Je, "message": why }));
            continue;
        }
        let size = words::size(case.input.metadata().map_or(0, |meta| meta.len()));
        context.global.say(format!(
            "{} {}  {}",
            Paint::BOLD.on(problem),
            Paint::PLAIN.on(&case.name),
            Paint::DIM.on(format!("{size}  {}", shown(&case.input)))
        ));
        made.push(json!({ "problem": problem, "name": case.name, "input": shown(&case.input), "answer": case.answer.as_deref().map(shown) }));
    }
    if made.is_empty() {
        context
            .global
            .say("there are no generated cases; `judge gen --help` shows how to declare some");
    }
    context.global.conclude(code, json!({ "cases": made }))
}
