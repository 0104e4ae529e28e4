//! What `stress` is to work with: the solution, the references, and the source of inputs.

use std::collections::HashSet;

use judge_core::error::Result;
use judge_core::model::Count;
use judge_engine::search::stress::{Schedule, USUAL_ITERATIONS};
use judge_packages::{Case, Invocation, Selection};

use crate::common::{Examples, examples};
use crate::context::Context;
use crate::flags::search::Stress;
use crate::{search, select};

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
    /// The inputs are made from private ones.
    pub is_private: bool,
    /// The case to shrink, in place of a search.
    pub case: Option<Case>,
    pub schedule: Schedule,
}

impl Plan {
    pub fn new(context: &Context<'_>, args: &Stress) -> Result<Self> {
        let selection = search::selection(context, &args.target, &args.solutions, &args.overrides)?;
        let Selection { problem, rules, .. } = &selection;
        let Examples { texts: mut case_texts, mut is_private } = examples(problem)?;
        let generator = search::generator(
            context,
            &selection,
            args.generator.as_ref(),
            &args.overrides,
            &case_texts,
        )?;
        if is_private && (generator.is_some() || rules.format.is_some()) {
            (case_texts, is_private) = (Vec::new(), false);
        }
        let typed = |text: &String| {
            search::typed_program(context, problem, text).map(|call| problem.as_reference(call))
        };
        let mut references: Vec<_> = args.references.iter().map(typed).collect::<Result<_>>()?;
        if references.is_empty() {
            references.extend(problem.stress.reference.clone());
        }
        let are_references_implied = references.is_empty();
        if are_references_implied {
            let others = search::other_accepted(&selection)
                .filter_map(|other| other.source.clone().ok())
                .map(Invocation::of);
            let mut seen = HashSet::from([selection.solutions[0].path.clone()]);
            let implied = problem.stress.answer_from.clone().into_iter().chain(others);
            references.extend(
                implied.filter(|call| seen.insert(call.source.path.clone())).take(MOST_REFERENCES),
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
                |Count(count)| count.min(u64::MAX / 2),
            ),
            duration: args.duration.map(|duration| duration.0),
            max_size: args
                .max_size
                .map(|Count(most)| most)
                .or(problem.stress.max_size.map(Into::into)),
        };
        let case = case.and_then(|selection| selection.cases().next().cloned());
        Ok(Self {
            selection,
            generator,
            references,
            are_references_implied,
            case_texts,
            is_private,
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
