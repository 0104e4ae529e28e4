//! The steps of `scale`: choose the shapes, try the leads, survey, and save the input that breaks a limit.

use judge_core::error::{Error, Result};
use judge_core::files::Blob;
use judge_core::model::naming::is_private;
use judge_core::model::{Attempt, Verdict, breach_of};
use judge_input::Format;

use super::rig::{Rig, Source};
use super::subject::Shape;
use super::survey::{Scaling, survey};
use crate::examples::guessed_format;
use crate::inputs::Inputs;
use crate::names::SCALE_PREFIX;
use crate::saver::{Find, Naming};
use crate::{Kept, Search};

/// So many programs are asked for the answer to an input that is saved.
const MOST_ASKED: usize = 2;

pub struct Scaled {
    pub scaling: Scaling,
    pub is_inferred: bool,
    pub memory_limit: u64,
    /// An unconfirmed case on which it breaks a limit, though every new input fits.
    pub failing_lead: Option<(String, Verdict)>,
    pub kept: Option<Kept>,
}

/// `ask_for_size` is called if nothing else gives the largest size, with the format if one was guessed.
pub fn scale(
    search: &Search<'_>,
    ask_for_size: &dyn Fn(Option<&Format>) -> Result<u64>,
    tick: &dyn Fn(&Shape, &[u64]),
) -> Attempt<Scaled> {
    let Search { session, request, solution, .. } = search;
    let most = |guess| request.max_size.map_or_else(|| ask_for_size(guess), Ok);
    let guess;
    let source = match &search.inputs {
        Inputs::Written(format) | Inputs::Mixed(format, _) => Source::Format(
            request
                .max_size
                .map_or_else(|| format.extremes(), |most| format.up_to(most).extremes()),
        ),
        Inputs::Generator(built, call) if call.has("size") => {
            Source::Generator(built, call, most(None)?)
        }
        Inputs::Generator(..) => {
            return Err(Error::usage("the generator is not told a size")
                .remedy("add {size} to its arguments")
                .into());
        }
        Inputs::Inferred { .. } | Inputs::Varied(_) => {
            guess = guessed_format(search.problem)?;
            Source::Format(guess.stretched_extremes(most(Some(&guess))?))
        }
    };
    let mut rig = Rig { search, source, tick, rejection: None };
    let scaling = survey(&mut rig, solution.limits.cpu.as_secs_f64()).inspect_err(|_| {
        rig.rejection
            .iter()
            .for_each(|rejection| tracing::warn!("of an input that was made, {rejection}"));
    })?;

    let mut failing_lead = None;
    let mut kept = None;
    if scaling.fits() {
        for (case, input) in &search.leads {
            let trial = search.trial(input, None);
            let run = solution.measure(&trial, solution.limits, &mut session.pool.first())?;
            let Some(breach) = breach_of(&run, &solution.limits) else { continue };
            let (rules, is_private) = (request.selection.input_rules(), is_private(&case.name));
            let answer = answer(search, input);
            let find = Find { rules, is_private, ..Find::of(search, input, answer.as_ref()) };
            kept = Some(search.keep(Naming::Numbered(SCALE_PREFIX), find)?);
            failing_lead = Some((case.name.clone(), breach.verdict()));
            break;
        }
    } else if let Some(input) = rig.input(&scaling.curve.shape, &scaling.curve.last.sizes)? {
        let answer = answer(search, &input);
        let find = Find::of(search, &input, answer.as_ref());
        kept = Some(search.keep(Naming::Numbered(SCALE_PREFIX), find)?);
    }
    let is_inferred = matches!(search.inputs, Inputs::Inferred { .. } | Inputs::Varied(_));
    Ok(Scaled { scaling, is_inferred, memory_limit: solution.limits.memory, failing_lead, kept })
}

/// The output of the first reference, or other accepted solution, that keeps the limits on `input`.
fn answer(search: &Search<'_>, input: &Blob) -> Option<Blob> {
    let Search { session, request, solution, .. } = search;
    let references = request
        .references
        .iter()
        .filter_map(|call| session.reference(call, solution.rules, solution.jury).ok());
    let references = references.map(|reference| reference.contestant.hurried(solution.limits.cpu));
    let accepted = request
        .other_accepted()
        .filter_map(|other| session.contestant(other, solution.rules, solution.jury).ok());
    references.chain(accepted).take(MOST_ASKED).find_map(|other| {
        let tryout = other.try_on(&search.trial(input, None), &mut session.pool.first()).ok()?;
        matches!(tryout.outcome.verdict, Verdict::Ac | Verdict::Unchecked)
            .then_some(tryout.execution.last.output)
    })
}
