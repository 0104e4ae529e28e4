//! `bundle`, `export` and `grade`.

use judge_core::cancel::stop_if;
use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::{Overwrite, name_of, resolve};
use judge_core::model::{Attempt, words};
use judge_engine::run::{Session, SessionOptions};
use judge_packages::Person;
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
    Ok(Written::files(
        &written,
        &format!(
            "{} is {}, builds on its own, and does as the source does on {}",
            shown(&path),
            words::size(bundle.text.len() as u64),
            words::count(bundle.cases, "case")
        ),
    ))
}

pub fn export(context: &Context<'_>, args: &Export) -> Attempt<Outcome<'static, Written>> {
    let catalog = context.catalog()?;
    let problem = select::one_problem(&catalog, &args.target.problems(), &Solutions::default())?;
    let (name, place) = (&problem.name, shown(&args.output));
    if resolve(&args.output).starts_with(&problem.origin.dir) {
        let message = format!(
            "{place} lies in the folder of {name}, where its files would be taken for cases"
        );
        return Err(Error::usage(message).remedy("name a path outside the problem").into());
    }
    let whole =
        select::selection(&catalog, &problem, &Overrides::default(), problem.solutions.clone())?;
    let session = context.session_for(&problem)?;
    let package = judge_author::export::export(&session, whole, args.to, args.private)?;
    package.notes.iter().for_each(|note| context.global.note(note));
    let closing = format!("{name} is in {place}, with {}", words::count(package.cases, "case"));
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
    let (people, loose) = Person::all_in(&folder)?;
    if !loose.is_empty() {
        tracing::warn!(
            "these are in no person's folder: {}",
            words::some_of(&Vec::from_iter(loose.iter().map(|file| name_of(file))))
        );
    }
    for person in &people {
        let strays = person.strays(loaded.problems.iter().map(AsRef::as_ref), workspace);
        if !strays.is_empty() {
            global.note(format!(
                "{}: these are a solution to no problem: {}",
                person.name,
                words::some_of(&strays)
            ));
        }
    }
    let selections = loaded
        .problems
        .iter()
        .map(|problem| select::selection(&catalog, problem, &args.overrides, Vec::new()));
    let selections = selections.collect::<Result<_>>()?;
    let hidden = people
        .iter()
        .map(|person| person.folder.clone())
        .chain([args.people.clone(), workspace.solutions()])
        .collect();
    let options = SessionOptions { hidden, ..SessionOptions::default() };
    let session =
        Session::new(workspace, store, context.pool()?, &loaded.problems, options, &interrupted)?;
    let scoreboard = judge_author::grade(&session, selections, &people, global.progress())?;
    Ok(outlets.publish(scoreboard.outcome(global.verbosity())))
}
