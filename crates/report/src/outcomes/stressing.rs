//! What `stress` says at its end.

use judge_author::{Find, Saved, Saver};
use judge_core::cancel::stop_if;
use judge_core::error::{Error, Result, exit, shown};
use judge_core::model::naming::{self, is_private};
use judge_core::model::words::{self, shell_word};
use judge_core::model::{Attempt, CaseOutcome};
use judge_engine::search::stress::{
    Counterexample, Disagreement, Inputs, Searched, Shrunk, Tester,
};
use judge_input::novelties;
use judge_packages::{Case, InputRules};
use judge_report::{CaseResult, Console, Paint, is_log_public, with_row};
use serde_json::{Value, json};

use super::plan::Plan;
use crate::common::STRESS_PREFIX;
use crate::context::Context;
use crate::signals::interrupted;
use crate::{keep, search};

pub struct Outcome<'a> {
    pub context: &'a Context<'a>,
    pub plan: &'a Plan,
    pub tester: &'a Tester<'a>,
    pub inputs: &'a Inputs,
    pub searched: Searched,
    /// The case that the failure started from, if no search made it.
    pub origin: Option<&'a Case>,
}

impl Outcome<'_> {
    pub fn report(&self, shrunk: Option<Shrunk>) -> Attempt<u8> {
        let (global, searched) = (self.context.global, &self.searched);
        let solution = &self.plan.selection.solutions[0].name;
        let references: Vec<_> =
            self.tester.oracle.references.iter().map(|reference| &reference.name.name).collect();
        let mut fields = json!({
            "problem": self.plan.selection.problem.name,
            "solution": solution,
            "sandbox": self.tester.session.pool.isolation.protection(),
            "seed": self.plan.schedule.seed,
            "inputs": match self.inputs { Inputs::Generator(..) => "generator", Inputs::Written(_) => "format", Inputs::Inferred { .. } => "inferred", Inputs::Varied(_) => "varied" },
            "references": references,
            "passed": searched.passed,
            "set_aside": searched.set_aside,
            "largest_size": searched.largest_size,
            "largest_bytes": searched.largest_bytes,
            "failure": null,
        });
        fields["rules"] = json!(self.rules_of_original());
        let mut saved = Vec::new();
        let mut lines = Vec::new();
        if let Some(disagreement) = &searched.disagreement {
            fields["disagreement"] = self.disagreement(disagreement, &mut lines)?;
        }
        let code = if let (Some(original), Some(shrunk)) = (&searched.found, shrunk) {
            self.failure(original, shrunk, &mut fields, &mut lines, &mut saved)?;
            exit::FAILED
        } else if searched.disagreement.is_some() {
            exit::JUDGE_ERROR
        } else if searched.passed == searched.uncompared && searched.set_aside == 0 {
            stop_if(&interrupted)?;
            let (message, remedy) = match searched.passed {
                0 => ("the time ran out before one input was tried", "raise --duration"),
                _ => (
                    "the reference was too slow for every input, so no answer was compared",
                    "lower --max-size, or use a quicker reference",
                ),
            };
            return Err(Error::judge(message).remedy(remedy).into());
        } else if searched.passed == searched.uncompared {
            let message = format!(
                "none of {} could be used: a validator or a reference failed on each",
                words::count(searched.set_aside as usize, "input")
            );
            return Err(Error::judge(message).remedy(self.how_to_write_a_format()).into());
        } else {
            let inputs = words::count(searched.passed as usize, "input");
            lines.push(format!(
                "{}: no failure in {inputs}, from seed {}",
                Paint::GOOD.bold().on(solution),
                self.plan.schedule.seed
            ));
            lines.extend(self.coverage());
            exit::OK
        };
        if !global.json && (code != exit::OK || !global.quiet) {
            Console::default().say(lines.join("\n"));
        }
        keep::offer_to_confirm(self.context, &self.plan.selection.problem, &saved)?;
        global.conclude(if interrupted() { exit::INTERRUPTED } else { code }, fields)
    }

    fn how_to_write_a_format(&self) -> String {
        search::how_to_write_a_format(self.context, &self.plan.selection.problem)
    }

    /// What vouches for an input before it is shrunk.
    fn rules_of_original(&self) -> InputRules {
        if self.origin.is_none() && matches!(self.inputs, Inputs::Generator(..)) {
            return InputRules::Validator;
        }
        self.plan.selection.input_rules()
    }

    fn is_private(&self) -> bool {
        self.plan.is_private || self.origin.is_some_and(|case| is_private(&case.name))
    }

    /// `outcome` as the terminal shows it, and as JSON.
    fn shown_case(&self, name: &str, outcome: &CaseOutcome) -> (String, CaseResult) {
        let mut case = CaseResult::new(0, name.into(), outcome.clone());
        let whole = with_row(&case);
        if self.is_private() {
            case.withhold();
        }
        (if is_log_public() { with_row(&case) } else { whole }, case)
    }

    /// What the search did and did not try.
    fn coverage(&self) -> Vec<String> {
        let Searched { largest_size, largest_bytes, set_aside, found, .. } = &self.searched;
        let oracle = &self.tester.oracle;
        let size = if *largest_size > 0 {
            format!("size tried was {largest_size}, and the longest ")
        } else {
            String::new()
        };
        let mut lines =
            vec![format!("the largest {size}input had {}", words::size(*largest_bytes))];
        if let Some(bytes) = oracle.limit() {
            lines.push(format!("a reference was too slow for an input of {}, so answers were not compared on inputs like it", words::size(bytes)));
        }
        if *set_aside > 0 {
            lines.push(format!(
                "{} set aside, as a validator or a reference failed on them",
                words::count(*set_aside as usize, "input")
            ));
        }
        let mut lines: Vec<_> = lines.iter().map(|line| Paint::DIM.on(line)).collect();
        if oracle.references.is_empty()
            && self.plan.selection.rules.needs_answers()
            && found.is_none()
        {
            lines.push(Paint::WARY.on("no answer was checked: with no --reference, only crashes, sanitizer reports and limits count"));
        }
        if self.inputs.are_guessed() && found.is_none() {
            lines.push(Paint::WARY.on(format!(
                "the inputs were inferred from the cases; to try the real limits, {}",
                self.how_to_write_a_format()
            )));
        }
        lines
    }

    fn disagreement(&self, disagreement: &Disagreement, lines: &mut Vec<String>) -> Result<Value> {
        let Disagreement { input, first, second, outcome } = disagreement;
        let saver = Saver::open(&self.plan.selection.problem, self.is_private())?;
        let name = saver.free_names("disputed-").next().unwrap_or_default();
        let path = shown(
            &saver
                .save(&name, &Find { input, answer: None, args: &[], is_confirmed: false })?
                .input,
        );
        let (row, case) = self.shown_case(&second.name, outcome);
        let cause = if self.tester.are_inputs_guessed {
            "one of them is wrong, or the input is invalid"
        } else {
            "one of them is wrong"
        };
        lines.push(
            Paint::WARY
                .bold()
                .on(format!("the references {} and {} disagree: {cause}", first.name, second.name)),
        );
        lines.push(row);
        lines.push(
            Paint::PLAIN.on(format!("the input is not saved as a case; it is kept in {path}")),
        );
        Ok(json!({ "references": [first.name, second.name], "case": case, "input": path }))
    }

    fn failure(
        &self,
        original: &Counterexample,
        Shrunk { best, is_minimal }: Shrunk,
        fields: &mut Value,
        lines: &mut Vec<String>,
        saved: &mut Vec<Saved>,
    ) -> Result<()> {
        let (plan, selection) = (self.plan, &self.plan.selection);
        let is_generated = self.origin.is_none() && matches!(self.inputs, Inputs::Generator(..));
        let is_shrunk = best.input.to_vec()? != original.input.to_vec()?;
        let is_own_case = self.origin.is_some_and(|case| !naming::is_unconfirmed(&case.name));
        let is_original_valid = is_own_case || self.rules_of_original().confirm();
        let is_best_valid = selection.input_rules().confirm() || (is_original_valid && !is_shrunk);
        let keeps_original = is_generated && !is_best_valid;
        let saver = Saver::open(&selection.problem, self.is_private())?;
        let name = saver.free_names(STRESS_PREFIX).next().unwrap_or_default();
        let save = |name: &str, found: &Counterexample, is_confirmed| {
            saver.save(
                name,
                &Find {
                    input: &found.input,
                    answer: found.answer.as_ref(),
                    args: &self.tester.extras.args,
                    is_confirmed,
                },
            )
        };
        saved.push(save(&name, &best, is_best_valid)?);
        if keeps_original {
            saved.push(save(&format!("{name}-original"), original, true)?);
        }
        let is_best_valid = !naming::is_unconfirmed(&saved[0].name);
        let is_confirmed = is_best_valid || keeps_original;
        let (row, case) = self.shown_case(&saved[0].name, &best.outcome);
        let arguments = self.searched.arguments.join(" ");
        let when = match self.origin {
            Some(case) => format!("on {}", case.name),
            None => format!("after {}", words::count(self.searched.passed as usize, "good input")),
        };
        let origin = if is_generated {
            format!("; the generator's arguments were {arguments}")
        } else {
            String::new()
        };
        lines.push(format!(
            "{} {} {}",
            Paint::BOLD.on(&selection.solutions[0].name),
            if is_confirmed || is_own_case { "fails" } else { "may fail" },
            Paint::PLAIN.on(when + &origin)
        ));
        lines.push(row);
        let ending = if is_minimal {
            "no single further step keeps it failing"
        } else {
            "shrinking was cut short"
        };
        lines.push(format!(
            "shrunk from {} to {}; {ending}",
            words::size(original.input.len()),
            words::size(best.input.len())
        ));
        if self.origin.is_none() {
            lines.extend(self.coverage());
        }
        if best.needs_debug_build {
            lines.push(
                Paint::WARY.on("only a debug build notices this, so judge the case with --debug"),
            );
        }
        let mut beyond = Vec::new();
        if !is_best_valid {
            if !self.is_private() {
                beyond = novelties(&best.input.to_text()?, &plan.case_texts);
            }
            if keeps_original {
                lines.push(Paint::WARY.on("there is no validator, so the generator's original is kept as a case, and the shrunk input is unconfirmed"));
            }
            lines.extend(keep::doubts(self.context, &selection.problem, &saved[0].name, &beyond));
        }
        lines.extend(saved.iter().flat_map(keep::whereabouts));
        let written: Vec<_> =
            saved.iter().flat_map(|saved| &saved.written).map(|file| shown(file)).collect();
        let again = reproduction(plan.schedule.seed);
        if self.origin.is_none() {
            lines.push(format!(
                "seed {} finds it again: {}",
                plan.schedule.seed,
                Paint::PLAIN.on(&again)
            ));
        }
        if is_shrunk && !keeps_original {
            fields["rules"] = json!(selection.input_rules());
        }
        fields["confirmed"] = is_confirmed.into();
        fields["failure"] = json!({ "case": case, "generator_args": arguments, "minimal": is_minimal, "validated": selection.input_rules().confirm(), "beyond": beyond, "written": written, "reproduce": again });
        Ok(())
    }
}

/// This command again, with its seed.
fn reproduction(seed: u64) -> String {
    let mut words: Vec<_> =
        std::env::args_os().skip(1).map(|word| shell_word(&word.to_string_lossy())).collect();
    if !words.iter().any(|word| word.starts_with("--seed")) {
        words.push(format!("--seed {seed}"));
    }
    format!("judge {}", words.join(" "))
}
