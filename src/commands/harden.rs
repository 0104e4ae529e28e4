//! `harden`.

use std::collections::HashSet;
use std::time::Instant;

use judge_author::{Find, Saver};
use judge_core::error::{Error, Result, exit, shown};
use judge_core::model::{Attempt, Verdict, naming, words};
use judge_engine::evaluate::{Contestant, Jury, Reference, Validators};
use judge_engine::run::Session;
use judge_engine::run::prepare;
use judge_engine::search::harden::{Examiner, Hardened, Hardening, Named, WrongSolution};
use judge_input::novelties;
use judge_packages::{CaseExtras, InputRules, Invocation, Selection, Solution};
use judge_report::{Console, HardeningReport, Paint, is_log_public, wording};
use serde_json::json;

use crate::common::{Examples, HARDEN_PREFIX, contestant, examples, source_of};
use crate::context::Context;
use crate::flags::search::Harden;
use crate::signals::interrupted;
use crate::{keep, search};

pub fn harden(context: &Context<'_>, args: &Harden) -> Attempt<u8> {
    let selection = search::selection(context, &args.target, &args.solutions, &args.overrides)?;
    search::guarding_privacy(&selection.problem, || carry_out(context, args, &selection))
}

fn carry_out(context: &Context<'_>, args: &Harden, selection: &Selection) -> Attempt<u8> {
    let started = Instant::now();
    let Selection { problem, rules, solutions, .. } = selection;
    let Examples { texts: mut case_texts, mut is_private } = examples(problem)?;
    let generator = search::generator(
        context,
        selection,
        args.generator.as_ref(),
        &args.overrides,
        &case_texts,
    )?;
    let session = context.session(std::slice::from_ref(problem), args.solutions.profile())?;
    let mut console = search::console(context.global);

    if is_private && (generator.is_some() || rules.format.is_some()) {
        (case_texts, is_private) = (Vec::new(), false);
    }
    search::hold_rules_to_cases(context, &session, selection)?;
    let prepared = prepare(&session, std::slice::from_ref(selection), None, &mut ())?.remove(0);
    let jury = prepared.jury.as_ref().map_err(Clone::clone)?;
    let inputs = search::inputs(&session, rules, generator.as_ref(), &case_texts)?;
    let input_rules =
        if generator.is_some() { InputRules::Validator } else { selection.input_rules() };
    let are_inputs_guessed = !input_rules.confirm();
    let is_wrong = |other: &&Solution| {
        other.source.is_ok() && !other.expectation.verdicts().contains(Verdict::Ac)
    };
    let wrong = built(&session, selection, jury, problem.solutions.iter().filter(is_wrong))?;
    let is_unbuilt = |other: &&Solution| {
        !other.expectation.verdicts().contains(Verdict::Ce)
            && !wrong.iter().any(|(built, _)| built.path == other.path)
    };
    let unbuilt: Vec<_> = problem
        .solutions
        .iter()
        .filter(is_wrong)
        .filter(is_unbuilt)
        .map(|other| other.name.clone())
        .collect();
    let examiner = examiner(&session, selection, jury, are_inputs_guessed)?;
    let leads = search::leads(&session, selection, &examiner.validators)?;
    let leads = leads
        .into_iter()
        .filter(|(case, _)| is_private || !naming::is_private(&case.name))
        .map(|(_, input)| input)
        .collect();
    let hardening = Hardening {
        session: &session,
        prepared: &prepared,
        examiner,
        leads,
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
    let mut hardened = hardening.run(started, args.duration.0, &|stage, share| {
        console.set_share(share, wording::stage(stage))
    })?;
    console.end_progress();
    hardened.never_caught.extend(unbuilt);
    if hardened.inputs == 0 && hardened.disputes.is_empty() && hardened.checker_flaws.is_empty() {
        let remedy = if hardened.is_cut_short {
            "raise --duration"
        } else {
            "check that the validator accepts the inputs that are made, and that the solution answers them"
        };
        return Err(Error::judge("not one new input could be tried").remedy(remedy).into());
    }
    conclude(context, args, selection, &hardened, input_rules, is_private, &case_texts)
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
        extras: CaseExtras::like(selection.cases().last()),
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
    input_rules: InputRules,
    is_private: bool,
    case_texts: &[String],
) -> Attempt<u8> {
    let global = context.global;
    let Selection { problem, rules, solutions, .. } = selection;
    let is_confirmed = input_rules.confirm();
    let folder = format!(
        "{}{}",
        if is_confirmed { "" } else { "unconfirmed/" },
        if is_private { "private/found/" } else { "" }
    );
    let first = judge_author::free_number(
        problem,
        &format!("{}{HARDEN_PREFIX}", if is_private { "private/found/" } else { "" }),
    );
    let mut case_names = Vec::from_iter(
        (first..)
            .take(hardened.cases.len())
            .map(|number| format!("{folder}{HARDEN_PREFIX}{number}")),
    );
    let mut dispute_paths = vec![None; hardened.disputes.len()];
    let mut saved = Vec::new();
    if !args.dry_run && hardened.cases.len() + hardened.disputes.len() > 0 {
        let saver = Saver::open(problem, is_private)?;
        for (case, name) in hardened.cases.iter().zip(saver.free_names(HARDEN_PREFIX)) {
            let answer = Some(&case.answer)
                .filter(|answer| rules.interactor().is_none() || !answer.is_empty());
            saved.push(
                saver.save(&name, &Find { input: &case.input, answer, args: &[], is_confirmed })?,
            );
        }
        case_names = saved.iter().map(|saved| saved.name.clone()).collect();
        for ((dispute, name), path) in
            hardened.disputes.iter().zip(saver.free_names("disputed-")).zip(&mut dispute_paths)
        {
            *path = Some(shown(
                &saver
                    .save(
                        &name,
                        &Find {
                            input: &dispute.input,
                            answer: None,
                            args: &[],
                            is_confirmed: false,
                        },
                    )?
                    .input,
            ));
        }
    }
    let written: Vec<_> = saved.iter().flat_map(|saved| &saved.written).collect();
    let report = HardeningReport {
        hardened,
        solution: &solutions[0].name,
        case_names: &case_names,
        dispute_paths: &dispute_paths,
        is_guessed: !is_confirmed,
        is_private,
    };
    let mut lines = if global.quiet || (is_private && is_log_public()) {
        Vec::new()
    } else {
        report.draw(global.verbose)?
    };
    if !hardened.cases.is_empty() && !is_confirmed {
        lines.push(Paint::WARY.on("the input's rules were guessed, so these cases may be invalid, and count for nothing yet"));
        for (case, name) in hardened.cases.iter().zip(&case_names).filter(|_| !is_private) {
            lines.extend(
                novelties(&case.input.to_text()?, case_texts)
                    .iter()
                    .map(|phrase| Paint::WARY.on(format!("  {name} {phrase}"))),
            );
        }
        let (target, remedy) =
            (search::target(context, problem), search::how_to_write_a_format(context, problem));
        lines.push(Paint::PLAIN.on(format!(
            "`judge confirm {target} NAME` takes one in; for cases that are sure, {remedy}"
        )));
    }
    if !written.is_empty() && problem.origin.finds == problem.origin.dir && problem.groups.is_some()
    {
        lines.push(Paint::WARY.on(
            "the new cases count for a score only if a [[group]] has them, as with \"harden/*\"",
        ));
    }
    let faults =
        hardened.disputes.len() + hardened.checker_flaws.len() + hardened.never_caught.len();
    let cases = words::count(hardened.cases.len(), "case");
    let added = match hardened.cases.len() {
        0 => "no case to add".into(),
        _ if args.dry_run => format!("would add {cases}"),
        _ => format!(
            "wrote {cases} to {}/",
            shown(&problem.origin.finds.join(folder).join(HARDEN_PREFIX.trim_end_matches('/')))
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
    fields["validated"] = json!(is_confirmed);
    fields["rules"] = json!(input_rules);
    if has_found {
        fields["confirmed"] =
            json!(is_confirmed || hardened.cases.len() + hardened.disputes.len() == 0);
    }
    keep::offer_to_confirm(context, problem, &saved)?;
    fields["written"] = written.iter().map(|file| shown(file)).collect();
    global.conclude(if has_found { exit::FAILED } else { exit::OK }, fields)
}
