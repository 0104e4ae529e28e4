//! `list`, `format` and `doctor`.

use judge_core::error::{Error, Result};
use judge_core::files::FileSet;
use judge_core::model::Attempt;
use judge_engine::search::{Examples, guessed_format};
use judge_engine::self_check::examine;
use judge_packages::{InputRules, Loaded, Rules};
use judge_report::outcomes::{self, ShownFormat, Unused};
use judge_report::{Outcome, Outlets, wording};

use crate::context::Context;
use crate::flags::args::{FormatArgs, List, Solutions};
use crate::select;
use crate::signals::interrupted;

pub fn list(context: &Context<'_>, args: &List, outlets: &Outlets) -> Attempt<u8> {
    let (workspace, catalog) = (&context.workspace, context.catalog()?);
    let is_all = select::is_whole_workspace(&catalog, &args.problems, &Solutions::default());
    let is_empty = is_all && catalog.names.is_empty() && workspace.exists();
    let loaded = if is_empty {
        Loaded::default()
    } else {
        select::problems(&catalog, &args.problems, &Solutions::default())?
    };
    let selections = loaded.problems.iter().map(|problem| {
        select::selection(&catalog, problem, &args.overrides, problem.solutions.clone())
    });
    let selections: Vec<_> = selections.collect::<Result<_>>()?;
    let strays = if is_all { catalog.solutions.all_strays(workspace) } else { Vec::new() };
    let unused = strays.iter().map(|stray| Unused {
        path: workspace.name(&stray.path),
        reason: wording::stray(&stray.why),
    });
    let listing = outcomes::listed(
        &selections,
        unused.collect(),
        is_all,
        workspace,
        context.global.verbosity(),
    );
    Ok(outlets.publish(listing.exit_code(select::report_failures(&loaded))))
}

pub fn format(context: &Context<'_>, args: &FormatArgs) -> Attempt<Outcome<'static, ShownFormat>> {
    let global = context.global;
    let problem =
        select::one_problem(&context.catalog()?, &args.target.problems(), &Solutions::default())?;
    let stored = problem.rules.format.as_ref().filter(|_| !args.write);
    if stored.is_none()
        && (args.write || global.json || wording::is_log_public())
        && Examples::of(&problem)?.is_private
    {
        let message = format!(
            "{} has only private inputs, and a format that is inferred from them would show a part of them",
            problem.name
        );
        return Err(Error::usage(message)
            .remedy("add an example first, or write the format yourself")
            .into());
    }
    let (format, rules) = match stored {
        Some(format) => (
            format.text.clone(),
            if format.is_guessed { InputRules::Guessed } else { InputRules::Written },
        ),
        None => (guessed_format(&problem)?.text, InputRules::Guessed),
    };
    let mut written = None;
    if args.write {
        problem.require_writable("save the text elsewhere, and name it with --format")?;
        written = Some(
            FileSet::of(&problem.origin.dir.join(Rules::FORMAT_FILE), format.as_str())
                .write(global.overwrite())?,
        );
    }
    let rules = if problem.rules.validators.is_empty() { rules } else { InputRules::Validator };
    Ok(ShownFormat { format, rules, inferred: stored.is_none(), written: Vec::new() }
        .outcome(written.as_deref()))
}

pub fn doctor(context: &Context<'_>, outlets: &Outlets) -> Attempt<u8> {
    Ok(outlets.publish(outcomes::examined(examine(
        &context.workspace,
        &context.store,
        context.sandbox_mode(),
        &interrupted,
    )?)))
}
