//! What `stress` says at its end.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::plan::Plan;
use crate::author::{FileSet, case_files, free_name};
use crate::cli::common::STRESS_PREFIX;
use crate::cli::context::Context;
use crate::cli::keep::{CaseHome, same_case, set_aside};
use crate::cli::search;
use crate::cli::signals::interrupted;
use crate::error::{Error, Result, exit, shown};
use crate::input::Latitude;
use crate::model::Attempt;
use crate::model::words::{self, shell_word};
use crate::report::{CaseResult, Console, Paint, with_row};
use crate::stress::{Counterexample, Disagreement, Inputs, Searched, Shrunk, Tester};

pub struct Outcome<'a> {
    pub context: &'a Context<'a>,
    pub plan: &'a Plan,
    pub tester: &'a Tester<'a>,
    pub inputs: &'a Inputs,
    pub searched: Searched,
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
        let mut lines = Vec::new();
        if let Some(disagreement) = &searched.disagreement {
            fields["disagreement"] = self.disagreement(disagreement, &mut lines)?;
        }
        let code = if let (Some(original), Some(shrunk)) = (&searched.found, shrunk) {
            fields["failure"] = self.failure(original, shrunk, &mut lines)?;
            exit::FAILED
        } else if searched.disagreement.is_some() {
            exit::JUDGE_ERROR
        } else if searched.passed == 0 && searched.set_aside > 0 {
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
        global.conclude(if interrupted() { exit::INTERRUPTED } else { code }, fields)
    }

    fn how_to_write_a_format(&self) -> String {
        search::how_to_write_a_format(self.context, &self.plan.selection.problem)
    }

    /// Returns the case's name, and the files written.
    fn save(
        &self,
        best: &Counterexample,
        original: Option<&Counterexample>,
    ) -> Result<(String, Vec<PathBuf>)> {
        let problem = &self.plan.selection.problem;
        if let Some(case) = same_case(problem, &best.input, best.answer.as_ref())? {
            return Ok((case.name.clone(), Vec::new()));
        }
        let home = CaseHome::of(self.context, problem)?;
        let name = free_name(problem, STRESS_PREFIX);
        let mut files = FileSet::default();
        let args =
            shlex::try_join(self.tester.extras.args.iter().map(String::as_str)).unwrap_or_default();
        if !args.is_empty() {
            files.add(home.dir.join(format!("{name}.args")), args.as_str());
        }
        case_files(&mut files, &home.dir, &name, &best.input, best.answer.as_ref());
        if let Some(Counterexample { input, answer, .. }) = original {
            case_files(&mut files, &home.dir, &format!("{name}-original"), input, answer.as_ref());
        }
        Ok((name, home.write(files)?))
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
        let path =
            shown(&set_aside(self.context, &self.plan.selection.problem, "disputed", input)?);
        let case = CaseResult::new(0, second.name.clone(), outcome.clone());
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
        lines.push(with_row(&case));
        lines.push(
            Paint::PLAIN.on(format!("the input is not saved as a case; it is kept in {path}")),
        );
        Ok(json!({ "references": [first.name, second.name], "case": case, "input": path }))
    }

    fn failure(
        &self,
        original: &Counterexample,
        Shrunk { best, is_minimal }: Shrunk,
        lines: &mut Vec<String>,
    ) -> Result<Value> {
        let (plan, selection) = (self.plan, &self.plan.selection);
        let is_unchecked = self.tester.validators.is_empty();
        let is_generated = plan.case.is_none() && matches!(self.inputs, Inputs::Generator(..));
        let keeps_original =
            is_unchecked && is_generated && best.input.to_vec()? != original.input.to_vec()?;
        let (name, written) = self.save(&best, keeps_original.then_some(original))?;
        let case = CaseResult::new(0, name, best.outcome);
        let arguments = self.searched.arguments.join(" ");

        let when = match &plan.case {
            Some(case) => format!("on {}", case.name),
            None => format!("after {}", words::count(self.searched.passed as usize, "good input")),
        };
        let origin = if is_generated {
            format!("; the generator's arguments were {arguments}")
        } else {
            String::new()
        };
        lines.push(format!(
            "{} fails {}",
            Paint::BOLD.on(&selection.solutions[0].name),
            Paint::PLAIN.on(when + &origin)
        ));
        lines.push(with_row(&case));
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
        if plan.case.is_none() {
            lines.extend(self.coverage());
        }
        if best.needs_debug_build {
            lines.push(
                Paint::WARY.on("only a debug build notices this, so judge the case with --debug"),
            );
        }
        if is_unchecked && (is_generated || plan.case.is_some()) {
            let kept = if keeps_original { "; the original is kept too" } else { "" };
            lines.push(Paint::WARY.on(format!("there is no validator, so shrinking kept to the input's evident shape and ranges{kept}")));
        } else if is_unchecked {
            let is_wide = self
                .inputs
                .latitude_of(&original.input.to_text()?)
                .is_some_and(|latitude| latitude > Latitude::Rounded);
            let beyond = if is_wide { ", and it was found well beyond their bounds" } else { "" };
            lines.push(Paint::WARY.on(format!("the format was inferred, so this input may break a rule that the samples did not show{beyond}; if it does, {}", self.how_to_write_a_format())));
        }
        let written: Vec<_> = written.iter().map(|file| shown(file)).collect();
        lines.extend(
            written
                .iter()
                .map(|file| format!("{} {}", Paint::GOOD.on("wrote"), Paint::PLAIN.on(file))),
        );
        if written.is_empty() {
            lines.push(Paint::PLAIN.on(format!("it is the case {} already", case.name)));
        }
        let again = reproduction(plan.schedule.seed);
        if plan.case.is_none() {
            lines.push(format!(
                "seed {} finds it again: {}",
                plan.schedule.seed,
                Paint::PLAIN.on(&again)
            ));
        }
        Ok(
            json!({ "case": case, "generator_args": arguments, "minimal": is_minimal, "validated": !is_unchecked, "written": written, "reproduce": again }),
        )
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
