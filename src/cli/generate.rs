//! `gen`.

use serde_json::json;

use super::args::{Problems, Solutions};
use super::context::Context;
use super::select;
use crate::config::Settings;
use crate::error::{exit, shown};
use crate::model::{Attempt, Severity, Verdict, words};
use crate::problem::{Case, Selection};
use crate::report::{Console, Paint, wording};
use crate::run::{CaseState, prepare};

pub fn generate(context: &Context<'_>, args: &Problems) -> Attempt<u8> {
    let loaded = select::problems(&context.catalog()?, args, &Solutions::default())?;
    let mut code = exit::OK;
    for failure in &loaded.failures {
        Console::warn(Severity::Error, format!("{}: {}", failure.name, failure.error));
        code = code.max(failure.error.kind.exit_code());
    }
    let select =
        |problem| Selection::new(problem, &Settings::default(), Vec::new()).only(Case::is_made);
    let selections: Vec<_> =
        loaded.problems.iter().cloned().map(select).filter(|made| !made.is_empty()).collect();
    let session = context.session(&loaded.problems, Default::default())?;

    let mut made = Vec::new();
    for prepared in prepare(&session, &selections, None, &mut ())? {
        let problem = prepared.name();
        let obstacle = match (prepared.selection.rules.unsupported(), &prepared.jury) {
            (Some(why), _) => Some(wording::unsupported(why)),
            (_, jury) => jury.as_ref().err().map(wording::fault),
        };
        if let Some(why) = obstacle {
            Console::warn(Severity::JudgeError, format!("{problem}: {why}"));
            code = exit::JUDGE_ERROR;
            continue;
        }
        for case in &prepared.cases {
            if let CaseState::Broken(fault) = &case.state {
                let why = wording::fault(fault);
                Console::warn(Severity::JudgeError, format!("{problem}: {}: {why}", case.name()));
                code = exit::JUDGE_ERROR;
                made.push(json!({ "problem": problem, "name": case.name(), "verdict": Verdict::Je, "message": why }));
                continue;
            }
            let input = shown(case.input());
            let size = words::size(case.input().metadata().map_or(0, |meta| meta.len()));
            let file = Paint::DIM.on(format!("{size}  {input}"));
            context.global.say(format!(
                "{} {}  {file}",
                Paint::BOLD.on(problem),
                Paint::PLAIN.on(case.name())
            ));
            made.push(json!({ "problem": problem, "name": case.name(), "input": input, "answer": case.answer().map(shown) }));
        }
    }
    if selections.is_empty() {
        context
            .global
            .say("there are no generated cases; `judge gen --help` shows how to declare some");
    }
    context.global.conclude(code, json!({ "cases": made }))
}
