//! Gets problems ready: builds their juries, makes their generated cases, validates their inputs.

use std::collections::HashMap;

use super::{Event, Session, Share, Sink, generated};
use crate::build::Source;
use crate::error::{Error, Result};
use crate::evaluate::{Jury, Validity, Worker};
use crate::files::{Decoded, Digest, digest_file};
use crate::model::{Finding, Severity};
use crate::problem::{Case, Problem, State};

const VALIDATED: crate::files::Part = crate::files::Part::Validations;

/// Returns each problem's jury, or why it has none. Generated inputs are always validated; given
/// ones are too when they fall in `validate`. With `fresh`, no earlier validation is trusted.
pub fn prepare(
    session: &Session<'_>,
    problems: &mut [Problem],
    validate: Option<Share>,
    fresh: bool,
    sink: &mut dyn Sink,
) -> Result<Vec<Result<Jury>>> {
    let is_generated = |case: &Case| case.extras().recipe.generator.is_some();
    let validates =
        |problem: &Problem| validate.is_some() || problem.cases.iter().any(is_generated);
    let mut sources: Vec<_> = problems
        .iter()
        .filter(|problem| problem.unsupported.is_none())
        .flat_map(|problem| programs(problem, validates(problem)))
        .collect();
    sources.sort_by_key(|source| &source.path);
    sources.dedup_by_key(|source| &source.path);
    if !sources.is_empty() {
        sink.event(Event::Working("building the jury's programs"));
        // Failures are met again below, where it is known what they mean.
        session.pool.map(&sources, |source, worker| {
            session.builder.build_shared(source, worker, session.cancel).is_ok()
        });
    }

    let mut juries = Vec::new();
    for problem in problems {
        session.heed_cancel()?;
        if problem.unsupported.is_some() {
            juries.push(Ok(Jury::default()));
            continue;
        }
        let jury = Jury::assemble(
            problem,
            validates(problem),
            &session.builder,
            &mut session.pool.first(),
            session.cancel,
        );
        if let Ok(jury) = &jury {
            let has_recipes = problem
                .cases
                .iter()
                .any(|case| is_generated(case) || case.extras().recipe.answer_from.is_some());
            if has_recipes {
                sink.event(Event::Working(&format!("making the cases of {}", problem.name)));
                update(
                    session,
                    problem,
                    |problem, case, worker| generated::input(session, problem, case, worker),
                    |case, input| case.input = input,
                );
            }
            let is_wanted = |index: usize, case: &Case| {
                is_generated(case) || validate.is_some_and(|share| share.holds(index))
            };
            validate_inputs(session, problem, jury, &is_wanted, fresh, sink);
            if has_recipes {
                update(
                    session,
                    problem,
                    |problem, case, worker| generated::answer(session, problem, jury, case, worker),
                    |case, answer| case.answer = answer,
                );
            }
        }
        juries.push(jury);
    }
    session.heed_cancel().map(|()| juries)
}

fn programs(problem: &Problem, with_validators: bool) -> impl Iterator<Item = &Source> {
    let tools = problem
        .checkers
        .iter()
        .chain(&problem.interactor)
        .chain(problem.validators.iter().filter(move |_| with_validators));
    let recipes = problem.cases.iter().map(|case| &case.extras().recipe);
    let makers = recipes.flat_map(|recipe| {
        recipe.generator.iter().map(|generator| &generator.call.source).chain(&recipe.answer_from)
    });
    tools.map(|tool| &tool.call.source).chain(makers)
}

/// Makes something for each ready case, in parallel. A case for which that fails is broken.
fn update<T: Send>(
    session: &Session<'_>,
    problem: &mut Problem,
    make: impl Fn(&Problem, &Case, &mut Worker) -> Result<T> + Sync,
    set: impl Fn(&mut Case, T),
) {
    let made = session.pool.map(&problem.cases, |case, worker| {
        (case.state == State::Ready)
            .then(|| session.heed_cancel().and_then(|()| make(problem, case, worker)))
    });
    for (case, made) in problem.cases.iter_mut().zip(made) {
        match made {
            Some(Ok(value)) => set(case, value),
            Some(Err(error)) => case.state = State::Broken(error.to_string()),
            None => {}
        }
    }
}

fn validate_inputs(
    session: &Session<'_>,
    problem: &mut Problem,
    jury: &Jury,
    is_wanted: &dyn Fn(usize, &Case) -> bool,
    fresh: bool,
    sink: &mut dyn Sink,
) {
    let Some(validators) = jury.validators_identity() else { return };
    sink.event(Event::Working(&format!("validating the inputs of {}", problem.name)));
    let record = Digest::of(&(&problem.name, validators, problem.raw));
    let entry = session
        .cache
        .load::<HashMap<String, (String, Validity)>>(VALIDATED, &record)
        .filter(|_| !fresh);
    let (mut known, earlier_reads) =
        entry.map(|entry| (entry.value, entry.reads)).unwrap_or_default();
    let observed = parking_lot::Mutex::new(crate::sandbox::Observed::default());
    let wanted: Vec<_> = (0..problem.cases.len())
        .filter(|index| {
            problem.cases[*index].state == State::Ready && is_wanted(*index, &problem.cases[*index])
        })
        .collect();
    let checked = session.pool.map(&wanted, |index, worker| -> Result<(String, Validity), Error> {
        session.heed_cancel()?;
        let case = &problem.cases[*index];
        let key = Digest::of(&(
            digest_file(&case.input).ok(),
            &case.extras().validator_args,
            &case.extras().args,
        ));
        match known.get(&case.name) {
            Some(earlier) if earlier.0 == key => Ok(earlier.clone()),
            _ => {
                let input = Decoded::open(&case.input, problem.raw)?.blob;
                let (validity, seen) = worker
                    .observe(|worker| jury.validate(problem, case, &input, worker, session.cancel));
                observed.lock().add(seen);
                Ok((key, validity?))
            }
        }
    });
    let mut changed = false;
    for (index, checked) in wanted.into_iter().zip(checked) {
        let case = &mut problem.cases[index];
        let complaint = match &checked {
            Ok((_, Validity::Valid)) => None,
            Ok((_, Validity::Invalid(said))) => {
                Some((Severity::Error, format!("the input of {} is invalid: {said}", case.name)))
            }
            Err(error) => {
                Some((Severity::JudgeError, format!("cannot validate {}: {error}", case.name)))
            }
        };
        match complaint {
            Some((_, message)) if case.extras().recipe.generator.is_some() => {
                case.state = State::Broken(message)
            }
            Some((severity, message)) => problem.findings.push(
                Finding::new(&problem.name, severity, message)
                    .on(session.workspace.name(&case.input)),
            ),
            None => {}
        }
        changed |= checked
            .is_ok_and(|entry| known.insert(case.name.clone(), entry.clone()) != Some(entry));
    }
    if changed
        && let Some(reads) =
            session.cache.read_set(&observed.lock()).and_then(|reads| reads.join(&earlier_reads))
    {
        session.cache.save(VALIDATED, &record, &crate::cache::Entry { value: known, reads });
    }
}
