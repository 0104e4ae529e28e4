//! Takes a solution's output as the answers that are missing.

use std::collections::HashMap;
use std::path::PathBuf;

use judge_core::compare::known_parts;
use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::{Blob, FileSet, Overwrite, Scratch, Stamp};
use judge_core::model::Attempt;
use judge_engine::evaluate::Trial;
use judge_engine::run::Session;
use judge_packages::{Case, Problem, Rules, Selection, Solution, answer_path};
use judge_report::CaseResult;

/// Answers that wait in files to be recorded. There may be more than descriptors, or than fit in memory.
pub struct NewAnswers<'a> {
    /// Each with its file, and how the case's files stood before the solution ran.
    pending: Vec<(&'a Case, PathBuf, CaseStamps)>,
    /// How many cases the solution failed on.
    pub failed: usize,
    /// Some case is kept where judge does not write.
    pub is_incomplete: bool,
    scratch: Scratch,
}

type CaseStamps = [Option<Stamp>; 2];

fn stamps(case: &Case) -> CaseStamps {
    [Stamp::of(&case.input), case.answer.as_deref().and_then(Stamp::of)]
}

impl<'a> NewAnswers<'a> {
    /// Runs `solution` on the cases of `selection` that lack an answer, and has `show` hear each answer or
    /// failure. If the user `named` cases and `is_forced`, their answers are replaced.
    pub fn make(
        session: &Session<'_>,
        selection: &'a Selection,
        solution: &Solution,
        (named, is_forced): (&[String], bool),
        show: impl Fn(&Case, Result<&Blob, &CaseResult>) -> Result<()>,
    ) -> Attempt<Self> {
        let rules = &selection.rules;
        let jury = session.jury(rules)?;
        let contestant = session.contestant(solution, rules, &jury)?;
        let worker = &mut session.pool.first();
        let mut answers =
            Self { pending: Vec::new(), failed: 0, is_incomplete: false, scratch: Scratch::new()? };
        for case in selection.cases().filter(|case| case.is_present() && !case.is_generated()) {
            let before = stamps(case);
            let mut trial = Trial::of_case(case, rules)?;
            if is_forced && !named.is_empty() {
                trial.answer = None;
            }
            if has_whole_answer(&trial, rules)? {
                if named.contains(&case.name) {
                    return Err(Error::usage(format!("{} already has an answer", case.name))
                        .remedy("pass --force to replace it")
                        .into());
                }
                continue;
            }
            if let Some(file) = case.extras().kept_in.as_deref().map(shown) {
                tracing::warn!(
                    "{} is kept in {file}, which judge does not write to; give it its answer in the tool that keeps it",
                    case.name
                );
                answers.is_incomplete = true;
                continue;
            }
            let tryout = contestant.try_answering(&mut trial, worker)?;
            if tryout.outcome.verdict.is_failure() {
                let explained = tryout.explained(&contestant, &trial)?;
                show(case, Err(&CaseResult::new(0, case.name.clone(), explained)))?;
                answers.failed += 1;
                continue;
            }
            if !tryout.outcome.gives_an_answer() {
                let why = judge_report::wording::case_message(&tryout.outcome).unwrap_or_default();
                tracing::warn!("{} gets no answer: {why}", case.name);
                answers.is_incomplete = true;
                continue;
            }
            let mut answer = tryout.execution.last.output;
            if let Some(parts) = rules.parts() {
                answer = completed(&trial.answer.unwrap_or_default().blob, &answer, parts)?;
            }
            show(case, Ok(&answer))?;
            let file = answers.scratch.path().join(answers.count().to_string());
            answer.save(&file).writing(&file)?;
            answers.pending.push((case, file, before));
        }
        if answers.count() == 0 || is_forced {
            return Ok(answers);
        }
        // A case that is not asked for, or that knows only a part of its answer, can still show a mistake.
        for case in selection.problem.cases.iter().filter(|case| case.has_given_answer()) {
            let verdict = contestant.try_on(&Trial::of_case(case, rules)?, worker)?.outcome.verdict;
            if verdict.is_failure() {
                let message = format!(
                    "{} gets {verdict} on {}, so its answers were not recorded",
                    solution.name, case.name
                );
                return Err(Error::failed(message)
                    .remedy("correct the solution, or pass --force to record them all the same")
                    .into());
            }
        }
        Ok(answers)
    }

    pub fn count(&self) -> usize {
        self.pending.len()
    }

    /// Writes the answers of the cases that nobody has touched since the solution ran on them. `problem`
    /// has been loaded again since then.
    pub fn record(&self, problem: &Problem) -> Result<Vec<PathBuf>> {
        let now: HashMap<_, _> = problem.cases.iter().map(|case| (&case.name, case)).collect();
        let (mut new, mut replaced) = (FileSet::default(), FileSet::default());
        for (case, file, before) in &self.pending {
            if now.get(&case.name).is_none_or(|case| stamps(case) != *before) {
                tracing::warn!(
                    "{} changed while the solution ran, and is left as it is",
                    case.name
                );
            } else if let Some(answer) = &case.answer {
                replaced.copy(file, answer.clone());
            } else {
                new.copy(file, answer_path(case, &problem.origin.dir));
            }
        }
        Ok([replaced.write(Overwrite::Always)?, new.write(Overwrite::Never)?].concat())
    }
}

fn has_whole_answer(trial: &Trial<'_>, rules: &Rules) -> Result<bool> {
    Ok(match (&trial.answer, rules.parts()) {
        (Some(answer), Some(parts)) => {
            known_parts(&answer.blob, parts)?.iter().all(Option::is_some)
        }
        (answer, _) => answer.is_some(),
    })
}

/// `answer` with its unknown parts taken from `output`.
fn completed(answer: &Blob, output: &Blob, parts: usize) -> Result<Blob> {
    let mut text = Vec::new();
    for (known, given) in known_parts(answer, parts)?.into_iter().zip(known_parts(output, parts)?) {
        text.extend(known.or(given).unwrap_or_else(|| "?".into()).to_vec()?);
        if !text.ends_with(b"\n") {
            text.push(b'\n');
        }
    }
    Ok(text.into())
}
