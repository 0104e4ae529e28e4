//! What `stress` is to work with: the solution, the references, and the source of inputs.

use crate::author::Scaffold;
use crate::cli::args::{Problems, Stress};
use crate::cli::common::case_texts;
use crate::cli::context::Context;
use crate::cli::select::{self, Variants};
use crate::error::{Error, Result, shown};
use crate::problem::{Case, Invocation, Rules, Selection};
use crate::report::wording;
use crate::stress::{Schedule, USUAL_ITERATIONS};

/// Of the problem's other accepted solutions, this many are references.
const MOST_REFERENCES: usize = 3;

pub struct Plan {
    /// One problem, with at least one solution, of which the first is meant.
    pub selection: Selection,
    pub generator: Option<Invocation>,
    pub references: Vec<Invocation>,
    /// Nobody named them, so one that proves wrong is only left out.
    pub are_references_implied: bool,
    /// The inputs that a format may be inferred from.
    pub case_texts: Vec<String>,
    /// The case to shrink, in place of a search.
    pub case: Option<Case>,
    pub schedule: Schedule,
}

impl Plan {
    pub fn new(context: &Context<'_>, args: &Stress) -> Result<Self> {
        let selection = select(context, args)?;
        let Selection { problem, rules, solutions, .. } = &selection;
        let workspace = &context.workspace;
        // A path on the command line starts from here; one that is not there may mean the problem's folder.
        let typed = |text: &String| {
            let parse = |base| Invocation::parse(text, base, &workspace.languages);
            parse(&workspace.here).or_else(|error| parse(&problem.origin.dir).map_err(|_| error))
        };
        let case_texts = case_texts(problem)?;

        // What `judge new` wrote knows nothing of this problem.
        let has_better = rules.format.is_some() || !case_texts.is_empty();
        let is_wanted = |call: &Invocation| {
            args.overrides.format.is_none()
                && !(has_better && Scaffold::is_unedited(&call.source.path, &problem.name))
        };
        let mut generator = args.generator.as_ref().map(typed).transpose()?.or(problem
            .stress
            .generator
            .clone()
            .filter(is_wanted));
        match &mut generator {
            Some(call) if !call.args.iter().any(|arg| arg.contains("{seed}")) => {
                call.args.push("{seed}".into())
            }
            None if !has_better => {
                let format = shown(&problem.origin.dir.join(Rules::FORMAT_FILE));
                let remedy = format!(
                    "add a case, describe the input in {format}, or pass --generator 'gen.py {{seed}} {{size}}'"
                );
                return Err(Error::usage(format!(
                    "{} has nothing to make inputs from",
                    problem.name
                ))
                .remedy(remedy));
            }
            _ => {}
        }

        let mut references: Vec<_> = args.references.iter().map(typed).collect::<Result<_>>()?;
        if references.is_empty() {
            references.extend(problem.stress.reference.clone());
        }
        let are_references_implied = references.is_empty();
        if are_references_implied {
            let others = problem
                .solutions
                .iter()
                .filter(|other| other.path != solutions[0].path && other.is_expected_to_pass());
            references.extend(
                others
                    .filter_map(|other| other.source.clone().ok())
                    .map(Invocation::of)
                    .take(MOST_REFERENCES),
            );
        }
        if rules.interactor().is_some() && !rules.needs_answers() {
            references.clear();
        }

        let case = args
            .case
            .as_ref()
            .map(|name| select::one_case(selection.with_every_case(), name))
            .transpose()?;
        let schedule = Schedule {
            seed: args.seed.unwrap_or_else(|| fastrand::u64(1..1_000_000)),
            iterations: args.iterations.map_or(
                if args.duration.is_some() { u64::MAX / 2 } else { USUAL_ITERATIONS },
                |n| n.get().into(),
            ),
            duration: args.duration.map(|duration| duration.0),
            max_size: args.max_size.map(u32::from).or(problem.stress.max_size).map(Into::into),
        };
        let case = case.and_then(|selection| selection.cases().next().cloned());
        Ok(Self {
            selection,
            generator,
            references,
            are_references_implied,
            case_texts,
            case,
            schedule,
        })
    }

    /// The cases that have their answers, smallest first.
    pub fn answered_cases(&self) -> Vec<&Case> {
        let mut cases: Vec<_> = self
            .selection
            .cases()
            .filter(|case| case.is_present() && !case.is_made() && case.answer.is_some())
            .collect();
        cases.sort_by_cached_key(|case| case.input.metadata().map_or(0, |meta| meta.len()));
        cases
    }
}

fn select(context: &Context<'_>, args: &Stress) -> Result<Selection> {
    let catalog = context.catalog()?;
    let asked = Problems { names: args.problem.iter().cloned().collect(), dir: args.dir.clone() };
    let problem = select::one_problem(&catalog, &asked, &args.solutions)?;
    if let Some(why) = problem.rules.unsupported() {
        return Err(Error::usage(format!(
            "{} cannot be judged: {}",
            problem.name,
            wording::unsupported(why)
        )));
    }
    let solutions = select::solutions(&catalog, &problem, &args.solutions, Variants::OnlyIfNoMain)?;
    if solutions.is_empty() {
        return Err(select::no_solution(&catalog, &problem));
    }
    if args.solutions.solutions.len() + usize::from(args.solutions.command.is_some()) > 1 {
        return Err(Error::usage("stress takes one solution at a time")
            .remedy("give -s once, and the one you trust as --reference"));
    }
    select::selection(&catalog, &problem, &args.overrides, solutions)
}
