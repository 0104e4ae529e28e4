//! Steps that `stress`, `scale` and `harden` share.

use judge_author::Scaffold;
use judge_core::error::{Error, ErrorKind, Result, shown};
use judge_core::files::{Blob, Decoded};
use judge_core::model::naming::is_private;
use judge_core::model::words::shell_word;
use judge_core::model::{Abort, Attempt, Fault, FindingKind};
use judge_engine::evaluate::{BuiltGenerator, Jury, Validators};
use judge_engine::run::{Prepared, Session, Shard, validate};
use judge_engine::search::stress::Inputs;
use judge_packages::{Case, Invocation, Problem, Rules, Selection, Solution};
use judge_report::{Console, WITHHELD, wording};

use crate::common::is_found;
use crate::context::Context;
use crate::flags::args::{Global, Overrides, Solutions, Target};
use crate::select::{self, Variants};
use crate::signals::interrupted;

/// One problem, with at least one solution, of which the first is meant.
pub fn selection(
    context: &Context<'_>,
    target: &Target,
    asked: &Solutions,
    overrides: &Overrides,
) -> Result<Selection> {
    let catalog = context.catalog()?;
    let problem = select::one_problem(&catalog, &target.problems(), asked)?;
    if let Some(why) = problem.rules.unsupported() {
        return Err(Error::usage(format!(
            "{} cannot be judged: {}",
            problem.name,
            wording::unsupported(why)
        )));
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
    select::selection(&catalog, &problem, overrides, solutions)
}

/// The problem's accepted solutions, apart from the one that is meant.
pub fn other_accepted(selection: &Selection) -> impl Iterator<Item = &Solution> {
    let is_other =
        |other: &&Solution| other.path != selection.solutions[0].path && other.source.is_ok();
    selection.problem.solutions.iter().filter(is_other).filter(|other| other.is_expected_to_pass())
}

/// A path on the command line starts from here; one that is not there may mean the problem's folder.
pub fn typed_program(context: &Context<'_>, problem: &Problem, text: &str) -> Result<Invocation> {
    let parse = |base| Invocation::parse(text, base, &context.workspace.languages);
    parse(&context.workspace.here).or_else(|error| parse(&problem.origin.dir).map_err(|_| error))
}

/// The generator that is `typed`, or else the problem's own. It fails if there is no source of inputs at all.
pub fn generator(
    context: &Context<'_>,
    selection: &Selection,
    typed: Option<&String>,
    overrides: &Overrides,
    case_texts: &[String],
) -> Result<Option<Invocation>> {
    let problem = &selection.problem;
    let has_other_source = selection.rules.format.is_some() || !case_texts.is_empty();
    // What `judge new` wrote knows nothing of this problem.
    let is_wanted = |call: &Invocation| {
        overrides.format.is_none()
            && !(has_other_source && Scaffold::is_unedited(&call.source.path, &problem.name))
    };
    let typed = typed.map(|text| typed_program(context, problem, text)).transpose()?;
    let mut generator = typed.or(problem.stress.generator.clone().filter(is_wanted));
    match &mut generator {
        Some(call) if !call.has("seed") => call.args.push("{seed}".into()),
        None if !has_other_source => {
            let format = shown(&problem.origin.dir.join(Rules::FORMAT_FILE));
            let remedy = format!(
                "add a case, describe the input in {format}, or pass --generator 'gen.py {{seed}} {{size}}'"
            );
            return Err(Error::usage(format!("{} has nothing to make inputs from", problem.name))
                .remedy(remedy));
        }
        _ => {}
    }
    Ok(generator)
}

pub fn built_generator(
    session: &Session<'_>,
    rules: &Rules,
    call: &Invocation,
) -> Attempt<BuiltGenerator> {
    BuiltGenerator::build(
        &call.source,
        rules,
        &session.builder,
        &mut session.pool.first(),
        &interrupted,
    )
}

/// From the generator, or else the written format, or else the cases.
pub fn inputs(
    session: &Session<'_>,
    rules: &Rules,
    generator: Option<&Invocation>,
    case_texts: &[String],
) -> Attempt<Inputs> {
    Ok(match (generator, &rules.format) {
        (Some(call), _) => {
            Inputs::Generator(built_generator(session, rules, call)?, call.clone().into())
        }
        (None, Some(format)) => Inputs::Written(format.clone()),
        (None, None) => Inputs::like(case_texts),
    })
}

/// Fails if the rules that inputs are held to reject one of the problem's own cases.
pub fn hold_rules_to_cases(
    context: &Context<'_>,
    session: &Session<'_>,
    selection: &Selection,
) -> Attempt<()> {
    let rules = &selection.rules;
    let validators =
        Validators::build(rules, &session.builder, &mut session.pool.first(), &interrupted)?
            .or_format(rules.format.clone());
    if validators.is_empty() {
        return Ok(());
    }
    let given = selection.with_every_case().only(|case| !case.is_generated());
    let mut prepared = Prepared::new(&given, Ok(Jury::default()));
    validate(session, &mut prepared, &validators, Some(Shard::WHOLE))?;
    match prepared.findings.into_iter().next().map(|finding| finding.kind) {
        Some(FindingKind::InvalidInput { case, rejection }) => {
            let why =
                if is_private(&case) { WITHHELD.into() } else { wording::rejection(&rejection) };
            let remove = format!(
                "`judge remove {} {}`",
                target(context, &selection.problem),
                shell_word(&case)
            );
            let remedy = if is_found(&case) {
                format!("an earlier search saved that case; delete it with {remove}")
            } else {
                "correct the rules, or the case".into()
            };
            Err(Error::usage(format!("the input's rules do not allow the case {case}: {why}"))
                .remedy(remedy)
                .into())
        }
        Some(FindingKind::CannotValidate { fault, .. }) => Err(fault.into()),
        _ => Ok(()),
    }
}

/// The unconfirmed cases that the rules allow, with their inputs.
pub fn leads<'a>(
    session: &Session<'_>,
    selection: &'a Selection,
    validators: &Validators,
) -> Attempt<Vec<(&'a Case, Blob)>> {
    let mut leads = Vec::new();
    for case in &selection.problem.unconfirmed {
        let input = Decoded::open(&case.input, selection.rules.is_raw)?.blob;
        let validators = validators.clone().or_format(selection.rules.format.clone());
        if validators
            .first_rejection(&input, case.extras(), &mut session.pool.first(), &interrupted)?
            .is_none()
        {
            leads.push((case, input));
        }
    }
    Ok(leads)
}

/// A failure of the jury may quote any input of the problem.
pub fn guarding_privacy(problem: &Problem, search: impl FnOnce() -> Attempt<u8>) -> Attempt<u8> {
    let has_private = problem
        .cases
        .iter()
        .chain(&problem.unconfirmed)
        .any(|case| case.is_present() && is_private(&case.name));
    search().map_err(|abort| match &abort {
        Abort::Fault(fault) if has_private && fault.kind() == ErrorKind::Judge => {
            abort.map_fault(Fault::Private)
        }
        _ => abort,
    })
}

pub fn console(global: &Global) -> Console {
    let console =
        if global.json || global.quiet { Console::default() } else { Console::with_progress() };
    console.set_status("building");
    console
}

/// The words that name `problem` in a command.
pub fn target(context: &Context<'_>, problem: &Problem) -> String {
    if problem.named.is_some() || problem.origin.dir.parent() == Some(&context.workspace.problems())
    {
        return problem.handle();
    }
    format!(
        "-d {}",
        shell_word(&shown(problem.origin.archive.as_ref().unwrap_or(&problem.origin.dir)))
    )
}

pub fn how_to_write_a_format(context: &Context<'_>, problem: &Problem) -> String {
    match &problem.rules.format {
        Some(format) => {
            format!("put the statement's rules into {}, and delete any line `guessed`", format.name)
        }
        None if problem.origin.is_read_only => {
            "write the statement's rules as a format, and name it with --format".into()
        }
        None => format!(
            "run `judge format {} --write`, and put in the statement's rules",
            target(context, problem)
        ),
    }
}
