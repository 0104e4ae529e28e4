//! `scale`.

use judge_author::{Find, Saver};
use judge_core::error::{Error, Result, exit, shown};
use judge_core::files::{Blob, FileSet, Overwrite, extension_of};
use judge_core::model::{Attempt, Count, Verdict, breach_of, naming, words};
use judge_engine::evaluate::{Jury, Trial, Validators, decide};
use judge_engine::run::Session;
use judge_engine::search::scale::{Rig, Shape, Source, survey};
use judge_input::novelties;
use judge_packages::{CaseExtras, InputRules, Selection};
use judge_report::scaling;
use judge_report::scaling_page;
use judge_report::{Console, Destination, Paint, SCHEMA, to_json, wording};
use judge_sandbox::Worker;
use serde_json::json;

use super::format::inferred;
use crate::common::{SCALE_PREFIX, ask, contestant, examples};
use crate::context::Context;
use crate::flags::search::Scale;
use crate::signals::interrupted;
use crate::{keep, search};

pub fn scale(context: &Context<'_>, args: &Scale) -> Attempt<u8> {
    let global = context.global;
    args.reports.iter().try_for_each(|path| {
        Destination::check(path, &["html", "json"], Overwrite::output(global.force))
    })?;
    let selection = search::selection(context, &args.target, &args.solutions, &args.overrides)?;
    search::guarding_privacy(&selection.problem, || carry_out(context, args, &selection))
}

fn carry_out(context: &Context<'_>, args: &Scale, selection: &Selection) -> Attempt<u8> {
    let global = context.global;
    let Selection { problem, rules, solutions, .. } = selection;
    let session = context.session(std::slice::from_ref(problem), args.solutions.profile())?;
    search::hold_rules_to_cases(context, &session, selection)?;
    let source = source(context, &session, selection, args)?;
    let is_inferred = rules.format.is_none() && matches!(source, Source::Format(_));
    let mut input_rules = if matches!(source, Source::Format(_)) {
        selection.input_rules()
    } else {
        InputRules::Validator
    };
    let examples = examples(problem)?;
    let mut is_private = is_inferred && examples.is_private;

    let mut console = search::console(global);
    let validators =
        Validators::build(rules, &session.builder, &mut session.pool.first(), &interrupted)?;
    let leads = search::leads(&session, selection, &validators)?;
    let worker = &mut *session.pool.first();
    let jury = Jury::build(rules, &session.builder, worker, &interrupted)?;
    let contestant = contestant(&session, rules, &jury, &solutions[0], worker)?;
    let extras = CaseExtras::like(selection.cases().last());
    let mut failing_lead = None;
    for (case, input) in leads {
        let run = contestant.measure(
            &Trial::of(case.extras(), input.clone()),
            contestant.limits,
            worker,
            &interrupted,
        )?;
        if let Some(breach) = breach_of(&run, &contestant.limits) {
            failing_lead = Some((case, input, breach.verdict()));
            break;
        }
    }
    let tick = |shape: &Shape, sizes: &[u64]| {
        let size = shape.lead().map_or(1, |lead| sizes[lead]);
        console.set_status(format!("{}, at size {}", wording::shape(shape), words::number(size)));
    };
    let mut rig = Rig {
        source,
        seed: args.seed,
        contestant: &contestant,
        validators: &validators,
        extras: &extras,
        worker,
        cancel: &interrupted,
        tick: &tick,
        rejection: None,
    };
    let scaling = survey(&mut rig, contestant.limits.cpu.as_secs_f64()).inspect_err(|_| {
        if let Some(rejection) = &rig.rejection {
            tracing::warn!("of an input that was made, {}", wording::rejection(rejection));
        }
    })?;
    let mut witness = if scaling.fits() {
        None
    } else {
        rig.input(&scaling.curve.shape, &scaling.curve.last.sizes)?
    };
    let mut headline = wording::scaling(&scaling);
    if let Some((case, input, verdict)) = failing_lead.filter(|_| scaling.fits()) {
        headline += &format!("; but it gets {verdict} on {}", case.name);
        (witness, input_rules) = (Some(input), selection.input_rules());
        is_private = naming::is_private(&case.name);
    }
    let has_found = witness.is_some() || !scaling.fits();
    if has_found && !input_rules.confirm() {
        headline = format!("it may fail, if the statement allows this input: {headline}");
    }
    let answer = witness
        .as_ref()
        .and_then(|input| answer(&session, selection, &jury, &extras, input, rig.worker));
    console.end_progress();

    let mut lines =
        vec![format!("{}  {}", Paint::BOLD.on(&problem.name), Paint::PLAIN.on(&solutions[0].name))];
    lines.extend(scaling::draw(&scaling));
    if is_inferred {
        let remedy = search::how_to_write_a_format(context, problem);
        lines.push(Paint::WARY.on(format!("the format was inferred, and was stretched to fit --max-size; for the real limits, {remedy}")));
    }
    global.say(lines.join("\n"));
    let mut fields = scaling::fields(&scaling);
    fields["problem"] = json!(problem.name);
    fields["solution"] = json!(solutions[0].name);
    fields["written"] = json!([]);
    fields["rules"] = json!(input_rules);
    fields["message"] = json!(headline);
    let mut saved = Vec::new();
    if let Some(input) = &witness {
        let saver = Saver::open(problem, is_private)?;
        let name = saver.free_names(SCALE_PREFIX).next().unwrap_or_default();
        let case = saver.save(
            &name,
            &Find {
                input,
                answer: answer.as_ref(),
                args: &[],
                is_confirmed: input_rules.confirm(),
            },
        )?;
        let mut lines = keep::whereabouts(&case);
        if naming::is_unconfirmed(&case.name) {
            let beyond = if examples.is_private || is_private {
                Vec::new()
            } else {
                novelties(&input.to_text()?, &examples.texts)
            };
            lines.extend(keep::doubts(context, problem, &case.name, &beyond));
            fields["beyond"] = json!(beyond);
        } else if problem.origin.finds == problem.origin.dir {
            lines.push(
                Paint::DIM.on(format!(
                    "`judge run` with `--case {}` shows what happens on it",
                    case.name
                )),
            );
        }
        global.say(lines.join("\n"));
        fields["confirmed"] = json!(!naming::is_unconfirmed(&case.name));
        fields["written"] = case.written.iter().map(|file| shown(file)).collect();
        saved.push(case);
    }
    if !global.json {
        Console::default()
            .say(if has_found { Paint::BAD } else { Paint::GOOD }.bold().on(&headline));
    }
    fields["schema"] = SCHEMA.into();
    fields["ok"] = (!has_found).into();
    for path in &args.reports {
        let text = if extension_of(path).eq_ignore_ascii_case("html") {
            scaling_page::render(&scaling, &headline, &solutions[0].name, rules.limits.memory)
        } else {
            to_json(&fields)?
        };
        FileSet::of(path, text.as_str()).write(Overwrite::output(global.force))?;
    }
    keep::offer_to_confirm(context, problem, &saved)?;
    global.conclude(if has_found { exit::FAILED } else { exit::OK }, fields)
}

/// A written format has shapes, and knows its largest input, so it comes before the problem's generator.
fn source(
    context: &Context<'_>,
    session: &Session<'_>,
    selection: &Selection,
    args: &Scale,
) -> Attempt<Source> {
    let Selection { problem, rules, .. } = selection;
    let most = args.max_size.map(|Count(most)| most);
    if let (None, Some(format)) = (&args.generator, &rules.format) {
        return Ok(Source::Format(
            most.map_or_else(|| format.extremes(), |most| format.up_to(most).extremes()),
        ));
    }
    let texts = examples(problem)?.texts;
    match search::generator(context, selection, args.generator.as_ref(), &args.overrides, &texts)? {
        Some(call) if call.has("size") => {
            let most = most.map_or_else(|| ask_for_size(context, "the generator's {size}"), Ok)?;
            Ok(Source::Generator(
                search::built_generator(session, rules, &call)?,
                call.into(),
                most,
            ))
        }
        Some(_) if args.generator.is_some() => {
            Err(Error::usage("the generator is not told a size")
                .remedy("add {size} to its arguments")
                .into())
        }
        _ => {
            let format = inferred(problem)?;
            if most.is_none() && context.is_attended() {
                eprintln!("{}", Paint::PLAIN.lines(&format.text, ""));
            }
            let most = most.map_or_else(|| ask_for_size(context, "the input's main size"), Ok)?;
            Ok(Source::Format(format.stretched_extremes(most)))
        }
    }
}

fn ask_for_size(context: &Context<'_>, what: &str) -> Result<u64> {
    let unknown = || {
        Error::usage(format!("nothing says how large {what} can be"))
            .remedy("pass --max-size, as in --max-size 2e5; or give the bounds in input.format")
    };
    let reply = context.is_attended().then(|| ask(&format!("How large can {what} be?")));
    let Count(most) = reply.flatten().ok_or_else(unknown)?.parse().map_err(Error::usage)?;
    Ok(most)
}

/// The output of the first other accepted solution that keeps the limits on `input`.
fn answer(
    session: &Session<'_>,
    selection: &Selection,
    jury: &Jury,
    extras: &CaseExtras,
    input: &Blob,
    worker: &mut Worker,
) -> Option<Blob> {
    const MOST_TRIED: usize = 2;
    search::other_accepted(selection).take(MOST_TRIED).find_map(|other| {
        let other = contestant(session, &selection.rules, jury, other, worker).ok()?;
        let execution =
            other.execute(&Trial::of(extras, input.clone()), worker, &interrupted).ok()?;
        let is_clean = matches!(decide(&execution).verdict, Verdict::Ac | Verdict::Unchecked);
        is_clean.then_some(execution.last.output)
    })
}
