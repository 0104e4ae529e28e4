//! Makes the generated cases, and writes every case into a folder if that is asked for.

use std::path::Path;
use std::sync::Arc;

use judge_core::cancel::stop_if;
use judge_core::error::{Error, exit, shown};
use judge_core::files::{FileSet, Overwrite, extension_of, resolve};
use judge_core::model::{Attempt, Severity, Verdict, words};
use judge_engine::run::{CaseState, Session, prepare};
use judge_packages::{Problem, Selection};
use judge_report::outcomes::{Made, MadeCase, Written};
use judge_report::{Console, Outcome, wording};
use judge_toolchain::config::Settings;

use super::plain_case::add_plain_case;

/// `exit_code` is what the command has come to so far. Nothing is written unless all goes well.
pub fn generate(
    session: &Session<'_>,
    problems: &[Arc<Problem>],
    out: Option<&Path>,
    overwrite: Overwrite,
    mut exit_code: u8,
) -> Attempt<Outcome<'static, Written>> {
    if let Some(out) = out
        && let Some(problem) =
            problems.iter().find(|problem| resolve(out).starts_with(&problem.origin.dir))
    {
        let message = format!(
            "{} lies in the folder of {}, where each case would then be twice",
            shown(out),
            problem.name
        );
        return Err(Error::usage(message).remedy("name a folder outside the problem").into());
    }
    let select = |problem| {
        Selection::new(problem, &Settings::default(), Vec::new())
            .only(|case| case.is_made() || out.is_some())
    };
    let selections: Vec<_> =
        problems.iter().cloned().map(select).filter(|made| !made.is_empty()).collect();
    let mut made = Vec::new();
    let mut files = FileSet::default();
    for prepared in prepare(session, &selections, None, &mut ())? {
        let (problem, rules) = (prepared.name(), &prepared.selection.rules);
        if let Some(why) = rules.unsupported().map(wording::unsupported).or(prepared
            .jury
            .as_ref()
            .err()
            .map(wording::fault))
        {
            Console::warn(Severity::JudgeError, format!("{problem}: {why}"));
            exit_code = exit::JUDGE_ERROR;
            continue;
        }
        for case in &prepared.cases {
            let state = match (&case.state, out) {
                (CaseState::Broken(fault), _) => {
                    let message = wording::fault(fault);
                    let broken = format!("{problem}: {}: {message}", case.name());
                    Console::warn(Severity::JudgeError, broken);
                    exit_code = exit::JUDGE_ERROR;
                    Made::Broken { verdict: Verdict::Je, message }
                }
                (_, None) => {
                    let size = words::size(case.input().metadata().map_or(0, |meta| meta.len()));
                    Made::Ready {
                        input: shown(case.input()),
                        answer: case.answer().map(shown),
                        size,
                    }
                }
                (_, Some(out)) if case.is_ready() => {
                    let into = if selections.len() > 1 { out.join(problem) } else { out.into() };
                    add_plain_case(&mut files, case, &into, rules)?;
                    continue;
                }
                (_, Some(_)) => {
                    let why = "its private input is not here";
                    let left_out = format!("{problem}: {} is left out: {why}", case.name());
                    Console::warn(Severity::Note, left_out);
                    continue;
                }
            };
            made.push(MadeCase { problem: problem.into(), name: case.name().into(), state });
        }
    }
    let Some(out) = out.filter(|_| exit_code == exit::OK) else {
        let remark = "there are no generated cases; `judge gen --help` shows how to declare some";
        return Ok(
            Written::cases(made, selections.is_empty().then_some(remark)).exit_code(exit_code)
        );
    };
    let stale: Vec<_> = files
        .others_in(out)
        .filter(|file| extension_of(file) == "in")
        .map(|file| shown(&file))
        .collect();
    if !stale.is_empty() {
        let some = words::some_of(&stale);
        tracing::warn!("these were there already, and are none of the cases: {some}");
    }
    let written = files.write_unless_cancelled(overwrite, session.pool.cancel)?;
    stop_if(session.pool.cancel)?;
    Ok(Written::files(&written, &format!("the cases are in {}", shown(out))))
}
