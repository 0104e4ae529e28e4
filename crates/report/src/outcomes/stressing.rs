//! What `stress` ends with.

use judge_core::error::{Error, Result, exit};
use judge_core::model::words;
use judge_search::stress::{Disagreement, Failure, Stressed, Swept};
use judge_search::{Kept, Searched, Summary};
use serde::Serialize;

use super::changes::names;
use super::search::{SearchFields, disputed_place, doubts, shown_case, whereabouts};
use crate::document::results::CaseResult;
use crate::outcomes::checker_advice;
use crate::publish::Outcome;
use crate::terminal::console::{Paint, Verbosity};
use crate::terminal::explain::plain_row;

#[derive(Serialize)]
pub struct StressFields<'a> {
    inputs: &'a str,
    references: &'a [String],
    passed: u64,
    tests: u64,
    set_aside: u64,
    largest_size: u64,
    largest_bytes: u64,
    failure: Option<FailureFields<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    disagreement: Option<DisagreementFields<'a>>,
}

#[derive(Serialize)]
struct FailureFields<'a> {
    case: CaseResult,
    generator_args: String,
    minimal: bool,
    validated: bool,
    beyond: &'a [String],
    written: Vec<String>,
    reproduce: String,
}

#[derive(Serialize)]
struct DisagreementFields<'a> {
    references: [&'a str; 2],
    case: CaseResult,
    input: Option<String>,
}

/// `again` is the command that makes the same search.
pub fn stressed<'a>(
    searched: &'a Searched<Stressed>,
    again: &str,
) -> Result<Outcome<'a, SearchFields<'a, StressFields<'a>>>> {
    let Searched { summary, result } = searched;
    if let Some((name, case, outcome)) = &result.bad_reference {
        let mut failed = CaseResult::new(0, case.clone(), outcome.clone());
        failed.withhold_private_input();
        let row = plain_row(&failed);
        let message =
            format!("{name} fails the case {case}, so its answers cannot be trusted\n{row}");
        return Err(Error::judge(message).remedy("correct the reference, or the case's answer"));
    }
    let Swept { passed, tests, set_aside, largest_size, largest_bytes, .. } = result.swept;
    let mut lines = Vec::new();
    let disputed = result.swept.disagreement.as_ref().zip(result.disputed.as_ref());
    let disagreement = disputed.map(|(dispute, kept)| disagreement(dispute, kept, &mut lines));
    let failure =
        result.failure.as_ref().map(|found| failure(summary, result, found, again, &mut lines));
    let (exit_code, shown_from) = match (&failure, &disagreement) {
        (Some(_), _) => (exit::FAILED, Verbosity::Quiet),
        (None, Some(_)) => (exit::JUDGE_ERROR, Verbosity::Quiet),
        (None, None) => {
            let mut inputs = words::count(passed as usize, "input");
            if tests > passed {
                inputs += &format!(" with {}", words::count(tests as usize, "test"));
            }
            lines.push(format!(
                "{}: no failure in {inputs}, from seed {}",
                Paint::GOOD.bold().on(&summary.solution),
                summary.seed
            ));
            lines.extend(coverage(summary, result));
            (exit::OK, Verbosity::Normal)
        }
    };
    let (inputs, references) = (result.inputs, &result.references);
    let fields = StressFields {
        inputs,
        references,
        passed,
        tests,
        set_aside,
        largest_size,
        largest_bytes,
        failure,
        disagreement,
    };
    Ok(Outcome::new(SearchFields::new(summary, fields))
        .exit_code(exit_code)
        .lines(shown_from, lines))
}

/// What the search did and did not try.
fn coverage(summary: &Summary, result: &Stressed) -> Vec<String> {
    let Swept { largest_size, largest_bytes, set_aside, .. } = result.swept;
    let size = if largest_size > 0 {
        format!("size tried was {largest_size}, and the longest ")
    } else {
        String::new()
    };
    let mut lines =
        vec![Paint::DIM.on(format!("the largest {size}input had {}", words::size(largest_bytes)))];
    if let Some(bytes) = result.reference_limit.map(words::size) {
        lines.push(Paint::DIM.on(format!("a reference was too slow for an input of {bytes}, so answers were not compared on inputs like it")));
    }
    if set_aside > 0 {
        let inputs = words::count(set_aside as usize, "input");
        lines.push(
            Paint::DIM
                .on(format!("{inputs} set aside, as a validator or a reference failed on them")),
        );
    }
    if result.is_blind && result.failure.is_none() {
        lines.push(Paint::WARY.on("no answer was checked: with no --reference, only crashes, sanitizer reports and limits count"));
    }
    if summary.needs_checker {
        lines.push(Paint::WARY.on(checker_advice(&summary.target)));
    }
    if result.are_inputs_guessed && result.failure.is_none() {
        let source = if summary.unread.is_empty() {
            "the inputs were inferred from the cases"
        } else {
            "a part of the statement was not understood"
        };
        lines.push(
            Paint::WARY
                .on(format!("{source}; to try the real limits, {}", summary.remedy_for_guess)),
        );
    }
    lines
}

fn disagreement<'a>(
    dispute: &'a Disagreement,
    kept: &Kept,
    lines: &mut Vec<String>,
) -> DisagreementFields<'a> {
    let (first, second) = (&dispute.first.name, &dispute.second.name);
    let (row, case) = shown_case(second, &dispute.outcome, kept);
    let doubt = if kept.is_confirmed { "" } else { ", or the input is invalid" };
    let (input, place) = disputed_place(kept);
    let dispute = format!("the references {first} and {second} disagree: one of them is wrong");
    lines.push(Paint::WARY.bold().on(format!("{dispute}{doubt}")));
    lines.push(row);
    lines.extend(place);
    DisagreementFields { references: [first, second], case, input }
}

fn failure<'a>(
    summary: &Summary,
    result: &Stressed,
    failure: &'a Failure,
    again: &str,
    lines: &mut Vec<String>,
) -> FailureFields<'a> {
    let Failure { origin, best, kept, original, .. } = failure;
    let (row, case) = shown_case(&kept.name, &best.outcome, kept);
    let arguments = result.swept.arguments.join(" ");
    let mut when = match origin {
        Some(case) => format!("on {case}"),
        None => format!("after {}", words::count(result.swept.passed as usize, "good input")),
    };
    if !arguments.is_empty() {
        when += &format!("; the generator's arguments were {arguments}");
    }
    let verb = if failure.is_sure { "fails" } else { "may fail" };
    lines.extend([
        format!("{} {verb} {}", Paint::BOLD.on(&summary.solution), Paint::PLAIN.on(when)),
        row,
    ]);
    let ending = if failure.is_minimal {
        "no single further step keeps it failing"
    } else {
        "shrinking was cut short"
    };
    let [from, to] = [failure.original_bytes, best.input.len()].map(words::size);
    lines.push(format!("shrunk from {from} to {to}; {ending}"));
    if origin.is_none() {
        lines.extend(coverage(summary, result));
    }
    if best.needs_debug_build {
        lines.push(
            Paint::WARY.on("only a debug build notices this, so judge the case with --debug"),
        );
    }
    if original.is_some() {
        lines.push(Paint::WARY.on("there is no validator, so the generator's original is kept as a case, and the shrunk input is unconfirmed"));
    }
    lines.extend(doubts(summary, kept));
    let all = || [kept].into_iter().chain(original);
    lines.extend(all().flat_map(whereabouts));
    if origin.is_none() {
        lines.push(format!("seed {} finds it again: {}", summary.seed, Paint::PLAIN.on(again)));
    }
    FailureFields {
        case,
        generator_args: arguments,
        minimal: failure.is_minimal,
        validated: kept.is_confirmed,
        beyond: &kept.beyond,
        written: all().flat_map(|kept| names(&kept.written)).collect(),
        reproduce: again.into(),
    }
}
