//! Steps that `stress`, `scale` and `harden` share.

use super::args::{Global, Overrides, Solutions, Target};
use super::context::Context;
use super::select::{self, Variants};
use super::signals::interrupted;
use crate::author::Scaffold;
use crate::error::{Error, Result, shown};
use crate::evaluate::BuiltGenerator;
use crate::model::Attempt;
use crate::model::words::shell_word;
use crate::problem::{Case, CaseExtras, Invocation, Problem, Rules, Selection, Solution};
use crate::report::{Console, wording};
use crate::run::Session;
use crate::stress::Inputs;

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

/// What a new input is judged with. A package sets its comparison and its checker's flags by case.
pub fn extras_like(model: Option<&Case>) -> CaseExtras {
    let model = model.map_or(CaseExtras::none(), Case::extras);
    CaseExtras {
        comparison: model.comparison,
        checker_args: model.checker_args.clone(),
        ..CaseExtras::default()
    }
}

pub fn console(global: &Global) -> Console {
    let console =
        if global.json || global.quiet { Console::default() } else { Console::with_progress() };
    console.set_status("building");
    console
}

pub fn how_to_write_a_format(context: &Context<'_>, problem: &Problem) -> String {
    let target = if problem.named.is_some()
        || problem.origin.dir.starts_with(context.workspace.problems())
    {
        problem.handle()
    } else {
        format!("-d {}", shell_word(&shown(&problem.origin.dir)))
    };
    format!("run `judge format {target} --write`, and put in the statement's bounds")
}
