//! `stress`, `scale` and `harden`.

use std::io::IsTerminal;

use judge_author::Scaffold;
use judge_author::cases::confirm_finds;
use judge_core::error::{Error, Result, exit};
use judge_core::model::words::{self, shell_word};
use judge_core::model::{Attempt, Count};
use judge_input::Format;
use judge_packages::{Invocation, Selection};
use judge_report::{Console, Outlets, Paint, outcomes, wording};
use judge_search::scale::Shape;
use judge_search::stress::{Options, Progress};
use judge_search::{Examples, Request, Search, Searched, Summary, harden, scale, stress};

use crate::context::Context;
use crate::flags::search::{Harden, Searching, Stress};
use crate::prompt::{agrees, ask};
use crate::select::{self, Variants};
use crate::signals::interrupted;

pub fn stress(context: &Context<'_>, args: &Stress, outlets: &Outlets) -> Attempt<u8> {
    let mut request = request(context, &args.searching)?;
    request.seed = args.searching.seed.unwrap_or_else(|| fastrand::u64(1..1_000_000));
    if let Some(name) = &args.case {
        request.case =
            select::one_case(request.selection.with_every_case(), name)?.cases().next().cloned();
    }
    let options = Options {
        iterations: args.iterations.map(|Count(count)| count),
        shrink_time: args.shrink_time.0,
    };
    let searched = search(context, &args.searching, &request, |search, console| {
        stress::stress(search, &options, &|progress| match progress {
            Progress::Sweeping => {
                console.set_counter(format!("inputs tried, from seed {}", request.seed))
            }
            Progress::TriedOne => console.advance(),
            Progress::Shrinking(verdict, bytes, small) => {
                let now = small.unwrap_or_else(|| words::size(bytes));
                console
                    .set_status(format!("inputs passed, then {verdict}; shrinking it, now {now}"))
            }
        })
    })?;
    let mut outcome = outcomes::stressed(&searched, &with_seed(request.seed))?;
    if interrupted() {
        outcome = outcome.exit_code(exit::INTERRUPTED);
    }
    offer_to_confirm(context, &searched.summary, outlets.publish(outcome))
}

pub fn scale(context: &Context<'_>, args: &Searching, outlets: &Outlets) -> Attempt<u8> {
    let mut request = request(context, args)?;
    // A written format has shapes, and knows its largest input, so it comes before the problem's generator.
    let has_format =
        request.selection.rules.format.as_ref().is_some_and(|format| format.unread.is_empty());
    request.generator.take_if(|call| args.generator.is_none() && (has_format || !call.has("size")));
    let searched = search(context, args, &request, |search, console| {
        let tick = |shape: &Shape, sizes: &[u64]| {
            let size = shape.lead().map_or(1, |lead| sizes[lead]);
            let (shape, size) = (wording::shape(shape), words::number(size));
            console.set_status(format!("{shape}, at size {size}"));
        };
        scale::scale(search, &|guess| console.suspend(|| ask_for_size(context, guess)), &tick)
    })?;
    offer_to_confirm(context, &searched.summary, outlets.publish(outcomes::scaled(&searched)))
}

pub fn harden(context: &Context<'_>, args: &Harden, outlets: &Outlets) -> Attempt<u8> {
    let request = request(context, &args.searching)?;
    let searched = search(context, &args.searching, &request, |search, console| {
        let tick = |stage, share| console.set_share(share, wording::stage(stage));
        harden::harden(search, args.max_cases.0 as usize, &tick)
    })?;
    let outcome = outcomes::hardened(&searched, context.global.verbosity())?;
    offer_to_confirm(context, &searched.summary, outlets.publish(outcome))
}

fn search<T>(
    context: &Context<'_>,
    args: &Searching,
    request: &Request,
    strategy: impl FnOnce(&Search<'_>, &Console) -> Attempt<T>,
) -> Attempt<Searched<T>> {
    let session = context
        .session(std::slice::from_ref(&request.selection.problem), args.solutions.profile())?;
    let console = context.global.progress();
    console.set_status("building");
    let searched = Search::run(&session, request, |search| strategy(search, &console))?;
    drop(console);
    if !args.dry_run {
        let only_reference = args.references.first().filter(|_| args.references.len() == 1);
        context.remember(&request.selection.problem, &args.overrides, only_reference);
    }
    Ok(searched)
}

fn request(context: &Context<'_>, args: &Searching) -> Result<Request> {
    let mut selection = selection(context, args)?;
    if args.generator.is_some() && !args.rules.requires.is_empty() {
        return Err(Error::usage("--require has no effect on a generator's inputs")
            .remedy("leave out one of the two"));
    }
    let page = args.rules.page()?;
    args.rules.apply(&mut selection, page.as_ref(), args.overrides.settings())?;
    if let Some(page) = page.filter(|_| !args.dry_run) {
        context.global.list_written(&page.keep(&selection.problem, context.global.overwrite())?);
    }
    let problem = &selection.problem;
    // A path on the command line starts from here; one that is not there may mean the problem's folder.
    let program = |text: &String| {
        let parse = |base| Invocation::parse(text, base, &context.workspace.languages);
        parse(&context.workspace.here)
            .or_else(|error| parse(&problem.origin.dir).map_err(|_| error))
    };
    let mut generator = args.generator.as_ref().map(program).transpose()?;
    let names_rules = args.overrides.format.is_some() || args.rules.are_given();
    if let (None, false, Some(own)) = (&generator, names_rules, &problem.stress.generator) {
        // What `judge new` wrote knows nothing of this problem.
        let is_last_resort = Scaffold::is_unedited(&own.source.path, &problem.name);
        if !is_last_resort
            || (selection.rules.format.is_none() && Examples::of(problem)?.texts.is_empty())
        {
            generator = Some(own.clone());
        }
    }
    if let Some(call) = generator.as_mut().filter(|call| !call.has("seed")) {
        call.args.push("{seed}".into());
    }
    Ok(Request {
        generator,
        references: args
            .references
            .iter()
            .map(|text| Ok(problem.as_reference(program(text)?)))
            .collect::<Result<_>>()?,
        case: None,
        seed: args.seed.unwrap_or(1),
        duration: args.duration.map(|duration| duration.0),
        max_size: args.max_size.map(|Count(most)| most),
        has_own_bounds: !args.rules.requires.is_empty(),
        saves: !args.dry_run,
        selection,
    })
}

fn selection(context: &Context<'_>, args: &Searching) -> Result<Selection> {
    let (catalog, asked) = (context.catalog()?, &args.solutions);
    let problem = select::one_problem(&catalog, &args.target.problems(), asked)?;
    if let Some(why) = problem.rules.unsupported() {
        let why = wording::unsupported(why);
        return Err(Error::usage(format!("{} cannot be judged: {why}", problem.name)));
    }
    let solutions = select::solutions(&catalog, &problem, asked, Variants::OnlyIfNoMain)?;
    if solutions.is_empty() {
        return Err(select::no_solution(&catalog, &problem));
    }
    if asked.solutions.len() + usize::from(asked.command.is_some()) > 1 {
        return Err(
            Error::usage("this command takes one solution at a time").remedy("give -s once")
        );
    }
    select::selection(&catalog, &problem, &args.overrides, solutions)
}

/// This command again, with its seed.
fn with_seed(seed: u64) -> String {
    let mut words: Vec<_> =
        std::env::args_os().skip(1).map(|word| shell_word(&word.to_string_lossy())).collect();
    if !words.iter().any(|word| word.starts_with("--seed")) {
        words.push(format!("--seed {seed}"));
    }
    format!("judge {}", words.join(" "))
}

fn ask_for_size(context: &Context<'_>, guess: Option<&Format>) -> Result<u64> {
    let what = if guess.is_some() { "the input's main size" } else { "the generator's {size}" };
    let mut reply = None;
    if context.is_attended() {
        guess.inspect(|format| eprintln!("{}", Paint::PLAIN.lines(&format.text, "")));
        reply = ask(&format!("How large can {what} be?"));
    }
    let reply = reply.ok_or_else(|| {
        Error::usage(format!("nothing says how large {what} can be"))
            .remedy("pass --max-size, as in --max-size 2e5; or give the bounds in input.format")
    })?;
    reply.parse().map(|Count(most)| most).map_err(Error::usage)
}

/// At a terminal, offers to make ordinary cases of the unconfirmed finds. It then ends with `exit_code`.
fn offer_to_confirm(context: &Context<'_>, summary: &Summary, exit_code: u8) -> Attempt<u8> {
    let origin = &summary.problem.origin;
    let leads: Vec<_> = summary
        .kept
        .iter()
        .filter(|kept| !kept.is_confirmed && !kept.is_disputed && kept.input.exists())
        .collect();
    let can_ask = context.is_attended()
        && std::io::stdout().is_terminal()
        && !interrupted()
        && origin.finds == origin.dir;
    let question = if leads.len() == 1 {
        "Does the statement allow this input?"
    } else {
        "Does the statement allow these inputs?"
    };
    if can_ask && !leads.is_empty() && agrees(question) {
        context.global.list_written(&confirm_finds(&summary.problem, &leads)?);
    }
    Ok(exit_code)
}
