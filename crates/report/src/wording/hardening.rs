//! What a problem's cases miss.

use judge_core::model::{Verdict, words};
use judge_engine::evaluate::Damage;
use judge_search::harden::{
    AnswerKind, CheckerFlaw, Dispute, Gap, Hardened, MutantTally, Stage, Usefulness,
};

use super::fault::fault;

pub fn stage(stage: Stage) -> &'static str {
    match stage {
        Stage::Cases => "running the cases",
        Stage::WrongSolutions => "running the wrong solutions",
        Stage::Inputs => "making inputs",
        Stage::Mutants => "trying mutants on the cases",
        Stage::Witnesses => "looking for inputs that catch them",
        Stage::Choosing => "choosing cases",
        Stage::Shrinking => "shrinking",
        Stage::Variety => "adding varied cases",
        Stage::Usefulness => "seeing what each case catches",
    }
}

/// What a new case does that no old one did. `main` is the main solution's name.
pub fn gap(gap: &Gap, main: &str) -> String {
    match gap {
        Gap::WrongSolution(name) => format!("catches {name}, which passed every case"),
        Gap::Mutant(mutant) => {
            format!("catches a mutant of {main}:{}, which passed every case", mutant.line)
        }
        Gap::Variety => "is unlike the other cases".into(),
        Gap::Bound(bound) => {
            let end = if bound.is_upper { "upper" } else { "lower" };
            let what = if bound.is_length { "the length of " } else { "" };
            format!("is the first at the {end} bound of {what}{}: {}", bound.field, bound.text)
        }
        Gap::Answer(kind) => {
            let start = match kind {
                AnswerKind::Word(word) => &format!("`{word}`"),
                AnswerKind::Negative => "a negative number",
                AnswerKind::Zero => "0",
                AnswerKind::One => "1",
                AnswerKind::Ordinary => "a positive number other than 1",
                AnswerKind::Huge => "a number beyond 32 bits",
            };
            format!("is the first whose answer starts with {start}")
        }
    }
}

pub fn checker_flaw(flaw: &CheckerFlaw) -> String {
    let output = match flaw.damage {
        Damage::Empty if flaw.is_interactors => "silence",
        _ if flaw.is_interactors => "nonsense",
        Damage::Empty => "an empty output",
        Damage::Truncated => "a truncated output",
        Damage::Garbled => "a garbled output",
    };
    match &flaw.fault {
        None if flaw.is_interactors => format!("the interactor accepts {output} on {}", flaw.case),
        None => format!("the checker accepts {output} on {}", flaw.case),
        Some(why) => format!("given {output} on {}, {}", flaw.case, fault(why)),
    }
}

pub fn dispute(dispute: &Dispute, main: &str) -> String {
    let Dispute { solution, outcome, needs_debug_build, .. } = dispute;
    if *needs_debug_build {
        format!("a debug build of {solution} gets {} on a new input", outcome.verdict)
    } else if outcome.verdict == Verdict::Wa && solution != main {
        format!("{main} and {solution} disagree")
    } else {
        format!("{solution} passes every case, but gets {} on a new input", outcome.verdict)
    }
}

/// What was tried, and what the old cases are good for.
pub fn hardening_notes(hardened: &Hardened) -> Vec<String> {
    let mut notes = vec![format!("tried {}", words::count(hardened.inputs, "new input"))];
    notes.push(match hardened.mutants {
        None => "made no mutants: that takes C, C++, Java, Python or Rust in which the main file works as a copy".into(),
        Some(MutantTally { caught, passed, unbuilt, untried }) => {
            let counts = [(unbuilt, "did not build"), (untried, "were not tried")];
            let others: String = counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("; {count} more {what}")).collect();
            format!("the old cases catch {caught} of {}{others}", words::count(caught + passed, "mutant"))
        }
    });
    if let Some(Usefulness { alone, idle }) = &hardened.usefulness {
        for (case, solutions) in alone {
            notes.push(format!("only {case} catches {}", words::some_of(solutions)));
        }
        if !idle.is_empty() {
            notes.push(format!("these cases catch no wrong solution: {}", words::some_of(idle)));
        }
    }
    if hardened.left_out > 0 {
        notes.push(format!(
            "{} would catch more; raise --max-cases",
            words::count(hardened.left_out, "further case")
        ));
    }
    if hardened.is_cut_short {
        notes.push("the time ran out before everything was tried; raise --duration".into());
    }
    notes
}
