//! `gen`.

use judge_author::add_plain_case;
use judge_core::cancel::stop_if;
use judge_core::error::{Error, exit, shown};
use judge_core::files::{FileSet, extension_of, resolve};
use judge_core::model::{Attempt, Severity, Verdict, words};
use judge_engine::run::CaseState;
use judge_engine::run::prepare;
use judge_packages::Selection;
use judge_report::{Console, Paint, wording};
use judge_toolchain::config::Settings;
use serde_json::json;

use crate::context::Context;
use crate::flags::args::{Generate, Solutions};
use crate::select;
use crate::signals::interrupted;

pub fn generate(context: &Context<'_>, args: &Generate) -> Attempt<u8> {
    let loaded = select::problems(&context.catalog()?, &args.problems, &Solutions::default())?;
    let mut code = exit::OK;
    for failure in &loaded.failures {
        Console::warn(Severity::Error, format!("{}: {}", failure.name, failure.error));
        code = code.max(failure.error.kind.exit_code());
    }
    let select = |problem| {
        Selection::new(problem, &Settings::default(), Vec::new())
            .only(|case| case.is_made() || args.out.is_some())
    };
    let selections: Vec<_> =
        loaded.problems.iter().cloned().map(select).filter(|made| !made.is_empty()).collect();
    let session = context.session(&loaded.problems, Default::default())?;

    let mut made = Vec::new();
    let mut files = FileSet::default();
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
            if let Some(out) = &args.out {
                let folder = if selections.len() > 1 { out.join(problem) } else { out.clone() };
                if case.is_ready() {
                    add_plain_case(&mut files, case, &folder, &prepared.selection.rules)?;
                } else {
                    Console::warn(
                        Severity::Note,
                        format!(
                            "{problem}: {} is left out: its private input is not here",
                            case.name()
                        ),
                    );
                }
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
    if let Some(out) = &args.out {
        if let Some(problem) =
            loaded.problems.iter().find(|problem| resolve(out).starts_with(&problem.origin.dir))
        {
            let message = format!(
                "{} lies in the folder of {}, where each case would then be twice",
                shown(out),
                problem.name
            );
            return Err(Error::usage(message).remedy("name a folder outside the problem").into());
        }
        if code == exit::OK {
            let stale: Vec<_> = files
                .others_in(out)
                .filter(|file| extension_of(file) == "in")
                .map(|file| shown(&file))
                .collect();
            if !stale.is_empty() {
                Console::warn(
                    Severity::Warning,
                    format!(
                        "these were there already, and are none of the cases: {}",
                        words::some_of(&stale)
                    ),
                );
            }
            let written = files.write_unless_cancelled(context.global.overwrite(), &interrupted)?;
            stop_if(&interrupted)?;
            return context.global.wrote(&written, &format!("the cases are in {}", shown(out)));
        }
    } else if selections.is_empty() {
        context
            .global
            .say("there are no generated cases; `judge gen --help` shows how to declare some");
    }
    context.global.conclude(code, json!({ "cases": made }))
}
