//! Tries a problem's checker on outputs, and its interactor on replies, that are plainly wrong.

use judge_core::files::Blob;
use judge_core::model::{Attempt, Fault, Reason, Verdict};
use judge_engine::evaluate::{Contestant, Damage, Trial};
use judge_engine::run::Session;
use judge_sandbox::Worker;
use judge_toolchain::build::{Kind, Source};

/// Solutions that say nothing, and that answer each line with nonsense.
const PRANKS: [(Damage, &str); 2] = [
    (Damage::Empty, "sh -c :"),
    (
        Damage::Garbled,
        r#"sh -c 'trap "" PIPE; while echo "?x!" && read line; do :; done 2> /dev/null; exit 0'"#,
    ),
];

pub struct CheckerFlaw {
    pub damage: Damage,
    pub is_interactors: bool,
    pub case: String,
    pub output: Blob,
    /// How the checker failed. Without one, it accepted.
    pub fault: Option<Fault>,
}

/// Adds to `flaws` each kind of damage that is not there yet, and that the checker does not reject.
pub fn probe(
    session: &Session<'_>,
    main: &Contestant<'_>,
    (case, trial): (&str, &Trial<'_>),
    right: &Blob,
    flaws: &mut Vec<CheckerFlaw>,
    worker: &mut Worker,
) -> Attempt<()> {
    if main.rules.interactor().is_some() {
        return probe_interactor(session, main, (case, trial), flaws, worker);
    }
    if main.rules.checkers().is_empty() {
        return Ok(());
    }
    for damage in Damage::ALL {
        let is_known = flaws.iter().any(|flaw| flaw.damage == damage);
        let Some(output) = damage.done_to(right)?.filter(|_| !is_known) else { continue };
        let fault = match main.jury.verdict_on(main.rules, trial, &output, worker) {
            Ok(Verdict::Ac) => None,
            Ok(_) => continue,
            Err(abort) => Some(abort.into_fault()?),
        };
        flaws.push(CheckerFlaw { damage, is_interactors: false, case: case.into(), output, fault });
    }
    Ok(())
}

fn probe_interactor(
    session: &Session<'_>,
    main: &Contestant<'_>,
    (case, trial): (&str, &Trial<'_>),
    flaws: &mut Vec<CheckerFlaw>,
    worker: &mut Worker,
) -> Attempt<()> {
    for (damage, command) in PRANKS {
        if flaws.iter().any(|flaw| flaw.damage == damage) {
            continue;
        }
        let source = Source::new(&session.workspace.here, Kind::Command(command.into()));
        let Ok(program) = session.builder.build_shared(&source, worker) else { continue };
        let outcome =
            Contestant { program, args: &[], ..main.hurried(crate::inputs::PATIENCE_WITH_GUESSES) }
                .try_on(trial, worker)?
                .outcome;
        let fault = match outcome.reason.as_deref() {
            Some(Reason::Fault(fault @ Fault::ToolFailed { .. })) => Some(fault.clone()),
            _ if outcome.verdict == Verdict::Ac => None,
            _ => continue,
        };
        flaws.push(CheckerFlaw {
            damage,
            is_interactors: true,
            case: case.into(),
            output: Blob::default(),
            fault,
        });
    }
    Ok(())
}
