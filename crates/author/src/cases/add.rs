//! Adds one case to a problem.

use std::path::PathBuf;

use judge_core::cancel::stop_if;
use judge_core::error::{Error, Result, shown};
use judge_core::files::{Blob, Decoded, FileSet, Overwrite, hash_blob, stem_of};
use judge_core::model::naming::{UNCONFIRMED, is_private};
use judge_core::model::{Abort, Attempt, Fault};
use judge_engine::evaluate::Trial;
use judge_engine::run::Session;
use judge_input::{Aim, Recipe};
use judge_packages::{
    CaseExtras, Invocation, Named, Problem, Rules, answer_path, check_name, free_name,
    keep_shared_cases,
};
use judge_search::{Examples, guessed_format};

/// A random case is one to read and to reason about.
const RANDOM_SIZE: u64 = 10;

#[derive(Default)]
pub struct NewCase {
    /// With none, it gets the next free number.
    pub name: Option<String>,
    pub input: Blob,
    pub answer: Option<Blob>,
    /// Its output is the answer.
    pub reference: Option<Invocation>,
    /// Judge made the input.
    pub is_generated: bool,
    /// It comes from a file in a `private/` folder.
    pub is_private_copy: bool,
}

pub struct Added {
    pub answer: Option<Blob>,
    pub written: Vec<PathBuf>,
    /// What to do now.
    pub next: String,
}

/// The name that the user typed. A private case that waits for its input may be named without its folder.
pub fn case_name(problem: &Problem, typed: &str, overwrite: Overwrite) -> Result<String> {
    let name = typed.strip_suffix(".in").unwrap_or(typed);
    let private = format!("private/{name}");
    let is_awaited = problem.cases.iter().any(|case| case.is_absent() && case.name == private);
    let name = if is_awaited { private } else { name.into() };
    check_name(Named::Case, &name)?;
    let existing = problem.cases.iter().find(|case| case.name == name && !case.is_absent());
    if existing.is_some_and(|case| {
        overwrite == Overwrite::Never || case.is_generated() || case.extras().kept_in.is_some()
    }) {
        let message = format!("{} already has a case `{name}`", problem.name);
        return Err(
            Error::usage(message).remedy("choose another name, or pass --force to replace it")
        );
    }
    Ok(name)
}

pub fn generated_input(problem: &Problem, rules: &Rules, aim: Aim, seed: u64) -> Result<Blob> {
    let format = match &rules.format {
        Some(format) => format.clone(),
        None => guessed_format(problem)?.into(),
    };
    let size = if aim == Aim::Max { format.largest_size() } else { RANDOM_SIZE };
    Ok(format.generate(Recipe { seed, size, aim })?.into_bytes().into())
}

pub fn add(
    session: &Session<'_>,
    problem: &Problem,
    rules: &Rules,
    new: NewCase,
    overwrite: Overwrite,
) -> Attempt<Added> {
    let NewCase { name, input, mut answer, reference, is_generated, is_private_copy } = new;
    let is_guessed = is_generated && rules.validators.is_empty() && !rules.format_rules().confirm();
    // The user may ask for an input by name, to look at. It gets no answer that could decide anything.
    let is_confirmed = !is_guessed || (name.is_some() && answer.is_none() && reference.is_none());
    let is_private_by_name = name.as_deref().is_some_and(is_private);
    let is_from_private =
        (is_generated && rules.format.is_none() && Examples::of(problem)?.is_private)
            || is_private_copy
            || is_private_input(problem, &input);
    let withheld = |abort: Abort| {
        if is_private_by_name || is_from_private { abort.map_fault(Fault::Private) } else { abort }
    };

    let validators = session.validators(rules)?;
    let rejection =
        validators.first_rejection(&input, CaseExtras::none(), &mut session.pool.first());
    if let Some(rejection) = rejection.map_err(withheld)? {
        let message = format!("the input is invalid, and was not added: {rejection}");
        return Err(withheld(
            Error::failed(message).remedy("correct the input, or what rejects it").into(),
        ));
    }
    if let Some(call) = &reference {
        let jury = session.jury(rules)?;
        let trial = Trial::of(CaseExtras::none(), input.clone());
        let reference = session.reference(call, rules, &jury)?;
        answer = Some(reference.answer(&trial, &mut session.pool.first()).map_err(withheld)?);
    }
    stop_if(session.pool.cancel)?;

    let dir = &problem.origin.dir;
    let _lock = FileSet::lock(dir)?;
    let folder = if is_from_private && !is_private_by_name { "private/" } else { "" };
    let mut name =
        name.map_or_else(|| free_name(problem, folder), |name| format!("{folder}{name}"));
    if !is_confirmed {
        name = format!("{UNCONFIRMED}/{name}");
    }
    let known = problem.cases.iter().find(|case| case.name == name);
    let existing = known.filter(|case| !case.is_absent());
    let is_answerless = known.is_none() && answer.is_none() && overwrite == Overwrite::Never;
    if let Some(old) =
        FileSet::answer_beside(&dir.join(format!("{name}.in"))).filter(|_| is_answerless)
    {
        let message = format!("{} is there already, and would become the answer", shown(&old));
        return Err(Error::usage(message)
            .remedy("choose another name, or pass --force if it is the answer")
            .into());
    }
    let mut files = FileSet::default();
    if let Some(case) = existing {
        let is_same =
            Blob::open(&case.input).is_ok_and(|old| hash_blob(&old).ok() == hash_blob(&input).ok());
        match (&answer, &case.answer) {
            (Some(answer), _) => files.add(answer_path(case, dir), answer.clone()),
            (None, Some(old)) if !is_same => files.remove(old),
            (None, _) => {}
        }
        files.add(case.input.clone(), input);
        let beside = case.input.parent().unwrap_or(dir);
        files.add_args(beside, &stem_of(&case.input), &case.extras().args);
    } else {
        files.add_case(dir, &name, &input, answer.as_ref());
    }
    let mut written = files.write(overwrite)?;
    if existing.is_none() && is_confirmed {
        written.extend(keep_shared_cases(problem)?);
    }

    let handle = problem.handle();
    let has_answer = answer.is_some()
        || FileSet::answer_beside(&dir.join(format!("{name}.in"))).is_some()
        || known.and_then(|case| case.answer.as_ref()).is_some_and(|old| old.exists());
    let next = if !is_confirmed {
        format!(
            "its rules were guessed, so it counts for nothing until `judge confirm {handle} {name}`"
        )
    } else if is_guessed {
        format!(
            "its rules were guessed, so check that the statement allows it before you give it an answer; `judge remove {handle} {name}` deletes it"
        )
    } else if has_answer || !rules.needs_answers() {
        String::new()
    } else {
        let solution = if problem.solutions.is_empty() { " -s SOLUTION" } else { "" };
        format!(
            "it has no answer yet: `judge run {handle}{solution}` shows the output, and `judge accept {handle}{solution}` records it"
        )
    };
    Ok(Added { answer, written, next })
}

/// Whether a private case has `input` already.
fn is_private_input(problem: &Problem, input: &Blob) -> bool {
    let mut private = problem.cases.iter().filter(|case| is_private(&case.name));
    private.any(|case| {
        Decoded::open(&case.input, problem.rules.is_raw)
            .is_ok_and(|old| hash_blob(&old.blob).ok() == hash_blob(input).ok())
    })
}
