//! `format`.

use judge_core::error::{Error, Result, exit, shown};
use judge_core::files::FileSet;
use judge_core::model::{Attempt, words};
use judge_input::{Format, Guess, Latitude};
use judge_packages::{InputRules, Problem, Rules};
use judge_report::{Console, Paint, is_log_public};
use serde_json::json;

use crate::common::examples;
use crate::context::Context;
use crate::flags::args::{FormatArgs, Solutions};
use crate::select;

pub fn format(context: &Context<'_>, args: &FormatArgs) -> Attempt<u8> {
    let global = context.global;
    let asked = args.target.problems();
    let problem = select::one_problem(&context.catalog()?, &asked, &Solutions::default())?;
    let written = problem.rules.format.as_ref().filter(|_| !args.write);
    if written.is_none()
        && (args.write || global.json || is_log_public())
        && examples(&problem)?.is_private
    {
        let message = format!(
            "{} has only private inputs, and a format that is inferred from them would show a part of them",
            problem.name
        );
        return Err(Error::usage(message)
            .remedy("add an example first, or write the format yourself")
            .into());
    }
    let is_guessed = written.is_none_or(|format| format.is_guessed);
    let rules = if is_guessed { InputRules::Guessed } else { InputRules::Written };
    let rules = if problem.rules.validators.is_empty() { rules } else { InputRules::Validator };
    let text = match written {
        Some(format) => format.text.clone(),
        None => inferred(&problem)?.text,
    };
    if !global.json && (!args.write || !global.quiet) {
        Console::default().say(Paint::PLAIN.lines(&text, ""));
    }
    let mut files = Vec::new();
    if args.write {
        if problem.origin.is_read_only {
            let message = format!(
                "{} is another tool's package, and judge writes nothing into those",
                problem.name
            );
            return Err(Error::usage(message)
                .remedy("save the text elsewhere, and name it with --format")
                .into());
        }
        let mut file_set = FileSet::default();
        file_set.add(problem.origin.dir.join(Rules::FORMAT_FILE), text.as_str());
        files = file_set.write(global.overwrite())?;
        global.list_written(&files);
    }
    let files: Vec<_> = files.iter().map(|file| shown(file)).collect();
    global.conclude(
        exit::OK,
        json!({ "format": text, "rules": rules, "inferred": written.is_none(), "written": files }),
    )
}

/// The guess to show to a person, with a comment that says what it is.
pub fn inferred(problem: &Problem) -> Result<Format> {
    let texts = examples(problem)?.texts;
    let guess = Guess::new(texts.iter().map(String::as_str));
    let format = guess.format(Latitude::Rounded).filter(|_| !texts.is_empty());
    let mut format = format.ok_or_else(|| {
        let remedy = format!(
            "add a small one with `judge add {}`, or write {} yourself",
            problem.handle(),
            shown(&problem.origin.dir.join(Rules::FORMAT_FILE))
        );
        Error::usage(format!("{} has no case to infer a format from", problem.name)).remedy(remedy)
    })?;
    let cases = words::count(texts.len(), "case");
    let comment = if guess.has_structure() {
        format!(
            "# Inferred from {cases}. Put in the statement's bounds and rules, and then delete the line above."
        )
    } else {
        format!(
            "# No structure was found in {cases}. Describe the input line for line, and then delete the line above."
        )
    };
    format.text = format!("guessed\n{comment}\n{}", format.text);
    format.is_guessed = true;
    Ok(format)
}
