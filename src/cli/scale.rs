//! `scale`.

use std::path::Path;

use serde_json::{Value, json};

use super::common::{SCALE_PREFIX, ask, case_texts, contestant};
use super::context::Context;
use super::format::inferred;
use super::keep::{CaseHome, same_case};
use super::search;
use super::search_args::Scale;
use super::signals::interrupted;
use crate::author::{FileSet, case_files, free_name};
use crate::error::{Error, OnFile, Result, exit, shown};
use crate::evaluate::{Jury, Trial, Validators, decide};
use crate::files::{Blob, extension_of, write_atomically};
use crate::model::{Attempt, Count, Verdict, words};
use crate::problem::{CaseExtras, Selection};
use crate::report::{Console, Destination, Paint, SCHEMA, scaling, scaling_page, to_json, wording};
use crate::run::Session;
use crate::sandbox::Worker;
use crate::scale::{Rig, Scaling, Shape, Source, survey};

pub fn scale(context: &Context<'_>, args: &Scale) -> Attempt<u8> {
    let global = context.global;
    args.reports.iter().try_for_each(|path| Destination::check(path, &["html", "json"]))?;
    let selection = search::selection(context, &args.target, &args.solutions, &args.overrides)?;
    let Selection { problem, rules, solutions, .. } = &selection;
    let session = context.session(std::slice::from_ref(problem), args.solutions.profile())?;
    let source = source(context, &session, &selection, args)?;
    let is_inferred = rules.format.is_none() && matches!(source, Source::Format(_));

    let mut console = search::console(global);
    let worker = &mut *session.pool.first();
    let jury = Jury::build(rules, &session.builder, worker, &interrupted)?;
    let validators = Validators::build(rules, &session.builder, worker, &interrupted)?;
    let contestant = contestant(&session, rules, &jury, &solutions[0], worker)?;
    let extras = search::extras_like(selection.cases().last());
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
    let witness = if scaling.fits() {
        None
    } else {
        rig.input(&scaling.curve.shape, &scaling.curve.last.sizes)?
    };
    let answer = witness
        .as_ref()
        .and_then(|input| answer(&session, &selection, &jury, &extras, input, rig.worker));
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
    if let Some(input) = &witness {
        fields["written"] = save(context, &selection, input, answer.as_ref())?;
    }
    if !global.json {
        let paint = if scaling.fits() { Paint::GOOD } else { Paint::BAD };
        Console::default().say(paint.bold().on(wording::scaling(&scaling)));
    }
    for path in &args.reports {
        write_report(path, &scaling, &selection, fields.clone())?;
    }
    global.conclude(if scaling.fits() { exit::OK } else { exit::FAILED }, fields)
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
    let texts = case_texts(problem)?;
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

/// Returns the files that it wrote.
fn save(
    context: &Context<'_>,
    selection: &Selection,
    input: &Blob,
    answer: Option<&Blob>,
) -> Result<Value> {
    let problem = &selection.problem;
    if let Some(case) = same_case(problem, input, answer)? {
        context
            .global
            .say(Paint::PLAIN.on(format!("that input is the case {} already", case.name)));
        return Ok(json!([]));
    }
    let home = CaseHome::of(context, problem)?;
    let mut files = FileSet::default();
    let name = free_name(problem, SCALE_PREFIX);
    case_files(&mut files, &home.dir, &name, input, answer);
    let written = home.write(files)?;
    context.global.list_written(&written);
    if home.is_own {
        context.global.say(
            Paint::DIM.on(format!("`judge run` with `--case {name}` shows what happens on it")),
        );
    }
    Ok(written.iter().map(|file| shown(file)).collect())
}

fn write_report(
    path: &Path,
    scaling: &Scaling,
    selection: &Selection,
    mut fields: Value,
) -> Result<()> {
    let text = if extension_of(path).eq_ignore_ascii_case("html") {
        scaling_page::render(scaling, &selection.solutions[0].name, selection.rules.limits.memory)
    } else {
        fields["schema"] = SCHEMA.into();
        fields["ok"] = scaling.fits().into();
        to_json(&fields)?
    };
    write_atomically(path, text.as_bytes()).writing(path)
}
