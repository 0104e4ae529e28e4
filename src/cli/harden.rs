//! `harden`.

use std::collections::HashSet;
use std::time::Instant;

use serde_json::json;

use super::common::{HARDEN_PREFIX, case_texts, contestant, source_of};
use super::context::Context;
use super::keep::{CaseHome, set_aside};
use super::search;
use super::search_args::Harden;
use super::signals::interrupted;
use crate::author::{FileSet, case_files, free_names};
use crate::error::{Result, exit, shown};
use crate::evaluate::{Contestant, Jury, Reference, Validators};
use crate::harden::{Examiner, Hardened, Hardening, Named, WrongSolution};
use crate::model::{Attempt, Verdict, words};
use crate::problem::{Invocation, Selection, Solution};
use crate::report::{Console, HardeningReport, Paint, wording};
use crate::run::{Session, prepare};

pub fn harden(context: &Context<'_>, args: &Harden) -> Attempt<u8> {
    let started = Instant::now();
    let selection = search::selection(context, &args.target, &args.solutions, &args.overrides)?;
    let Selection { problem, rules, solutions, .. } = &selection;
    let case_texts = case_texts(problem)?;
    let generator = search::generator(
        context,
        &selection,
        args.generator.as_ref(),
        &args.overrides,
        &case_texts,
    )?;
    let session = context.session(std::slice::from_ref(problem), args.solutions.profile())?;
    let mut console = search::console(context.global);

    let prepared = prepare(&session, std::slice::from_ref(&selection), None, &mut ())?.remove(0);
    let jury = prepared.jury.as_ref().map_err(Clone::clone)?;
    let inputs = search::inputs(&session, rules, generator.as_ref(), &case_texts)?;
    let are_inputs_guessed = inputs.are_guessed() && rules.validators.is_empty();
    let is_wrong = |other: &&Solution| {
        other.source.is_ok() && !other.expectation.verdicts().contains(Verdict::Ac)
    };
    let wrong = built(&session, &selection, jury, problem.solutions.iter().filter(is_wrong))?;
    let hardening = Hardening {
        session: &session,
        prepared: &prepared,
        examiner: examiner(&session, &selection, jury, are_inputs_guessed)?,
        source: source_of(&solutions[0])?,
        wrong: wrong
            .into_iter()
            .map(|(declared, solution)| WrongSolution {
                solution,
                expected: declared.expectation.verdicts(),
            })
            .collect(),
        inputs: &inputs,
        case_texts: &case_texts,
        seed: args.seed,
        max_cases: args.max_cases.get() as usize,
    };
    let hardened = hardening.run(started, args.duration.0, &|stage, share| {
        console.set_share(share, wording::stage(stage))
    })?;
    console.end_progress();
    conclude(context, args, &selection, &hardened, are_inputs_guessed)
}

/// Those of `solutions` that build. The others are named in a warning.
fn built<'a>(
    session: &Session<'_>,
    selection: &'a Selection,
    jury: &'a Jury,
    solutions: impl Iterator<Item = &'a Solution>,
) -> Attempt<Vec<(&'a Solution, Named<'a>)>> {
    let solutions = Vec::from_iter(solutions);
    let contestants = session.pool.map(&solutions, |solution, worker| {
        contestant(session, &selection.rules, jury, solution, worker)
    });
    let mut built = Vec::new();
    for (solution, contestant) in solutions.into_iter().zip(contestants) {
        match contestant {
            Ok(contestant) => {
                built.push((solution, Named { name: solution.name.clone(), contestant }))
            }
            Err(abort) => abort
                .into_fault()
                .map(|_| tracing::warn!("{} cannot be built, and is left out", solution.name))?,
        }
    }
    Ok(built)
}

/// The programs that `stress` and the generated cases take answers from, unless they are accepted solutions anyway.
fn references(selection: &Selection) -> Vec<&Invocation> {
    let problem = &selection.problem;
    let of_cases = problem.cases.iter().filter_map(|case| case.extras().answer_from.as_ref());
    let accepted = search::other_accepted(selection).chain(&selection.solutions[..1]);
    let mut seen: HashSet<_> = accepted.map(|solution| &solution.path).collect();
    problem
        .stress
        .reference
        .iter()
        .chain(&problem.stress.answer_from)
        .chain(of_cases)
        .filter(|call| seen.insert(&call.source.path))
        .collect()
}

fn examiner<'a>(
    session: &Session<'_>,
    selection: &'a Selection,
    jury: &'a Jury,
    are_inputs_guessed: bool,
) -> Attempt<Examiner<'a>> {
    let accepted = built(session, selection, jury, search::other_accepted(selection))?;
    let solution = &selection.solutions[0];
    let worker = &mut *session.pool.first();
    let main = contestant(session, &selection.rules, jury, solution, worker)?;
    let source = source_of(solution)?;
    let debug_build =
        source.takes_flags().then(|| session.debug_builder().build(source, worker, &interrupted));
    let mut references = Vec::new();
    for call in self::references(selection) {
        let Reference { name, contestant } =
            Reference::build(call, &selection.rules, jury, &session.builder, worker, &interrupted)?;
        references.push(Named {
            name: name.name,
            contestant: Contestant { limits: main.limits, ..contestant },
        });
    }
    Ok(Examiner {
        references,
        unsound: Default::default(),
        sanitized: debug_build.and_then(Result::ok).map(|program| main.as_debug_build(program)),
        main: Named { name: solution.name.clone(), contestant: main },
        accepted: accepted.into_iter().map(|(_, named)| named).collect(),
        validators: Validators::build(&selection.rules, &session.builder, worker, &interrupted)?,
        extras: search::extras_like(selection.cases().last()),
        are_inputs_guessed,
        slowest: Default::default(),
        too_heavy: Default::default(),
    })
}

fn conclude(
    context: &Context<'_>,
    args: &Harden,
    selection: &Selection,
    hardened: &Hardened,
    are_inputs_guessed: bool,
) -> Attempt<u8> {
    let global = context.global;
    let Selection { problem, rules, solutions, .. } = selection;
    let case_names = Vec::from_iter(free_names(problem, HARDEN_PREFIX).take(hardened.cases.len()));
    let disputes = (1..).zip(&hardened.disputes);
    let dispute_paths = disputes.map(|(number, dispute)| {
        Ok(shown(&set_aside(context, problem, &format!("disputed-{number}"), &dispute.input)?))
    });
    let dispute_paths: Vec<_> = dispute_paths.collect::<Result<_>>()?;

    let home = CaseHome::of(context, problem)?;
    let mut files = FileSet::default();
    for (case, name) in hardened.cases.iter().zip(&case_names).filter(|_| !args.dry_run) {
        let has_answer = rules.interactor().is_none() || !case.answer.is_empty();
        case_files(&mut files, &home.dir, name, &case.input, has_answer.then_some(&case.answer));
    }
    let written = home.write(files)?;

    let report = HardeningReport {
        hardened,
        solution: &solutions[0].name,
        case_names: &case_names,
        dispute_paths: &dispute_paths,
    };
    let mut lines = if global.quiet { Vec::new() } else { report.draw(global.verbose)? };
    if !hardened.cases.is_empty() && are_inputs_guessed {
        let remedy = search::how_to_write_a_format(context, problem);
        lines.push(Paint::WARY.on(format!("the format was inferred, so a new case may break a rule that the samples did not show; to be sure, {remedy}")));
    }
    if !written.is_empty() && home.is_own && problem.groups.is_some() {
        lines.push(Paint::WARY.on(
            "the new cases count for a score only if a [[group]] has them, as with \"harden/*\"",
        ));
    }
    let faults = hardened.disputes.len() + hardened.checker_flaws.len();
    let cases = words::count(hardened.cases.len(), "case");
    let added = match hardened.cases.len() {
        0 => "no case to add".into(),
        _ if args.dry_run => format!("would add {cases}"),
        _ => format!(
            "wrote {cases} to {}/",
            shown(&home.dir.join(HARDEN_PREFIX.trim_end_matches('/')))
        ),
    };
    let more = if faults > 0 {
        format!("; {} to mend", words::count(faults, "other fault"))
    } else {
        String::new()
    };
    let has_found = faults + hardened.cases.len() > 0;
    lines.push(
        if has_found { Paint::WARY } else { Paint::GOOD }
            .bold()
            .on(format!("{}: {added}{more}", problem.name)),
    );
    if !global.json {
        Console::default().say(lines.join("\n"));
    }
    let mut fields = report.fields()?;
    fields["problem"] = json!(problem.name);
    fields["seed"] = json!(args.seed);
    fields["validated"] = json!(!are_inputs_guessed);
    fields["written"] = written.iter().map(|file| shown(file)).collect();
    global.conclude(if has_found { exit::FAILED } else { exit::OK }, fields)
}
