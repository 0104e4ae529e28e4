//! Tries a problem's checker on outputs that are plainly wrong.

use judge_core::cancel::Cancel;
use judge_core::files::Blob;
use judge_core::model::{Attempt, Fault, Verdict};
use judge_sandbox::Worker;

use crate::evaluate::{Contestant, Damage, Trial};

pub struct CheckerFlaw {
    pub damage: Damage,
    pub case: String,
    pub output: Blob,
    /// How the checker failed. Without one, it accepted.
    pub fault: Option<Fault>,
}

/// Adds to `flaws` each kind of damage that is not there yet, and that the checker does not reject.
pub fn probe(
    main: &Contestant<'_>,
    (case, trial): (&str, &Trial<'_>),
    right: &Blob,
    flaws: &mut Vec<CheckerFlaw>,
    worker: &mut Worker,
    cancel: Cancel<'_>,
) -> Attempt<()> {
    if main.rules.checkers().is_empty() || main.rules.interactor().is_some() {
        return Ok(());
    }
    for damage in Damage::ALL {
        let is_known = flaws.iter().any(|flaw| flaw.damage == damage);
        let Some(output) = damage.done_to(right)?.filter(|_| !is_known) else { continue };
        let fault = match main.jury.verdict_on(main.rules, trial, &output, worker, cancel) {
            Ok(Verdict::Ac) => None,
            Ok(_) => continue,
            Err(abort) => Some(abort.into_fault()?),
        };
        flaws.push(CheckerFlaw { damage, case: case.into(), output, fault });
    }
    Ok(())
}
