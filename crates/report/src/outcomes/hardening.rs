//! What `harden` found, for a terminal and as JSON.

use judge_core::error::Result;
use judge_core::files::{Blob, visible};
use judge_core::model::naming::is_private;
use judge_core::model::words;
use judge_engine::search::harden::{Gap, Hardened, NewCase};
use serde_json::{Value, json};

use crate::document::results::CaseResult;
use crate::terminal::console::Paint;
use crate::terminal::explain::with_row;
use crate::wording::{self, WITHHELD};

/// Of one case's mutants, this many are shown unless all are asked for.
const MUTANTS_SHOWN: usize = 2;

/// What was found, with the names that it was given.
pub struct HardeningReport<'a> {
    pub hardened: &'a Hardened,
    pub solution: &'a str,
    pub case_names: &'a [String],
    /// The inputs rest on guessed rules.
    pub is_guessed: bool,
    /// They were made from private ones.
    pub is_private: bool,
    /// Where the input of each dispute is kept.
    pub dispute_paths: &'a [Option<String>],
}

fn quoted(label: &str, text: &Blob) -> Result<String> {
    let bar = Paint::DIM.on("│ ");
    let lines = Paint::PLAIN.lines(visible::head(text, 6)?, &format!("          {bar}"));
    Ok(format!("  {}{bar}{lines}", Paint::DIM.on(format!("{label:8}"))))
}

impl HardeningReport<'_> {
    pub fn draw(&self, shows_all: bool) -> Result<Vec<String>> {
        let hardened = self.hardened;
        let mut lines = Vec::new();
        for (case, name) in hardened.cases.iter().zip(self.case_names) {
            lines.push(Paint::BOLD.on(name));
            lines.push(quoted("input", &case.input)?);
            if !case.answer.is_empty() {
                lines.push(quoted("answer", &case.answer)?);
            }
            lines.extend(self.gaps(case, if shows_all { usize::MAX } else { MUTANTS_SHOWN }));
        }
        lines.extend(wording::hardening_notes(hardened).iter().map(|note| Paint::DIM.on(note)));
        for name in &hardened.never_caught {
            lines.push(Paint::WARY.on(format!(
                "{name} is declared wrong, but no case and no new input was seen to catch it"
            )));
        }
        for flaw in &hardened.checker_flaws {
            lines.push(Paint::BAD.bold().lines(wording::checker_flaw(flaw), "  "));
            if !flaw.output.is_empty() {
                lines.push(quoted("output", &flaw.output)?);
            }
        }
        for (dispute, path) in hardened.disputes.iter().zip(self.dispute_paths) {
            let doubt = if self.is_guessed { "on an input that may be invalid, " } else { "" };
            lines.push(
                Paint::BAD
                    .bold()
                    .on(format!("{doubt}{}", wording::dispute(dispute, self.solution))),
            );
            lines.push(with_row(&CaseResult::new(
                0,
                dispute.solution.clone(),
                dispute.outcome.clone(),
            )));
            lines.extend(path.iter().map(|path| {
                Paint::PLAIN.on(format!("  the input is not saved as a case; it is kept in {path}"))
            }));
        }
        Ok(lines)
    }

    fn gaps(&self, case: &NewCase, most_mutants: usize) -> Vec<String> {
        let mut lines = Vec::new();
        let mut mutants = 0;
        for gap in &case.gaps {
            mutants += usize::from(matches!(gap, Gap::Mutant(_)));
            match gap {
                Gap::Mutant(_) if mutants > most_mutants => {}
                Gap::Mutant(mutant) => {
                    lines.push(format!("  {}", Paint::PLAIN.on(wording::gap(gap, self.solution))));
                    lines.push(format!(
                        "    {}",
                        Paint::GOOD.on(format!("- {}", visible::clip(&mutant.before, 160)))
                    ));
                    lines.push(format!(
                        "    {}",
                        Paint::BAD.on(format!("+ {}", visible::clip(&mutant.after, 160)))
                    ));
                }
                _ => lines.push(format!("  {}", Paint::PLAIN.on(wording::gap(gap, self.solution)))),
            }
        }
        if mutants > most_mutants {
            lines.push(Paint::DIM.on(format!(
                "  and {}; -v shows them",
                words::count(mutants - most_mutants, "more mutant")
            )));
        }
        lines
    }

    pub fn fields(&self) -> Result<Value> {
        let hardened = self.hardened;
        let gap = |gap: &Gap| {
            let mut fields = match gap {
                Gap::WrongSolution(name) => json!({ "kind": "wrong_solution", "solution": name }),
                Gap::Mutant(mutant) => {
                    json!({ "kind": "mutant", "line": mutant.line, "before": mutant.before, "after": mutant.after })
                }
                Gap::Bound(bound) => {
                    json!({ "kind": "bound", "field": bound.field, "upper": bound.is_upper })
                }
                Gap::Answer(_) => json!({ "kind": "answer" }),
                Gap::Variety => json!({ "kind": "variety" }),
            };
            let quotes_input = self.is_private && matches!(gap, Gap::Answer(_) | Gap::Bound(_));
            fields["message"] = if quotes_input {
                WITHHELD.into()
            } else {
                wording::gap(gap, self.solution).into()
            };
            fields
        };
        let mut cases = Vec::new();
        for (case, name) in hardened.cases.iter().zip(self.case_names) {
            let input = Some(visible::head(&case.input, 20)?).filter(|_| !self.is_private);
            cases.push(json!({ "name": name, "input": input, "findings": Vec::from_iter(case.gaps.iter().map(gap)) }));
        }
        let disputes = hardened.disputes.iter().zip(self.dispute_paths).map(|(dispute, path)| {
            let mut case = CaseResult::new(0, dispute.solution.clone(), dispute.outcome.clone());
if self.is_private { case.withhold(); }
json!({ "solution": dispute.solution, "input": path, "case": case, "message": wording::dispute(dispute, self.solution) })
        });
        let flaws = hardened.checker_flaws.iter().map(|flaw| {
            let message = if is_private(&flaw.case) && flaw.fault.is_some() { WITHHELD.into() } else { wording::checker_flaw(flaw) };
json!({ "output": flaw.damage, "case": flaw.case, "accepted": flaw.fault.is_none(), "message": message })
        });
        Ok(json!({
            "solution": self.solution,
            "cases": cases,
            "left_out": hardened.left_out,
            "disagreements": Vec::from_iter(disputes),
            "checker": Vec::from_iter(flaws),
            "never_caught": hardened.never_caught,
            "mutants": hardened.mutants,
            "catch_alone": hardened.usefulness.as_ref().map(|usefulness| &usefulness.alone),
            "catch_nothing": hardened.usefulness.as_ref().map(|usefulness| &usefulness.idle),
            "inputs": hardened.inputs,
            "complete": !hardened.is_cut_short,
        }))
    }
}
