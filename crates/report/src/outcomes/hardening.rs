//! What `harden` ends with.

use std::collections::BTreeMap;

use judge_core::error::{Result, exit, shown};
use judge_core::files::{Blob, visible};
use judge_core::model::naming::is_private;
use judge_core::model::words::{self, WITHHELD};
use judge_engine::evaluate::Damage;
use judge_search::harden::{Gap, Hardened, MutantTally, NewCase};
use judge_search::{Kept, Searched, Summary};
use serde::Serialize;

use super::search::{SearchFields, disputed_place, shown_case};
use crate::document::results::CaseResult;
use crate::publish::Outcome;
use crate::terminal::console::{Paint, Verbosity};
use crate::wording::{self, is_log_public};

/// Of one case's mutants, this many are shown unless all are asked for.
const MUTANTS_SHOWN: usize = 2;

#[derive(Default, Serialize)]
pub struct HardenFields<'a> {
    cases: Vec<CaseFields<'a>>,
    left_out: usize,
    disagreements: Vec<DisputeFields<'a>>,
    checker: Vec<FlawFields<'a>>,
    never_caught: &'a [String],
    mutants: Option<MutantTally>,
    catch_alone: Option<&'a BTreeMap<String, Vec<String>>>,
    catch_nothing: Option<&'a [String]>,
    inputs: usize,
    complete: bool,
    validated: bool,
}

#[derive(Serialize)]
struct CaseFields<'a> {
    name: &'a str,
    input: Option<String>,
    findings: Vec<GapFields<'a>>,
}

#[derive(Serialize)]
struct GapFields<'a> {
    #[serde(flatten)]
    kind: GapKind<'a>,
    message: String,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum GapKind<'a> {
    WrongSolution { solution: &'a str },
    Mutant { line: usize, before: &'a str, after: &'a str },
    Bound { field: &'a str, upper: bool },
    Answer,
    Variety,
}

#[derive(Serialize)]
struct DisputeFields<'a> {
    solution: &'a str,
    input: Option<String>,
    case: CaseResult,
    message: String,
}

#[derive(Serialize)]
struct FlawFields<'a> {
    output: Damage,
    case: &'a str,
    accepted: bool,
    message: String,
}

pub fn hardened(
    searched: &Searched<Hardened>,
    verbosity: Verbosity,
) -> Result<Outcome<'_, SearchFields<'_, HardenFields<'_>>>> {
    let Searched { summary, result } = searched;
    let mut fields = HardenFields {
        left_out: result.left_out,
        never_caught: &result.never_caught,
        mutants: result.mutants,
        catch_alone: result.usefulness.as_ref().map(|usefulness| &usefulness.alone),
        catch_nothing: result.usefulness.as_ref().map(|usefulness| usefulness.idle.as_slice()),
        inputs: result.inputs,
        complete: !result.is_cut_short,
        validated: summary.rules.confirm(),
        ..HardenFields::default()
    };
    let mut lines = Vec::new();
    for (case, kept) in result.cases.iter().zip(&result.kept_cases) {
        lines.push(Paint::BOLD.on(&kept.name));
        if !(kept.is_private && is_log_public()) {
            lines.extend(case_lines(case, &summary.solution, verbosity)?);
        }
        let findings =
            case.gaps.iter().map(|gap| gap_fields(gap, &summary.solution, kept)).collect();
        let input = Some(visible::head(&case.input, 20)?).filter(|_| !kept.is_private);
        fields.cases.push(CaseFields { name: &kept.name, input, findings });
    }
    lines.extend(wording::hardening_notes(result).iter().map(|note| Paint::DIM.on(note)));
    for name in &result.never_caught {
        lines.push(Paint::WARY.on(format!(
            "{name} is declared wrong, but no case and no new input was seen to catch it"
        )));
    }
    for flaw in &result.checker_flaws {
        let is_withheld = is_private(&flaw.case) && is_log_public();
        let message = if is_private(&flaw.case) && flaw.fault.is_some() {
            WITHHELD.into()
        } else {
            wording::checker_flaw(flaw)
        };
        let said = if is_withheld { message.clone() } else { wording::checker_flaw(flaw) };
        lines.push(Paint::BAD.bold().lines(said, "  "));
        if !flaw.output.is_empty() && !is_withheld {
            lines.push(quoted("output", &flaw.output)?);
        }
        fields.checker.push(FlawFields {
            output: flaw.damage,
            case: &flaw.case,
            accepted: flaw.fault.is_none(),
            message,
        });
    }
    for (dispute, kept) in result.disputes.iter().zip(&result.kept_disputes) {
        let message = wording::dispute(dispute, &summary.solution);
        let doubt = if kept.is_confirmed { "" } else { "on an input that may be invalid, " };
        let (row, case) = shown_case(&dispute.solution, &dispute.outcome, kept);
        let (input, place) = disputed_place(kept);
        lines.extend(
            [Paint::BAD.bold().on(format!("{doubt}{message}")), row].into_iter().chain(place),
        );
        fields.disagreements.push(DisputeFields {
            solution: &dispute.solution,
            input,
            case,
            message,
        });
    }
    let faults = result.disputes.len() + result.checker_flaws.len() + result.never_caught.len();
    let outcome = Outcome::new(SearchFields::new(summary, fields)).lines(Verbosity::Normal, lines);
    let outcome =
        outcome.lines(Verbosity::Quiet, closing_lines(summary, &result.kept_cases, faults));
    Ok(outcome.exit_code(if faults + result.cases.len() > 0 { exit::FAILED } else { exit::OK }))
}

fn quoted(label: &str, text: &Blob) -> Result<String> {
    let bar = Paint::DIM.on("│ ");
    let lines = Paint::PLAIN.lines(visible::head(text, 6)?, &format!("          {bar}"));
    Ok(format!("  {}{bar}{lines}", Paint::DIM.on(format!("{label:8}"))))
}

fn case_lines(case: &NewCase, solution: &str, verbosity: Verbosity) -> Result<Vec<String>> {
    let mut lines = vec![quoted("input", &case.input)?];
    if !case.answer.is_empty() {
        lines.push(quoted("answer", &case.answer)?);
    }
    let most = if verbosity == Verbosity::Verbose { usize::MAX } else { MUTANTS_SHOWN };
    let mut mutants = 0;
    for gap in &case.gaps {
        let what = format!("  {}", Paint::PLAIN.on(wording::gap(gap, solution)));
        let Gap::Mutant(mutant) = gap else {
            lines.push(what);
            continue;
        };
        mutants += 1;
        if mutants <= most {
            let line = |paint: Paint, sign, text| {
                format!("    {}", paint.on(format!("{sign} {}", visible::clip(text, 160))))
            };
            lines.extend([
                what,
                line(Paint::GOOD, '-', &mutant.before),
                line(Paint::BAD, '+', &mutant.after),
            ]);
        }
    }
    if mutants > most {
        let more = words::count(mutants - most, "more mutant");
        lines.push(Paint::DIM.on(format!("  and {more}; -v shows them")));
    }
    Ok(lines)
}

fn gap_fields<'a>(gap: &'a Gap, solution: &str, kept: &Kept) -> GapFields<'a> {
    let kind = match gap {
        Gap::WrongSolution(solution) => GapKind::WrongSolution { solution },
        Gap::Mutant(mutant) => {
            GapKind::Mutant { line: mutant.line, before: &mutant.before, after: &mutant.after }
        }
        Gap::Bound(bound) => GapKind::Bound { field: &bound.field, upper: bound.is_upper },
        Gap::Answer(_) => GapKind::Answer,
        Gap::Variety => GapKind::Variety,
    };
    let quotes_input = kept.is_private && matches!(gap, Gap::Answer(_) | Gap::Bound(_));
    GapFields {
        kind,
        message: if quotes_input { WITHHELD.into() } else { wording::gap(gap, solution) },
    }
}

fn closing_lines(summary: &Summary, cases: &[Kept], faults: usize) -> Vec<String> {
    let Summary { problem, target, remedy_for_guess, .. } = summary;
    let mut lines = Vec::new();
    if cases.iter().any(|kept| !kept.is_confirmed) {
        lines.push(Paint::WARY.on("the input's rules were guessed, so these cases may be invalid, and count for nothing yet"));
        for kept in cases {
            let line = |phrase| Paint::WARY.on(format!("  {} {phrase}", kept.name));
            lines.extend(kept.beyond.iter().map(line));
        }
        lines.push(Paint::PLAIN.on(format!("`judge confirm {target} NAME` takes one in; for cases that are sure, {remedy_for_guess}")));
    }
    let folder =
        cases.iter().find(|kept| !kept.written.is_empty()).and_then(|kept| kept.input.parent());
    if folder.is_some() && problem.origin.finds == problem.origin.dir && problem.groups.is_some() {
        lines.push(Paint::WARY.on(
            "the new cases count for a score only if a [[group]] has them, as with \"harden/*\"",
        ));
    }
    let count = words::count(cases.len(), "case");
    let mut last = match folder {
        Some(folder) => format!("wrote {count} to {}/", shown(folder)),
        None if cases.is_empty() => "no case to add".into(),
        None => format!("would add {count}"),
    };
    if faults > 0 {
        last += &format!("; {} to mend", words::count(faults, "other fault"));
    }
    let paint = if faults + cases.len() > 0 { Paint::WARY } else { Paint::GOOD };
    lines.push(paint.bold().on(format!("{}: {last}", problem.name)));
    lines
}
