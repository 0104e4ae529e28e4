//! `list`, `format` and `doctor`.

use judge_core::error::{Error, Result};
use judge_core::files::FileSet;
use judge_core::model::Attempt;
use judge_engine::self_check::examine;
use judge_packages::{Loaded, Rules, Selection};
use judge_report::outcomes::{self, ShownFormat, Unused};
use judge_report::{Outcome, Outlets, wording};
use judge_search::{Examples, guessed_format};
use judge_statement::Reading;
use judge_toolchain::config::Settings;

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
    let verbosity = context.global.verbosity();
    let listing = outcomes::listed(&selections, unused.collect(), is_all, workspace, verbosity);
    Ok(outlets.publish(listing.exit_code(select::report_failures(&loaded))))
}

pub fn format(context: &Context<'_>, args: &FormatArgs) -> Attempt<Outcome<'static, ShownFormat>> {
    let global = context.global;
    let problem =
        select::one_problem(&context.catalog()?, &args.target.problems(), &Solutions::default())?;
    let mut selection = Selection::new(problem.clone(), &Settings::default(), Vec::new());
    selection.rules.format.take_if(|_| args.write && args.rules.requires.is_empty());
    let is_stored = selection.rules.format.is_some();
    let page = args.rules.page()?;
    args.rules.apply(&mut selection, page.as_ref(), Settings::default())?;
    let is_inferred =
        selection.rules.format.as_ref().is_none_or(|format| format.is_guessed && !is_stored);
    if is_inferred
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
    let unread = selection.rules.unread().to_vec();
    let format = match &selection.rules.format {
        Some(format) => format.text.clone(),
        None => {
            Reading { format: None, unread: unread.clone() }
                .added_to(&guessed_format(&problem)?)?
                .text
        }
    };
    let mut written =
        page.map(|page| page.keep(&problem, global.overwrite())).transpose()?.unwrap_or_default();
    if args.write {
        problem.require_writable("save the text elsewhere, and name it with --format")?;
        let file = FileSet::of(&problem.origin.dir.join(Rules::FORMAT_FILE), format.as_str());
        written.extend(file.write(global.overwrite())?);
    }
    let rules = selection.input_rules();
    if selection.rules.has_many_answers {
        global.note(outcomes::checker_advice(&problem.target(&context.workspace)));
    }
    Ok(ShownFormat { format, rules, unread, inferred: is_inferred, written: Vec::new() }
        .outcome(&written, args.write))
}

pub fn doctor(context: &Context<'_>, outlets: &Outlets) -> Attempt<u8> {
    let found = examine(&context.workspace, &context.store, context.sandbox_mode(), &interrupted)?;
    Ok(outlets.publish(outcomes::examined(found)))
}
