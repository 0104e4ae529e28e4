//! The third step: gathers the evidence for a verdict.

use judge_core::compare::FailedComparison;
use judge_core::error::Result;
use judge_core::files::{Blob, visible};
use judge_core::model::naming::Role;
use judge_core::model::{Breach, CaseOutcome, Exit, Explanation, Hint, MIB, Reason, Verdict};

use super::crash::LastWords;
use super::diff::diff;
use crate::evaluate::contestant::{Contestant, Trial};
use crate::evaluate::execution::{Assessment, Decision, Delivery, Execution};

/// `causes` are what was learnt by watching the solution.
pub fn explain(
    contestant: &Contestant<'_>,
    trial: &Trial<'_>,
    execution: &Execution,
    outcome: &CaseOutcome,
    causes: &[Hint],
) -> Result<Explanation> {
    let pass = &execution.last;
    let answer = trial.answer_or_empty();
    let stderr = String::from_utf8_lossy(&pass.stderr);
    let last_words =
        (pass.run.exit != Exit::Code(0)).then(|| LastWords::read(&stderr, &contestant.program));
    let (stderr, crash) = match last_words {
        Some(LastWords { crash: Some(crash), rest }) => (rest.as_bytes(), Some(crash)),
        _ => (pass.stderr.as_slice(), None),
    };
    let mut explanation = Explanation {
        crash,
        input: Some(visible::head_or_all(&pass.input, Explanation::INPUT_LINES)?),
        stderr: Some(visible::ends(stderr, 8, 16)).filter(|text| !text.is_empty()),
        hints: causes.to_vec(),
        ..Explanation::default()
    };
    if let Assessment::Compared { difference: Some((at, _)), .. } = execution.assessment
        && let Some(rules) = contestant.rules.comparison(trial.extras)
    {
        explanation.diff = diff(&pass.output, &answer, at, &rules)?;
        let parts = contestant.rules.parts();
        let cause =
            FailedComparison { output: &pass.output, answer: &answer, at, rules, parts }.cause()?;
        // With a cause in hand, a remark on an empty output would only mislead.
        if causes.is_empty() || !pass.output.is_empty() {
            explanation.hints.extend(cause);
        }
    }
    if let Delivery::Dialogue { transcript, .. } = &pass.delivery {
        explanation.transcript = contestant.rules.wiring().is_none().then(|| transcript.clone());
        if matches!(outcome.reason.as_deref(), Some(Reason::Breach(Breach::Idle { .. }))) {
            explanation.hints.push(Hint::Deadlock);
        }
    } else if explanation.diff.is_empty() && !pass.output.is_empty() {
        let lines = if outcome.verdict == Verdict::Unchecked { 20 } else { 6 };
        explanation.output = Some(visible::head(&pass.output, lines)?);
    }
    let is_rejected_by_checker = !contestant.rules.checkers().is_empty()
        && matches!(&execution.assessment, Assessment::Ruled(ruling) if ruling.decision == Decision::Rejected);
    if is_rejected_by_checker && trial.answer.is_none() {
        explanation.hints.push(Hint::CheckerHadNoAnswer);
    }
    if let Delivery::InputUnread { instead: Some(file), .. } = &pass.delivery
        && outcome.verdict.is_failure()
    {
        explanation.hints.push(Hint::ReadInstead(file.clone()));
    }
    if matches!(pass.delivery, Delivery::InputUnread { instead: None, .. })
        && pass.run.exit != Exit::Code(0)
        && causes.is_empty()
        && contestant.rules.args.is_empty()
    {
        explanation.hints.push(Hint::FailedBeforeReading);
    }
    if matches!(outcome.reason.as_deref(), Some(Reason::AnotherAnswer)) {
        explanation.hints.push(Hint::NeedsChecker);
    }
    if outcome.verdict.is_failure() {
        let files = [(Role::Input, &pass.input), (Role::Answer, &answer)];
        let odd = files.into_iter().find(|(_, text)| has_bare_carriage_returns(text));
        explanation.hints.extend(odd.map(|(role, _)| Hint::BareCarriageReturns(role)));
        explanation.hints.extend(broken_format(contestant, &pass.input));
    }
    Ok(explanation)
}

fn broken_format(contestant: &Contestant<'_>, input: &Blob) -> Option<Hint> {
    const LONGEST: u64 = 4 * MIB;
    let format = contestant
        .rules
        .format
        .as_ref()
        .filter(|format| format.is_vouched_for() && input.len() <= LONGEST)?;
    let why = format.validate(&input.to_text().ok()?).err()?.to_string();
    Some(Hint::BreaksFormat { format: format.name.clone(), why })
}

fn has_bare_carriage_returns(text: &Blob) -> bool {
    text.head(4096).is_ok_and(|head| head.contains(&b'\r') && !head.contains(&b'\n'))
}
