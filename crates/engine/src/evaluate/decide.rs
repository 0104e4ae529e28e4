//! The second step: from what happened to a verdict. Nothing here reads or runs anything.

use judge_core::model::{CaseOutcome, Note, Reason, Usage, Verdict, breach_of};

use super::execution::{Assessment, Decision, Delivery, Execution, Ruling};

pub fn decide(execution: &Execution) -> CaseOutcome {
    let mut outcome = verdict(execution);
    let mut usage = Usage::default();
    for run in execution.runs() {
        outcome.is_warm |= run.is_warm;
        usage.cpu = usage.cpu.max(run.cpu);
        usage.wall = usage.wall.max(run.wall);
        usage.memory = usage.memory.max(run.memory);
        outcome.is_borderline |=
            execution.limits.time_in_doubt(run) || execution.limits.memory_in_doubt(run);
    }
    outcome.usage = Some(usage);
    if execution.has_passes && outcome.verdict.is_failure() {
        outcome.pass = u8::try_from(execution.earlier.len() + 1).ok();
    }
    outcome.notes.splice(..0, execution.notes.iter().cloned());
    if let Delivery::InPlaceOf(file) = &execution.last.delivery {
        outcome.notes.push(Note::WantsOutputFile(file.clone()));
    }
    outcome
}

fn because(verdict: Verdict, reason: Reason) -> CaseOutcome {
    CaseOutcome { verdict, reason: Some(reason.into()), ..CaseOutcome::default() }
}

fn verdict(execution: &Execution) -> CaseOutcome {
    // An interactor that has seen enough comes first: what the solution did next may be due to that.
    match &execution.last.delivery {
        Delivery::Dialogue { ruling: Some(Err(fault)), .. } => {
            return CaseOutcome::faulted(fault.clone());
        }
        Delivery::Dialogue { ruling: Some(Ok(ruling)), .. }
            if !ruling.decision.lets_it_go_on(&execution.credit, execution.worth) =>
        {
            let is_partial = matches!(ruling.decision, Decision::Awarded(_));
            // Credit is only for a solution that also keeps its limits.
            if !is_partial || breach_of(&execution.last.run, &execution.limits).is_none() {
                return ruled(ruling, execution);
            }
        }
        _ => {}
    }
    if let Some(breach) = breach_of(&execution.last.run, &execution.limits) {
        if execution.may_be_for_another_part {
            return because(Verdict::Unchecked, Reason::MayBeForAnotherPart(breach));
        }
        return because(breach.verdict(), Reason::Breach(breach));
    }

    if let Delivery::Failed(reason) = &execution.last.delivery {
        return because(Verdict::Wa, reason.clone());
    }
    let outcome = assessed(execution);
    match &execution.last.delivery {
        Delivery::InputUnread { instead, .. } if !outcome.verdict.is_failure() => {
            because(Verdict::Unchecked, Reason::InputUnread { instead: instead.clone() })
        }
        _ => outcome,
    }
}

/// The verdict on the output alone.
fn assessed(execution: &Execution) -> CaseOutcome {
    match &execution.assessment {
        Assessment::Ruled(ruling) => ruled(ruling, execution),
        Assessment::Failed(fault) => CaseOutcome::faulted(fault.clone()),
        Assessment::NotNeeded => because(Verdict::Unchecked, Reason::NoAnswer),
        Assessment::NoAnswer { parts } => CaseOutcome {
            parts: vec![Verdict::Unchecked; *parts],
            ..because(Verdict::Unchecked, Reason::NoAnswer)
        },
        Assessment::Compared { difference: Some(_), is_one_of_many: true, .. } => {
            because(Verdict::Unchecked, Reason::AnotherAnswer)
        }
        Assessment::Compared { parts, difference, .. } => {
            let unknown = parts.iter().position(|part| *part == Verdict::Unchecked);
            let outcome = match (difference, unknown) {
                (Some((_, mismatch)), _) => {
                    because(Verdict::Wa, Reason::Mismatch(mismatch.clone()))
                }
                (None, Some(index)) => because(Verdict::Unchecked, Reason::UnknownPart(index + 1)),
                (None, None) if !parts.is_empty() && !parts.contains(&Verdict::Ac) => {
                    because(Verdict::Unchecked, Reason::NoAnswer)
                }
                (None, None) => CaseOutcome { verdict: Verdict::Ac, ..CaseOutcome::default() },
            };
            CaseOutcome { parts: parts.clone(), ..outcome }
        }
    }
}

fn ruled(ruling: &Ruling, execution: &Execution) -> CaseOutcome {
    let reason = Reason::Ruling { tool: ruling.tool.clone(), message: ruling.message.clone() };
    match ruling.decision {
        Decision::Accepted => because(Verdict::Ac, reason),
        Decision::AcceptedWithNumber => {
            CaseOutcome { notes: vec![Note::CheckerPrintedNumber], ..because(Verdict::Ac, reason) }
        }
        Decision::Rejected => because(Verdict::Wa, reason),
        Decision::Awarded(award) => {
            let credit = execution.credit.credit(award);
            let verdict = execution.credit.verdict(credit, execution.worth);
            CaseOutcome { award: Some(award), credit: Some(credit), ..because(verdict, reason) }
        }
    }
}
