//! `bundle`, `export` and `grade`.

use judge_author::export::{self, Destination};
use judge_core::cancel::stop_if;
use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::{Overwrite, name_of, resolve, stem_of};
use judge_core::model::{Attempt, words};
use judge_engine::run::{Session, SessionOptions};
use judge_packages::people_in;
use judge_report::outcomes::Written;
use judge_report::{Console, Outcome, Outlets};

use crate::context::Context;
use crate::flags::args::{Bundle, Export, Grade, Overrides, Solutions};
use crate::select;
use crate::signals::interrupted;

pub fn bundle(context: &Context<'_>, args: &Bundle) -> Attempt<Outcome<'static, Written>> {
    let global = context.global;
    let catalog = context.catalog()?;
    let (problem, solution) =
        select::one_solution(&catalog, args.problem.as_ref(), &args.solutions)?;
    let selection = select::selection(&catalog, &problem, &Overrides::default(), vec![solution])?;
    let bundle =
        judge_author::bundle(&context.session(&[problem], args.solutions.profile())?, &selection)?;
    if !bundle.crates.is_empty() {
        global
            .note(format!("the site must offer these crates: {}", words::some_of(&bundle.crates)));
    }
    let Some(path) = args.output.as_deref().map(resolve) else {
        // It is to be piped, so nothing in it may be made visible or wrapped.
        if !global.json {
            Console::emit(bundle.text.as_bytes());
        }
        return Ok(Written::source(bundle.text));
    };
    let written = bundle.write(&path, Overwrite::output(global.force))?;
    let what = format!("{} is {}", shown(&path), words::size(bundle.text.len() as u64));
    let cases = words::count(bundle.cases, "case");
    let closing = format!("{what}, builds on its own, and does as the source does on {cases}");
    Ok(Written::files(&written, &closing))
}

pub fn export(context: &Context<'_>, args: &Export) -> Attempt<Outcome<'static, Written>> {
    let catalog = context.catalog()?;
    let (asked, place) = (args.target.problems(), shown(&args.output));
    let loaded = select::problems(&catalog, &asked, &Solutions::default())?;
    if let Some(failure) = loaded.failures.first() {
        return Err(failure.error.clone().about(&failure.name).into());
    }
    let request = export::Request { to: args.to, takes_private: args.private };
    let mut packages = Vec::new();
    for problem in &loaded.problems {
        if resolve(&args.output).starts_with(&problem.origin.dir) {
            let message = format!(
                "{place} lies in the folder of {}, where its files would be taken for cases",
                problem.name
            );
            return Err(Error::usage(message).remedy("name a path outside the problem").into());
        }
        let console = context.global.progress();
        console.set_status(format!("judging {}, and then its package", problem.name));
        let whole =
            select::selection(&catalog, problem, &Overrides::default(), problem.solutions.clone())?;
        let package = export::export(&context.session_for(problem)?, whole, request)?;
        packages.push((problem.name.clone(), package));
    }
    let (what, package) = if packages.len() > 1
        || select::is_whole_workspace(&catalog, &asked, &Solutions::default())
    {
        let what = format!("a contest of {}", words::count(packages.len(), "problem"));
        let folder = asked.dir.as_deref().map_or(context.workspace.root.clone(), resolve);
        (what, export::contest(packages, &context.workspace, &folder, args.to, &interrupted)?)
    } else {
        let stem = if args.output.extension().is_some_and(|extension| extension == "zip") {
            stem_of(&args.output)
        } else {
            name_of(&resolve(&args.output))
        };
        let short = export::short_names([stem.as_str()].into_iter()).remove(0);
        if short != stem && args.to != Destination::Domjudge {
            context.global.note(format!(
                "the format allows only a to z and digits in a package's name, as in {short}"
            ));
        }
        packages.remove(0)
    };
    package.notes.iter().for_each(|note| context.global.note(note));
    let closing = format!(
        "{what} is in {place}, with {}; judge read it back, and got the same verdicts",
        words::count(package.cases, "case")
    );
    let written = package.write(&args.output, context.global.overwrite(), &interrupted)?;
    stop_if(&interrupted)?;
    Ok(Written::files(&written, &closing))
}

pub fn grade(context: &Context<'_>, args: &Grade, outlets: &Outlets) -> Attempt<u8> {
    let Context { global, workspace, store } = context;
    let catalog = context.catalog()?;
    let loaded = select::problems(&catalog, &args.problems, &Solutions::default())?;
    if let Some(failure) = loaded.failures.first() {
        return Err(failure.error.clone().about(&failure.name).into());
    }
    let folder = args.people.canonicalize().reading(&args.people)?;
    if let Some(problem) =
        loaded.problems.iter().find(|problem| problem.origin.dir.starts_with(&folder))
    {
        let message = format!(
            "{} holds the problem {}, whose answers a solution could then read",
            shown(&args.people),
            problem.name
        );
        return Err(Error::usage(message)
            .remedy("keep the people's folders in a folder of their own")
            .into());
    }
    let (people, loose) = people_in(&folder, store)?;
    if !loose.is_empty() {
        tracing::warn!("these are in no person's folder, and are not graded: {}", loose.join(", "));
    }
    let selections = loaded
        .problems
        .iter()
        .map(|problem| select::selection(&catalog, problem, &args.overrides, Vec::new()));
    let selections = selections.collect::<Result<_>>()?;
    let hidden = people
        .iter()
        .flat_map(|person| person.folders.clone())
        .chain([args.people.clone(), workspace.solutions()])
        .collect();
    let options = SessionOptions { hidden, ..SessionOptions::default() };
    let session =
        Session::new(workspace, store, context.pool(&interrupted)?, &loaded.problems, options)?;
    let scoreboard = judge_author::grade(&session, selections, &people, global.progress())?;
    Ok(outlets.publish(scoreboard.outcome(global.verbosity())))
}
